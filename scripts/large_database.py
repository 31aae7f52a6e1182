"""Make a large database of customers and their events, and time `ilp` on it beside one GROUP BY.

    scripts/run python scripts/large_database.py big.duckdb --events 100_000_000

A customer has a hundred events on average, stored in no order. One leaves who had four or more complaints
before the review; one label in twenty is flipped. No key is declared. The place may also be a SQLite file
that ends in .db, or a folder for Parquet files. One that exists is used as it is.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import duckdb

TABLES = {"customer": "review", "event": "day"}
"""Each with its date."""
GROUP_BY = "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM event GROUP BY customer_id, kind)"


def fill(connection, events):
    customers = events // 100
    connection.execute(f"""
        CREATE TABLE event AS
        SELECT n + 1 AS event_id, (hash(n, 1) % {customers})::INTEGER + 1 AS customer_id,
               DATE '2024-01-01' + (hash(n, 2) % 730)::INTEGER AS day,
               CASE WHEN hash(n, 3) % 100 < 3 THEN 'complaint'
                    ELSE ['order', 'visit', 'call', 'return'][(hash(n, 4) % 4)::INTEGER + 1] END AS kind,
               (hash(n, 5) % 2000) / 10 AS amount
        FROM range({events}) AS numbers(n);

        CREATE TABLE customer AS
        WITH known AS (
          SELECT n::INTEGER + 1 AS customer_id, (18 + hash(n, 6) % 70)::INTEGER AS age,
                 DATE '2025-02-01' + (hash(n, 7) % 300)::INTEGER AS review
          FROM range({customers}) AS numbers(n))
        SELECT known.*, CASE WHEN (count(day) >= 4) <> (hash(known.customer_id, 8) % 20 = 0)
                             THEN 'yes' ELSE 'no' END AS leaves
        FROM known LEFT JOIN (FROM event WHERE kind = 'complaint') AS complaint
          ON complaint.customer_id = known.customer_id AND day < review
        GROUP BY known.customer_id, age, review ORDER BY 1""")


def make(place, events):
    with duckdb.connect(place if place.suffix == ".duckdb" else ":memory:") as connection:
        fill(connection, events)
        if place.suffix == ".db":
            with closing(sqlite3.connect(place)) as copy:
                for table, date in TABLES.items():
                    rows = connection.sql(f"SELECT * REPLACE ({date}::VARCHAR AS {date}) FROM {table}")
                    for batch in rows.to_arrow_reader():
                        batch.to_pandas().to_sql(table, copy, index=False, if_exists="append")
        elif place.suffix != ".duckdb":
            place.mkdir()
            for table in TABLES:
                connection.table(table).write_parquet(str(place / f"{table}.parquet"))


def grouping(place):
    """Python that runs the GROUP BY there."""
    if place.suffix == ".db":
        return f"import sqlite3; sqlite3.connect({str(place)!r}).execute({GROUP_BY!r}).fetchall()"
    if place.suffix == ".duckdb":
        return f"import duckdb; duckdb.connect({str(place)!r}, read_only=True).sql({GROUP_BY!r}).fetchall()"
    events = f"duckdb.read_parquet({str(place / 'event.parquet')!r})"
    return f"import duckdb; event = {events}; duckdb.sql({GROUP_BY!r}).fetchall()"


def measure(name, *arguments):
    """Print the CPU seconds of a Python process with its children, and the peak memory of the largest."""
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{name}\t{seconds:.1f}\t{time.monotonic() - started:.1f}\t{usage.ru_maxrss / 1e6:.2f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("place", type=Path)
    parser.add_argument("--events", type=int, default=100_000_000)
    args = parser.parse_args()
    if not args.place.exists():
        with ProcessPoolExecutor(1) as apart:  # A child would count this process's memory as its own.
            apart.submit(make, args.place, args.events).result()
    print("work\tcpu_s\twall_s\tpeak_gb")
    measure("GROUP BY", "-c", grouping(args.place))
    with tempfile.TemporaryDirectory() as folder:
        rules, ilp = Path(folder, "rules.pl"), ("-m", "ilp")
        target = "--target", "customer.leaves", "--before", "customer.review"
        measure("learn", *ilp, "learn", args.place, *target, "-o", rules)
        measure("test", *ilp, "test", rules, args.place)
        measure("predict", *ilp, "predict", rules, args.place, "-o", Path(folder, "predicted.csv"))


if __name__ == "__main__":
    main()
