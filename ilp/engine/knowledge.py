"""What a worker is loaded with, and how."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from ilp.engine.process import WorkerDied
from ilp.engine.session import Session
from ilp.engine.wire import encode_blocks, encode_goal
from ilp.errors import InputError
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, String, Struct

ROWS_A_REQUEST = 256 * 200
"""Bulk data travels in pieces, which keeps Prolog's stacks small and lets the two processes overlap."""


@dataclass(frozen=True)
class Knowledge:
    facts: Mapping[Predicate, Ids] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """Each absolute path, and its name as the user gave it."""
    program: str = ""
    redefines: tuple[Predicate, ...] = ()
    """Built-ins that the files may define."""

    def load(self, session: Session) -> list[str]:
        """Fill a new worker. Returns notices for the user."""
        session.file_names.update(self.files)
        for predicate, rows in self.facts.items():
            session.ask(encode_goal("ilp_facts:declare_facts", *predicate))
            for start in range(0, len(rows), ROWS_A_REQUEST):
                blocks = encode_blocks(rows[start : start + ROWS_A_REQUEST])
                session.ask(encode_goal("ilp_facts:add_facts", *predicate, raw=blocks))
        return self._consult(session) if self.files or self.program else []

    def _consult(self, session: Session) -> list[str]:
        claimed = tuple(Struct("/", tuple(predicate)) for predicate in self.redefines)
        goal = encode_goal("ilp_load:consult_background", tuple(self.files), String(self.program), claimed)
        try:
            notices = session.ask(goal).result
        except WorkerDied as death:
            names = ", ".join(self.files.values()) or "<program>"
            raise InputError(f"{death} while this was loading, through halt or a crash", names) from None
        return [str(InputError(text.text, *session.place(file, line))) for text, file, line in notices]


def absolute(path: str | os.PathLike[str]) -> str:
    """The path for Prolog, once the file is known to be readable."""
    try:
        with open(path, "rb"):
            return os.path.abspath(path)
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}".lower(), os.fspath(path)) from None
