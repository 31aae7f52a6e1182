"""Tables as plain text."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str | int]], *, text_last: bool = False) -> list[str]:
    """The first column to the left and the others to the right, but for a last one of running text."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    widths[-1] *= not text_last
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells
    ]
