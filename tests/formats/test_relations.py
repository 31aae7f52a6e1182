"""Inputs with several relations: folders of tables, SQLite and triples."""

import sqlite3
from contextlib import closing

import pytest

from ilp.formats import load, load_all

SHOP = {
    "customers": "id,city,age,loyal\n1,Oslo,30,yes\n2,,41,no\n3,Rome,25,\n",
    "orders": "id,customer_id,city\n1,2,Oslo\n2,2,Rome\n",
    "knows": "id,customer_id,friend_id\n7,1,2\n",
    "banned": "who\n3\n",
}
SHOP_FACTS = {
    "customers": {(1,), (2,), (3,)},
    "customers_city": {(1, "Oslo"), (3, "Rome")},
    "customers_age": {(1, 30), (2, 41), (3, 25)},
    "customers_loyal": {(1, "yes"), (2, "no")},
    "orders": {(1,), (2,)},
    "orders_customer_id": {(1, 2), (2, 2)},
    "orders_city": {(1, "Oslo"), (2, "Rome")},
    "knows": {(1, 2)},
    "banned": {(3,)},
}


@pytest.fixture
def shop(write):
    return [write(f"shop/{name}.csv", text) for name, text in SHOP.items()].pop().parent


def test_a_folder_of_tables(shop, facts):
    task = load(shop, target="Knows")
    assert (list(task.pos), task.neg) == ([(1, 2)], None)
    assert facts(task) == SHOP_FACTS
    assert task.bias.identifiers == {"customers", "orders", "knows", "banned_row"}
    assert [mode.types for mode in task.bias.modes if mode.name == "customers_age"] == [
        ("customers", "age_value")
    ]


@pytest.mark.parametrize("target", ["loyal", "customers.loyal"])
def test_a_column_as_target_has_no_example_where_it_is_missing(target, shop):
    task = load(shop, target=target)
    assert (set(task.pos), set(task.neg)) == ({(1, "yes"), (2, "no")}, {(1, "no"), (2, "yes")})


def test_sqlite_is_read_like_a_folder_and_left_unchanged(tmp_path, facts):
    path = tmp_path / "a shop?.db"
    with closing(sqlite3.connect(path)) as database, database:
        for name, text in SHOP.items():
            header, *rows = (line.split(",") for line in text.splitlines())
            database.execute(f"CREATE TABLE {name} ({', '.join(header)})")
            marks = ",".join("?" * len(header))
            database.executemany(
                f"INSERT INTO {name} VALUES ({marks})", [[c or None for c in r] for r in rows]
            )
    before = path.read_bytes()
    assert facts(load(path, target="banned")) == SHOP_FACTS
    assert path.read_bytes() == before


def test_declared_keys_give_types(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as database:
        database.executescript("""
            CREATE TABLE "a""b" (n INTEGER PRIMARY KEY, x); INSERT INTO "a""b" VALUES (1, 5), (2, 6);
            CREATE TABLE likes (who REFERENCES "a""b", whom REFERENCES "a""b");
            INSERT INTO likes VALUES (1, 2);""")
    assert load(tmp_path / "t.db", target="likes").bias.head.types == ('a"b', 'a"b')


def test_frames_by_name(facts):
    pandas = pytest.importorskip("pandas")
    frames = {"p": pandas.DataFrame({"a": ["x", None], "b": ["y", "z"]}), "q": pandas.DataFrame({"a": ["x"]})}
    assert facts(load(frames, target="q")) == {"p": {("x", "y")}, "q": {("x",)}}


def test_tables_beside_a_program(write):
    table, program = (
        write("parent.csv", "of,to\na,b\nb,c\n"),
        write("r.pl", "g(X,Z) :- parent(X,Y), parent(Y,Z)."),
    )
    task = load(table, program, target="g/2")
    with task.background:
        assert list(task.pos) == [("a", "c")]


def test_faults(shop, write, refusal):
    assert "banned, customers" in refusal(shop).message
    assert "did you mean banned" in refusal(shop, target="baned").message
    assert "SQLite" in refusal(write("t.db", "not a database, but long enough to be taken for one")).message
    assert (
        "looks like data" in refusal(shop, write("tall.csv", "Oslo,Rome\nRome,Oslo\n"), target="tall").message
    )
    assert "cannot be read together" in refusal(shop, write("t.d", "")).message
    assert "no such file" in refusal(shop / "none").message
    assert "name the files" in refusal(write("other/a.pl", "").parent).message


def test_test_triples_are_never_background(write, facts):
    write("g/facts.txt", "007\tparent\t8\n")
    write("g/train.txt", "8\t/a/b\tNew York\r\n\r\n8\tparent\t9\r\n")
    write("g/entities.txt", "007\n8\n")
    write("g/valid.txt", "9\tparent\t10\n")
    folder = write("g/test.txt", "9\tparent\t11").parent
    parent, other = load_all(folder, targets=["parent", "/a/b"])
    assert facts(parent) == {"parent": {("007", 8), (8, 9)}, "/a/b": {(8, "New York")}}
    assert (list(parent.test[0]), other.test) == ([(9, 11)], None)
    assert facts(load(folder / "test.txt", folder / "facts.txt", target="parent")) == {"parent": {("007", 8)}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.txt", "1 r 2\n2 r 3\n"),
        ("g.tsv", "1\tr\t2\n2\tr\t3\n"),
        ("g.tsv", "head\trelation\ttail\n1\tr\t2\n2\tr\t3\n"),
        ("g.csv", "subject,predicate,object\n1,r,2\n2,r,3\n"),
    ],
)
def test_layouts_of_triples(name, content, write, facts):
    assert facts(load(write(name, content), target="r")) == {"r": {(1, 2), (2, 3)}}


@pytest.mark.parametrize("name", ["t.tsv", "t.txt"])
def test_three_columns_with_the_target_in_the_header_are_a_table(name, write):
    assert load(write(name, "a\tok\tc\n1\ty\t2\n2\tn\t2\n"), target="ok").table.label.cells() == ["y", "n"]


@pytest.mark.parametrize("name", ["train.txt", "graph.txt", "graph.tsv"])
def test_a_short_triple_is_located(name, write, refusal):
    error = refusal(write(name, "a\tr\tb\nb\tr\tc\n\na\tr\n"), target="r")
    assert (error.line, "a head, a relation and a tail" in error.message) == (4, True)


def test_wordnet_keeps_its_leading_zeros(shared):
    task = load(shared / "data/triples/wn18rr", target="_hypernym")
    assert (task.pos[0], len(task.pos), len(task.test[0])) == (("00260881", "00260622"), 34796, 1251)


def test_a_table_in_parts_is_learned_from_its_training_part(write):
    write("t/test.csv", "x,y\n3,c\n")
    task = load(write("t/train.csv", "x,y\n1,a\n2,b\n").parent, target="y")
    assert task.table.label.cells() == ["a", "b"]
