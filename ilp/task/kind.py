"""The kinds of task, which are also the kinds of program."""

from enum import StrEnum


class Kind(StrEnum):
    RELATION = "relation"
    """A goal is true or false."""
    FUNCTION = "function"
    """A call with its outputs unbound is judged by its first answer."""
    CLASSES = "classes"
    """`label(Row, Class)` gives each row of a table one class."""
    NUMBERS = "numbers"
    """`label(Row, Number)` gives each row of a table a number that should be near its own."""
    GRAPH = "graph"
    """`predicted_r(Subject, Object, Confidence)` predicts the missing facts of each relation."""

    @property
    def is_of_rows(self) -> bool:
        return self in (Kind.CLASSES, Kind.NUMBERS)
