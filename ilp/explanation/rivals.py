"""A theory's rivals as users see them: with named variables, and the nearest in the summary."""

from collections.abc import Iterator
from dataclasses import replace

from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause, format_term
from ilp.logic.subsumption import is_variant
from ilp.logic.terms import Struct
from ilp.program.emit import declare_encoding, emit
from ilp.program.ordering import localise
from ilp.program.program import Rival
from ilp.program.retelling import Reteller
from ilp.program.theory import Theory
from ilp.prose.comparisons import with_plain_comparisons
from ilp.prose.glossary import Glossary
from ilp.task.task import Task

LONGEST = 160
"""The characters of a rival, or of a goal, that the summary shows."""


def with_rivals_told(theory: Theory, task: Task, *, has_asked: bool) -> Theory:
    """The theory with a text for each rival, and advice that names the nearest."""
    if not theory.rivals:
        return theory
    glossary = Glossary.of(task)
    rivals = []
    for rival in theory.rivals:
        plain = replace(
            rival, clauses=tuple(with_plain_comparisons(localise(each)) for each in rival.clauses)
        )
        named = Reteller(plain, glossary).named(plain.grouped())
        rivals.append(replace(named, text=declare_encoding(emit(named, task.background))))
    advice = (*theory.advice, *_lines(theory, rivals[0], has_asked))
    return replace(theory, rivals=tuple(rivals), advice=advice)


def _lines(theory: Theory, rival: Rival, has_asked: bool) -> Iterator[str]:
    new, gone = _only_in(rival.clauses, theory.clauses), _only_in(theory.clauses, rival.clauses)
    if gone and not new:
        yield f"A rival fits about as well without {_clauses(gone)}"
    elif 0 < len(new) < len(rival.clauses):
        yield f"A rival fits about as well with {_clauses(new)}"
    else:
        yield f"A rival fits about as well: {_clauses(list(rival.clauses))}"
    hint = "" if has_asked else "; --ask puts such questions"
    yield f"{_disagreement(rival)} That example would decide{hint}."


def _only_in(clauses: tuple[Clause, ...], others: tuple[Clause, ...]) -> list[Clause]:
    """Those that the others lack, in whatever order of goals."""
    return [clause for clause in clauses if not any(is_variant(clause, other) for other in others)]


def _disagreement(rival: Rival) -> str:
    ours, theirs = rival.theory_proves, rival.rival_proves
    verb = "give" if rival.outputs else "prove"
    if ours and theirs:
        return f"It gives {_goal(theirs)}, and the rules give {_goal(ours)}."
    if theirs:
        return f"It {verb}s {_goal(theirs)}, and the rules do not."
    return f"The rules {verb} {_goal(rival.example)}, and it does not."


def _clauses(clauses: list[Clause]) -> str:
    return _shortened(" ".join(format_clause(clause, width=10**6) for clause in clauses))


def _goal(goal: Struct) -> str:
    return _shortened(format_term(goal))


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST else text[:LONGEST] + "..."
