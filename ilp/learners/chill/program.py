"""The parser as clauses: the fixed part in `parser.pl`, the operators, and the rules that control them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, dropwhile
from pathlib import Path

from ilp.learners.chill.conditions import ANYTHING, ARITY, ITEMS
from ilp.learners.chill.derivations import CONTROL, Reduction
from ilp.logic.clauses import Clause
from ilp.logic.terms import Predicate, Struct, Term, Var, cons, variables
from ilp.task.task import Task

_PARSER = Path(__file__).with_name("parser.pl")
_STEM = "target_"
"""There, it stands for the helpers' own."""
_REMARKS = (
    "",
    "Reduce if a rule says so, the fewest children first. An item is a word or phrase(Functor,FirstWord).",
    "Otherwise shift the next word. [] stands beyond either end of the sentence.",
    "With no word left, one tree must remain.",
    "Takes the top of a stack, in the order of the sentence.",
    "",
)
RULES_REMARK = (
    "The control rules: (Functor, Arity, ItemsBelow, Children, LastChild, WordsToCome). The first one wins."
)


def stem_for(task: Task) -> str:
    """What the helpers' names begin with. No predicate of the background does."""
    names, stem = [each.name for each in task.background.predicates()], f"{task.target.name}_"
    while any(name.startswith(stem) for name in names):
        stem += "x_"
    return stem


def fixed_clauses(task: Task, stem: str) -> Iterator[tuple[Clause, str]]:
    """Each with its comment."""
    clauses = task.background.engine.parse(_PARSER.read_text(encoding="utf-8"))
    named = {each for clause in clauses for each in clause.calls if each.name.startswith(_STEM)}
    for clause, remark in zip(clauses, _REMARKS, strict=True):
        for each in named:
            clause = clause.renaming(each, stem + each.name.removeprefix(_STEM))
        yield clause.renaming(Predicate("target", 2), task.target.name), remark


def operator_clauses(reductions: Sequence[Reduction], chain: int, stem: str) -> Iterator[tuple[Clause, str]]:
    """`chain` bounds the reductions of one item in a row, so that the parser always ends."""
    before, after = Var(0), Var(1)
    remark = (
        "The numbers of children. Reductions of one child are counted, so that they cannot go on for ever."
    )
    for arity in sorted({each.arity for each in reductions}):
        if arity == 1:
            counting = (Struct("<", (before, chain)), Struct("is", (after, Struct("+", (before, 1)))))
            yield Clause(Struct(f"{stem}arity", (1, before, after)), counting), remark
        else:
            yield Clause(Struct(f"{stem}arity", (arity, before, 0))), remark
        remark = ""
    for number, reduction in enumerate(reductions):
        yield Clause(Struct(f"{stem}operator", tuple(reduction))), "" if number else "The reductions."


def control_clause(functor: Term, goals: Iterable[Struct], stem: str) -> Clause:
    """Equalities are written into the head's lists, where they are easiest to read."""
    fresh = map(Var, count(ANYTHING.id + 1))
    patterns: dict[Term, Term] = {}
    body = []
    for goal in goals:
        if goal.name == "=" and goal.args[0] not in patterns:
            patterns[goal.args[0]] = goal.args[1]
        elif goal.name == "=":
            patterns[goal.args[0]] = _both(patterns[goal.args[0]], goal.args[1])
        else:
            body.append(goal)

    def apart(term: Term) -> Term:
        if isinstance(term, Struct):
            return Struct(term.name, tuple(map(apart, term.args)))
        return next(fresh) if term == ANYTHING else term

    def listed(items: Sequence[Var]) -> Term:
        """Up to the last that is tested."""
        tested = {*patterns, *variables(tuple(body))}
        rest = apart(ANYTHING)
        for item in dropwhile(lambda item: item not in tested, reversed(items)):
            rest = cons(item, rest)
        return rest

    first, second, last, *others = ITEMS
    head = Struct(
        stem + CONTROL,
        (functor, ARITY, listed(others[:2]), listed([first, second]), last, listed(others[2:])),
    )
    clause = Clause(head, tuple(Struct(goal.name, tuple(map(apart, goal.args))) for goal in body))
    return clause.substitute(
        {each: apart(patterns[each]) for each in (*ITEMS, ARITY) if each in patterns}
    ).canonical()


def _both(one: Term, other: Term) -> Term:
    """Of two patterns that some item matches."""
    if isinstance(one, Struct) and isinstance(other, Struct):
        return Struct(one.name, tuple(map(_both, one.args, other.args)))
    return other if one == ANYTHING else one
