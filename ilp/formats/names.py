"""Names of columns, sheets and relations: which one a user means, and which ones say that they are ids."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path

from ilp.errors import InputError
from ilp.phrases import listing

LABELS = ("label", "class", "target")
"""A column with such a name is learned by default."""
_REFERENCE = re.compile(r"(?i:.*[_ .-](?:id|key)|id[_ .-].*)|.*[a-z](?:Id|ID)")
ALWAYS_ID = re.compile(r"_?id|uu?id|guid|identifier|row[_ .]?(?:id|names?)|__index_level_\d+__", re.I)


_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])", re.I)
_TIME_WORDS = frozenset(
    {"date", "datetime", "day", "dt", "month", "period", "time", "timestamp", "ts", "when"}
    | {"yyyymm", "yyyymmdd", "cutoff", "created", "dob", "due", "placed", "since", "updated", "epoch"}
)  # fmt: skip
_LASTING_THING = re.compile(
    r"\b(product|item|article|customer|client|user|member|account|store|shop|employee|supplier|device"
    r"|plan|course|category|categorie|patient|driver)s?$"
)
_PERIODS = frozenset({"year", "season", "quarter", "month", "week", "day", "period"})
_CODE_WORDS = frozenset({"code", "icd", "icd9", "icd10", "sku", "version", "zip", "postcode"})


def choose(wanted: str, names: Iterable[str], kind: str, source: str | Path | None = None) -> str:
    """The name that the user means: as written, or else the only one that differs in case or spacing."""
    known = list(names)
    if wanted in known:
        return wanted
    if len(alike := [name for name in known if fold(name) == fold(wanted)]) == 1:
        return alike[0]
    near = alike or difflib.get_close_matches(wanted, known)
    hint = f"did you mean {' or '.join(near)}?" if near else f"there are: {listing(known)}"
    raise InputError(f"no {kind} is called {wanted}; {hint}", source)


def fold(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def is_reference(name: str) -> bool:
    """Whether a column's name says that it holds ids, as `customer_id` does."""
    return bool(_REFERENCE.fullmatch(name) or ALWAYS_ID.fullmatch(name))


def words_of(name: str) -> list[str]:
    """The words of `orderDate` or `order_date`, in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def says_birth(name: str) -> bool:
    return bool(_BIRTH.search(name))


def says_time(name: str) -> bool:
    """Whether a column's name suggests dates, as `order_date` and `sent_at` do."""
    words = words_of(name)
    return (
        not _TIME_WORDS.isdisjoint(words) or words[-1:] in (["at"], ["on"]) or "date" in "".join(words)[-4:]
    )


def says_lasting_thing(name: str) -> bool:
    return bool(_LASTING_THING.search(" ".join(words_of(name))))


def names_things(name: str) -> bool:
    """Whether a column's name says that it holds ids, and not times with an order, as `year_id` does."""
    return is_reference(name) and not _PERIODS.issuperset(words_of(name)[:-1] or ["id"])


def says_year(name: str) -> bool:
    return "year" in [word for word in words_of(name) if word != "id"][-1:]


def says_code(name: str) -> bool:
    """Whether a column's name says that its digits are a name, so that 250.1 is not 250.10."""
    return is_reference(name) or not _CODE_WORDS.isdisjoint(words_of(name))


def mentions(sql: str, name: str) -> bool:
    """Whether the name occurs in the SQL as a word."""
    spellings = {name, sql_quoted(name)[1:-1]}
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", sql, re.I) for each in spellings)


def sql_quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
