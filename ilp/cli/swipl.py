"""`ilp swipl`: the Prolog prompt, with `learn/1` at hand."""

import argparse
import os
import shutil
import sys

from ilp.errors import EngineError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="Prolog files to consult")
    parser.add_argument(
        "--library", action="store_true", help="only print the library's path, for use_module/1"
    )


def run(args: argparse.Namespace) -> int:
    from ilp.engine.process import PROLOG_DIRECTORY

    library = os.path.join(PROLOG_DIRECTORY, "ilp.pl")
    if args.library:
        print(library)
        return 0
    if not (swipl := shutil.which("swipl")):
        raise EngineError("swipl is not on the PATH; `ilp doctor` says how to install it")
    os.execve(swipl, [swipl, library, *args.files], os.environ | {"ILP_PYTHON": sys.executable})
