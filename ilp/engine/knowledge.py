"""What a worker is loaded with, and how."""

import contextlib
import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ilp.engine.functions import Function, FunctionServer
from ilp.engine.process import WorkerDied
from ilp.engine.session import Session
from ilp.engine.wire import encode_goal, packed_pieces
from ilp.errors import InputError
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, String, Struct


@dataclass(frozen=True)
class Knowledge:
    facts: Mapping[Predicate, Ids] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """Each absolute path, and its name as the user gave it."""
    program: str = ""
    redefines: tuple[Predicate, ...] = ()
    """Built-ins that the files may define."""
    functions: Mapping[Predicate, Function] = field(default_factory=dict)

    def load(self, session: Session, server: FunctionServer) -> list[str]:
        """Fill a new worker. Returns notices for the user."""
        session.file_names.update(self.files)
        for predicate, rows in self.facts.items():
            session.ask(encode_goal("ilp_facts:declare_facts", *predicate))
            for blocks in packed_pieces(rows):
                session.ask(encode_goal("ilp_facts:add_facts", *predicate, raw=blocks))
        if self.functions:
            worker = session.open()
            worker.answer = server.result
            session.ask(encode_goal("ilp_python:connect", *worker.function_files))
        for predicate, function in self.functions.items():
            session.ask(encode_goal("ilp_python:define_function", *predicate, function.inputs))
        return self._consult(session) if self.files or self.program else []

    def _consult(self, session: Session) -> list[str]:
        claimed = tuple(Struct("/", tuple(predicate)) for predicate in self.redefines)
        goal = encode_goal("ilp_load:consult_background", tuple(self.files), String(self.program), claimed)
        if "mode" in self.program or any(map(_may_have_modes, self.files)):
            session.ask("ilp_aleph:mode_operators")
        try:
            notices = session.ask(goal).result
        except WorkerDied as death:
            names = ", ".join(self.files.values()) or "<program>"
            raise InputError(
                f"{death} while loading: it halts, crashes, or has a term nested over 10,000 deep", names
            ) from None
        return [str(InputError(text.text, *session.place(file, line))) for text, file, line in notices]


def _may_have_modes(path: str) -> bool:
    """Only such a file gets Aleph's operators, which would change how a few other terms read."""
    with contextlib.suppress(OSError):
        text = Path(path).read_bytes()
        return b"mode" in text or b"m\0o\0d\0e" in text  # The second is UTF-16.
    return False


def absolute(path: str | os.PathLike[str]) -> str:
    """The path for Prolog, once the file is known to be readable."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise InputError("a Prolog file is expected, not a folder or a pipe", os.fspath(path))
        with open(path, "rb") as file:
            start = file.read(1 << 16)
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}".lower(), os.fspath(path)) from None
    if b"%" in start and b"\r" in start and b"\n" not in start:  # Prolog would take the rest for a comment.
        raise InputError("its lines end in CR alone: save it with LF or CRLF line ends", os.fspath(path))
    full = os.path.abspath(path)
    return os.path.realpath(full) if full.startswith("/dev/") else full  # The worker has its own /dev/stdin.
