"""Grounds the ASP program on standard input with clingo, and prints its atoms as JSON.

It is run as a script, in a process of its own, because clingo can be stopped in no other way.
"""

import json
import resource
import sys
from typing import Any

MOST_BYTES = 1 << 30


def value(symbol: Any) -> object:
    text = str(symbol)
    return [value(part) for part in symbol.arguments] if text.startswith("(") else text.strip('"')


def main(wanted: list[str]) -> None:
    """Prints `{"error": text}`, or the atoms of the `wanted` names and the names of all that have any."""
    import clingo

    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    messages: list[str] = []
    control = clingo.Control(["--warn=none"], logger=lambda _, text: messages.append(text))
    try:
        control.add("base", [], sys.stdin.buffer.read().decode())
        control.ground([("base", [])])
    except RuntimeError as error:
        print(json.dumps({"error": messages[0] if messages else str(error)}))
        return
    atoms: dict[str, list[object]] = {}
    for name, arity, _ in control.symbolic_atoms.signatures:
        for atom in control.symbolic_atoms.by_signature(name, arity):
            found = atoms.setdefault(f"{name}/{arity}", [])
            if f"{name}/{arity}" not in wanted:
                break
            found.append([value(argument) for argument in atom.symbol.arguments])
    print(json.dumps({"atoms": atoms}))


if __name__ == "__main__":
    main(sys.argv[1:])
