"""Random rules over random tables give one answer in the search, in plain swipl, by arrays and in SQL."""

import random
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

import ilp
from ilp.evaluation.classify import classify
from ilp.formats.tables.dating import timeline_of
from ilp.language.database.space import DatabaseSpace
from ilp.language.features.candidates import Survey
from ilp.language.features.kinds import Aggregate, Condition, cut_between, is_ordered
from ilp.learners.attributes.wording import RowWording
from ilp.learners.rule_list.model import DecisionList, Rule, list_clauses
from ilp.program.columns import with_layout
from ilp.program.emit import emit
from ilp.program.plan import running, totals
from ilp.program.plan.nodes import PlanError
from ilp.program.reading import read_program
from ilp.relations.window import Window
from ilp.task import slices
from ilp.work.events import Run
from ilp.work.meter import Meter

pytestmark = pytest.mark.slow

WORDS = ["it's", 'say "hi"', "back\\slash", "%s; --", "naïve", "Plain", "plain "]
TABLES = [
    """CREATE TABLE "o'shop" (id INTEGER PRIMARY KEY, code TEXT UNIQUE, "to""wn" TEXT,
         size DOUBLE PRECISION)""",
    """CREATE TABLE "Rate" (day INTEGER, band TEXT, rate DOUBLE PRECISION, PRIMARY KEY (day, band))""",
    """CREATE TABLE "order" (id INTEGER PRIMARY KEY, shop TEXT REFERENCES "o'shop" (code),
         day INTEGER, band TEXT,
         "select" TEXT, placed TIMESTAMP, due DATE, rush BOOLEAN, credit INTEGER, late TEXT,
         FOREIGN KEY (day, band) REFERENCES "Rate" (day, band))""",
    """CREATE TABLE "line item" (order_id INTEGER REFERENCES "order" (id), "Kind" TEXT,
         price DOUBLE PRECISION,
         quantity INTEGER, sent TIMESTAMP, back DATE, weight TEXT)""",
]


def fill(store, rng):
    def maybe(value):
        return None if rng.random() < 0.15 else value

    def moment():
        return str(datetime(2023, 12, 1) + timedelta(hours=6 * rng.randrange(300)))

    store.run(*TABLES)
    codes = [f"s'{n}" for n in range(6)]
    store.insert(
        "o'shop",
        [(n, c, maybe(rng.choice(WORDS)), maybe(rng.randrange(40) / 4)) for n, c in enumerate(codes)],
    )
    store.insert("Rate", [(day, band, maybe(rng.randrange(40) / 4)) for day in range(4) for band in "ab"])
    choices = (codes, range(4), "ab", [*WORDS, ""], [True, False], range(30), "xy")
    orders = []
    for number in range(60):
        cells = list(map(rng.choice, choices))
        orders.append((number, *map(maybe, [*cells[:4], moment(), moment()[:10], *cells[4:]])))
    store.insert("order", orders)
    lines = (
        (
            rng.randrange(55),
            rng.choice(WORDS),
            rng.randrange(40) / 4,
            rng.randrange(9),
            moment(),
            moment()[:10],
        )
        for _ in range(200)
    )
    store.insert(
        "line item", [(*map(maybe, line), rng.choice(["NA", "1.5", "2", "10", "-3"])) for line in lines]
    )


def random_condition(survey, routes, rng):
    own = survey.own
    if rng.random() < 0.6:
        related = rng.choice(routes)
        plain = rng.choice([*related.aggregates(), *[Aggregate("count", related.rows)] * 5])
        tests = rng.sample([*related.category_tests(), *related.other_tests()], rng.randrange(3))
        plain = rng.choice([plain, plain, Aggregate("share", related.rows)]) if tests else plain
        feature = replace(plain, tests=tuple(tests))
        feature = rng.choice([feature, *related.in_periods(feature)])
    else:
        feature = rng.choice(rng.choice([own.lookups, own.parts, own.differences, list(own.comparisons())]))
    values = survey.reached.values(feature)
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 2 or rng.random() < 0.1:
        return Condition(feature, rng.choice(["known", "missing"]))
    if not is_ordered(feature):
        return Condition(feature, rng.choice(["=", "\\="]), int(rng.choice(distinct)))
    place = rng.randrange(len(distinct) - 1)
    return Condition(
        feature,
        rng.choice(["=<", ">", "=<", ">", "not =<", "not >"]),
        cut_between(feature, *distinct[place : place + 2]),
    )


@pytest.mark.parametrize("before", [(), ("order.placed",)])
def test_all_give_the_same_answers(store, before, swipl, monkeypatch):
    rng = random.Random(f"{store.dialect} {before}")
    fill(store, rng)
    task = ilp.load(store.place, target="order.late")
    space = DatabaseSpace(task, None, timeline_of(task, before, ()) if before else None, effort=1)
    wording, names = RowWording.of(task), task.table.row_names
    rows = np.arange(len(names), dtype=np.int32)[:, None]
    survey = Survey(space, Window(rows, rows[:0]), Meter(Run()))
    routes = list(survey.related())
    monkeypatch.setattr(slices, "FACTS_A_SLICE", 700)
    monkeypatch.setattr(running, "ROWS_AT_ONCE", 40)
    monkeypatch.setattr(totals, "MOST_PAIRS", 30)
    answers_seen = set()
    for _ in range(6):
        rules = [
            (f"it's {n}", [random_condition(survey, routes, rng) for _ in range(rng.randint(2, 3))])
            for n in range(8)
        ]
        expected = np.full(len(names), "none", object)
        for label, tests in reversed(rules):
            expected[np.all([survey.reached.passes(test) for test in tests], axis=0)] = label
        model = DecisionList((), tuple(Rule(label, space.clause(t, "r")) for label, t in rules), "none")
        program = with_layout(wording.program(list_clauses(model, wording), model, ()), task)
        text, wanted = emit(program), dict(zip(names, expected, strict=True))

        facts = task.database.background(program.needs).source()
        printed = swipl(
            "forall(late(Row,Class), format('~w ~w~n', [Row,Class]))", ":- encoding(utf8).\n" + facts + text
        )
        assert {
            int(line.partition(" ")[0]): line.partition(" ")[2] for line in printed.splitlines()
        } == wanted, text
        everything = np.arange(len(names))
        in_batches = classify(program, task.database, everything, in_prolog=True)
        by_arrays, clauses = running.planned_answers(program, task.database, everything)
        assert in_batches.answers.cells() == by_arrays.cells() == expected.tolist(), text
        assert in_batches.clause.tolist() == clauses.tolist()
        query = ilp.to_sql(text, store.place)
        assert dict(store.run(query)) == wanted, text + query
        answers_seen.update(expected)
    assert len(answers_seen) > 5


@pytest.mark.parametrize("learner", ["foil", "id3", "perceptron"])
@pytest.mark.parametrize("target", ["order.late", "line item.Kind"])
def test_every_learners_rules_run_as_sql(store, learner, target):
    fill(store, random.Random(2))
    store.run(
        """UPDATE "line item"
           SET "Kind" = CASE WHEN price > 6 THEN 'dear' WHEN quantity > 4 THEN 'many' ELSE 'few' END"""
    )
    task = ilp.load(store.place, target=target)
    theory = ilp.learn(task, learner, **({"prune": False} if learner == "id3" else {}))
    predicted = ilp.predict(theory, store.place)
    ids = predicted["id"] if "id" in predicted else range(1, len(predicted) + 1)
    assert dict(store.run(ilp.to_sql(theory, store.place))) == dict(
        zip(ids, predicted["prediction"], strict=True)
    )


@pytest.mark.parametrize(
    "body",
    [
        "visit_patient_id(V,P), visit_reason(V,fall), visit_cost(V,C), C > 190",
        "(age(P,A), A > 90 ; ward_id(P,W), ward_name(W,garden))",
        "age(P,A), (A > 80 -> ward_id(P,1) ; ward_id(P,2))",
        "age(P,A), B is A / 2 - 1, abs(B - 40) =< 2",
        "assessed_number(P,D), D > 20250850",
        "\\+ (visit_patient_id(V,P), \\+ visit_reason(V,fall))",
        "ward_id(P,W), ward_id(Q,W), Q \\== P, age(Q,A), age(P,A)",
        "visit(_,P,_,flu,200)",
        "age(P,A), aggregate_all(sum(C - A), (visit_patient_id(V,P), visit_cost(V,C), C > A), S), S > 200",
        "aggregate_all(max(C), visit_cost(_,C), M), visit_patient_id(V,P), visit_cost(V,D), D > M - 5",
        "ward_id(P,W), aggregate_all(count, "
        "(ward_id(Q,W), \\+ (visit_patient_id(V,Q), visit_reason(V,flu))), N), N > 9",
        "age(P,A), aggregate_all(count, (age(_,B), B < A), N), max(N, 3) < 20",
    ],
)
def test_hand_written_rules_run_as_sql(body, kb):
    import sqlite3

    pandas = pytest.importorskip("pandas")
    connection, rules = sqlite3.connect(":memory:"), f"at_risk(P,R) :- {body}, !, R = yes.\nat_risk(_,no).\n"
    for file in (kb / "clinic").glob("*.csv"):
        pandas.read_csv(file).to_sql(file.stem, connection)
    predicted = ilp.predict(rules, kb / "clinic").set_index("patient_id")["prediction"].to_dict()
    assert set(predicted.values()) == {"yes", "no"}
    task = ilp.load(kb / "clinic", target="at_risk")
    program, rows = read_program(rules, task), np.arange(len(predicted))
    in_prolog = classify(program, task.database, rows, in_prolog=True).answers.cells()
    assert running.planned_answers(program, task.database, rows)[0].cells() == in_prolog
    assert dict(connection.execute(ilp.to_sql(rules, kb / "clinic"))) == predicted


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (
            "at_risk(P,yes) :- old(P).\nold(P) :- ward_id(P,W), ward_id(Q,W), old(Q).",
            "the recursion of old/1",
        ),
        ("at_risk(P,yes) :- ward_id(P,W), ward_name(W,N), sub_atom(N,0,1,_,n).", "sub_atom/5"),
        ("at_risk(P,yes) :- visit_patient_id(V,P), !, visit_reason(V,fall).", "first of several proofs"),
        ("at_risk(P,R) :- visit_patient_id(V,P), visit_reason(V,R).\nat_risk(_,no).", "an answer that"),
    ],
)
def test_what_sql_cannot_say_is_refused(rules, cause, kb):
    with pytest.raises(ilp.InputError, match=f"SQL cannot say .*{cause}"):
        ilp.to_sql(rules, kb / "clinic")


def test_notations_that_sql_would_misread_are_refused(folder):
    tables = folder(
        t=[("id", "paid", "day", "ok"), (1, "$1,200", "13.03.2024", "y"), (2, "$5", "14.03.2024", "n")]
    )
    for body in ("paid(R,X), X > 9", "day_number(R,X), X > 20240313"):
        with pytest.raises(ilp.InputError, match="store"):
            ilp.to_sql(f"ok(R,y) :- {body}.", tables)


@pytest.mark.parametrize("test", ["1 / X > 0", "X * 4611686018427387904 > 1", "Y is X + 0, Y = 1"])
def test_arrays_leave_errors_and_inexact_numbers_to_prolog(folder, test):
    task = ilp.load(folder(t=[("id", "x", "ok"), (1, 0, "y"), (2, 1, "n"), (3, 2.5, "n")]), target="ok")
    program = read_program(f"ok(R,y) :- x(R,X), {test}.", task)
    with pytest.raises(PlanError):
        running.planned_answers(program, task.database, np.arange(3))
    assert classify(program, task.database, np.arange(3)).answers.cells()[1] == "y"
