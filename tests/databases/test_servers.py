"""Reading SQLite, DuckDB and PostgreSQL."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import ilp
from ilp.formats.tables.postgres import connection_settings
from tests.databases.conftest import PASSWORD

only_postgres = pytest.mark.parametrize("store", ["postgres"], indirect=True)


@pytest.fixture
def staff(store):
    """A bonus goes with a funded department, which is found by a unique column that is not its key."""
    store.run(
        "CREATE TABLE dept (id INTEGER PRIMARY KEY, code INTEGER UNIQUE, funded BOOLEAN)",
        "CREATE TABLE emp (id INTEGER PRIMARY KEY, unit INTEGER REFERENCES dept (code),"
        " hours INTEGER, bonus TEXT)",
    )
    store.insert("dept", [(n, 13 - n, n % 3 == 0) for n in range(1, 13)])
    store.insert(
        "emp", [(n, 1 + n % 12, n % 7, "yes" if (12 - n % 12) % 3 == 0 else "no") for n in range(60)]
    )
    return store


def test_a_declared_key_to_any_unique_column_is_followed(staff):
    theory = ilp.learn(ilp.load(staff.place, target="emp.bonus"))
    assert "unit(A,C), dept_code(D,C), dept_funded(D," in str(theory.own[1].bare()) and theory.is_exact
    assert "inferred" not in ilp.schema(staff.place)


def test_a_view_can_hold_the_label(staff):
    staff.run("CREATE VIEW busy AS SELECT id, hours > 4 AS is_busy FROM emp")
    theory = ilp.learn(ilp.load(staff.place, target="busy.is_busy"))
    assert "emp_hours" in str(theory) and theory.is_exact


@pytest.mark.slow
def test_views_leak_neither_the_label_nor_what_is_excluded(staff):
    staff.run(
        "CREATE VIEW everything AS SELECT * FROM emp",
        "CREATE VIEW again AS SELECT id, bonus AS reward FROM everything",
        "CREATE VIEW rich AS SELECT emp.id, funded FROM emp JOIN dept ON unit = code",
    )
    task = ilp.load(staff.place, target="emp.bonus")
    assert "the views" in " ".join(task.notices)
    assert ilp.learn(task, exclude=["emp.unit"]).covered.pos == 40
    theory = ilp.learn(task, exclude=["dept"])
    assert {each.name for each in theory.needs if each.name.isalpha() or "_" in each.name} <= {
        "var",
        "emp",
        "unit",
        "hours",
    }


@pytest.mark.parametrize("store", ["sqlite", "duckdb"], indirect=True)
def test_a_file_is_found_by_url_or_by_its_content_and_left_unchanged(staff):
    renamed = staff.place.rename(staff.place.with_name("a shop?"))
    before = renamed.read_bytes()
    for place in (renamed, f"{staff.dialect}:///{renamed.parent}/a%20shop%3F"):
        assert len(ilp.load(place, target="bonus").pos) == 60
    assert renamed.read_bytes() == before


@pytest.mark.parametrize("store", ["sqlite"], indirect=True)
def test_a_full_text_index_and_a_broken_view_are_left_out(staff):
    staff.run(
        "CREATE VIRTUAL TABLE s USING fts5(body)",
        "CREATE TABLE t (x)",
        "CREATE VIEW v AS SELECT x FROM t",
        "DROP TABLE t",
    )
    task = ilp.load(staff.place, target="bonus")
    assert set(task.database.tables) == {"dept", "emp"}
    assert "the view v cannot be read" in " ".join(task.notices)


@only_postgres
def test_a_user_who_may_only_read_some_tables_still_gets_the_keys(staff):
    staff.run(
        "CREATE TABLE secret (x INTEGER)",
        "CREATE USER reader PASSWORD 'r'",
        "GRANT SELECT ON emp, dept TO reader",
    )
    task = ilp.load("postgresql+psycopg2://reader:r@" + staff.place.rpartition("@")[2], target="bonus")
    assert [each.parent_columns for each in task.database.references] == [("code",)]
    assert "may not read it: secret" in " ".join(task.notices)


@only_postgres
def test_a_view_cannot_write(staff):
    staff.run(
        "CREATE FUNCTION wipe() RETURNS integer LANGUAGE sql AS 'DELETE FROM emp; SELECT 1'",
        "CREATE VIEW v AS SELECT wipe()",
    )
    assert "read-only" in " ".join(ilp.load(staff.place, target="bonus").notices)
    assert staff.run("SELECT count(*) FROM emp") == [(60,)]


@only_postgres
def test_times_with_a_zone_are_read_in_utc(store):
    store.run("CREATE TABLE t (id INTEGER PRIMARY KEY, at TIMESTAMPTZ, x DOUBLE PRECISION, ok TEXT)")
    store.insert(
        "t",
        [
            (1, "2024-03-05 23:30+00", 1, "y"),
            (2, "2024-03-06 03:00+09", "NaN", "n"),
            (3, "2024-03-06 23:00+00", "NaN", "n"),
        ],
    )
    rules = "ok(R,C) :- at_hour(R,23), x(R,X), X > 0, !, C = y.\nok(_,n).\n"
    assert ilp.predict(rules, store.place)["prediction"].tolist() == ["y", "n", "n"]
    assert store.run(ilp.to_sql(rules, store.place)) == [(1, "y"), (2, "n"), (3, "n")]


@pytest.mark.slow
@only_postgres
def test_the_password_is_in_no_output(staff, cli, tmp_path):
    address, rules, page = staff.place.rpartition("@")[2], tmp_path / "rules.pl", tmp_path / "page.html"
    url = staff.place
    runs = [
        (0, "learn", url, "--target", "bonus", "-o", rules, "--report", page),
        (0, "sql", rules, url),
        (0, "test", rules, f"postgresql://{address}?user=tester&password=s3cr%40t/%23w", "--json"),
        (0, "test", rules, f"postgresql://{address}?user=tester&password={PASSWORD}", "--json"),
        (2, "learn", f"postgresql://tester:{PASSWORD}@{address}", "--target", "bonus"),
        (2, "learn", f"postgresql://{address}?user=tester&password={PASSWORD}", "--target", "nothing"),
        (2, "learn", url, "--target", "nothing"),
        (2, "learn", url + "_absent", "--target", "bonus"),
        (2, "learn", url.replace("s3cr", "s3cr3"), "--target", "bonus"),
        (2, "learn", url + "?bad", "--target", "bonus"),
        (2, "learn", url.replace("postgresql", "mysql"), "--target", "bonus"),
        (2, "learn", url, "--seed", url),
        (2, "predict", url, rules),
    ]
    for status, *arguments in runs:
        done = cli(*arguments)
        assert done.returncode == status, done.stderr
        assert "s3cr" not in done.stdout + done.stderr and "/#w" not in done.stdout + done.stderr
    assert "s3cr" not in rules.read_text() + page.read_text()


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("ann:p%40w%2F@db:5433/shop", {"user": "ann", "password": "p@w/", "host": "db", "port": "5433"}),
        ("db/shop?user=ann&password=p@ss.word", {"user": "ann", "password": "p@ss.word", "host": "db"}),
        ("ann@db/shop?application_name=a@b", {"user": "ann", "host": "db", "application_name": "a@b"}),
        ("ann:se@cret@db/shop", None),
        ("ann:se/cret@db/shop", None),
        ("ann:se@cret/x@db/shop", None),
        ("db?password=se@cret", None),
        ("ann:se%cret@db/shop", None),
    ],
)
def test_no_part_of_a_password_becomes_a_host(address, expected):
    psycopg = pytest.importorskip("psycopg")
    if expected:
        assert connection_settings(psycopg, f"postgresql://{address}") == expected | {"dbname": "shop"}
        return
    with pytest.raises(ilp.InputError, match="write @ as %40") as caught:
        connection_settings(psycopg, f"postgresql://{address}")
    assert "cret" not in str(caught.value)


@pytest.mark.parametrize("name", ["live.db", "live", "live.data"])
def test_reading_keeps_the_locks_of_the_callers_own_connection(tmp_path, name):
    def elsewhere(statement):
        code = (
            "import sqlite3, sys\nwith sqlite3.connect(sys.argv[1]) as c: c.execute(sys.argv[2])\nc.close()"
        )
        subprocess.run([sys.executable, "-c", code, tmp_path / name, statement], check=True)

    with closing(sqlite3.connect(tmp_path / name, isolation_level=None)) as own:
        own.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE log (who); CREATE TABLE t (x, y);"
            "INSERT INTO t VALUES (1, 'a'), (2, 'b')"
        )
        ilp.load(tmp_path / name, target="t.y")
        with pytest.raises(ilp.InputError, match="rules come first"):
            ilp.predict(tmp_path / name, {"x": [1]})
        elsewhere("SELECT * FROM t")
        own.execute("INSERT INTO log VALUES ('own')")
        elsewhere("INSERT INTO log VALUES ('other')")
    with closing(sqlite3.connect(tmp_path / name)) as later:
        assert sorted(later.execute("SELECT who FROM log")) == [("other",), ("own",)]


@pytest.mark.parametrize("store", ["duckdb"], indirect=True)
@pytest.mark.parametrize("read_only", [True, False])
def test_a_duckdb_file_is_read_while_the_caller_has_it_open(staff, read_only):
    with pytest.importorskip("duckdb").connect(staff.place, read_only=read_only) as own:
        assert len(ilp.load(staff.place, target="bonus").pos) == 60
        assert own.execute("SELECT count(*) FROM emp").fetchall() == [(60,)]


@only_postgres
def test_the_databases_own_settings_and_extreme_values_change_nothing(store):
    name = store.place.rpartition("/")[2]
    store.run(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, until TIMESTAMPTZ, term INTERVAL, ok TEXT)",
        "INSERT INTO t VALUES (1, '2024-03-05 10:00+00', '1 day 2 hours', 'n'),"
        " (2, 'infinity', '1 mon', 'y'), (3, '-infinity', '40 days', 'n'), (4, '2031-01-01', '3 hours', 'n')",
        f"ALTER DATABASE {name} SET datestyle = 'German'",
        f"ALTER DATABASE {name} SET intervalstyle = 'sql_standard'",
    )
    rules = "ok(R,C) :- until_year(R,Y), Y > 2030, term_seconds(R,S), S >= 2592000, !, C = y.\nok(_,n).\n"
    assert ilp.predict(rules, store.place)["prediction"].tolist() == list("nynn")
    assert [answer for _, answer in sorted(store.run(ilp.to_sql(rules, store.place)))] == list("nynn")


def test_a_table_that_cannot_be_read_must_be_excluded(folder):
    tables = folder(
        t=[("id", "x", "y"), *((n, n % 2, "ab"[n % 2]) for n in range(20))], note=[("id", "x"), (1,), (2, 3)]
    )
    task = ilp.load(tables, target="t.y")
    with pytest.raises(ilp.InputError, match=r"note.csv:2.*--exclude note"):
        ilp.learn(task)
    assert ilp.predict(ilp.learn(task, exclude=["note"]), tables)["prediction"].tolist() == list("ab" * 10)


@pytest.mark.parametrize("store", ["sqlite"], indirect=True)
def test_one_cell_that_is_not_utf8_leaves_the_others_as_they_are(store):
    store.run(
        "CREATE TABLE t (x TEXT, y TEXT)",
        "INSERT INTO t VALUES ('café', 'a'), (CAST(x'636166e9' AS TEXT), 'b')",
    )
    assert ilp.load(store.place, target="y").table.column("x").cells() == ["café", "636166e9"]
