"""How counts, lists and options read in messages."""

from collections.abc import Iterable


def quantity(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[object], most: int = 30) -> str:
    shown = [str(name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def flag(keyword: str) -> str:
    """The command's option for a keyword of the Python API."""
    return "--" + keyword.replace("_", "-")
