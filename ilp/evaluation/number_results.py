"""How near a regression came to some examples' numbers, and how that reads as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from ilp.evaluation.layout import aligned
from ilp.evaluation.results import Evaluation, one_line
from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats
from ilp.phrases import amount, quantity
from ilp.program.regression import ERRORS, Errors

ERROR_MEASURES = ERRORS | {f"constant_{key}": f"constant's {name}" for key, name in ERRORS.items()}


class ClauseErrors(NamedTuple):
    number: int
    clause: Clause
    examples: int
    """That it answers."""
    mean: float
    """Of their true numbers."""
    errors: Errors


@dataclass(frozen=True, kw_only=True)
class NumberEvaluation(Evaluation):
    """Its mistakes are the largest errors."""

    errors: Errors
    baseline: Errors
    """Of the constant that was best in training."""
    by_clause: tuple[ClauseErrors, ...]
    truth: Floats = field(repr=False, compare=False)
    predicted: Floats = field(repr=False, compare=False)
    """Both are empty where a large database did the counting."""

    @property
    def mae(self) -> float:
        return self.errors.mae

    @property
    def rmse(self) -> float:
        return self.errors.rmse

    @property
    def r2(self) -> float | None:
        return self.errors.r2

    def measures(self) -> dict[str, float | None]:
        return asdict(self.errors) | {f"constant_{key}": each for key, each in asdict(self.baseline).items()}

    def cells(self) -> dict[str, int]:
        return {"examples": self.confusion.positives}

    def examples(self) -> str:
        return quantity(self.confusion.positives, "example")

    def as_dict(self) -> dict[str, Any]:
        clauses = [
            {"number": number, "clause": one_line(clause), "examples": count, "mean": mean, "mae": errors.mae}
            for number, clause, count, mean, errors in self.by_clause
        ]
        return super().as_dict() | {"clauses": clauses}

    def matrix_rows(self) -> list[list[str | int]]:
        rows: list[list[str | int]] = [["", *ERRORS.values()]]
        for name, errors in (("rules", self.errors), ("constant", self.baseline)):
            rows.append([name, *errors.figures().values()])
        return rows

    def __repr__(self) -> str:
        rows: list[tuple[str | int, ...]] = [("clause", "examples", "true mean", "MAE", "")]
        rows += [
            (number, count, amount(mean), amount(errors.mae), one_line(clause))
            for number, clause, count, mean, errors in self.by_clause
        ]
        parts = (
            [f"{self.target} on {self.examples()}.", self.negatives, *self.notes],
            aligned(self.matrix_rows()),
            aligned(rows, text_last=True) if len(self.by_clause) > 1 else [],
            list(self._mistake_lines()),
        )
        return "\n\n".join("\n".join(part) for part in parts if part)

    def _mistake_lines(self) -> Iterator[str]:
        if not self.wrong:
            yield "Every number is exact."
        elif self.mistakes:
            yield "The largest errors:"
            yield from (f"  {mistake}" for mistake in self.mistakes)
