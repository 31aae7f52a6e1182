"""What the declarations say, before the data is looked at."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ilp.logic.builtins import CONTROL, INEQUALITIES
from ilp.logic.goals import is_negation
from ilp.logic.terms import Predicate, Term
from ilp.task.bias import Bias, Marker, Mode
from ilp.task.task import Task


def undeclared(predicate: Predicate) -> Mode:
    loose: tuple[Marker, ...] = ("?",)
    return Mode(predicate.name, loose * predicate.arity, (None,) * predicate.arity)


def body_templates(task: Task, bias: Bias) -> list[Mode]:
    """A mode, complete or not, for each way in which bodies may call each predicate."""
    declared: dict[Predicate, list[Mode]] = {}
    for mode in bias.modes:
        declared.setdefault(mode.predicate, []).append(mode)
        if mode.meaning:
            task.background.engine.define(mode.meaning)
    usable, defined = task.usable(), task.background.predicates()
    named = dict.fromkeys([*declared, *sorted(bias.predicates or ())])
    allowed = [
        predicate
        for predicate in sorted({*usable, *named})
        if predicate.arity > 0 and predicate != task.target and predicate not in CONTROL
        if predicate in usable or (predicate not in defined and task.background.defines(predicate))
    ]
    modes = (mode for predicate in allowed for mode in declared.get(predicate, [undeclared(predicate)]))
    return [mode for mode in modes if _is_offered(mode, bias, task)]


def _is_offered(mode: Mode, bias: Bias, task: Task) -> bool:
    calls = mode.calls
    negates = calls & INEQUALITIES or (mode.meaning and is_negation(mode.meaning.body[0]))
    if (negates and bias.negation is False) or ("#" in mode.markers and not bias.names_constants):
        return False
    hidden = task.background.predicates().keys() - task.usable().keys() if mode.meaning else set()
    return calls.isdisjoint(hidden | {task.target}) and bias.admits(calls)


def allows_recursion(bias: Bias, target: Predicate, templates: Sequence[Mode]) -> bool:
    """Where Aleph's modes are given for every predicate, the target needs one too."""
    if bias.constants_by_mode and bias.modes and set(templates) <= set(bias.modes):
        return bias.recursion is not False and any(mode.predicate == target for mode in bias.modes)
    return bias.recursion is not False


def merge_compatible(bias: Bias) -> Bias:
    """Types declared with a constant in common become one, as their variables may be joined."""
    leader = {name: name for name in bias.domains}
    first_holder: dict[Term, str] = {}
    if len(bias.domains) > 1:
        for name, domain in bias.domains.items():
            joined = {leader[other] for other in {first_holder.setdefault(term, name) for term in domain}}
            oldest = next((other for other in leader if other in joined), name)
            leader = {
                other: oldest if now in joined or other == name else now for other, now in leader.items()
            }
    if all(name == now for name, now in leader.items()):
        return bias

    def mode(old: Mode) -> Mode:
        return replace(old, types=tuple(name and leader.get(name, name) for name in old.types))

    def pooled(by_type: Mapping[str, tuple[Term, ...] | None]) -> dict[str, tuple[Term, ...]]:
        pools: dict[str, dict[Term, None]] = {}
        for name in sorted(by_type, key=lambda name: -len(by_type[name] or ())):  # The fullest order leads.
            pools.setdefault(leader.get(name, name), {}).update(dict.fromkeys(by_type[name] or ()))
        return {name: tuple(pool) for name, pool in pools.items()}

    return replace(
        bias,
        head=bias.head and mode(bias.head),
        modes=tuple(map(mode, bias.modes)),
        constants=bias.constants and pooled(bias.constants),
        numeric=bias.numeric and frozenset(leader.get(name, name) for name in bias.numeric),
        keys=frozenset(name for name in bias.keys if list(leader.values()).count(leader.get(name, name)) < 2),
        orders=pooled(bias.orders),
        domains=pooled(bias.domains),
    )
