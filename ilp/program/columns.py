"""The columns that a classifier reads, and how it expects their cells."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ilp.logic.builtins import ARITHMETIC, EQUALITIES, INEQUALITIES, TESTS, UNIFY
from ilp.logic.clauses import answer_in_head
from ilp.logic.goals import called_goals, possible_calls
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.program.new_data import check_new_data
from ilp.program.program import Program
from ilp.task.column_type import ColumnType
from ilp.task.expectations import Expectations
from ilp.task.kind import Kind
from ilp.task.slices import relations_called
from ilp.task.table import RENAMED, safe_names
from ilp.task.task import Task


def columns_read(program: Program) -> list[Predicate]:
    """The goals `name(Row, _)` that it does not define: columns, and perhaps built-ins.

    The row is the example, or another that is read as the example is.
    """
    found: dict[Predicate, None] = {}
    others = {*program.calls, Predicate("distinct", 2)}  # No column may have that name.
    for clause in program.clauses:
        goals = [
            goal for goal in called_goals(clause.body) if len(goal.args) == 2 and goal.predicate not in others
        ]
        own = {goal.predicate for goal in goals if goal.args[:1] == clause.head.args[:1]} - TESTS - {UNIFY}
        rows = {*clause.head.args[:1], *(goal.args[0] for goal in goals if goal.predicate in own)}
        found.update((goal.predicate, None) for goal in goals if goal.args[0] in rows)
    return list(found)


def computed_with(program: Program) -> set[str]:
    """The columns whose cells reach arithmetic."""
    found: set[str] = set()
    for clause in program.clauses:
        goals = list(called_goals(clause.body))
        numbers = set(variables(tuple(goal for goal in goals if goal.predicate in ARITHMETIC)))
        numbers.update(variables(tuple(goal.args[0] for goal in goals if _adds_up(goal))))
        found.update(goal.name for goal in goals if len(goal.args) == 2 and goal.args[1] in numbers)
    return found


def _adds_up(goal: Struct) -> bool:
    """Not `max(Number, Witness)`, whose witness may be anything."""
    functions = possible_calls(goal.args[:1]) if goal.predicate == ("aggregate_all", 3) else ()
    return any(each in (("sum", 1), ("max", 1), ("min", 1)) for each in functions)


def heading(name: str) -> str:
    """The heading of the column that has this predicate."""
    plain = name.removesuffix(RENAMED)
    return plain if safe_names([plain]) == [name] else name


def label_heading(program: Program) -> str:
    return heading((program.learned_for or program.target).name)


def label_type(program: Program) -> ColumnType | None:
    """As it was in training."""
    types, name = expected_types(program), label_heading(program)
    return types.get(f"{program.table}.{name}") or types.get(name)


def with_column_types(program: Program, types: Mapping[str, ColumnType]) -> Program:
    """A classifier keeps the types of its label and of the columns that it reads."""
    headings = possible_headings([label_heading(program), *(each.name for each in columns_read(program))])
    return _storing(program, {name: each for name, each in types.items() if name in headings})


def possible_headings(predicates: Iterable[str]) -> set[str]:
    """Of the columns that those predicates may come from, since one may add a `_suffix`."""
    return {name[:end] for name in predicates for end, letter in enumerate(f"{name}_") if letter == "_"}


def with_layout(program: Program, task: Task) -> Program:
    """Rules over tables keep what they need to read later ones: through background rules too."""
    database = task.database
    if database is None:
        return program
    if task.table is not None and database.row_predicate(task.table.name) is None:
        return with_column_types(program, task.table.types)
    known = task.background.predicates()
    called = {task.target, *relations_called(database, program.clauses), *program.needs}
    called |= {further for predicate in called & known.keys() for further in known[predicate].calls}
    used = [database.known[predicate] for predicate in sorted(called & database.known.keys())]
    places = [(facts.table, column.heading) for facts in used for column in facts.columns if column.heading]
    if task.table and task.table.label:
        places.append((task.table.name, task.table.label.heading))
    types = {f"{t}.{name}": own for t, name in places if (own := database.tables[t].column(name).type)}
    keys = {table: name for table, name in places if database.tables[table].key == name}
    return replace(_storing(program, types), keys=keys, table=database.root)


def _storing(program: Program, types: Mapping[str, ColumnType]) -> Program:
    """The program with these types. Of a column's words, only those that the rules name are kept."""
    terms = (goal for clause in program.clauses for goal in (clause.head, *called_goals(clause.body)))
    named = {arg for goal in terms for arg in goal.args if isinstance(arg, str)}
    kept = dict(types)
    for name, each in types.items():
        if each.holds == "words":
            kept[name] = replace(each, details=tuple(word for word in each.details if word in named))
    return replace(program, column_types=kept)


def expected_types(program: Program) -> Mapping[str, ColumnType]:
    """As stored. In hand-written rules, a column that is compared with a word holds words."""
    if program.column_types:
        return program.column_types
    return {
        name: ColumnType("booleans")
        if words.keys() <= {"true", "false"}
        else ColumnType("words", tuple(words))
        for name, words in _words_named(program).items()
    }


def expectations(program: Program) -> Expectations:
    calls = frozenset(possible_calls(clause.body for clause in program.clauses)) - program.calls.keys()
    types, label = expected_types(program), label_heading(program)
    return Expectations(types, program.keys, program.table, calls, label, not _answers_for_rows(program))


def _answers_for_rows(program: Program) -> bool:
    """Rules that do not say so do if they name a class."""
    if program.kind.is_of_rows:
        return True
    return program.target.arity == 2 and any(
        not isinstance(answer_in_head(c).head.args[1], Var) for c in program.own
    )


def read_as_expected(task: Task, program: Program) -> Task:
    """The task, with its tables read again if that was done in another way than the program expects."""
    database, expected = task.database, expectations(program)
    if database is None:
        return task
    tables = database.tables
    own = {f"{name}.{c.name}": c.type for name, table in tables.items() for c in table.source if c.type}
    own |= task.table.types if task.table else {}
    is_alike = (
        all(name in own and each.reads_like(own[name]) for name, each in expected.types.items())
        and all(name in tables and tables[name].key == key for name, key in expected.keys.items())
        and expected.calls & database.known.keys() <= task.background.predicates().keys()
        and (expected.table is None or database.row_predicate(expected.table) is not None)
        and not (expected.is_relation and task.kind is Kind.NUMBERS and len(tables) > 1)
    )
    if not is_alike and task.reread is not None:
        task = task.reread(expected)
    check_new_data(program, expected, task.database or database)
    return task


def _words_named(program: Program) -> dict[str, dict[str, None]]:
    """By heading, the atoms that a column's cell or the label is compared with."""
    named: dict[str, dict[str, None]] = defaultdict(dict)
    for clause in program.clauses:
        goals = [goal for goal in (clause.head, *called_goals(clause.body)) if len(goal.args) == 2]
        tests = [goal for goal in goals if goal.predicate in EQUALITIES | INEQUALITIES]
        for goal in (each for each in goals if each not in tests):
            cell = goal.args[1]
            values: list[Term] = [cell]
            if isinstance(cell, Var):
                values += [arg for test in tests if cell in test.args for arg in test.args]
            name = label_heading(program) if goal.predicate == program.target else heading(goal.name)
            for word in values:
                if isinstance(word, str):
                    named[name][word] = None
    return named
