"""How counts, shares, lists and options read in messages."""

from collections.abc import Iterable


def quantity(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[object], most: int = 30) -> str:
    shown = [str(name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def flag(keyword: str) -> str:
    """The command's option for a keyword of the Python API."""
    return "--" + keyword.replace("_", "-")


def figure(value: float | None) -> str:
    """Three decimals, but never 1.000 for rules that made a mistake, nor 0.000 for some success."""
    if value is None:
        return "-"
    return f"{min(max(value, 0.001), 0.999) if 0 < value < 1 else value:.3f}"


def amount(value: float | None) -> str:
    """About four digits, with no exponent for a number of everyday size."""
    if value is None:
        return "-"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


class NextStep(str):
    """A note that proposes a step. The summary ends with the first of these."""

    __slots__ = ()
