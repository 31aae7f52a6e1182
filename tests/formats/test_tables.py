import re
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ilp.errors import IlpError
from ilp.formats import load, load_all, text
from ilp.formats.tables.cells import text_term
from ilp.formats.tables.sheets import read_table
from tests.frames import to_table

CSV = """id,city,zip,rate,owner,ok
1,Zürich,01234,3.5,true,yes
2,New York,00150,,false,no
3,?,01234,-1200,true,no
"""
CELLS = {
    "city": ["Zürich", "New York", None],
    "zip": ["01234", "00150", "01234"],
    "zip_number": [1234, 150, 1234],
    "rate": [3.5, None, -1200],
    "owner": ["true", "false", "true"],
    "ok": ["yes", "no", "no"],
}
TYPED = {"id": [1, 2, 3], **CELLS, "owner": [True, False, True]}
del TYPED["zip_number"]


def cells(table):
    return {column.name: column.cells() for column in (*table.columns, *table.others)}


def check(table):
    assert (table.row_names, cells(table)) == ((1, 2, 3), CELLS)
    assert [column.name for column in table.features if column.numeric] == ["zip_number", "rate"]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.encode("cp1252"),
        CSV.replace("\n", "\r\n"),
        CSV.replace(",", "\t"),
        CSV.replace(",", "|"),
        CSV.replace(",", " , "),
        CSV.replace(",", ";"),
        CSV.replace(",", ";").replace("3.5", "3,5").replace("1200", "1.200"),
        "sep=;\n" + CSV.replace(",", ";"),
        "Loans, 2024\n\n" + CSV,
        "Loans,,,,,\n,,,,,\n" + CSV,
        CSV.replace("\n", "\n\n,,,,,\n"),
        CSV.replace("\n", ",,\n"),
        CSV.replace("ok\n", "ok\n,,,per cent,,\n"),
        CSV + "Total,,,-1196.5,,\n",
        CSV + "\nExported by hand\n",
        CSV.replace("\n3,", "\nid,city,zip,rate,owner,ok\n3,"),
        re.sub(r"[^,\n]+", r'"\g<0>" ', CSV),
        CSV.replace("-1200", '"-$1,200.00"'),
        CSV.replace("-1200", "(1200)").replace("3.5", "3.50%"),
        CSV.replace(",,", ",NA,").replace("true", "TRUE"),
        CSV.replace(",,", ",#DIV/0!,"),
    ],
)
def test_a_csv_as_people_save_it(content, write):
    check(load(write("t.csv", content), target="OK").table)


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("a,ok\n1,x\n\n2,y,z\n", 4, "3 cells where the header has 2"),
        ('a,b,ok\n"1\n1",2,x\n2,y\n', 4, "2 cells where the header has 3"),
        ('a,ok\n1,x\n2,"y\n3,z\n', 3, "not closed"),
        ("a;ok\n7;x\n1.234;y\n", 3, "could be 1.234 or 1234"),
        ("a\tok\n1,234\ty\n", 2, "could be 1234 or 1.234"),
        ("a,a,ok\n1,2,x\n", None, "two columns are called a"),
        ("a,oks\n1,x\n", None, "did you mean oks?"),
        ("a,ok\n", None, "no rows"),
        ("", None, "empty"),
        (b"\x00\x01\x02", 1, "not text"),
        ("a,ok\n" + "x" * 200_000 + ",y\n", 2, "limit"),
        (",".join(f"c{n}" for n in range(20_001)) + "\n" + "1," * 20_001, None, "limit of 20,000"),
    ],
    ids=range(12),
)
def test_faults_name_their_cause(content, line, cause, write, refusal):
    path = write("t.csv", content)
    error = refusal(path, target="ok")
    assert (error.file, error.line, cause in error.message) == (path, line, True), error


def test_a_file_past_the_size_limit_is_not_read(write, refusal, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 10)
    assert "larger than the limit" in refusal(write("t.csv", CSV), target="ok").message


def test_the_label_must_be_named_unless_it_is_evident(write, refusal):
    assert "city, zip" in refusal(write("t.csv", CSV)).message
    assert load(write("t.csv", CSV.replace("ok", "Class"))).target == ("Class", 2)


def test_no_target_is_a_feature_of_another(write):
    tasks = load_all(write("t.csv", CSV), targets=["ok", "owner"])
    assert [[column.name for column in task.table.features] for task in tasks] == [
        ["city", "zip_number", "rate"]
    ] * 2


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("PassengerId", [5, 9, 7], True),
        ("customer_id", [5, 9, 7], True),
        ("name", ["ann", "bob", "cy"], True),
        ("day", [f"D{n}" for n in range(14)], True),
        ("", [0, 1, 2], True),
        ("colour", ["red", "green", "blue"], False),
        ("age", list(range(1, 30)), False),
        ("paid", [5, 9, 7], False),
        ("shop_id", [5, 9, 5], False),
    ],
)
def test_an_id_names_the_row_and_is_no_feature(name, values, is_id):
    table = to_table({name: values, "x": [1] * len(values)})
    assert (table.row_names == tuple(values) and len(table.features) == 1) == is_id


def test_repeated_ids_are_no_feature_and_references_are_no_quantities():
    table = to_table({"id": [4, 4, 5], "shop_id": [7, 7, 8]})
    assert (table.row_names, [(c.name, c.numeric) for c in table.features]) == (
        (1, 2, 3),
        [("shop_id", False)],
    )


def test_a_table_to_predict_on_is_read_as_in_training(write):
    trained = read_table(write("train.csv", "shop_id,size,ok\n1,2,y\n1,big,n\n"), "ok")
    new = read_table(write("new.csv", "Shop_ID,size\n1,2\n"), "ok", features=["shop_id", "size"])
    assert (new.label, cells(new)) == (None, {column.name: column.cells()[:1] for column in trained.features})


def test_text_stays_text_in_prolog(write, swipl):
    task = load(write("t.csv", 'a b,ok\n"x\'). :- halt(3). %\\",y\nVar,n\n'), target="ok")
    assert (
        swipl("forall('a b'(_, X), (atom(X), writeln(X)))", task.background.source())
        == "x'). :- halt(3). %\\\nVar\n"
    )


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_frames(library):
    module = pytest.importorskip(library)
    check(load(getattr(module, "DataFrame", getattr(module, "table", None))(TYPED), target="ok").table)


def test_arrays():
    assert cells(to_table(np.array([[1, 2.5], [np.nan, 3]]))) == {"x0": [1, None], "x1": [2.5, 3]}
    assert cells(to_table(np.array([["1.50", "a"], ["?", "b"]]), "x1")) == {
        "x0": ["1.50", None],
        "x0_number": [1.5, None],
        "x1": ["a", "b"],
    }


def test_parquet(tmp_path, write, refusal):
    pytest.importorskip("pyarrow")
    pytest.importorskip("pandas").DataFrame(TYPED).to_parquet(tmp_path / "t.parquet")
    check(load(tmp_path / "t.parquet", target="ok").table)
    assert "Parquet" in refusal(write("bad.parquet", CSV)).message


def test_workbook(tmp_path, write, refusal):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("data")
    for row in (["Loans"], [], list(TYPED), *zip(*TYPED.values(), strict=True)):
        sheet.append(row)
    sheet["C4"], sheet["C4"].number_format = 1234, "00000"
    book.save(tmp_path / "t.xlsx")
    check(load(tmp_path / "t.xlsx", target="ok").table)
    assert "workbook" in refusal(write("bad.xlsx", CSV)).message


ARFF = """% comment
@relation t
@attribute id integer
@ATTRIBUTE city {Zürich, 'New York'} % comment
@attribute zip string
@attribute rate integer [0,9]
@attribute owner{TRUE,FALSE}
@attribute 'ok' {yes,no}
@data
1,Zürich,01234,3.5,TRUE,yes
2,'New York',00150,?,FALSE,no
3,?,01234,-1200,TRUE,no
"""


def test_arff(write, refusal):
    pytest.importorskip("arff")
    check(load(write("t.arff", ARFF)).table)
    assert refusal(write("t.arff", ARFF.replace("FALSE,no", "FALSE,maybe"))).line == 11


def test_a_missing_library_is_named(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "arff", None)
    with pytest.raises(IlpError, match="pip install liac-arff"):
        load(write("t.arff", ARFF))


NAMES = "| comment\n+, -.\n\nsize: continuous. | cm\nnote: ignore.\ncolour: red,\n  dark blue, 1.5\n"


def test_c45(write, refusal):
    names, data = write("t.names", NAMES), write("t.data", "01, x, dark blue, +.\n\n?,y,1.5,-\n")
    for given_path in (names, data, names.with_suffix("")):
        table = load(given_path).table
        assert cells(table) == {"size": [1, None], "colour": ["dark blue", 1.5], "class": ["+", "-"]}
    assert [
        refusal(write("t.test", f"1,x,red,+\n{case}\n")).line for case in ("1,x,pink,+", "1,x,+", "a,x,red,+")
    ] == [2] * 3


def test_cases_with_no_names_file(write):
    assert cells(load(write("t.data", "1,a\n2,b\n")).table) == {"x0": [1, 2], "x1": ["a", "b"]}


words = st.text("abé01.,:|\\- ", min_size=1, max_size=6).map(lambda name: " ".join(name.split())).filter(bool)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.lists(words, min_size=2, max_size=4, unique=True), min_size=2, max_size=4), st.data())
def test_any_c45_cases_are_read_back(tmp_path_factory, domains, data):
    rows = data.draw(st.lists(st.tuples(*map(st.sampled_from, domains)), min_size=1, max_size=6))

    def line(values):
        return ", ".join(re.sub(r"[.,:|\\]", r"\\\g<0>", value) for value in values) + ".\n"

    folder = tmp_path_factory.mktemp("c45")
    attributes = "".join(f"a{n}: {line(values)}" for n, values in enumerate(domains[:-1]))
    (folder / "t.names").write_text(line(domains[-1]) + attributes, "utf-8")
    (folder / "t.data").write_text("".join(map(line, rows)), "utf-8")
    columns = cells(read_table(folder / "t.data", "class")).values()
    assert list(zip(*columns, strict=True)) == [tuple(map(text_term, row)) for row in rows]


def test_shared_tables(shared):
    voting = load(shared / "data/tables/voting.csv").table
    assert (len(voting), len(voting.features), voting.label.name) == (435, 16, "label")
    assert len(load(shared / "data/foil6/crx.names").table) == 490


def test_a_column_of_words_too_many_for_classes_is_a_function(write):
    task = load(
        write("t.tsv", "word\tplural\n" + "".join(f"w{n}\tw{n}s\n" for n in range(5000))), target="plural"
    )
    assert (task.pos[0], task.neg, task.bias.head.markers) == (("w0", "w0s"), None, ("+", "-"))
