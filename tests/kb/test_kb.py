"""Every task in kb/ gives rules that mean the same as its expected ones. See kb/README.md."""

import json
import re
import shlex
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

KB = Path(__file__).resolve().parents[2] / "kb"
RUNS = [
    pytest.param(expected, command, id=f"{expected.parent.name}: {command}")
    for expected in sorted(KB.glob("*/*.expected"))
    for command in re.findall(r"^% ilp (learn .*)", expected.read_text("utf-8"), re.MULTILINE)
]


def test_every_folder_has_a_task():
    assert {run.values[0].parent for run in RUNS} == {path for path in KB.iterdir() if path.is_dir()}


@pytest.mark.parametrize(("expected", "command"), RUNS)
def test_learns_the_expected_rules(expected, command, cli, swipl):
    done = cli(*shlex.split(command), "--standalone", cwd=expected.parent)
    assert done.returncode == 0, done.stderr
    rules = expected.read_text("utf-8")
    background = re.search(r"copy_of_background\(begins\)\.\n(.*):- _ = copy_of", done.stdout, re.DOTALL)[1]
    queries = re.findall(r"^% \?- (.*)\.$", rules, re.MULTILINE) or [most_general_goal(rules, swipl)]
    for query in queries:
        wanted = nameless(swipl.answers(query, background + rules))
        assert wanted
        assert nameless(swipl.answers(query, done.stdout)) == wanted, done.stdout.replace(background, "")


def nameless(answers):
    """An unbound variable prints as its address."""
    return {re.sub(r"\b_\d+", "_", answer) for answer in answers}


def most_general_goal(rules, swipl):
    first = re.search(r"^[^%:\s].*?(?=\s*:-|\.$)", rules, re.MULTILINE)[0]
    head = f"term_string(Head, {json.dumps(first, ensure_ascii=False)})"
    return swipl(f"{head}, functor(Head, Name, Arity), functor(Goal, Name, Arity), write_canonical(Goal)")
