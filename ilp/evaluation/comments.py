"""The comments in a rules file: what each clause says, and what it covers."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from ilp.evaluation import wording
from ilp.evaluation.arranging import Places
from ilp.program.emit import call_pattern
from ilp.program.retelling import Reteller, ScorecardRow
from ilp.program.scorecard import points_predicate
from ilp.program.theory import Theory

_WIDTH = 108


def clause_comments(theory: Theory, needs: Sequence[Places]) -> Iterator[str]:
    """One for each clause. `needs` has the places that each must be given."""
    for sentence, remark in zip(theory.sentences, _remarks(theory, needs), strict=True):
        lines = _wrapped(str(sentence)) if sentence else []
        yield "\n".join([*lines, remark] if remark else lines)


def scorecard_table(theory: Theory, reteller: Reteller) -> Iterator[str]:
    """The lines of a table of the points, if the rules add up any."""
    if not theory.scorecard:
        return
    yield from ("", *_wrapped(reteller.scorecard_heading()), "")
    has_classes = any(row.label for row in theory.scorecard)
    rows = [ScorecardRow("Points", "Class" if has_classes else "", "Condition"), *theory.scorecard]
    points, labels = (max(len(row[place]) for row in rows) for place in (0, 1))
    for row in rows:
        start = f"{row.points:>{points}}  {row.label:<{labels}}{'  ' if labels else ''}"
        yield from _wrapped(row.condition, start)


def _wrapped(text: str, start: str = "") -> list[str]:
    indent = " " * len(start)
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=start,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _remarks(theory: Theory, needs: Sequence[Places]) -> Iterator[str]:
    listing, points, previous = theory.listing_clauses(), points_predicate(theory), None
    has_modes = listing.isdisjoint(theory.own)
    for clause, counts, needed in zip(theory.clauses, theory.covered_by_clause, needs, strict=True):
        predicate = clause.head.predicate
        if counts is not None:
            mode = call_pattern(
                predicate, ["+" if place in needed else "?" for place in range(predicate.arity)]
            )
            yield wording.clause_coverage(theory, counts) + (
                f"; needs mode {mode}" if needed and has_modes else ""
            )
        elif predicate == theory.target:
            yield "only lists the values of an unbound argument"
        elif clause.canonical() in theory.remarks:
            yield theory.remarks[clause.canonical()]
        elif predicate in (previous, points):
            yield ""
        elif predicate in theory.invented:
            yield f"invented: {theory.invented[predicate]}"
        elif predicate == theory.scorer:
            yield "the probability, from the sum of the points"
        else:
            yield "helper: covers no example by itself"
        previous = predicate
