"""The results of an aggregate in words: `the number of its visits`, or `its customer's latest order`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ilp.logic.terms import Struct, Term, Var
from ilp.prose.english import joined
from ilp.prose.statements import Mention, Rows, Statement

_OF_AMOUNTS = {"sum": "total", "max": "highest", "min": "lowest", "mean": "average"}
_OF_TIMES = {"max": "latest", "min": "first"}


def summary_mentions(
    template: Term, result: Term, statements: Sequence[Statement], value_of: Callable[[Term], Mention]
) -> Mapping[Var, Mention]:
    """The words for the results of `aggregate_all`, whose goals say the `statements`, if any."""
    rows = Rows.of(statements[0]) if len(statements) == 1 else None
    cases = f"cases where {joined(list(map(str, statements)))}"
    count = Mention(f"the number of {rows.text().removeprefix('the ') if rows else cases}", counted=rows)

    def summary(function: str, term: Term) -> Mention:
        value = value_of(term)
        is_own = rows is not None and value.root == rows.things.variable and bool(value.path)
        if rows and is_own and value.dates_root and function in _OF_TIMES:
            until = rows.things.when.removeprefix("before ")
            text, is_of_all = (
                rows.text(_OF_TIMES[function], is_plural=False),
                not rows.things.untimed().statements,
            )
            return Mention(
                text, scale=value.scale, until=until, extreme=_OF_TIMES[function] if is_of_all else ""
            )
        adjective = _OF_TIMES.get(function, "") if value.is_time else ""
        adjective = adjective or _OF_AMOUNTS[function]
        adjective = "summed" if value.path.startswith(adjective) and function == "sum" else adjective
        scale = value.scale if function in _OF_TIMES else ""
        if rows and is_own and "'s " in value.path:
            return Mention(f"the {adjective} of the {value.path} over {rows.text()}", scale=scale)
        if rows and is_own:
            return Mention(f"the {adjective} {value.path} of {rows.text()}", scale=scale)
        return Mention(
            f"the {adjective} of {value.text} over {rows.text() if rows else f'all {cases}'}", scale=scale
        )

    match template, result:
        case "count", Var():
            return {result: count}
        case Struct("sum" | "max" | "min" as function, (term,)), Var():
            return {result: summary(function, term)}
        case Struct("/", (Struct("sum", (term,)), "count")), Struct("/", (Var() as total, Var() as number)):
            return {total: replace(summary("sum", term), mean=summary("mean", term)), number: count}
    return {}
