"""Tables as folders and as real databases, among them a PostgreSQL server of the tests' own on loopback."""

import csv
import itertools
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

PASSWORD = "s3cr@t/#w"


@pytest.fixture
def folder(tmp_path):
    """`folder(patient=[header, *rows], ...)` writes CSV files, and gives their folder."""
    numbers = itertools.count()

    def write(**tables):
        path = tmp_path / f"tables{next(numbers)}"
        path.mkdir()
        for name, rows in tables.items():
            with (path / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(rows)
        return path

    return write


@pytest.fixture(scope="session")
def postgres():
    """The port of a running server, whose user `tester` has `PASSWORD`."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if programs is None or not (programs / "initdb").exists():
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as home, socket.socket() as probe:
        Path(home, "password").write_text(PASSWORD)
        if user:
            shutil.chown(home, user)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()

        def run(program, *arguments):
            subprocess.run(
                [programs / program, "-D", "data", *arguments],
                cwd=home,
                user=user,
                check=True,
                capture_output=True,
            )

        run(
            "initdb",
            "-U",
            "tester",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "-E",
            "UTF8",
            "--locale=C",
            "-N",
        )
        settings = f"-p {port} -h 127.0.0.1 -F -c unix_socket_directories= -c timezone=Asia/Tokyo"
        run("pg_ctl", "-w", "-l", "log", "-o", settings, "start")
        yield port
        run("pg_ctl", "-m", "immediate", "stop")


class Store:
    """A new, empty database. `place` is what a user would give as the input."""

    def __init__(self, dialect, place, connect):
        self.dialect, self.place, self._connect = dialect, place, connect

    def run(self, *statements):
        """The rows of the last."""
        with closing(self._connect()) as connection:
            for statement in statements:
                cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def insert(self, table, rows):
        def constant(cell):
            return (
                "NULL"
                if cell is None
                else "'" + cell.replace("'", "''") + "'"
                if isinstance(cell, str)
                else str(cell)
            )

        self.run(
            f"INSERT INTO {quoted(table)} VALUES "
            + ", ".join(f"({', '.join(map(constant, row))})" for row in rows)
        )


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


_names = (f"test{number}" for number in itertools.count())


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def store(request, tmp_path):
    if request.param == "sqlite":
        return Store(
            "sqlite", tmp_path / "t.db", lambda: sqlite3.connect(tmp_path / "t.db", isolation_level=None)
        )
    if request.param == "duckdb":
        duckdb = pytest.importorskip("duckdb")
        return Store("duckdb", tmp_path / "t.duckdb", lambda: duckdb.connect(tmp_path / "t.duckdb"))
    psycopg, name = pytest.importorskip("psycopg"), next(_names)
    server = f"postgresql://tester:{quote(PASSWORD, safe='')}@127.0.0.1:{request.getfixturevalue('postgres')}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return Store("postgres", f"{server}/{name}", lambda: psycopg.connect(f"{server}/{name}", autocommit=True))
