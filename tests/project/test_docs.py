"""The examples in the README and docs/ run, page by page, in a scratch folder that has kb/.

`python` blocks share one namespace. `sh` blocks must succeed. In `console` blocks, each `$ command`
must print the lines shown under it in that order, where `...` stands for anything.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEEDS_MORE = re.compile(r"scripts/|shared/|\.ci/|\bpip |\bgit |\bpytest\b|\bpyspark\b")


def blocks(page):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    runnable = ("python", "sh", "bash", "console")
    return [(kind, code) for kind, code in found if kind in runnable and not NEEDS_MORE.search(code)]


def appear_in_order(pieces, text):
    for piece in map(str.strip, pieces):
        if piece not in text:
            return False
        text = text[text.index(piece) + len(piece) :]
    return True


@pytest.fixture
def shell(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "kb", tmp_path / "kb")
    command = tmp_path / "bin" / "ilp"
    command.parent.mkdir()
    command.write_text(f"#!{sys.executable}\nimport sys\nfrom ilp.cli import main\nsys.exit(main())\n")
    command.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join([str(command.parent), os.environ["PATH"]]))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("ILP_USER_PATH", raising=False)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return lambda code: subprocess.run(["bash", "-ec", code], **pipes, encoding="utf-8", timeout=120)


REFUSAL = r"(?i)\berror\b|nothing was learned"
"""Only an example that shows such a message may fail."""


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, shell):
    namespace = {"__name__": "__main__"}
    for kind, code in blocks(page):
        if kind == "python":
            exec(compile(code, str(page), "exec"), namespace)
        elif kind == "console":
            for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
                done = shell(command)
                assert done.returncode == 0 or re.search(REFUSAL, shown), done.stdout
                assert appear_in_order(re.split(r"\n|\.\.\.", shown), done.stdout), (
                    f"{command} printed:\n{done.stdout}"
                )
        else:
            done = shell(code)
            assert done.returncode == 0, f"{code} printed:\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_every_option_of_learn_is_documented(cli):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    flags = set(re.findall(r"(?<![\w-])--[a-z][a-z-]+\b", cli("learn", "--help").stdout.split("options:")[0]))
    assert [flag for flag in flags if flag not in manual and flag.replace("--no-", "--") not in manual] == []
