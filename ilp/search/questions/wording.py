"""How the summary names the nearest rival."""

from collections.abc import Iterator

from ilp.logic.printer import format_clause, format_term
from ilp.logic.terms import Struct
from ilp.program.program import Program, Rival

LONGEST = 120
"""The characters of a rival that are shown."""


def rival_lines(program: Program) -> Iterator[str]:
    """Two lines if the program has a rival, and otherwise none."""
    if not program.rivals:
        return
    rival = program.rivals[0]
    own = {clause.canonical() for clause in program.clauses}
    new = [clause for clause in rival.clauses if clause.canonical() not in own]
    text = _shortened(" ".join(" ".join(format_clause(each, 10**6) for each in new or rival.clauses).split()))
    differs = "" if len(new) in (0, len(rival.clauses)) else " in part the same"
    yield f"A rival{differs} fits about as well: {text}"
    yield f"{_disagreement(rival)} One more example would decide; --ask asks for it."


def _disagreement(rival: Rival) -> str:
    ours, theirs = rival.theory_proves, rival.rival_proves
    if ours and theirs:
        return f"It gives {_text(theirs)}, and the rules give {_text(ours)}."
    verb = "gives" if rival.outputs else "proves"
    if theirs:
        return f"It {verb} {_text(theirs)}, and the rules do not."
    return f"The rules {verb[:-1]} {_text(rival.example)}, and it does not."


def _text(goal: Struct) -> str:
    return _shortened(format_term(goal))


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST else text[:LONGEST] + "..."
