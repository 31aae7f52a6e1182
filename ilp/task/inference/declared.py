"""What the declarations say, before the data is looked at."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ilp.logic.terms import Predicate, Term
from ilp.task.bias import Bias, Limits, Marker, Mode
from ilp.task.task import Task


def undeclared(predicate: Predicate) -> Mode:
    loose: tuple[Marker, ...] = ("?",)
    return Mode(predicate.name, loose * predicate.arity, (None,) * predicate.arity)


def body_templates(
    task: Task, bias: Bias, use: Collection[Predicate] | None, exclude: Collection[Predicate]
) -> list[Mode]:
    """A mode, complete or not, for each way in which bodies may call each predicate."""
    declared: dict[Predicate, list[Mode]] = {}
    for mode in bias.modes:
        declared.setdefault(mode.predicate, []).append(mode)
    usable, defined = task.usable(), task.background.predicates()
    named = dict.fromkeys([*declared, *sorted(bias.predicates or ()), *sorted(use or ())])
    allowed = [
        predicate
        for predicate in {**dict.fromkeys(usable), **named}
        if predicate.arity > 0 and predicate != task.target and predicate not in exclude
        if all(only is None or predicate in only for only in (bias.predicates, use))
        if predicate in usable or (predicate not in defined and task.background.defines(predicate))
    ]
    return [mode for predicate in allowed for mode in declared.get(predicate, [undeclared(predicate)])]


def allows_recursion(bias: Bias, target: Predicate, templates: Sequence[Mode]) -> bool:
    """Where Aleph's modes are given for every predicate, the target needs one too."""
    if bias.constants_by_mode and bias.modes and set(templates) <= set(bias.modes):
        return bias.recursion is not False and any(mode.predicate == target for mode in bias.modes)
    return bias.recursion is not False


def overridden(declared: Limits, given: Limits) -> Limits:
    return replace(declared, **{name: value for name, value in vars(given).items() if value is not None})


def merge_compatible(bias: Bias) -> Bias:
    """Types declared with a constant in common become one, as their variables may be joined."""
    leader = {name: name for name in bias.domains}
    first_holder: dict[Term, str] = {}
    for name, domain in bias.domains.items() if len(bias.domains) > 1 else ():
        joined = {leader[other] for other in {first_holder.setdefault(term, name) for term in domain}}
        oldest = next((other for other in leader if other in joined), name)
        leader = {other: oldest if now in joined or other == name else now for other, now in leader.items()}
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
