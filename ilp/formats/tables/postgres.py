"""Connecting to PostgreSQL, so that cells read the same whatever the database's own settings."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime
from typing import Any

from ilp.errors import InputError

_CONNECT_SECONDS = 10
_SETTINGS = {
    "TimeZone": "UTC",
    "DateStyle": "ISO",
    "IntervalStyle": "postgres",
    "extra_float_digits": "3",
    "client_encoding": "UTF8",
    "standard_conforming_strings": "on",
    "synchronize_seqscans": "off",  # Rows are numbered in the order in which they come.
    "cursor_tuple_fraction": "1",  # A query is planned for all its rows.
}
_SETTING_BEFORE_AT = re.compile(r"[^/@]*\?\w+=[^/]*@")


def connection_settings(psycopg: Any, url: str) -> dict[str, Any]:
    """The settings in a URL, as the driver parses it. Nothing is connected to.

    An `@` or a `/` that is not escaped can make the driver take part of a password for a host's name,
    which it would then look up and quote. Such a URL is refused.
    """
    address = url.partition("://")[2]
    try:
        settings: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(f"postgresql://{address}")
        unescaped = psycopg.conninfo.conninfo_to_dict(f"postgresql://{address.replace('%40', '_')}")
    except (psycopg.Error, UnicodeError):  # Its message may quote the password.
        settings = unescaped = {"host": "@"}
    if _SETTING_BEFORE_AT.match(address) or any(
        "@" in str(unescaped.get(part, "")) for part in ("host", "port", "dbname")
    ):
        raise InputError(
            "cannot be read as a URL; in a password, write @ as %40, / as %2F and % as %25",
            url,
        )
    return settings


def connect(psycopg: Any, url: str) -> Any:
    """A connection that can only read, and that sees all tables as of one moment."""
    given = connection_settings(psycopg, url)
    connection = psycopg.connect(**{"connect_timeout": _CONNECT_SECONDS, **given, "client_encoding": "UTF8"})
    connection.read_only = True
    connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    for name, value in _SETTINGS.items():
        connection.execute("SELECT set_config(%s, %s, false)", (name, value))
    _read_extreme_dates(psycopg, connection)
    for name in ("interval", "time", "timetz"):  # Python's types cannot hold all of their values.
        connection.adapters.register_loader(name, psycopg.types.string.TextLoader)
    return connection


def _read_extreme_dates(psycopg: Any, connection: Any) -> None:
    """`infinity`, and any year that Python lacks, becomes the first or the last date."""

    class ExtremeDates(psycopg.adapt.Loader):  # type: ignore[misc]
        def load(self, data: Any) -> date:
            text = bytes(data).decode()
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                extreme = datetime.min if text.startswith("-") or text.endswith("BC") else datetime.max
                return extreme.replace(tzinfo=UTC) if self.oid == zoned else extreme

    zoned = connection.adapters.types["timestamptz"].oid
    for name in ("date", "timestamp", "timestamptz"):
        connection.adapters.register_loader(name, ExtremeDates)
