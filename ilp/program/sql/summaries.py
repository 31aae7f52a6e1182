"""The examples' aggregates in SQL. All those along one route are one grouped query, which needs no index."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from sqlglot import exp

from ilp.program.plan.nodes import Cell, Condition, Node, Row, Total, free_in
from ilp.program.sql.dialects import Dialect, literal
from ilp.program.sql.select import Select, aggregate, needed, quoted

_MOST_JOINS = 50
"""SQLite allows 64."""


class Stage:
    """A subquery that works out some expressions, for the query around it to use by name."""

    def __init__(self, alias: str) -> None:
        self.alias = alias
        self._names: dict[exp.Expr, str] = {}

    def column(self, expression: exp.Expr, stem: str = "value") -> exp.Column:
        name = self._names.setdefault(expression, f"{stem}_{len(self._names) + 1}")
        return exp.column(name, self.alias, quoted=True)

    def columns(self) -> list[exp.Expr]:
        return [exp.alias_(each, name, quoted=True) for each, name in self._names.items()] or [literal(1)]


class ExampleSelect(Select):
    """It ranges over the table whose rows are the examples."""

    def __init__(self, dialect: Dialect, example: Row) -> None:
        super().__init__(dialect, [example])
        self.example, self._summaries = example, dict[object, _Summary]()
        self.alias(example)

    def total(self, total: Total) -> exp.Expr:
        key = total.rows, total.links, is_tied(total, self.example)
        if key not in self._summaries:
            if len(self._summaries) + len(self.aliases) >= _MOST_JOINS:
                return super().total(total)
            self._summaries[key] = _Summary(
                self.new_alias(f"{total.rows[-1].names.table.name}_totals"), key[-1]
            )
        return self._summaries[key].column(total)

    def query(self, *columns: exp.Expr) -> exp.Select:
        joins = [(each.alias, *each.joined(self)) for each in self._summaries.values()]
        query = super().query(*columns)
        for alias, summary, on in joins:
            query.join(summary.subquery(quoted(alias), copy=False), on=on, join_type="left", copy=False)
        return query

    def names(self) -> set[str]:
        """Those of all that it joins."""
        return {*self.aliases.values(), *(each.alias for each in self._summaries.values())}


class _Summary:
    """Aggregates over the same rows. If they are `tied`, more than its keys relates those to an example."""

    def __init__(self, alias: str, is_tied: bool) -> None:
        self.alias, self._is_tied = alias, is_tied
        self._totals: dict[Total, str] = {}

    def column(self, total: Total) -> exp.Column:
        name = self._totals.setdefault(total, f"{total.function}_{len(self._totals) + 1}")
        return exp.column(name, self.alias, quoted=True)

    def joined(self, main: ExampleSelect) -> tuple[exp.Select, exp.Expr]:
        """The grouped query, and the condition that picks an example's row of it."""
        first = next(iter(self._totals))
        examples = ExampleSelect(main.dialect, main.example) if self._is_tied else main
        examples.columns = main.columns
        rows = Select(main.dialect, first.rows, examples)
        conditions = {each: needed(each.conditions, each.value) for each in self._totals}
        common = [each for each in conditions[first] if all(each in own for own in conditions.values())]
        own = [rows.written(each) for each in common if main.example not in each.free]
        ties = [rows.written(each) for each in common if main.example in each.free]
        rest = {total: [n for n in every if n not in common] for total, every in conditions.items()}
        if self._is_tied:
            return self._by_example(main, examples, rows, own, ties, rest)
        keys, on = Stage(self.alias), []
        for tie in ties:
            inner, outer = sorted((tie.this, tie.expression), key=lambda side: _tables(side) <= main.names())
            on.append(keys.column(inner, "key").eq(outer))
        totals = [
            self._aggregate(t, list(map(rows.written, tests)), rows.argument(t)) for t, tests in rest.items()
        ]
        named = keys.columns() if on else []
        query = rows.query(*named, *totals).where(*own, copy=False)
        return query.group_by(*(each.this.copy() for each in named), copy=False), _all(on)

    def _by_example(
        self,
        main: ExampleSelect,
        examples: ExampleSelect,
        rows: Select,
        own: list[exp.Expr],
        ties: list[exp.Expr],
        rest: dict[Total, list[Condition]],
    ) -> tuple[exp.Select, exp.Expr]:
        """Each side's part of a comparison is worked out before the two are paired."""
        asked, seen = Stage(examples.new_alias("asked")), Stage(examples.new_alias("seen"))

        def staged(expression: exp.Expr) -> exp.Expr:
            sides = (asked, examples.names()), (seen, set(rows.aliases.values()))
            return expression.transform(lambda part: _from_stage(part, sides), copy=False)

        totals = []
        for total, tests in rest.items():
            argument = rows.argument(total)
            written = [staged(rows.written(each)) for each in tests]
            totals.append(self._aggregate(total, written, argument and staged(argument)))
        linked = {cell for each in next(iter(rest)).links for cell in _example_cells(each, main.example)}
        cells = dict.fromkeys(cell for total in rest for cell in _example_cells(total, main.example))
        keys, on = [], []
        for cell in cells:
            keys.append(asked.column(examples.written(cell)))
            same = exp.EQ if cell in linked else exp.NullSafeEQ
            on.append(
                same(this=exp.column(keys[-1].name, self.alias, quoted=True), expression=main.written(cell))
            )
        pairing = _all([staged(each) for each in ties])
        history = main.dialect.fenced(rows.query(*seen.columns()).where(*own, copy=False))
        distinct = examples.query(*asked.columns()).distinct(copy=False)
        keys = list(dict.fromkeys(keys))
        query = exp.Select(expressions=[*keys, *totals]).from_(
            distinct.subquery(quoted(asked.alias), copy=False), copy=False
        )
        query.join(history.subquery(quoted(seen.alias), copy=False), on=pairing, copy=False)
        return query.group_by(*(each.copy() for each in keys), copy=False), _all(on)

    def _aggregate(self, total: Total, tests: list[exp.Expr], argument: exp.Expr | None) -> exp.Expr:
        if tests:
            argument = exp.Case().when(_all(tests), argument or literal(1), copy=False)
        return exp.alias_(aggregate(total, argument), self._totals[total], quoted=True, copy=False)


def is_tied(total: Total, example: Row) -> bool:
    """Whether more than keys relates the aggregate's rows to the example."""
    others = (each for each in needed(total.conditions, total.value) if each not in total.links)
    return any(example in free_in(each) for each in (total.value, *others))


def _example_cells(node: Node, example: Row) -> Iterator[Cell]:
    """The example's cells, and those of the rows that it leads to, on which the node depends."""
    if isinstance(node, Cell) and example in node.free:
        yield Cell(node.row, node.field, "")
    elif example in node.free:
        for each in node.parts():
            yield from _example_cells(each, example)


def _from_stage(part: exp.Expr, sides: Collection[tuple[Stage, set[str]]]) -> exp.Expr:
    if isinstance(part, exp.Condition) and not isinstance(part, exp.If) and (tables := _tables(part)):
        for stage, names in sides:
            if tables <= names:
                return stage.column(part.copy())
    return part


def _tables(expression: exp.Expr) -> set[str]:
    return {column.table for column in expression.find_all(exp.Column)}


def _all(conditions: Sequence[exp.Expr]) -> exp.Expr:
    return exp.and_(*conditions, copy=False) if conditions else exp.true()
