"""The summary is short, and ends with the step most likely to help."""

import shlex

import pytest

import ilp
from ilp.report.summary import summary_lines

RUNS = [
    "kb/path/path.pl",
    "kb/parcels/parcels.pl kb/parcels/insured.pl",
    "kb/functions/fare.pl",
    "kb/loans/loans.csv --target decision --learner id3",
    "kb/loans/loans.csv --target income",
    "kb/clinic --target patient.at_risk",
    "kb/shop --target churn.left --before churn.asked --learner boost",
]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", RUNS)
def test_an_ordinary_run_says_at_most_ten_lines(cli, tmp_path, arguments):
    done = cli("learn", *shlex.split(arguments), "-o", tmp_path / "rules.pl")
    lines = done.stderr.splitlines()
    assert lines[0].startswith("Learned ") and len(lines) <= 10, done.stderr
    code = [line for line in (tmp_path / "rules.pl").read_text().splitlines() if line and line[0] != "%"]
    assert "learned(" not in code[0] and code[-1].endswith("]).")


def step(task, **options):
    lines = list(summary_lines(task, ilp.learn(task, **options)))
    return lines[-1].removeprefix("Next step: ") if lines[-1].startswith("Next step: ") else None


def test_exact_rules_need_no_step(kb):
    assert step(ilp.load(kb / "path/path.pl")) is None


@pytest.mark.slow
@pytest.mark.long
def test_the_step_is_that_of_the_likeliest_cause(kb):
    sisters = ilp.load(kb / "family/family.pl", kb / "family/sister.pl")
    assert "--max-body 3" in step(sisters, max_body=3)
    assert "Check the labels" in step(ilp.load(kb / "parcels/parcels.pl", kb / "parcels/insured.pl"))
    assert "Add negative examples" in step(ilp.load(kb / "graph/graph.pl", kb / "graph/two_steps.pl"))
    assert "--learner boost" in step(ilp.load(kb / "loans/loans.csv", target="income"))
    assert "did you mean laura" in step(sisters.with_examples([("luara", "martin")]))


def test_a_neglected_class_calls_for_balance():
    rows = range(600)
    table = {"size": [n % 10 for n in rows], "label": ["rare" if n % 30 == 0 else "usual" for n in rows]}
    assert "--balanced if class rare" in step(ilp.load(table))
