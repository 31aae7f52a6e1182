"""`ilp learn` as users meet it: streams, exit codes, files, signals and the closing command."""

import os
import pty
import re
import signal
import subprocess
import sys

import pytest

from ilp.cli import main

EDGES = "edge(1,2). edge(2,3). edge(3,4). edge(2,5). edge(6,1).\n"
REVERSED = "pos(back(2,1)). pos(back(3,2)). pos(back(4,3)). pos(back(5,2)). pos(back(1,6)).\n"
RULE = "back(End,Start) :- edge(Start,End)."


@pytest.fixture
def ilp(tmp_path, monkeypatch, capsys):
    """Writes files into a fresh folder and runs the command there, in this process: (status, out, err)."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, files=None):
        for name, text in (files or {"task.pl": EDGES + REVERSED}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return main(["learn", *arguments]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ("task.pl", "a(1).\n\na(b c).\n", "task.pl:3: syntax error"),
        ("task.pl", REVERSED + ":- halt.\n", "task.pl:2: halt"),
        ("missing.pl", "", "missing.pl: no such file"),
        ("task.pl", EDGES, "--target"),
        ("task.pl --target egde/2", EDGES, "did you mean edge/2"),
        ("task.pl -o ./task.pl", EDGES + REVERSED, "is an input"),
        ("task.pl -o no/rules.pl", EDGES + REVERSED, "there is no folder"),
        ("task.pl -o .", EDGES + REVERSED, "is a folder"),
        ("task.pl --time-limit nan", "", "--time-limit must be"),
        ("task.pl --seed -1", "", "--seed must be"),
        ("task.pl --max-clauses 0", "", "--max-clauses must be a whole number from 1 up"),
        ("task.pl --min-precision 90", "", "from 0 to 1"),
        ("task.pl --learner perceptron --search greedy", "", "perceptron learner cannot honour --search"),
        ("task.pl --exclude egde", EDGES + REVERSED, "did you mean edge/2"),
        ("task.pl --start task.pl", EDGES + REVERSED, "no clause for back/2"),
    ],
)
def test_bad_input_exits_2_with_its_cause(ilp, arguments, text, message, tmp_path):
    status, out, err = ilp(*arguments.split(), files={"task.pl": text})
    assert (status, out) == (2, "")
    assert message in err
    assert (tmp_path / "task.pl").read_text() == text


@pytest.mark.parametrize(
    ("given", "output"),
    [("popper", "popper/exs.pl"), ("main.pl", "edges.pl"), ("aleph", "aleph.f"), ("main.pl", "link.pl")],
)
def test_output_is_never_a_file_that_was_read(ilp, given, output, tmp_path):
    files = {
        "popper/bk.pl": EDGES,
        "popper/exs.pl": REVERSED,
        "main.pl": ":- include(edges).\n" + REVERSED,
        "edges.pl": EDGES,
        "aleph.b": EDGES,
        "aleph.f": "back(2,1).\n",
    }
    (tmp_path / "link.pl").symlink_to("main.pl")
    status, _, err = ilp(given, "-o", output, files=files)
    assert (status, "is an input" in err) == (2, True)
    assert all((tmp_path / name).read_text() == text for name, text in files.items())


def test_output_replaces_a_file_whole_and_keeps_its_mode(ilp, tmp_path):
    rules = tmp_path / "rules.pl"
    rules.write_text("old.\n")
    rules.chmod(0o600)
    with rules.open() as reader:
        assert ilp("task.pl", "-o", "rules.pl")[:2] == (0, "")
        assert reader.read() == "old.\n"
    assert RULE in rules.read_text()
    assert rules.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rules.pl", "task.pl"]


def test_inputs_may_follow_options_and_a_dash_is_standard_output(ilp):
    status, out, _ = ilp("bk.pl", "-o", "-", "exs.pl", files={"bk.pl": EDGES, "exs.pl": REVERSED})
    assert status == 0 and RULE in out.splitlines()


def test_nothing_learned_says_why_and_keeps_the_old_file(ilp, tmp_path):
    files = {"task.pl": "q(a). q(b). q(c). pos(t(a)). neg(t(b)). neg(t(c)).", "rules.pl": "old.\n"}
    status, out, err = ilp("task.pl", "-o", "rules.pl", files=files)
    heading, reason, *_ = err.splitlines()
    assert (status, out, heading) == (1, "", "Nothing was learned for t/1.")
    assert "clause" in reason or "rule" in reason
    assert "Not covered: t(a).\nNext step: Add background" in err
    assert (tmp_path / "rules.pl").read_text() == "old.\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "arguments"),
    [
        ("it's a $task.pl", EDGES + REVERSED, ["-o", "my rules.pl"]),
        ("task.pro", EDGES + REVERSED, ["-o", "rules"]),
        ("task.pl", EDGES + REVERSED, []),
        ("task.pl", EDGES + "back(X,Y) :- edge(Y,X).", ["--target", "back/2", "-o", "rules.pl"]),
        ("task.pl", ":- modeb(*, edge(+node,-node)).\n" + EDGES + REVERSED, []),
    ],
)
def test_the_summary_ends_with_a_command_that_works(ilp, name, text, arguments, root):
    status, _, err = ilp(name, *arguments, files={name: text})
    command = err.splitlines()[-1]
    assert status == 0
    assert ("--standalone" in command) == (text != EDGES + REVERSED)
    query = "findall(X-Y, back(X,Y), L), msort(L, S), print(S), nl, halt.\n"
    environment = os.environ | {"PYTHONPATH": str(root)}
    done = subprocess.run(command, shell=True, input=query, capture_output=True, text=True, env=environment)
    assert done.stdout.endswith("[1-6,2-1,3-2,4-3,5-2]\n")
    assert "Warning" not in done.stderr
    assert "ERROR" not in done.stderr


def test_troublesome_background_is_named_in_one_warning(ilp):
    trouble = """
        loops(X) :- loops(X).
        throws(X) :- X > foo.
        chatty(X) :- edge(X,_), writeln(hello).
        swallows(X) :- catch(loops(X), _, true).
        :- modeh(1, back(+n,+n)).  :- modeb(*, edge(+n,+n)).
        :- modeb(1, loops(+n)).  :- modeb(1, throws(+n)).
        :- modeb(1, chatty(+n)).  :- modeb(1, swallows(+n)).
    """
    status, out, err = ilp("task.pl", files={"task.pl": EDGES + REVERSED + trouble})
    [warning] = [line for line in err.splitlines() if "Warning" in line]
    assert status == 0 and RULE in out.splitlines()
    assert all(f"{name}/1" in warning for name in ("loops", "throws", "chatty", "swallows"))
    assert "hello" not in out + err


def test_the_trace_shows_counts_and_gains(ilp, kb):
    inputs = (str(kb / "path" / name) for name in ("path.pl", "negatives.pl"))
    status, out, err = ilp(*inputs, "--search", "greedy", "--no-negation", "--trace")
    rows = [line.split() for line in err.splitlines()]
    assert status == 0
    assert ["*", "9.51", "6", "0", "edge(A,B)"] in rows
    assert ["*", "3.11", "4", "10", "edge(A,C)"] in rows
    assert "gain" not in out


@pytest.mark.slow
def test_the_output_does_not_depend_on_hashing(cli, kb):
    inputs = [kb / "family" / name for name in ("family.pl", "marriages.pl", "sibling_rules.pl", "uncle.pl")]
    first, second = (cli("learn", *inputs, "--trace", env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert first.returncode == 0
    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)


PATIENT_LEARNER = """
import sys, time
from ilp.cli import main
from ilp.learners import foil
from ilp.work.events import Progress
from ilp.program.program import Program

def learn(task, options, run):
    run.emit(Progress("Still looking"))
    while not run.over:
        time.sleep(0.01)
    return Program.of(task.target, tuple(task.background.engine.parse("back(A,B) :- edge(B,A).")))

foil.learn = learn
sys.exit(main())
"""


@pytest.mark.slow
def test_a_terminal_shows_progress_and_ctrl_c_gives_the_best_so_far(tmp_path, root):
    (tmp_path / "task.pl").write_text(EDGES + REVERSED)
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", PATIENT_LEARNER, "learn", tmp_path / "task.pl", "--time-limit", "60"],
        cwd=root,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=terminal,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b" s  Still looking" not in shown:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)  # as the terminal does, to the whole group
        out = process.stdout.read()
        while b"swipl" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 0
    assert re.search(r"% covers 5 positives, 0 negatives\nback\((\w+),(\w+)\) :- edge\(\2,\1\)", out)
    assert "interrupted" in out
    assert b"The search was interrupted" in shown


def test_doctor_passes_here(capsys):
    assert main(["doctor"]) == 0
    assert "ok       learned the path task" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "no swipl on the PATH"),
        ("echo no resources >&2; exit 1", "no resources"),
        ("printf 80400", "8.4.0"),
    ],
)
def test_doctor_names_a_missing_or_broken_prolog(script, message, tmp_path, monkeypatch, capsys):
    if script:
        (tmp_path / "swipl").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "swipl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["doctor"]) == 1
    out = capsys.readouterr().out
    assert message in out
    assert "apt-get install swi-prolog-nox" in out


def test_a_broken_prolog_gives_no_traceback(cli, kb, tmp_path):
    broken = {"LIBSWIPL_PATH": str(tmp_path / "libswipl.so"), "SWI_HOME_DIR": str(tmp_path)}
    done = cli("learn", kb / "path" / "path.pl", env=broken)
    assert (done.returncode, done.stdout) == (2, "")
    assert "ilp doctor" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_printed_command_reads_the_background_alike_in_any_locale(cli, write, tmp_path):
    facts = "".join(f"town(p{n},'{'Zürich' if n < 6 else f'Bern{n % 2}'}').\n" for n in range(12))
    examples = "".join(f"{'pos' if n < 6 else 'neg'}(near(p{n})).\n" for n in range(12))
    done = cli("learn", write("task.pl", facts + examples), "-o", tmp_path / "rules.pl")
    command = f"LC_ALL=C {done.stderr.splitlines()[-1]} -g 'near(p0)' -t halt"
    assert subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, check=False).returncode == 0
