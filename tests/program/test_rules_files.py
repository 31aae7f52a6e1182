"""A rules file means the same without its comments, and files of format 1 give the figures that they gave."""

import json
import re
from pathlib import Path

import pytest

import ilp
from ilp.program.program import Counts
from ilp.program.reading import read_program
from ilp.task.kind import Kind

pytestmark = pytest.mark.slow

FORMAT_1 = Path(__file__).parent / "format_1"
VERBS = ["kb/verbs/split.pl", "kb/verbs/verbs.pl"]
LEARNED = {
    "relation": (["kb/path/path.pl"], []),
    "function": (VERBS, ["--learner", "foidl"]),
    "classes": (["kb/loans/loans.csv"], ["--target", "decision", "--standalone"]),
    "graph": (["kb/family/graph"], ["--target", "all", "--standalone"]),
}


@pytest.mark.parametrize("kind", LEARNED)
def test_comments_carry_no_meaning(kind, cli, tmp_path):
    inputs, options = LEARNED[kind]
    rules, bare = tmp_path / "rules.pl", tmp_path / "bare.pl"
    assert cli("learn", *inputs, *options, "-o", rules).returncode == 0
    bare.write_text(re.sub(r"(?m)^%.*\n", "", rules.read_text()))
    assert "%" not in bare.read_text()
    for command in ("test", "predict"):
        before, after = (cli(command, file, *inputs) for file in (rules, bare))
        assert before.returncode == 0, before.stderr
        assert (after.stdout, after.stderr) == (before.stdout, before.stderr)
    with ilp.Background() as nothing:
        assert read_program(bare, nothing).kind == kind


@pytest.mark.parametrize(
    ("kind", "precision", "recall"),
    [("relation", 1, 1), ("function", 1, 1), ("classes", 0.847, 0.925), ("graph", 1, 4 / 9)],
)
def test_files_of_format_1_give_the_same_figures(kind, precision, recall, cli):
    scores = json.loads(cli("test", FORMAT_1 / f"{kind}.pl", *LEARNED[kind][0], "--json").stdout)
    assert (scores["precision"], scores["recall"]) == pytest.approx((precision, recall), abs=0.001)
    with ilp.Background() as nothing:
        assert read_program(FORMAT_1 / f"{kind}.pl", nothing).kind is Kind(kind)


def test_format_1_keeps_each_clauses_counts():
    with ilp.Background() as nothing:
        assert read_program(FORMAT_1 / "relation.pl", nothing).covered_by_clause == (
            Counts(6, 0),
            Counts(4, 0),
        )


def test_counts_follow_a_clause_that_moves_and_leave_one_that_is_edited(kb):
    task = ilp.load(kb / "path/path.pl")
    with task.background:
        base, step = (
            "path(Start,End) :- edge(Start,End).\n",
            "path(Start,End) :- edge(Start,Via), path(Via,End).\n",
        )
        text = str(ilp.learn(task))
        moved = read_program(text.replace(base, "") + base.replace("Start", "From"), task)
        edited = read_program(text.replace(step, "path(A,B) :- edge(B,A).\n"), task)
    assert moved.covered_by_clause == (Counts(4, 0), Counts(6, 0))
    assert edited.covered_by_clause == (Counts(6, 0), None)


def test_the_call_graph_and_what_the_rules_need():
    with ilp.Background() as nothing:
        program = read_program("near(A,B) :- link(A,B).\nlink(A,B) :- edge(A,B) ; edge(B,A).\n", nothing)
    assert program.targets == (("near", 2),)
    assert program.calls == {("near", 2): {("link", 2)}, ("link", 2): {("edge", 2)}}
    assert program.needs == [("edge", 2)]


def test_files_of_format_2_keep_their_counts_and_their_copy(kb):
    folder = FORMAT_1.with_name("format_2")
    with ilp.Background({"edge": [("a", "b")]}) as other:
        assert read_program(folder / "relation.pl", other).covered_by_clause == (Counts(6, 0), Counts(4, 0))
        assert [each.fact.args for each in ilp.predict(folder / "relation.pl", other)] == [("a", "b")]
    assert len(ilp.Theory.load(folder / "relation.pl").query("path(From,To)")) == 10
    predicted = ilp.predict(folder / "classes.pl", kb / "clinic", probabilities=True)
    assert predicted["probability_yes"].max() == pytest.approx(37.5 / 38)
    parcels = ilp.load(kb / "parcels/parcels.pl", kb / "parcels/by_post.pl")
    assert ilp.test(folder / "scorecard.pl", parcels).auc == 1
