"""Several tables are read by the types of training too, and from their test part."""

import json

import pytest

import ilp

DOSES = [1, 2, 3, 4, 50, 60, 70, 80, "unknown", 5, 90, 6]
CODES = ["None", "2.0", "red", "blue", "green"]


def folder(path, **tables):
    path.mkdir()
    for name, rows in tables.items():
        (path / f"{name}.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def clinic(path, visits):
    """Each visit is a dose, a code and whether its patient is ill."""
    return folder(
        path,
        patient=[["id", "ill", "ward"], *([f"p{n}", ill, "a"] for n, (*_, ill) in enumerate(visits))],
        visit=[
            ["id", "patient_id", "dose", "code"],
            *([f"v{n}", f"p{n}", dose, code] for n, (dose, code, _) in enumerate(visits)),
        ],
    )


def accuracy(cli, rules, tables):
    done = cli("test", rules, tables, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["accuracy"]


def learned(cli, tables, target="ill"):
    rules = tables.with_suffix(".pl")
    assert cli("learn", tables, "--target", target, "-o", rules).returncode == 0
    return rules


def test_a_few_words_leave_numbers_their_thresholds(cli, tmp_path):
    visits = [(dose, "red", "yes" if dose != "unknown" and dose > 9 else "no") for dose in DOSES * 3]
    rules = learned(cli, clinic(tmp_path / "old", visits))
    assert accuracy(cli, rules, clinic(tmp_path / "new", [(99, "red", "yes"), (0, "red", "no")])) == 1


@pytest.mark.slow
@pytest.mark.parametrize("code", ["None", "2.0"])
def test_a_word_stays_a_word_among_new_numbers(cli, tmp_path, code):
    visits = [(1, each, "yes" if each == code else "no") for each in CODES * 6]
    rules = learned(cli, clinic(tmp_path / "old", visits))
    other = "2.0" if code == "None" else "None"
    assert accuracy(cli, rules, clinic(tmp_path / "new", [(1, code, "yes"), (1, other, "no")])) == 1


def test_rules_without_types_find_the_words_that_they_name(cli, tmp_path):
    rules = tmp_path / "rules.pl"
    rules.write_text(
        "ill(A,yes) :- patient_id(V,A), dose(V,unknown).\nill(A,no) :- patient(A), \\+ ill(A,yes).\n"
    )
    visits = [(dose, "red", "yes" if dose == "unknown" else "no") for dose in DOSES]
    assert accuracy(cli, rules, clinic(tmp_path / "new", visits)) == 1


def test_rules_are_tested_on_the_test_part(cli, tmp_path):
    def part(numbers, ill):
        return [["id", "ward_id", "ill"], *([f"p{n}", f"w{n % 2}", ill[n % 2]] for n in numbers)]

    tables = folder(
        tmp_path / "parts",
        train=part(range(20), ["yes", "no"]),
        test=part(range(20, 24), ["no", "yes"]),
        ward=[["id", "damp", "floor"], ["w0", "wet", 1], ["w1", "dry", 1]],
    )
    assert accuracy(cli, learned(cli, tables), tables) == 0


@pytest.mark.slow
@pytest.mark.parametrize("is_one_table", [True, False])
@pytest.mark.parametrize("code", ["None", "2.0"])
def test_python_reads_a_loaded_task_again(tmp_path, code, is_one_table):
    def task(name, codes):
        visits = [(1, each, "yes" if each == code else "no") for each in codes]
        if is_one_table:
            tables = folder(tmp_path / name, visit=[("dose", "code", "ill"), *visits])
        else:
            tables = clinic(tmp_path / name, visits)
        return ilp.load(tables, target="ill")

    theory, new = ilp.learn(task("old", CODES * 6)), task("new", [code, "2.0" if code == "None" else "None"])
    assert ilp.test(theory, new).accuracy == 1
    assert ilp.explain(theory, new, (1 if is_one_table else "p0", "yes"))
