import pytest

import ilp
from ilp.cli import main

PATH_RULES = "path(X,Y) :- edge(X,Y).\npath(X,Y) :- edge(X,Z), path(Z,Y).\n"


@pytest.fixture(scope="module")
def uncle(kb):
    task = ilp.load(
        *(kb / "family" / f"{name}.pl" for name in ("family", "marriages", "sibling_rules", "uncle"))
    )
    with task.background:
        yield task


@pytest.fixture(scope="module")
def path(kb):
    task = ilp.load(kb / "path/path.pl", kb / "path/negatives.pl")
    with task.background:
        yield task


@pytest.fixture(scope="session")
def path_rules():
    return PATH_RULES


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command, in this process and in a scratch folder that gets `files`: (status, output, errors)."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, files=None):
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return command
