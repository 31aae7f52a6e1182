"""A predicate keeps the clauses of every file that defines it."""

import subprocess

import pytest

MODULE = ":- module({name}, [parent/2]).\n"
FIRST, SECOND = "parent(a,b). parent(b,c). parent(c,d).\n", "parent(d,e). parent(e,f). parent(b,g).\n"
EXAMPLES = "".join(f"pos(grand({a},{b})).\n" for a, b in ["ac", "ag", "bd", "ce", "df"])
LAYOUTS = {
    "facts": (FIRST, SECOND),
    "rules": (FIRST, "parent(X,Y) :- member(X-Y, [d-e, e-f, b-g]).\n"),
    "one consults the other": (FIRST + ":- consult(other).\n", ""),
    "after a consult": (":- consult(other).\n" + FIRST, ""),
    "dynamic": (":- dynamic parent/2.\n" + FIRST, ":- dynamic parent/2.\n" + SECOND),
    "tabled": (":- table parent/2.\n" + FIRST, SECOND),
    "a module, then facts": (MODULE.format(name="one") + FIRST, SECOND),
    "facts, then a module": (FIRST, MODULE.format(name="two") + SECOND),
    "two modules": (MODULE.format(name="one") + FIRST, MODULE.format(name="two") + SECOND),
    "announced": (":- multifile parent/2.\n" + FIRST, ":- multifile parent/2.\n" + SECOND),
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_printed_command_gives_the_counted_result(layout, tmp_path, cli):
    first, second = LAYOUTS[layout]
    for name, text in {"a.pl": first, "b.pl": second, "other.pl": SECOND, "examples.pl": EXAMPLES}.items():
        (tmp_path / name).write_text(text)
    inputs = ("a.pl", "b.pl", "examples.pl")
    done = cli("learn", *inputs, "-o", "rules.pl", cwd=tmp_path)
    assert "They prove 5 of 5 positives and 0 of" in done.stderr
    assert ("--standalone" in done.stderr) == (layout != "announced")
    assert "No example is wrong" in cli("test", "rules.pl", *inputs, cwd=tmp_path).stdout

    command = done.stderr.splitlines()[-1].replace(
        "swipl ", "swipl -g 'forall(grand(X,Y),(write(X),writeln(Y)))' -t halt "
    )
    run = subprocess.run(
        command, shell=True, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert sorted(run.stdout.split()) == ["ac", "ag", "bd", "ce", "df"]
