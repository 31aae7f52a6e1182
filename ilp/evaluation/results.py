"""How rules did on some examples, and how that reads as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ilp.evaluation.confusion import ALL_MEASURES, MEASURES, ClassMatrix, Confusion
from ilp.evaluation.layout import aligned
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause, format_term
from ilp.logic.terms import Predicate, Struct
from ilp.phrases import figure, quantity
from ilp.program.program import Program
from ilp.search.curves import Ranking

Fault = Literal["false negative", "false positive", "wrong answer", "no answer", "stuck"]


@dataclass(frozen=True)
class Mistake:
    fault: Fault
    goal: Struct
    clauses: tuple[int, ...] = ()
    """Those that prove a false positive, or that gave a wrong answer."""
    answer: Struct | None = None

    def __repr__(self) -> str:
        answer = f" {format_term(self.answer)}" if self.answer else ""
        culprits = f", by clause {', '.join(map(str, self.clauses))}" if self.clauses else ""
        return f"{format_term(self.goal)}   % {self.fault}{answer}{culprits}"


@dataclass(frozen=True)
class ClauseScore:
    """One clause as the whole classifier. Its recursive calls still go to all the rules."""

    number: int
    clause: Clause
    confusion: Confusion


@dataclass(frozen=True)
class Evaluation:
    target: Predicate
    scored_as: Literal["relation", "function", "classes", "numbers"]
    negatives: str
    """A sentence on what counted as negative."""
    confusion: Confusion
    accuracy: float | None
    balanced_accuracy: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    clauses: tuple[ClauseScore, ...]
    mistakes: tuple[Mistake, ...]
    """The first of each fault, up to a limit."""
    wrong: int
    """How many mistakes there are in all."""
    matrix: ClassMatrix | None = None
    outputs: tuple[int, ...] = ()
    """The places that were left unbound, to take the first answer."""
    notes: tuple[str, ...] = ()
    ranking: Ranking | None = None
    """If the rules give scores. Its classes are the matrix's, or for a relation 0 and 1."""

    @property
    def auc(self) -> float | None:
        return self.ranking.auc if self.ranking else None

    @property
    def average_precision(self) -> float | None:
        return self.ranking.average_precision if self.ranking else None

    def measures(self) -> dict[str, float | None]:
        return {name: getattr(self, name) for name in (ALL_MEASURES if self.ranking else MEASURES)}

    def cells(self) -> dict[str, int]:
        """Its counts, by name."""
        return self.confusion.cells()

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        result: dict[str, Any] = {"target": str(self.target), "scored_as": self.scored_as}
        result |= self.cells() | self.measures() | {"negatives": self.negatives}
        if matrix := self.matrix:
            result |= {
                "classes": list(matrix.classes),
                "positive_class": None if matrix.positive is None else matrix.classes[matrix.positive],
                "matrix": [list(row[:-2]) for row in matrix.counts],
                "by_class": matrix.by_class(),
                "baseline": matrix.baseline(),
            }
        result["clauses"] = [
            {"number": each.number, "clause": one_line(each.clause)}
            | each.confusion.cells()
            | each.confusion.measures()
            for each in self.clauses
        ]
        mistakes = [
            {"fault": each.fault, "goal": format_term(each.goal), "clauses": list(each.clauses)}
            | ({"answer": format_term(each.answer)} if each.answer else {})
            for each in self.mistakes
        ]
        return result | {"wrong": self.wrong, "mistakes": mistakes, "notes": list(self.notes)}

    def matrix_rows(self) -> list[list[str | int]]:
        """The confusion matrix with its headings. Actual classes go down and predicted ones across."""
        cells = self.confusion
        if self.matrix:
            rows: list[list[str | int]] = [["", *self.matrix.classes, "no answer", "stuck"]]
            rows += [[name, *row] for name, row in zip(self.matrix.classes, self.matrix.counts, strict=True)]
        elif self.scored_as == "function":
            rows = [
                ["", "right", "wrong", "no answer", "stuck"],
                ["first answer", cells.tp, cells.fp, cells.fn - cells.fp, cells.stuck],
            ]
        else:
            rows = [
                ["", "proved", "not proved", "stuck"],
                ["positive", cells.tp, cells.fn, cells.stuck_pos],
                ["negative", cells.fp, cells.tn, cells.stuck_neg],
            ]
        optional = range(len(rows[0]) - (1 if self.scored_as == "relation" else 2), len(rows[0]))
        empty = {column for column in optional if not any(row[column] for row in rows[1:])}
        return [[cell for column, cell in enumerate(row) if column not in empty] for row in rows]

    def __repr__(self) -> str:
        matrix = self.matrix_rows()
        matrix[0][0] = "actual \\ predicted" if self.matrix else ""
        parts = (
            [f"{self.target} on {self.examples()}.", self.negatives, *self.notes],
            aligned(matrix),
            aligned(
                [(ALL_MEASURES[name], figure(v)) for name, v in self.measures().items() if v is not None]
            ),
            self.matrix.lines() if self.matrix else [],
            self._clause_lines(),
            list(self._mistake_lines()),
        )
        return "\n\n".join("\n".join(part) for part in parts if part)

    def examples(self) -> str:
        cells = self.confusion
        if self.matrix:
            return quantity(sum(map(sum, self.matrix.counts)), "row")
        if self.scored_as == "function":
            return quantity(cells.positives, "input")
        return f"{quantity(cells.positives, 'positive')} and {quantity(cells.negatives, 'negative')}"

    def _clause_lines(self) -> list[str]:
        rows: list[tuple[str | int, ...]] = [
            ("clause", "tp", "fp", "fn", "tn", "precision", "recall", "F1", "balanced", "")
        ]
        listing = Program((), tuple(each.clause for each in self.clauses)).listing_clauses()
        for each in self.clauses:
            if each.clause in listing:
                continue
            c = each.confusion
            measures = map(figure, (c.precision, c.recall, c.f1, c.balanced_accuracy))
            rows.append((each.number, c.tp, c.fp, c.fn, c.tn, *measures, one_line(each.clause)))
        return aligned(rows, text_last=True) if self.clauses else []

    def _mistake_lines(self) -> Iterator[str]:
        if not self.wrong:
            yield "No example is wrong."
            return
        shown = len(self.mistakes)
        some = f", of which {shown:,} {'is' if shown == 1 else 'are'} shown" if shown < self.wrong else ""
        yield f"{quantity(self.wrong, 'wrong example')}{some}:"
        yield from (f"  {mistake}" for mistake in self.mistakes)


def one_line(clause: Clause) -> str:
    return format_clause(clause, width=10**6)
