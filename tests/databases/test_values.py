"""A value means one thing, in every source, and in arrays, Prolog and SQL alike."""

import random
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import ilp
from tests.databases.test_keys import joins


def relations(source):
    table = ilp.load(source, target="label").table
    return {column.name: column.cells() for column in (*table.features, *table.others)}


def from_csv(write, cells, name="day", quote=""):
    rows = "".join(f"{quote}{cell}{quote};y\n" for cell in cells * 2)
    return {
        key: found[: len(cells)] for key, found in relations(write("t.csv", f"{name};label\n{rows}")).items()
    }


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["2024-03-05 10:00:00+00", "2024-03-05 23:30:00.25-02"], [20240305.1, 20240306.013]),
        (["2024-03-05 10:00:00 UTC", "2024-03-05 10:00:00 +0100 UTC"], [20240305.1, 20240305.09]),
        (["Tue, 05 Mar 2024 10:00:00 GMT", "05 Mar 2024 10:00 GMT+3"], [20240305.1, 20240305.07]),
        (["05/Mar/2024:10:00:00 +0000", "05MAR2024"], [20240305.1, 20240305]),
        (["20240305", "20231231"], [20240305, 20231231]),
        (["20240305T101500", "20240305101500"], [20240305.1015, 20240305.1015]),
        (["202403", "202312"], [20240301, 20231201]),
        (["Dec-23", "Jan-24", "March 2024", "04/2024"], [20231201, 20240101, 20240301, 20240401]),
        (["5/13/55", "5/13/99", "5/13/03"], [19550513, 19990513, 20030513]),
        (["13/5/38", "13/5/49", "13/5/52"], [19380513, 19490513, 19520513]),
        (["2024-03-05", "infinity"], [20240305, 99991231.235959]),
        (["2024-03-05", "2024-03-06", "0000-00-00", "NULL"], [20240305, 20240306, None, None]),
    ],
)
def test_spellings_of_dates(write, cells, numbers):
    assert from_csv(write, cells)["day_number"] == numbers


def test_numbers_that_only_resemble_dates_stay_numbers(write):
    assert from_csv(write, ["20240305", "19991231"], "amount") == {"amount": [20240305, 19991231]}


def test_the_century_of_training_holds_for_later_rows(write):
    rows = "".join(f"1/13/{year},{'old' if year < 52 else 'young'}\n" for year in range(30, 75))
    theory = ilp.learn(ilp.load(write("t.csv", "since,label\n" + rows)))
    assert "two-digit years" in " ".join(theory.notes)
    assert ilp.predict(theory, write("new.csv", "since\n1/13/35\n"))["prediction"].tolist() == ["old"]


def test_odd_cells_that_training_had_are_missing_later_too(write):
    rows = "".join(f"2024-{month:02}-13,{'ab'[month > 6]}\n" for month in range(1, 13)) + "never,a\n"
    theory = ilp.learn(ilp.load(write("t.csv", "day,label\n" + rows)))
    assert "never" in " ".join(theory.notes)
    assert ilp.predict(theory, write("new.csv", "day\nnever\n"))["prediction"].tolist() == ["a"]


@pytest.mark.parametrize(
    "cells",
    [
        ["1 days 06:00:00", "0 days 00:01:30"],
        ["1 day, 6:00:00", "0:01:30"],
        ["30:00:00", "00:01:30"],
        ["P1DT6H", "PT1M30S"],
    ],
)
def test_durations_are_seconds(write, cells):
    lengths = [timedelta(hours=30), timedelta(seconds=90)]
    assert from_csv(write, cells, "took")["took_seconds"] == [108000, 90]
    for column in (lengths, pd.to_timedelta(lengths), np.array(lengths, "m8[ns]")):
        assert relations({"took": column, "label": ["a", "b"]})["took_seconds"] == [108000, 90]


@pytest.mark.parametrize(("name", "quote"), [("diagnosis", '"'), ("icd_code", "")])
def test_codes_that_differ_only_as_text_stay_apart(write, name, quote):
    assert from_csv(write, ["250.1", "250.10"], name, quote)[name] == [250.1, "250.10"]


def test_typed_cells_of_frames():
    frame = {
        "word": [b"caf\xc3\xa9", b"\x00\xff"],
        "short": np.array([0.1, 0.2], np.float32),
        "day": np.array(["2024-03-05", "2024-03-06T10:00"], "M8[ns]"),
        "zoned": pd.to_datetime(["2024-03-05", "2024-03-06"]).tz_localize("Asia/Tokyo"),
        "date": np.array([20240305, 20240306]),
        "label": ["a", "b"],
    }
    found = relations(frame)
    assert (found["word"], found["short"]) == (["café", "00ff"], [0.1, 0.2])
    assert (found["day_number"], found["date_number"]) == ([20240305, 20240306.1], [20240305, 20240306])
    assert found["zoned_number"] == [20240304.15, 20240305.15]


def test_declared_formats_and_roles(write):
    arff = "@relation r\n@attribute day date \"MM.dd.yyyy 'at' HH:mm\"\n@attribute label {a,b}\n@data\n"
    assert relations(write("t.arff", arff + '"01.02.2024 at 10:30",a\n'))["day_number"] == [20240102.103]
    task = ilp.load(
        write("t.tab", "size\tzip\tnote\tkind\nc\td\ts\td\n\t\tmeta\tclass\n1\t7\tx\ta\n2\t8\tx\tb\n")
    )
    assert [(c.name, c.numeric) for c in task.table.columns] == [
        ("size", True),
        ("zip", False),
        ("kind", False),
    ]
    assert len(task.pos) == 2


def test_a_table_with_no_header_loses_no_row(write):
    task = ilp.load(write("t.csv", "5.1,3.5,red,a\n4.9,3,red,b\n6,2.2,blue,a\n"))
    assert (len(task.pos), task.target.name) == (3, "x3") and "no header" in task.notices[0]


def answers_agree(store, rules):
    predicted = ilp.predict(rules, store.place)
    expected = dict(zip(predicted.iloc[:, 0], predicted["prediction"], strict=True))
    assert dict(store.run(ilp.to_sql(rules, store.place))) == expected
    return expected


@pytest.mark.slow
def test_rules_from_frames_hold_in_each_database(store):
    rng = random.Random(0)
    rows = [
        (n, rng.random() < 0.5, rng.choice([0.05, 0.1, 0.15]), f"2024-03-0{rng.randint(1, 4)}")
        for n in range(200)
    ]
    frame = pd.DataFrame(rows, columns=["id", "rush", "rate", "day"]).astype(
        {"day": "M8[ns]", "rate": "float32"}
    )
    labels = ["yn"[not (rush and rate == 0.1 and day > "2024-03-02")] for _, rush, rate, day in rows]
    store.run("CREATE TABLE t (id INTEGER PRIMARY KEY, rush BOOLEAN, rate REAL, day TIMESTAMP)")
    store.insert("t", [(*row[:3], f"{row[3]} 00:00:00") for row in rows])
    theory = ilp.learn(ilp.load(frame.assign(label=labels), target="label"))
    assert list(answers_agree(store, theory).values()) == labels
    assert set(answers_agree(store, "label(R,C) :- rate(R,0.1), !, C = y.\nlabel(_,n).\n").values()) == {
        "y",
        "n",
    }


def test_sums_of_money_are_exact_in_any_order(store):
    rng, invoices, payments = random.Random(0), [], []
    for number in range(150):
        cents = [rng.randint(100, 9000) for _ in range(rng.randint(2, 5))]
        total = sum(cents) + rng.choice([0, 0, 1, 500, -500])
        invoices.append((number, total / 100, "yes" if sum(cents) >= total else "no"))
        payments += [(number, each / 100) for each in cents]
    rng.shuffle(payments)
    store.run(
        "CREATE TABLE invoice (id INTEGER PRIMARY KEY, total NUMERIC(9,2), label TEXT)",
        "CREATE TABLE payment (invoice_id INTEGER, amount DOUBLE PRECISION)",
    )
    store.insert("invoice", invoices)
    store.insert("payment", payments)
    theory = ilp.learn(ilp.load(store.place, target="label"))
    assert answers_agree(store, theory) == {number: label for number, _, label in invoices}


def test_keys_that_differ_in_case_name_different_rows(store):
    slugs = [a + b for a in "abAB" for b in "xyzXYZ"]
    name = "clicks_" + "x" * 56  # Its aliases would pass PostgreSQL's limit.
    store.run(
        "CREATE TABLE link (slug TEXT PRIMARY KEY, label TEXT)",
        f"CREATE TABLE {name} (slug TEXT REFERENCES link (slug), size INTEGER)",
    )
    store.insert("link", [(slug, "yn"[n % 5 < 3]) for n, slug in enumerate(slugs)])
    store.insert(name, [(slug, 1) for n, slug in enumerate(slugs) for _ in range(n % 5)])
    count = f"aggregate_all(count, ({name}_slug(C,L), {name}_size(C,%d)), %s)"
    rules = f"label(L,A) :- {count % (1, 'N')}, N >= 3, {count % (2, 'M')}, M < 1, !, A = y.\nlabel(_,n).\n"
    assert answers_agree(store, rules) == dict(store.run("SELECT * FROM link"))


def test_compact_dates_and_a_column_named_like_a_part_of_a_date(store):
    store.run("CREATE TABLE t (id INTEGER PRIMARY KEY, date INTEGER, date_month INTEGER, label TEXT)")
    store.insert("t", [(n, 20240005 + 100 * n, 99, "y") for n in range(1, 13)])
    rules = "label(R,C) :- date_month_(R,M), M > 6, date_month(R,99), !, C = y.\nlabel(_,n).\n"
    assert "".join(answers_agree(store, rules).values()) == "n" * 6 + "y" * 6


def test_keys_are_found_from_a_role_and_from_an_index():
    teams = pd.DataFrame({"team_api_id": range(1, 21), "rating": 1}).set_index("team_api_id")
    games = pd.DataFrame({"home_team_api_id": [1, 2, 2], "team_api_id_2": [3, 3, 4], "max_team_api_id": 4})
    assert joins({"side": teams, "game": games}) == {
        f"game ({name}) -> side (team_api_id)" for name in ("home_team_api_id", "team_api_id_2")
    }


@pytest.mark.parametrize(("name", "key"), [("sprint_results", "result_id"), ("notes", "record_id")])
def test_tables_that_each_number_their_own_rows_are_not_joined(folder, name, key):
    tables = {
        "results": [(key, "x"), *((n, 1) for n in range(1, 50))],
        name: [(key, "y"), *((n, 1) for n in range(1, 20))],
    }
    assert joins(folder(**tables)) == set()
    labels = [("result_id", "y"), *((n, 1) for n in range(1, 20))]
    assert key != "result_id" or joins(folder(results=tables["results"], labels=labels))
