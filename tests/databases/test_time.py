"""Under `before`, nothing later is seen, whatever the shape of the tables and the spelling of their dates."""

import random
from datetime import UTC, datetime, timedelta, timezone

import pytest

import ilp

pytestmark = pytest.mark.slow

PEOPLE = 160
WEST, EAST = timezone(timedelta(hours=-8)), timezone(timedelta(hours=9))
SPELLINGS = {
    "iso": str,
    "day": lambda t: t.strftime("%Y-%m-%d"),
    "midnight": lambda t: t.strftime("%Y-%m-%d 00:00:00"),
    "noon": lambda t: t.strftime("%Y-%m-%d 06:00:00"),
    "exported": lambda t: f"{t}+00",
    "zoned": lambda t: t.replace(tzinfo=UTC).astimezone(WEST).isoformat(),
    "compact": lambda t: t.strftime("%Y%m%d"),
    "compact time": lambda t: t.strftime("%Y%m%d%H%M%S"),
    "european": lambda t: t.strftime("%d.%m.%Y %H:%M"),
    "short year": lambda t: t.strftime("%m/%d/%y"),
    "mail": lambda t: t.strftime("%a, %d %b %Y %H:%M:%S GMT"),
    "month": lambda t: t.strftime("%Y-%m"),
    "spreadsheet month": lambda t: t.strftime("%b-%y"),
    "first of the month": lambda t: t.strftime("%Y-%m-01"),
    "gaps": lambda t: str(t) if t.minute % 5 < 2 else "",
    "unix": lambda t: int(t.replace(tzinfo=UTC).timestamp()),
    "foreign": lambda t: t.strftime("%Y年%m月%d日"),
}
UNREAD = ("unix", "foreign")


def history(rng, when):
    """People with a clock, and their events. Only one of the kind `sign` tells the label."""
    people, events = [], []
    for person in range(1, PEOPLE + 1):
        clock = datetime(2024, 5, 1, 9) + timedelta(rng.randrange(90), rng.randrange(1, 200) * 60)
        label = rng.random() < 0.5
        people.append((person, clock, "yes" if label else "no"))
        events += [
            (person, clock - timedelta(rng.uniform(40, 200)), "plain") for _ in range(rng.randint(1, 3))
        ]
        if label:
            later = timedelta(hours=rng.choice([0, 1, 5, 10, 300]))
            events.append(
                (person, clock + later if when == "after" else clock - timedelta(50) - later, "sign")
            )
    rng.shuffle(events)
    return people, [(n, who, at.replace(microsecond=0), kind) for n, (who, at, kind) in enumerate(events, 1)]


def child(people, events, spell):
    return {
        "event": [("event_id", "person_id", "at", "kind"), *((n, p, spell(t), k) for n, p, t, k in events)]
    }


def lines(people, events, spell):
    return {
        "batch": [("batch_id", "at"), *((n, spell(t)) for n, _, t, _ in events)],
        "line": [("line_id", "batch_id", "person_id", "kind"), *((n, n, p, k) for n, p, _, k in events)],
    }


def details(people, events, spell):
    return {
        "event": [("event_id", "person_id", "at"), *((n, p, spell(t)) for n, p, t, _ in events)],
        "detail": [("event_id", "kind"), *((n, k) for n, _, _, k in events * 2)],
    }


def an_earlier_date_first(people, events, spell):
    rows = ((n, p, (t - timedelta(400 + n % 9)).date(), spell(t), k) for n, p, t, k in events)
    return {"event": [("event_id", "person_id", "announced", "at", "kind"), *rows]}


def undated_beside_a_dated_thing(people, events, spell):
    return {
        "product": [
            ("product_id", "created"),
            *((n, datetime(2020, 1, 1) + timedelta(n)) for n in range(99)),
        ],
        "event": [("person_id", "product_id", "kind"), *((p, n % 99, k) for n, p, _, k in events)],
    }


def one_to_one(people, events, spell):
    return {"notice": [("person_id", "at"), *((p, spell(t)) for _, p, t, k in events if k == "sign")]}


SHAPES = [child, lines, details, an_earlier_date_first, undated_beside_a_dated_thing, one_to_one]


def database(folder, shape, spell, seed, when="after", asks_apart=False):
    people, events = history(random.Random(seed), when)
    tables = shape(people, events, spell)
    if asks_apart:
        joined = [(p, f"2019-03-{1 + p % 28:02}") for p, _, _ in people]
        asked = [("id", "person_id", "clock", "label"), *((p + 500, p, t, y) for p, t, y in people)]
        return folder(person=[("person_id", "made"), *joined], asked=asked, **tables)
    return folder(person=[("person_id", "clock", "label"), *people], **tables)


def accuracy(make, learner="foil", **options):
    theory = ilp.learn(ilp.load(make(0), target="label"), learner, before="clock", **options)
    predicted = ilp.predict(theory, make(1))
    return (predicted["prediction"] == predicted["label"]).mean()


@pytest.mark.parametrize("seed", range(len(SPELLINGS) * 2))
def test_labels_that_only_later_rows_tell_get_chance(folder, seed):
    rng, spell = random.Random(seed), list(SPELLINGS.values())[seed // 2]
    shape, asks_apart = child if seed % 2 else rng.choice(SHAPES[1:]), rng.random() < 0.5
    learner = rng.choice(["foil", "id3", "boost"])
    assert accuracy(lambda n: database(folder, shape, spell, n, asks_apart=asks_apart), learner) < 0.65


@pytest.mark.parametrize("asks_apart", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_in_every_shape_the_past_is_seen_and_the_future_is_not(folder, shape, asks_apart):
    assert accuracy(lambda n: database(folder, shape, str, n, "after", asks_apart)) < 0.65
    if shape is not undated_beside_a_dated_thing:
        assert accuracy(lambda n: database(folder, shape, str, n, "before", asks_apart)) == 1


@pytest.mark.parametrize("name", [name for name in SPELLINGS if name not in (*UNREAD, "gaps")])
def test_in_every_spelling_the_past_is_seen(folder, name):
    assert accuracy(lambda n: database(folder, child, SPELLINGS[name], n, "before")) == 1


@pytest.mark.parametrize(("own", "theirs"), [(WEST, None), (None, EAST)])
def test_a_time_with_no_zone_is_not_trusted_beside_one_with_a_zone(folder, own, theirs):
    def make(seed):
        people, events = history(random.Random(seed), "after")
        people = [(p, t.replace(tzinfo=own), y) for p, t, y in people]
        tables = child(people, events, lambda t: t.replace(tzinfo=theirs))
        return folder(person=[("person_id", "clock", "label"), *people], **tables)

    assert accuracy(make) < 0.65


def test_what_cannot_be_dated_is_named_also_by_cv_and_may_be_admitted(folder):
    def make(seed):
        return database(folder, child, SPELLINGS["foreign"], seed, "before")

    task = ilp.load(make(0), target="label")
    for notes in (
        ilp.learn(task, before="clock").notes,
        ilp.cross_validate(task, folds=2, before="clock").notes,
    ):
        assert "event (its at is not read as dates)" in " ".join(notes)
    assert accuracy(make, timeless=["event"]) == 1
    with pytest.raises(ilp.InputError, match="did you mean event"):
        ilp.learn(task, before="clock", timeless=["evnt"])


def test_the_order_of_the_columns_decides_nothing(folder):
    def swapped(people, events, spell):
        rows = an_earlier_date_first(people, events, spell)["event"]
        return {"event": [(a, b, d, c, e) for a, b, c, d, e in rows]}

    one, other = (
        ilp.learn(ilp.load(database(folder, shape, str, 0, "before"), target="label"), before="clock")
        for shape in (an_earlier_date_first, swapped)
    )
    assert one.clauses == other.clauses


def test_a_row_that_a_key_looks_up_stays_visible(folder):
    plans = [("plan_id", "valid_until", "tier"), *((n, f"2031-01-1{n}", "ab"[n % 2]) for n in range(8))]

    def make(seed):
        rng = random.Random(seed)
        chosen = [rng.randrange(8) for _ in range(80)]
        people = ((n, "2024-05-01", plan, "yn"[plan % 2]) for n, plan in enumerate(chosen))
        return folder(person=[("person_id", "clock", "plan_id", "label"), *people], plan=plans)

    assert accuracy(make, use=["plan.tier"]) == 1


@pytest.mark.parametrize("learner", ["foil", "id3", "boost"])
@pytest.mark.parametrize(("heading", "is_seen"), [("closed", False), ("last_seen", False), ("due", True)])
def test_a_later_date_of_the_examples_own_is_seen_only_if_it_is_planned(write, learner, heading, is_seen):
    def make(seed):
        people, _ = history(random.Random(seed), "after")
        shift = {"yes": 300, "no": -9 if heading == "last_seen" else 100}
        rows = "".join(f"{t},{t + timedelta(shift[y])},{y}\n" for _, t, y in people)
        return write(f"{seed}.csv", f"clock,{heading},label\n{rows}")

    assert accuracy(make, learner) == 1 if is_seen else accuracy(make, learner) < 0.65


@pytest.mark.parametrize(
    ("rule", "is_kept"),
    [
        ("told(P) :- event_person_id(E,P), event_kind(E,sign).", False),
        ("told(P,N) :- aggregate_all(count, event_person_id(_,P), N).", False),
        ("told(P) :- marked(P).\nmarked(1).\nmarked(2).", False),
        ("told(P) :- clock_weekday(P,D), weekend(D).\nweekend(6).\nweekend(7).", True),
    ],
)
def test_a_predicate_that_may_read_later_rows_is_left_out(folder, write, rule, is_kept):
    task = ilp.load(database(folder, child, str, 0), write("own.pl", rule + "\n"), target="label")
    theory = ilp.learn(task, before="clock")
    assert ("told/" not in " ".join(theory.notes)) == is_kept and theory.covered.pos < 0.7 * PEOPLE


def test_a_predicate_is_about_the_table_that_its_clauses_read(folder, write):
    program = write(
        "own.pl", "told(P) :- sign_of(_,P).\nsign_of(E,P) :- event_person_id(E,P), event_kind(E,sign).\n"
    )
    task = ilp.load(database(folder, child, str, 0), program, target="label")
    assert ilp.learn(task, use=["told"]).is_exact
    assert ilp.learn(task, before="clock", timeless=["told"]).is_exact


@pytest.mark.parametrize(
    "view",
    [
        "SELECT person_id, min(at) AS first_at, count(*) AS n FROM event GROUP BY person_id",
        "SELECT person_id, at FROM event e WHERE EXISTS (SELECT 1 FROM event f"
        " WHERE f.person_id = e.person_id AND f.kind = 'sign')",
        "SELECT person_id, at, lead(kind) OVER (PARTITION BY person_id ORDER BY at) AS next FROM event",
        "SELECT a.person_id, a.at, b.kind FROM event a JOIN event b ON a.person_id = b.person_id",
    ],
)
def test_a_view_that_sums_up_later_rows_is_left_out(store, view):
    people, events = history(random.Random(0), "after")
    store.run(
        "CREATE TABLE person (person_id INTEGER PRIMARY KEY, clock TIMESTAMP, label TEXT)",
        'CREATE TABLE event (id INTEGER, person_id INTEGER, "at" TIMESTAMP, kind TEXT)',
        "CREATE VIEW summary AS "
        + view.replace("(at)", '("at")').replace(" at", ' "at"').replace(".at", '."at"'),
        "CREATE VIEW again AS SELECT * FROM summary",
    )
    store.insert("person", [(p, str(t), y) for p, t, y in people])
    store.insert("event", [(n, p, str(t), k) for n, p, t, k in events])
    theory = ilp.learn(ilp.load(store.place, target="person.label"), before="clock")
    assert theory.covered.pos < 0.7 * PEOPLE and "again (a view" in " ".join(theory.notes)
