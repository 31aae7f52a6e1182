"""Fixtures that every area shares."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def kb():
    return ROOT / "kb"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data beside the checkout, or where ILP_SHARED says. Skips when it is absent."""
    folder = Path(os.environ.get("ILP_SHARED", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip(f"no shared data in {folder}")
    return folder


@pytest.fixture(scope="session")
def cli():
    """`cli("learn", path, stdin="", cwd=ROOT, env={})` runs the real command: a CompletedProcess."""

    def run(*arguments, stdin="", cwd=ROOT, env=None, timeout=120):
        return subprocess.run(
            [sys.executable, "-m", "ilp", *map(str, arguments)],
            input=stdin,
            cwd=cwd,
            env=os.environ | {"PYTHONPATH": str(ROOT)} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    return run


class Swipl:
    """A fresh `swipl` for each call, with none of our code. Any warning or error fails the test.

    Sources are consulted in order: a `Path` is a file, and anything else is Prolog text (a Theory too).
    """

    def __init__(self, folders):
        self._folders = folders

    def __call__(self, goal, *sources, timeout=60):
        """What `goal`, which must succeed, prints."""
        folder = self._folders.mktemp("swipl")
        files = []
        for number, source in enumerate((*sources, f"'$test_goal' :- {goal}.\n")):
            files.append(source if isinstance(source, Path) else folder / f"source{number}.pl")
            if not isinstance(source, Path):
                files[-1].write_text(str(source), encoding="utf-8")
        done = subprocess.run(
            ["swipl", "-q", "-f", "none", "-g", "'$test_goal'", "-t", "halt", *map(str, files)],
            stdin=subprocess.DEVNULL,
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def answers(self, goal, *sources):
        """The set of instances of `goal` that hold, as `writeq` prints them: `{"path(1,2)", ...}`."""
        return set(self(f"Goal_ = ({goal}), forall(Goal_, (writeq(Goal_), nl))", *sources).splitlines())

    def holds(self, goal, *sources):
        return self(f"(\\+ \\+ ({goal}) -> write(true) ; write(false))", *sources) == "true"


@pytest.fixture(scope="session")
def swipl(tmp_path_factory):
    return Swipl(tmp_path_factory)


@pytest.fixture
def write(tmp_path):
    """`write("a.csv", text or bytes)` gives the new file's path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
