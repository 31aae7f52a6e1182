"""A database that is too large to read whole: the sample is faithful, and the engine's counts are right."""

import random
import shutil
import sqlite3
from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest

import ilp
from ilp.api.keywords import drawing_for
from ilp.cli import main
from ilp.evaluation.large import fallback
from ilp.formats import load_drawn
from ilp.formats.tables.dating import timeline_of
from ilp.language.database.space import DatabaseSpace
from ilp.program.sql import effort
from ilp.task.large import Drawing
from tests.databases.conftest import Store
from tests.databases.shops import COMPLAINT, FORECAST, as_large, as_parquet, fill, shop

pytestmark = pytest.mark.slow
pandas = pytest.importorskip("pandas")


def sqlite_file(path):
    return Store("sqlite", path, lambda: sqlite3.connect(path, isolation_level=None))


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    return fill(sqlite_file(tmp_path_factory.mktemp("large") / "shop.db"), shop())


@pytest.fixture(scope="module")
def theory(place):
    with as_large():
        return ilp.learn(ilp.load(place, target="leaves"), **FORECAST)


@pytest.fixture
def table(tmp_path):
    """`table(t=({column: type}, rows), ...)` gives a SQLite file."""

    def write(**tables):
        columns, rows = ({name: each[part] for name, each in tables.items()} for part in (0, 1))
        return fill(sqlite_file(tmp_path / "own.db"), rows, columns)

    return write


def assert_same_figures(one, other):
    assert one.measures() == pytest.approx(other.measures(), abs=1e-4)
    assert (one.matrix, one.clauses, one.wrong) == (other.matrix, other.clauses, other.wrong)
    assert one.cells() == other.cells()


def test_the_final_count_is_that_of_swipl_on_all_the_rows(theory, place, swipl):
    facts = ilp.load(place, target="leaves").database.background(theory.needs).source()
    answers = swipl.answers("leaves(_,_)", facts, theory)
    labelled = [f"leaves({row[0]},{row[-1]})" for row in shop()["client"] if row[-1]]
    assert (theory.examples.pos, theory.covered.pos) == (588, len(answers.intersection(labelled)))
    assert theory.covered.pos > 0.95 * 588
    assert "saw a sample" in theory.notes[0] and "counted the rules on all 588 rows" in theory.text
    assert sum(sum(met.values()) for met in theory.classes_met.values()) == 588


@pytest.fixture(scope="module")
def gives_the_same(theory, place):
    """Checks that a source gives the SQLite file's rules, and the scores and predictions of all its rows."""
    whole = ilp.load(place, target="leaves")
    expected, rows = ilp.test(theory, whole), ilp.predict(theory, whole, probabilities=True)

    def check(source):
        with as_large():
            [task] = load_drawn([source], ["leaves"], drawing_for(FORECAST))
            assert ilp.learn(task, **FORECAST).text == theory.text
            scores, predicted = ilp.test(theory, task), ilp.predict(theory, task, probabilities=True)
        assert_same_figures(scores, expected)
        assert scores.mistakes == expected.mistakes
        pandas.testing.assert_frame_equal(predicted, rows)
        return rows

    return check


@pytest.mark.parametrize("store", ["duckdb", "postgres"], indirect=True)
def test_every_database_gives_the_same(store, gives_the_same):
    tables = shop()
    random.Random(1).shuffle(tables["event"])
    gives_the_same(fill(store, tables))


def test_parquet_files_give_the_same_and_get_no_company(tmp_path, gives_the_same):
    folder = as_parquet(tmp_path / "it's [1]", shop())
    gives_the_same(folder)
    assert len(list(folder.iterdir())) == 4


def test_spark_gives_the_same(tmp_path, theory, place, gives_the_same, monkeypatch):
    """One test, since a session takes long to start."""
    spark = pytest.importorskip("pyspark.sql")
    if shutil.which("java") is None:
        pytest.skip("Java is not installed")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none -Xmn400m",
        "spark.sql.warehouse.dir": str(tmp_path / "warehouse"),
        "spark.sql.session.timeZone": "America/Havana",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    }
    with spark.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
        for file in as_parquet(tmp_path / "files", shop()).iterdir():
            session.read.parquet(str(file)).createTempView(file.stem)
        predicted = gives_the_same(session).set_index("client_id")["prediction"].to_dict()
        assert dict(session.sql(ilp.to_sql(theory, place, dialect="spark")).collect()) == predicted


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("leaves", {"learner": "boost", "max_clauses": 5, "use": ["event.kind", "client.age"]}),
        ("spend", {"learner": "boost", "max_clauses": 5, "exclude": ["event", "town"]}),
    ],
)
def test_scorecards_and_regressions_are_counted_alike(place, target, options):
    with as_large():
        task = ilp.load(place, target=target)
        theory = ilp.learn(task, **options)
        scores = ilp.test(theory, task, mistakes=3)
        predicted = ilp.predict(theory, place, probabilities=target == "leaves")
    whole = ilp.test(theory, ilp.load(place, target=target), mistakes=3)
    assert_same_figures(scores, whole)
    assert [each.goal for each in scores.mistakes] == [each.goal for each in whole.mistakes]
    pandas.testing.assert_frame_equal(predicted, ilp.predict(theory, place, probabilities=target == "leaves"))
    if target == "spend":
        assert theory.errors[0].rmse == pytest.approx(whole.rmse) and whole.r2 > 0.9


def test_the_commands_print_what_they_would_of_the_whole(theory, place, tmp_path, capsys):
    rules = tmp_path / "rules.pl"
    rules.write_text(theory.text)

    def printed():
        for command in (
            ["predict", "--probabilities"],
            ["test"],
            ["sql"],
            ["explain", "--goal=leaves(599,C)"],
        ):
            assert main([*command, str(rules), str(place)]) == 0
        assert main(["schema", str(place)]) == 0
        return capsys.readouterr().out

    with as_large():
        in_part = printed()
    assert in_part == printed()


def test_an_example_has_all_its_rows_along_every_route_that_is_offered(place):
    with as_large(most_rows=1_140):
        task = ilp.load(place, target="leaves").drawn(Drawing(is_forecast=True))
    whole = ilp.load(place, target="leaves")
    names = [row for row, _ in task.pos]

    def rows_by_route(task):
        space = DatabaseSpace(task, None, timeline_of(task, ["client.review"], ()), effort=1)
        starts = np.isin(task.table.row_names, names).astype(float)
        found = {}
        for route in space._calls.links.values():
            visits = starts
            for link in route:
                visits = link.visits(visits)
            found[tuple(link.step.parent for link in route)] = visits.sum()
        return found

    sampled, complete = rows_by_route(task), rows_by_route(whole)
    assert {("event",), ("event", "product")} <= sampled.keys() and len(task.pos) < 300
    assert sampled == {route: complete[route] for route in sampled}
    assert ("town", "client") in complete.keys() - sampled.keys()
    assert any("too many of their rows: client by way of town" in notice for notice in task.notices)


@pytest.mark.parametrize("learner", ["foil", "boost", "id3"])
def test_a_rare_class_is_kept_and_does_not_seem_common(table, learner):
    rng = random.Random(0)
    rows = [(x := rng.randrange(10), "yes" if x == 9 and rng.random() < 0.2 else "no") for _ in range(3000)]
    place = table(t=({"x": "INTEGER", "bad": "TEXT"}, rows))
    with as_large():
        task = ilp.load(place, target="bad")
        theory = ilp.learn(task, learner)
        predicted = ilp.predict(theory, place, probabilities=True)
    sizes = Counter(label for _, label in rows)
    assert Counter(label for _, label in task.pos)["yes"] == sizes["yes"] < 100
    assert theory.class_sizes == sizes and set(predicted["prediction"]) == {"no"}
    assert predicted["probability_yes"].mean() == pytest.approx(sizes["yes"] / 3000, abs=0.01)
    assert learner == "id3" or theory.estimate.majority == pytest.approx(sizes["no"] / 3000, abs=0.005)


def test_one_tall_log_gives_each_example_its_history(table, monkeypatch):
    rng, rows, last = random.Random(0), [], {}
    for number in range(1500):  # The first rows all have different cards.
        card, amount = f"c{number % 300}", rng.randrange(100)
        day = date(2024, 1, 1) + timedelta(number // 10)
        rows.append((card, day, amount, "yes" if last.get(card, 0) > 60 else "no"))
        last[card] = amount
    place = table(sale=({"card_id": "TEXT", "day": "DATE", "amount": "INTEGER", "fraud": "TEXT"}, rows))
    with as_large():
        theory = ilp.learn(ilp.load(place, target="fraud"), before="day")
    assert theory.examples.pos == 1500 and theory.covered.pos > 1470
    monkeypatch.setitem(effort._PAIRS_A_ROW, "sqlite", 1)
    with as_large():
        by_arrays = ilp.learn(ilp.load(place, target="fraud"), before="day")
    assert "The rules were counted on all 1,500 rows" in by_arrays.text
    assert (by_arrays.covered_by_clause, by_arrays.classes_met) == (
        theory.covered_by_clause,
        theory.classes_met,
    )


def test_histories_that_are_too_long_are_sampled_by_their_ids(table):
    rng, day = random.Random(0), date(2024, 1, 1)
    asked = [(n, n % 100, day + timedelta(n // 100), rng.choice("yn")) for n in range(600)]
    place = table(
        ask=({"id": "INTEGER", "shop_id": "INTEGER", "asked": "DATE", "busy": "TEXT"}, asked),
        sale=(
            {"shop_id": "INTEGER", "day": "DATE"},
            [(n % 100, day + timedelta(n % 7)) for n in range(11_000)],
        ),
    )
    with as_large(most_rows=5_400):
        task = ilp.load(place, target="busy").drawn(Drawing(is_forecast=True))
    sales = Counter(task.database.tables["sale"].column("shop_id").cells())
    assert set(sales.values()) == {110} and 10 < len(sales) < 40 < len(task.pos)
    assert set(sales) == set(task.table.column("shop_id").cells())


def test_undated_rows_take_no_date_from_a_parent_that_only_the_sample_makes_look_small(table):
    rng, day = random.Random(0), date(2024, 1, 1)
    clients = [(n, day + timedelta(100 + n % 9), rng.choice("yn")) for n in range(1000)]
    place = table(
        client=({"client_id": "INTEGER", "asked": "DATE", "gone": "TEXT"}, clients),
        batch=({"batch_id": "INTEGER", "day": "DATE"}, [(n, day + timedelta(n)) for n in range(40)]),
        part=({"client_id": "INTEGER", "batch_id": "INTEGER"}, [(n % 1000, n % 40) for n in range(3000)]),
    )
    with as_large():
        task = ilp.load(place, target="gone")
        assert len(task.database.tables["part"]) < 30 * 40
        assert "part" not in timeline_of(task, ["asked"], ()).rows


def test_a_word_far_down_a_column_of_numbers_is_no_number(table):
    rows = [(n, n % 50, "low" if n % 50 < 20 else "high") for n in range(3000)]
    place = table(t=({"id": "INTEGER", "x": "INTEGER", "y": "TEXT"}, [*rows, (3000, "unknown", "high")]))
    with as_large():
        theory = ilp.learn(ilp.load(place, target="y"))
        predicted = ilp.predict(theory, place)
    assert theory.covered.pos >= 3000 == theory.examples.pos - 1
    assert list(predicted["prediction"]) == list(ilp.predict(theory, place)["prediction"])


@pytest.mark.parametrize("towns", [5, 100])
def test_a_spelling_far_down_is_the_same_word(table, towns):
    rows = [(n, f"Town{n % towns}") for n in range(1000)]
    place = table(t=({"id": "INTEGER", "town": "TEXT"}, [*rows, (1000, " TOWN1 "), (1001, "?")]))
    rules = "y(R,one) :- town(R,'Town1'), !.\ny(R,other) :- town(R,_), !.\ny(_,none).\n"
    with as_large():
        assert list(ilp.predict(rules, place)["prediction"][-3:]) == ["other", "one", "none"]


def test_a_number_far_down_that_is_no_unix_time_is_allowed_for(table):
    rows = [(n, 1_700_000_000 + 9_000 * n, "new" if n > 600 else "old") for n in range(1000)]
    place = table(t=({"id": "INTEGER", "created_at": "INTEGER", "y": "TEXT"}, [*rows, (1000, -1, "old")]))
    with as_large():
        theory = ilp.learn(ilp.load(place, target="y"))
    assert theory.covered.pos == 1001 - ilp.test(theory, ilp.load(place, target="y")).wrong > 980


def test_a_date_far_down_that_cannot_be_read_is_refused(theory, tmp_path):
    tables = shop()
    tables["event"].append((1, "p'1", "soon", COMPLAINT))
    place = fill(sqlite_file(tmp_path / "new.db"), tables)
    with as_large(), pytest.raises(ilp.InputError, match="soon in column day cannot be read as a date"):
        ilp.predict(theory, place)


def test_a_column_that_repeats_far_down_is_no_key(tmp_path):
    tables = shop()
    tables["product"].append(tables["product"][0])
    place = fill(sqlite_file(tmp_path / "new.db"), tables)
    with as_large():
        keys = ilp.schema(place)
    assert 'REFERENCES "client"' in keys and 'REFERENCES "product"' not in keys


def test_rules_with_no_sql_form_run_on_the_whole_or_are_refused(place, monkeypatch):
    rules = "leaves(C,yes) :- age(C,A), atom_length(A,2), A > 70, !.\nleaves(_,no).\n"
    whole = ilp.test(rules, ilp.load(place, target="leaves"))
    with as_large():
        assert_same_figures(ilp.test(rules, ilp.load(place, target="leaves")), whole)
        assert len(ilp.predict(rules, place)) == 600
        monkeypatch.setattr(fallback, "MAX_CELLS", 10_000)
        with pytest.raises(ilp.InputError, match=r"event is too large to read .* cannot say atom_length/2"):
            ilp.predict(rules, place)


def test_prolog_counts_the_sample_if_it_is_asked_to(place):
    with as_large():
        theory = ilp.learn(ilp.load(place, target="leaves"), coverage="prolog", use=["town.size"])
    assert theory.examples.pos < 300 and "Prolog counted the rules on the sample alone" in theory.text
