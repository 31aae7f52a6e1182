"""Exact rules from positives alone on public data. Skipped where that is absent."""

import pytest

KIN = """
parent(P,C) :- father(P,C).
parent(P,C) :- mother(P,C).
sibling(A,B) :- parent(P,A), parent(P,B), A \\== B.
"""
CLOSURE = ":- table true_t/2.\ntrue_t(A,B) :- hypernym(A,B).\ntrue_t(A,B) :- hypernym(A,C), true_t(C,B)."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "program", "truth"),
    [
        ("genealogy/royal92.pl", KIN, "true_t(A,B) :- female(A), sibling(A,B)."),
        ("genealogy/royal92.pl", KIN, "true_t(A,B) :- male(A), sibling(A,C), parent(C,B)."),
        ("wordnet_person.pl", "", CLOSURE),
    ],
    ids=["sister", "uncle", "hypernym closure"],
)
def test_learns_exact_rules(data, program, truth, shared, cli, swipl, tmp_path):
    background = [shared / "data" / data, tmp_path / "program.pl"]
    background[1].write_text(program)
    wanted = {goal.removeprefix("true_") for goal in swipl.answers("true_t(_,_)", *background, truth)}
    (tmp_path / "examples.pl").write_text("".join(f"pos({goal}).\n" for goal in sorted(wanted)))
    done = cli("learn", *background, tmp_path / "examples.pl")
    assert done.returncode == 0, done.stderr
    assert swipl.answers("t(_,_)", *background, done.stdout) == wanted
    assert f"They prove {len(wanted):,} of {len(wanted):,} positives and 0 of" in done.stderr
    assert "sample" not in done.stderr
