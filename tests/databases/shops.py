"""A made-up database for the tests of large ones, in any engine, with "large" made to mean a few rows."""

import random
from contextlib import contextmanager
from datetime import date, timedelta

import pytest

from ilp.formats.tables import store
from ilp.formats.tables.large import previews, questions, ways

COMPLAINT = "it's ${bad} \\ %s"
COLUMNS = {
    "client": {"client_id": "INTEGER", "town_id": "INTEGER", "age": "INTEGER", "review": "DATE"}
    | {"spend": "DOUBLE PRECISION", "leaves": "TEXT"},
    "event": {"client_id": "INTEGER", "product_code": "TEXT", "day": "DATE", "kind": "TEXT"},
    "product": {"product_code": "TEXT", "price": "INTEGER"},
    "town": {"town_id": "INTEGER", "size": "INTEGER"},
}
FORECAST = {"before": "client.review", "exclude": ["client.spend"]}


def shop(clients=600):
    """By table, its rows. A client leaves after three complaints before the review, but for some noise."""
    rng = random.Random(0)

    def day(first, last):
        return date(2024, 1, 1) + timedelta(rng.randrange(first, last))

    products = [(f"p'{n}", rng.randrange(50)) for n in range(150)]
    kinds = [COMPLAINT, "order", "call", "visit"]
    events = [
        (n % clients + 1, rng.choice(products)[0], day(0, 300), rng.choice(kinds)) for n in range(8 * clients)
    ]
    people = []
    for number in range(1, clients + 1):
        review, age = day(150, 300), rng.randrange(20, 80)
        count = sum(kind == COMPLAINT and when < review for _, _, when, kind in events[number - 1 :: clients])
        leaves = "yes" if (count >= 3) != (rng.random() < 0.03) else "no"
        spend = 10 * (age > 50) + rng.randrange(8) / 4
        people.append((number, rng.randrange(1, 5), age, review, spend, leaves if number % 50 else None))
    return {"client": people, "event": events, "product": products, "town": [(n, n % 2) for n in range(1, 5)]}


def fill(database, tables, columns=COLUMNS):
    """Its place. No key is declared."""
    for name, rows in tables.items():
        database.run(f"CREATE TABLE {name} ({', '.join(map(' '.join, columns[name].items()))})")
        database.insert(name, [[str(c) if isinstance(c, date) else c for c in row] for row in rows])
    return database.place


def as_parquet(folder, tables):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    pytest.importorskip("duckdb")
    folder.mkdir()
    for name, rows in tables.items():
        cells = dict(zip(COLUMNS[name], zip(*rows, strict=True), strict=True))
        parquet.write_table(arrow.table(cells), folder / f"{name}.parquet")
    return folder


@contextmanager
def as_large(most_rows=3_000):
    """Inside, a few hundred rows are too many to read whole."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(previews, "MOST_ROWS", 300)
        patch.setattr(previews, "PREVIEW_ROWS", 120)
        patch.setattr(questions, "MOST_LISTED", 40)
        patch.setattr(store, "ROWS_A_FETCH", 250)
        patch.setattr(ways, "MOST_DRAWN", 200)
        patch.setattr(ways, "FEWEST_DRAWN", 50)
        patch.setattr(ways, "USUAL_ROWS", 2_000)
        patch.setattr(ways, "MOST_ROWS", most_rows)
        yield
