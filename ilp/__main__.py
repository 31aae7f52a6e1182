"""The `ilp` program, and `python -m ilp`."""

import gc
import os
import sys

from ilp.cli import main


def start() -> None:
    """Run as a whole process. Collecting long-lived objects would take a tenth of a short run."""
    gc.set_threshold(100_000)
    _fill_closed_streams()
    status = main()
    gc.freeze()
    sys.exit(status)


def _fill_closed_streams() -> None:
    """Or the pipes to Prolog would take their numbers."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


if __name__ == "__main__":
    start()
