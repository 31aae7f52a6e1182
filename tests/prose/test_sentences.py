"""Rules read as a person would say them, and saying them never changes what they mean."""

import random
import re

import pandas as pd
import pytest

import ilp
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjunction, negation
from ilp.logic.printer import format_clause
from ilp.logic.terms import Struct, Var
from ilp.program.reading import read_program
from ilp.program.retelling import Reteller
from ilp.prose.comparisons import with_plain_comparisons
from ilp.prose.glossary import Glossary
from ilp.prose.names import with_names
from ilp.prose.sentences import sentence_for

SHOP = {
    "customers": {
        "customer_id": [1, 2, 3, 4],
        "joined": ["2023-01-05", "2023-02-11", "2023-03-20", "2023-07-01"],
        "income": [10, 25, None, 70],
        "churned": ["yes", "no", "no", "yes"],
    },
    "orders": {
        "order_id": [11, 12, 13, 14, 15],
        "customer_id": [1, 1, 2, 3, 4],
        "day": ["2023-03-01", "2023-04-02", "2023-05-03", "2023-06-04", "2023-08-05"],
        "total": [5.5, 20.25, 7.0, 9.0, 1.5],
        "status": ["sent back", "paid", "paid", "paid", "paid"],
    },
}
ORDERS = "orders_customer_id(O,C)"
AGE = f"joined_days(C,J), {ORDERS}, orders_day_days(O,D)"


def told(text, task):
    program = read_program(text, task)
    return [str(each) for each in Reteller(program, Glossary.of(task)).sentences()]


@pytest.fixture(scope="module")
def shop():
    return ilp.load({name: pd.DataFrame(each) for name, each in SHOP.items()}, target="customers.churned")


@pytest.fixture(scope="module")
def parse():
    with ilp.Background() as background:
        yield lambda text: background.engine.parse(text)[0].bare()


@pytest.mark.parametrize(
    ("body", "condition"),
    [
        ("income(C,I), I > 20, I =< 60", "their income is above 20 and at most 60"),
        ("\\+ (income(C,I), I > 20)", "their income is at most 20 or unknown"),
        ("\\+ income(C,_)", "their income is not known"),
        ("joined_number(C,J), J > 20230305", "their joined date is after 2023-03-05"),
        ("joined_month(C,M), M =:= 3", "their joined month is March"),
        (f"\\+ {ORDERS}", "they have no order"),
        (f"{ORDERS}, orders_status(O,'sent back')", 'they have an order with status "sent back"'),
        (f"aggregate_all(count,{ORDERS},N), N > 1.5", "they have 2 or more orders"),
        (f"aggregate_all(count,{ORDERS},N), N =< 1", "they have at most 1 order"),
        (
            f"aggregate_all(sum(T)/count,({ORDERS}, orders_total(O,T)),S/N), N > 0, round(S*100)/(100*N) > 9",
            "the average total of their orders is above 9",
        ),
        (
            f"aggregate_all(count,({AGE}, D < J, J - D =< 30),N), N >= 2",
            "they had 2 or more orders in the 30 days before they joined",
        ),
        (
            f"aggregate_all(count,({AGE}, round((J - D) * 86400) > 7200),N), N =:= 1",
            "they had exactly 1 order more than 2 hours before they joined",
        ),
        (
            f"aggregate_all(count,({ORDERS}, orders_status(O,paid)),N), "
            "aggregate_all(count,orders_customer_id(_,C),M), M > 0, N / M > 0.25",
            "more than 25% of their orders are orders with status paid",
        ),
    ],
)
def test_a_rule_about_tables(shop, body, condition):
    assert told(f"churned(C,yes) :- {body}.", shop) == [f"A customer counts as churned if {condition}."]


def test_the_rule_for_the_clinic(kb):
    theory = ilp.learn(ilp.load(kb / "clinic", target="patient.at_risk"), before="patient.assessed")
    said = "A patient is at risk if they had 3 or more visits with reason fall before being assessed."
    assert re.search(rf"% {said}\n%.*\nat_risk\(Patient,", str(theory))
    assert "visit_reason(Visit,fall) ),\n        Falls),\n    Falls >= 3" in str(theory)
    assert [str(each) for each in theory.sentences if each] == [said, "Otherwise, a patient is not at risk."]


@pytest.mark.parametrize(
    ("facts", "rule", "said"),
    [
        ("father(al,bo). father(al,cy).", "t(X,Y) :- father(X,Y)", "if X is the father of Y."),
        ("reports_to(al,bo). reports_to(al,cy).", "t(X,Y) :- reports_to(X,Y)", "if X reports to Y."),
        ("father(bo,al). father(cy,al).", "t(X,Y) :- father(X,Y)", "if the father of X is Y."),
        ("likes(al,bo). likes(al,cy).", "t(X,Y) :- \\+ likes(X,Y)", "if X does not like Y."),
        ("zork(al,bo). zork(al,cy). zork(bo,cy).", "t(X,Y) :- zork(Y,X)", "if Y is related by zork to X."),
        ("e(al,bo,1,x). e(bo,al,2,y).", "t(X,Y) :- e(_,X,_,x), e(Y,_,_,_)", "if e(_,X,_,x) holds"),
    ],
)
def test_the_facts_tell_which_way_a_name_reads(facts, rule, said):
    with ilp.Background(program=facts) as background:
        assert (
            said
            in told(f"{rule}.", ilp.Task("t/2", background, [("al", "bo"), ("al", "cy"), ("bo", "al")]))[0]
        )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A - B > -5", "C - B < 5"),
        ("A - B =< -0.5", "C - B >= 0.5"),
        ("A - B > 0", "C < B"),
        ("3 < A", "B > 3"),
        ("A =< B", "C >= B"),
    ],
)
def test_comparisons_are_plain_and_hold_where_they_did(parse, swipl, before, after):
    clause = parse(f"t(X) :- p(X,A,B), {before}.")
    plain = format_clause(with_plain_comparisons(clause))
    assert plain.endswith(f", {after}.")
    facts = "p(A-B,A,B) :- member(A,[-5,0,2.5,3,5]), member(B,[-5,0,3,5,10]).\n"
    assert swipl.answers("t(_)", facts + plain) == swipl.answers("t(_)", facts + format_clause(clause))


def test_dates_print_as_dates_and_run_as_numbers(swipl):
    days = [f"2024-{month:02}-{day:02}" for month in range(1, 7) for day in (3, 14, 25)] * 3
    task = ilp.load({"opened": days, "label": ["new" if day > "2024-03-20" else "old" for day in days]})
    theory = ilp.learn(task, standalone=True)
    assert re.search(r"OpenedDate \S+ 2024_03_\d\d\b", str(theory))
    assert re.search(r"its opened date is (after|on or before) 2024-03-\d\d", str(theory))
    assert len(swipl.answers("label(_,new)", theory)) == 30
    assert ilp.predict(str(theory), task, probabilities=True)["probability_new"].max() > 0.9


@pytest.mark.parametrize(
    "name", ["2nd try", "größe", "名前", "a\nb. :- halt.", "_", "x" * 80, "label 2", "row1"]
)
def test_any_heading_gives_rules_that_run(swipl, name):
    sizes = list(range(40))
    theory = ilp.learn(ilp.load({name: sizes, "label": [str(n > 17) for n in sizes]}), standalone=True)
    assert len(swipl.answers("label(_,true)", theory)) == 22


def test_a_users_own_names_are_kept(kb):
    task = ilp.load(kb / "path/path.pl")
    theory = ilp.learn(task, start="path(Here,There) :- edge(Here,There).")
    assert [str(clause) for clause in theory.clauses] == [
        "path(Here,There) :- edge(Here,There).",
        "path(Start,End) :- edge(Start,Via), path(Via,End).",
    ]


def random_body(rng, depth=0):
    def term():
        return rng.choice([*map(Var, range(6)), Var(rng.randrange(6)), "red", 3, (Var(4),)])

    goals = []
    for _ in range(rng.randint(1, 4)):
        kind = rng.randrange(9 if depth < 2 else 5)
        if kind < 4:
            name = rng.choice(["parent", "likes", "has_car", "edge", "weight", "short", "q", "part_of"])
            goals.append(Struct(name, tuple(term() for _ in range(rng.choice([0, 1, 2, 2, 2, 3])))))
        elif kind == 4:
            left = rng.choice([term(), Struct(rng.choice("-/*"), (term(), term()))])
            goals.append(Struct(rng.choice([">", "=<", "=:=", "is", "=", "\\=", "@<"]), (left, term())))
        else:
            inner = conjunction(*random_body(rng, depth + 1))
            template = rng.choice(["count", Struct("max", (term(),)), Struct("bag", (term(),))])
            nested = [negation(inner), Struct("once", (inner,)), Struct(";", (inner, inner))]
            goals.append([*nested, Struct("aggregate_all", (template, inner, term()))][kind - 5])
    return goals


def test_any_clause_gets_names_and_a_sentence_and_reads_back(parse):
    rng = random.Random(0)
    for _ in range(600):
        clause = Clause(Struct("t", (Var(0), Var(1))[: rng.randint(1, 2)]), tuple(random_body(rng)))
        outputs = (1,) if len(clause.head.args) == 2 and rng.random() < 0.5 else ()
        glossary = Glossary(target=clause.head.predicate if outputs else None)
        named = with_names(clause, glossary, outputs)
        assert parse(format_clause(named, rng.choice([30, 100]))) == parse(format_clause(clause, 10**6))
        assert str(sentence_for(named, glossary, outputs)).endswith("."), named


def test_a_time_of_day_is_printed_so_that_prolog_reads_it(write, swipl):
    rows = (f"{hour},2024-03-05 {hour:02}:30,{'yes' if hour > 11 else 'no'}\n" for hour in range(24))
    task = ilp.load(write("t.csv", "id,opened,late\n" + "".join(rows)), target="late")
    theory = ilp.learn(task, "id3", standalone=True)
    assert swipl.answers("late(12,_)", theory) == {"late(12,yes)"}
