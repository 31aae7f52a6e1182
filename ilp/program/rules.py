"""A finished program as Python users hold it: they can ask it, save it and load it again."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ilp.engine.queries import solutions
from ilp.errors import InputError
from ilp.program.needs import check_needs
from ilp.program.program import Program
from ilp.program.reading import read_program
from ilp.task.background import Background


@dataclass(frozen=True, repr=False)
class Rules(Program):
    home: Callable[[], Background] | None = field(default=None, compare=False)
    """Gives the background that it was learned from, or loaded for."""

    def query(
        self, goal: str, background: Background | None = None, *, limit: int | None = None, **given: object
    ) -> list[dict[str, Any]]:
        """The answers to a goal, as `Background.query` gives them, with these rules beside the background.

        That is by default the one that they were learned from.
        """
        if background is not None and not isinstance(background, Background):
            raise InputError(f"the background must be an ilp.Background, not a {type(background).__name__}")
        background = background or (self.home() if self.home else None)
        with nullcontext(background) if background else Background() as beside:
            program = read_program(self, beside)
            check_needs(program, beside)
            with beside.engine.program(program.text) as module:
                return solutions(beside.engine, module, goal, given, limit)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rules file, which `Theory.load`, every command and `swipl` can read."""
        if not self:
            raise InputError("nothing was learned, so there are no rules to save")
        Path(path).expanduser().write_text(self.text, encoding="utf-8", newline="")

    @staticmethod
    def load(path: str | os.PathLike[str], background: Background | None = None) -> Rules:
        """The rules of a file, be it learned or hand-written. Queries run beside the `background`."""
        with nullcontext(background) if background else Background() as reader:
            program = read_program(Path(path), reader)
        return Rules(**program.fields(), home=background.keepsake() if background else None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"home": None}  # The data stays behind.
