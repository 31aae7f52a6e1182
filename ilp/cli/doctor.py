"""`ilp doctor`: what works, what does not, and what to do about it."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import machinery, metadata
from pathlib import Path

import ilp
from ilp.errors import IlpError

_DISTRIBUTION = "ilp-foil"
_PACKAGE = Path(ilp.__file__).parent
_INSTALL = (
    "Install SWI-Prolog 9 or 10: `sudo apt-get install swi-prolog-nox` (Debian, Ubuntu),"
    " `brew install swi-prolog` (macOS) or `conda install -c conda-forge swi-prolog`."
)
_OVERRIDES = ("SWI_HOME_DIR", "LIBSWIPL_PATH")
_OLDEST = 90004


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(args: argparse.Namespace) -> int:
    examples = next(path for path in (_PACKAGE / "kb", _PACKAGE.parent / "kb") if path.is_dir())
    print(f"ok       ilp {ilp.__version__} on Python {sys.version.split()[0]}, example tasks in {examples}")
    try:
        print(f"ok       {_swipl()}")
        print(f"ok       {_learning(examples)}")
        print(f"ok       {_learning_with_rules()}")
    except IlpError as error:
        print(f"PROBLEM  {error}")
        if overrides := [f"{name}={os.environ[name]}" for name in _OVERRIDES if name in os.environ]:
            print(
                f"         Try without {' and '.join(overrides)}, which overrides where SWI-Prolog is sought."
            )
        return 1
    print(_kernel(), *_extras(), sep="\n")
    return 0


def _swipl() -> str:
    program = shutil.which("swipl")
    if program is None:
        raise IlpError(f"SWI-Prolog was not found: there is no swipl on the PATH. {_INSTALL}")
    command = [program, "-f", "none", "-g", "current_prolog_flag(version,V),write(V)", "-t", "halt"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise IlpError(f"{program} does not start ({error}). {_INSTALL}") from None
    if done.returncode or not done.stdout.isdecimal():
        said = " ".join(done.stderr.split()) or f"exit status {done.returncode}"
        raise IlpError(f"{program} does not start ({said}). {_INSTALL}")
    number = int(done.stdout)
    found = f"SWI-Prolog {number // 10000}.{number // 100 % 100}.{number % 100} at {program}"
    if number < _OLDEST:
        raise IlpError(f"{found} is older than 9.0.4. {_INSTALL}")
    return found


def _learning(examples: Path) -> str:
    try:
        task = ilp.load(examples / "path" / "path.pl")
        with task.background:
            theory = ilp.learn(task, time_limit=30)
    except (IlpError, ImportError) as error:
        cause = str(error).partition(" Install it so")[0]
        raise IlpError(
            f"swipl runs, but Python cannot use it: {cause} This needs NumPy, pyswip, and an SWI-Prolog "
            "that has its shared library, libswipl, built for the same processor as Python."
        ) from None
    if (theory.covered.pos, theory.covered.neg) != (theory.examples.pos, 0):
        raise IlpError(f"The path task gave wrong rules, so this installation is damaged:\n{theory}")
    return "learned the path task through pyswip"


def _learning_with_rules() -> str:
    """Rules run under limits and load libraries, which depends on the inner workings of SWI-Prolog."""
    advice = "so this version of SWI-Prolog is not supported"
    try:
        with ilp.Background(program="big(L) :- sum_list(L, Sum), Sum > 9.") as background:
            pos, neg = [([4, 8],), ([20],), ([5, 5, 1],)], [([1, 8],), ([2],), ([3, 1, 1],)]
            theory = ilp.learn(ilp.Task("heavy/1", background, pos, neg), time_limit=30)
    except IlpError as error:
        raise IlpError(f"A background with rules failed ({error}), {advice}.") from None
    if (theory.covered.pos, theory.covered.neg) != (len(pos), 0):
        raise IlpError(f"A background with rules gave a wrong result, {advice}:\n{theory}")
    return "learned from a background with rules"


def _kernel() -> str:
    if any(next(_PACKAGE.rglob(f"*{suffix}"), None) for suffix in machinery.EXTENSION_SUFFIXES):
        return "ok       compiled search kernel"
    return (
        "absent   compiled search kernel: the search is slower. Install a C compiler, then install ilp again."
    )


def _extras() -> Iterator[str]:
    try:
        requirements = metadata.requires(_DISTRIBUTION) or []
    except metadata.PackageNotFoundError:
        return
    extras: dict[str, list[str]] = {}
    for requirement in requirements:
        found = re.match(r"([\w.-]+).*extra == .(\w+)", requirement)
        if found and found[2] not in ("all", "dev"):
            extras.setdefault(found[2], []).append(found[1])
    for extra, packages in extras.items():
        missing = [name for name in packages if next(iter(metadata.distributions(name=name)), None) is None]
        yield (
            f"absent   extra {extra}: pip install {' '.join(missing)}"
            if missing
            else f"ok       extra {extra}"
        )
