"""The user's rules after some edits."""

from __future__ import annotations

from dataclasses import dataclass

from ilp.logic.rows import Mask
from ilp.search.edits.edit import NO_EDIT, Clauses, Edit


@dataclass(frozen=True, eq=False)
class Draft:
    clauses: Clauses
    origins: tuple[int | None, ...]
    """For each clause, its number among the user's, or None if it is new."""
    errors: Mask
    """Among the judged examples."""
    price: float = 0
    """Of its edits, in literals."""
    is_tabled: bool = False
    """The target is tabled, which the user's was not."""
    parent: Draft | None = None
    edit: Edit = NO_EDIT
    """What led from the parent to it."""

    def edited(self, edit: Edit, price: float, errors: Mask, is_tabled: bool) -> Draft:
        is_new = not edit.old and not edit.new
        new = (None,) * len(edit.added) if is_new else (self.origins[edit.place],)
        origins = (*self.origins[: edit.place], *new, *self.origins[edit.place + edit.removed :])
        return Draft(
            edit.applied_to(self.clauses), origins, errors, self.price + price, is_tabled, self, edit
        )

    @property
    def error_count(self) -> int:
        return int(self.errors.sum())

    def history(self) -> list[Draft]:
        """From the user's rules to this one."""
        return [*self.parent.history(), self] if self.parent else [self]
