"""Plain Prolog files: `pos/1` and `neg/1` hold the examples, and the rest is background."""

import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path

from ilp.engine.wire import decode_ids
from ilp.errors import InputError
from ilp.formats.declarations import declarations, with_other_classes
from ilp.logic.builtins import PROTECTED
from ilp.logic.printer import format_atom
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate, Struct
from ilp.phrases import listing
from ilp.task.background import Background
from ilp.task.task import Task, find_target
from ilp.task.tuples import split_indicator

Places = dict[Predicate, tuple[str | None, int | None]]


def load_prolog(files: Sequence[str | Path], target: str | None = None) -> Task:
    """The task in `files`. If `pos/1` has no examples of `target`, its own answers are the positives."""
    name, arity = split_indicator(target or "")
    redefines = [Predicate(name, arity)] if arity and Predicate(name, arity) in PROTECTED else []
    background = Background(files=files, redefines=redefines)
    try:
        return prolog_task(background, target)
    except BaseException:
        background.close()
        raise


def prolog_task(background: Background, target: str | Predicate | None = None) -> Task:
    """The task for one target of a background that may hold examples and declarations."""
    pos, neg = (_example_predicates(background, sign) for sign in ("pos", "neg"))
    if target is None:
        chosen = _only_target(background, pos, neg)
    else:
        chosen = find_target(target, dict.fromkeys([*pos, *background.predicates()]))
    bias, notices = declarations(background, chosen)
    if others := [predicate for predicate in pos | neg if predicate != chosen]:
        notices.append(f"The examples of {listing(others, most=12)} are not used: the target is {chosen}.")
    notices += _stray_examples(background, chosen)
    positives = _examples(background, "pos", chosen) if chosen in pos else None
    negatives = _examples(background, "neg", chosen) if chosen in neg else None
    return with_other_classes(Task(chosen, background, positives, negatives, bias=bias, notices=notices))


def wrapped_examples(background: Background, sign: str, target: Predicate) -> Rows | None:
    """Those that the background gives as `pos(...)` or `neg(...)`, if any."""
    has_some = background.has_text and target in _example_predicates(background, sign)
    return _examples(background, sign, target) if has_some else None


def _stray_examples(background: Background, target: Predicate) -> Iterator[str]:
    """Facts such as `negative(p(a))` and `pos(p,a)` are background, whatever their author meant."""
    for predicate, info in background.predicates().items():
        signs = difflib.get_close_matches(predicate.name.lower(), ("pos", "neg"), cutoff=0.5)
        if signs and predicate.arity and predicate != target and info.kind == "facts":
            rows = Rows(background.table(predicate)[:1], background.symbols)
            first = rows[0][0] if len(rows) else None
            if first == target.name or (isinstance(first, Struct) and first.predicate == target):
                yield (
                    f"The facts of {predicate} are taken as background: "
                    f"an example is written {signs[0]}({format_atom(target.name)}(...))."
                )


def _example_predicates(background: Background, sign: str) -> Places:
    """The predicates that have examples of this sign, each with the place of its first."""
    if Predicate(sign, 1) in background.predicates():
        return {}
    found = background.engine.ask("ilp_facts", "example_predicates", sign).result
    return {Predicate(name, arity): background.engine.place(file, line) for name, arity, file, line in found}


def _examples(background: Background, sign: str, target: Predicate) -> Rows:
    reply = background.engine.ask("ilp_facts", "send_examples", sign, *target)
    return Rows(decode_ids(reply.data).reshape(reply.result, target.arity), background.symbols)


def _only_target(background: Background, pos: Places, neg: Places) -> Predicate:
    places = pos | {predicate: place for predicate, place in neg.items() if predicate not in pos}
    if len(places) > 1:
        first, second, *_ = places
        raise InputError(
            f"this example is of {second}, but an earlier one is of {first}: "
            "mend it, or choose one with --target",
            *places[second],
        )
    if pos:
        return next(iter(pos))
    files = ", ".join(map(str, background.files)) or None
    defined = [predicate for predicate in background.predicates() if predicate.arity]
    if any(predicate.name == "metarule" for predicate in defined):
        raise InputError(
            "this looks like a Metagol task, whose examples are the lists given to learn/2: write each as a "
            "fact, pos(Example) or neg(Example). The metarules and body_pred facts can go",
            files,
        )
    choices = f", one of {listing(defined, most=12)}" if defined else ""
    raise InputError(
        f"no {'positive ' if neg else ''}examples: add facts such as pos(uncle(tom,bob)), "
        f"or name the predicate to learn with --target NAME/ARITY{choices}",
        files,
    )
