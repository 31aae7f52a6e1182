"""A cell has one meaning: its column's type is decided in training, and later tables are read by it."""

import csv
import io
import random
import sqlite3
from datetime import date, timedelta
from decimal import Decimal

import pytest

import ilp
from ilp.formats import load
from tests.formats.test_tables import cells
from tests.tables.predicting import predict_table

pytestmark = pytest.mark.slow


def column(write, values, name="x"):
    """The relations that these cells give."""
    out = io.StringIO()
    csv.writer(out).writerows([[name, "label"], *([value, "y"] for value in values)])
    found = cells(load(write("t.csv", out.getvalue())).table)
    del found["label"]
    return found


def predictions(rules, path):
    return [row[-1] for row in csv.reader(io.StringIO(predict_table(rules, path)))][1:]


def test_a_few_words_leave_numbers_their_thresholds(write):
    assert column(write, [1, 2, 3, 4, 5, "Unknown", "<5", 1]) == {
        "x": [1, 2, 3, 4, 5, None, None, 1],
        "x_text": [None] * 5 + ["unknown", "<5", None],
    }


def test_plain_numbers_read_in_bulk_are_those_read_one_by_one(write):
    plain = ["2.50", "", "2.5", "3.0", "3", "-0", "0.0", "999999999999999", "0.1", "-7.25"]
    in_bulk, one_by_one = (column(write, [*plain, last])["x"] for last in ("4", "+4"))
    assert repr(in_bulk) == repr(one_by_one)
    assert repr(in_bulk[:7]) == "[2.5, None, 2.5, 3, 3, 0, 0]"


def test_padded_numbers_keep_their_zeros_and_have_an_order(write):
    assert column(write, ["0950", "1200", "0950"]) == {
        "x": ["0950", 1200, "0950"],
        "x_number": [950, 1200, 950],
    }


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y-%m-%dT00:00:00Z"],
)
def test_dates_have_an_order(write, spelling):
    days = [date(2023, 12, 25), date(2024, 3, 5), date(2024, 3, 5)]
    assert column(write, [day.strftime(spelling) for day in days])["x_number"] == [
        20231225,
        20240305,
        20240305,
    ]


def test_times_have_an_order(write):
    assert column(write, ["9:30 am", "1:15 pm", "9:30 am"])["x_number"] == [9.3, 13.15, 9.3]


def test_a_day_and_month_that_could_change_places_are_named(write):
    task = load(write("t.csv", "x,label\n01/02/2024,y\n03/04/2024,n\n01/02/2024,n\n"))
    assert "01/02/2024 could have its day or its month first" in task.notices[0]


def test_another_columns_commas_do_not_multiply_a_decimal_by_a_thousand(write, refusal):
    text = 'density,choices,label\n1.234,"1,2",y\n2.125,"2,3",n\n'
    assert cells(load(write("t.csv", text)).table)["density"] == [1.234, 2.125]
    assert "could be 1.234 or 1234" in refusal(write("t.csv", text + '950,"1,2",n\n')).message


KINDS = {
    "count": lambda rng: rng.choice(["None", "1", "2", "many", "few"]),
    "version": lambda rng: rng.choice(["1.0", "2.0", "2.0b", "beta"]),
    "discount": lambda rng: rng.choice(["5%", "10%", "free", "half"]),
    "amount": lambda rng: rng.choice([f"{rng.randrange(3000):,}", f"{rng.random():.3f}", "NA"]),
    "income": lambda rng: "unknown" if rng.random() < 0.1 else str(rng.randrange(100)),
    "grams": lambda rng: f"{rng.randrange(2000):04}",
    "day": lambda rng: (date(2024, 1, 1) + timedelta(rng.randrange(300))).strftime("%d/%m/%Y"),
    "colour": lambda rng: rng.choice(["Red", "red ", "RED", "blue", "Total"]),
}


@pytest.mark.parametrize("learner", ["foil", "id3"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_row_gets_the_same_answer_alone_as_in_any_batch(write, kind, learner):
    rng = random.Random(kind)
    values = [KINDS[kind](rng) for _ in range(60)]
    read = (
        next(reversed(column(write, values).values()))
        if kind in ("grams", "day")
        else column(write, values)["x"]
    )
    middle = sorted({value for value in read if value is not None}, key=lambda v: (isinstance(v, str), v))
    high = set(middle[len(middle) // 2 :])
    labels = ["1.0" if value in high else "2.0" if value else "other" for value in read]

    def table(rows):
        return write("rows.csv", "x,label\n" + "".join(f'"{values[row]}",{labels[row]}\n' for row in rows))

    rules = str(ilp.learn(load(table(range(60))), learner))
    together = predictions(rules, table(range(60)))
    assert len(set(together)) > 1
    for rows in ([0], [1], [2], rng.sample(range(60), 2), rng.sample(range(60), 5)):
        assert predictions(rules, table(rows)) == [together[row] for row in rows]


def test_predict_takes_no_row_for_units_or_a_total(write):
    rules = "label(R,old) :- age(R,A), A > 30, !.\nlabel(_,young).\n"
    table = write("t.csv", "name,age,income\n,NA,NA\nAnn,50,3\n,,\nBob,20,4\nSum,70,7\n")
    assert predictions(rules, table) == ["young", "old", "young", "young", "old"]


def test_rules_test_the_number_of_padded_cells_and_never_their_text(write):
    rows = "".join(f"{hour:02},{'late' if hour > 7 else 'early'}\n" for hour in [*range(24)] * 2)
    theory = ilp.learn(load(write("t.csv", "hour,label\n" + rows)))
    assert predictions(theory, write("new.csv", "hour\n09\n7\n8\n")) == ["late", "early", "late"]


def test_a_measurement_is_no_class(write):
    task = load(write("t.csv", "x,label\n" + "".join(f"{n % 3},{500 + 7 * n}\n" for n in range(14))))
    assert ilp.learn(task).regression
    with pytest.raises(ilp.InputError, match="14 different numbers, and the id3 learner has no regression"):
        ilp.learn(task, "id3")


@pytest.mark.parametrize("learner", ["id3", "perceptron"])
def test_many_classes_are_counted_in_full_with_a_short_summary(write, learner):
    theory = ilp.learn(
        load(write("t.csv", "x,label\n" + "".join(f"v{n % 60},k{n % 60}\n" for n in range(300)))), learner
    )
    assert theory.covered.pos == 300 and len("".join(theory.notes)) < 600


def test_utf8_is_not_taken_for_another_encoding(write):
    assert column(write, ["€29", "€5", "€29"]) == {"x": [29, 5, 29]}


def test_a_sheet_keeps_its_types_and_fills_merged_cells(tmp_path, refusal):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (
        ["density", "sizes", "region", "label"],
        [1.125, "1,2", "north", "y"],
        [2.375, "2,5", None, "n"],
    ):
        book.active.append(row)
    book.active.merge_cells("C2:C3")
    book.save(tmp_path / "t.xlsx")
    read = cells(load(tmp_path / "t.xlsx").table)
    assert (read["density"], read["region"]) == ([1.125, 2.375], ["north", "north"])
    book.active["A3"] = "=A2*2"
    book.save(tmp_path / "t.xlsx")
    assert "cell A3" in refusal(tmp_path / "t.xlsx").message


def test_large_decimals_stay_apart():
    large = [Decimal("12345678901234567890.5"), Decimal("12345678901234567890.6")]
    assert len(set(cells(load({"x": large * 2, "label": list("ynyn")}).table)["x"])) == 2


def test_text_in_a_database_stays_text(tmp_path):
    with sqlite3.connect(tmp_path / "t.db") as database:
        database.executescript(
            "create table t(v text, label); insert into t values ('1.10','y'),('1.1','n'),('1.1','n')"
        )
    assert cells(load(tmp_path / "t.db").table)["v"] == ["1.10", 1.1, 1.1]


def test_a_stored_index_is_no_feature(tmp_path):
    pytest.importorskip("pyarrow")
    frame = pytest.importorskip("pandas").DataFrame(
        {"x": [1, 1, 2], "label": list("yyn")}, index=[7.5, 3.5, 3.5]
    )
    frame.rename_axis("when").to_parquet(tmp_path / "t.parquet")
    assert list(cells(load(tmp_path / "t.parquet").table)) == ["x", "label"]


@pytest.mark.parametrize("row", ["1,TRUE,y,{0.5}", "1,TRUE,y % first", "1\tTRUE\ty"])
def test_legal_arff_loads_and_declared_values_stay_apart(write, row):
    pytest.importorskip("arff")
    header = "@relation t\n@attribute a numeric\n@attribute b {TRUE,true}\n@attribute c {y,n}\n@data\n"
    assert cells(load(write("t.arff", f"{header}{row}\n2,true,n\n")).table) == {
        "a": [1, 2],
        "b": ["TRUE", "true"],
        "c": ["y", "n"],
    }


def test_a_data_file_may_have_a_header(write):
    assert cells(load(write("t.data", "income,answer\n1,a\n2,b\n")).table) == {
        "income": [1, 2],
        "answer": ["a", "b"],
    }


def test_commands_on_a_folder_use_its_test_part_and_a_txt_table_is_no_graph(write, cli, tmp_path):
    write("parts/train.csv", "sky,air,label\n" + "sun,cold,yes\nrain,cold,no\n" * 4)
    write("parts/test.csv", "sky,air,label\nsun,warm,no\n")
    write("new.txt", "sky\tair\twind\nsun\tcold\tcalm\n")
    assert cli("learn", "parts", "--learner", "id3", "-o", "r.pl", cwd=tmp_path).returncode == 0
    assert "on 1 row" in cli("test", "r.pl", "parts", cwd=tmp_path).stdout
    assert cli("predict", "r.pl", "parts", cwd=tmp_path).stdout.splitlines()[1:] == ["sun,warm,no,yes"]
    assert cli("predict", "r.pl", "new.txt", cwd=tmp_path).stdout.splitlines()[1:] == ["sun,cold,calm,yes"]


def test_cross_validation_repeats_the_notices(write):
    task = load(write("t.csv", "id,x,label\n" + "".join(f"r{n},{n % 2},c{n % 2}\n" for n in range(10))))
    assert task.notices[0] in str(ilp.cross_validate(task, "id3", folds=2))


@pytest.fixture
def after_may(write):
    """Rules that were learned from dates in ISO form."""
    days = [date(2024, 1, 1) + timedelta(9 * n) for n in range(40)]
    rows = "".join(f"{day},{'late' if day.month > 5 else 'early'}\n" for day in days)
    return ilp.learn(load(write("t.csv", "day,label\n" + rows)))


@pytest.mark.parametrize("days", ["02/09/2024\n20/01/2024", "9/2/2024\n1/20/2024"])
def test_later_dates_may_show_their_own_order(write, after_may, days):
    assert predictions(after_may, write("new.csv", f"day\n{days}\n")) == ["late", "early"]


@pytest.mark.parametrize(
    ("day", "cause"),
    [("02/09/2024", "day or its month first"), ("45537", "45537 in column day cannot be read")],
)
def test_a_later_date_is_never_guessed(write, after_may, day, cause):
    with pytest.raises(ilp.InputError, match=cause):
        predictions(after_may, write("new.csv", f"day\n{day}\n"))


def test_bytes_that_no_encoding_explains_are_refused(tmp_path, refusal):
    (tmp_path / "t.csv").write_bytes(b"x,label\na\x81\xe9,y\n")
    assert "is not text" in refusal(tmp_path / "t.csv").message


def test_a_date_in_a_frame_is_never_guessed(after_may):
    with pytest.raises(ilp.InputError, match="day or its month first"):
        ilp.test(after_may, load({"day": ["02/09/2024"], "label": ["late"]}))
