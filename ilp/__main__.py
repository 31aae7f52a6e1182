"""The `ilp` program, and `python -m ilp`."""

import gc
import sys

from ilp.cli import main


def start() -> None:
    """Run as a whole process. Collecting long-lived objects would take a tenth of a short run."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    start()
