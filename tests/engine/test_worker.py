"""The worker's life: it is replaced when it hangs or dies, and it never outlives its owner."""

import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ilp.engine.client import LIMIT, OK, PROVED, STUCK
from ilp.logic.terms import Predicate
from ilp.task.background import Background

pytestmark = pytest.mark.slow


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


@pytest.fixture
def python(root):
    def start(script, **options):
        preamble = "from ilp.task.background import *\nfrom ilp.logic.terms import *\nimport os, sys, time\n"
        command = [sys.executable, "-W", "error", "-c", preamble + script]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=root, text=True, **pipes, **options)

    return start


def test_a_hang_costs_one_worker_and_keeps_the_numbering(ask, prove):
    background = Background(program="nap(_) :- sleep(600).\nwrap(X, f(X)).")
    wrapped = ask(background, "wrap/2", (0,), ["a"])
    with background.engine.program("t(X) :- wrap(_, X).") as program, background.engine.probing():
        assert ask(background, "nap/1", (0,), [1, 2]) == [(LIMIT, []), (LIMIT, [])]
        assert prove(background, program, "t", wrapped[0][1]) == [PROVED]
    worker, count = background.engine.pid, len(background.symbols)
    assert ask(background, "nap/1", (0,), [1]) == [(LIMIT, [])]
    assert ask(background, "wrap/2", (0,), ["a"]) == wrapped
    assert (background.engine.pid, len(background.symbols)) == (worker, count)
    assert background.engine.troubles() == {Predicate("nap", 1): "hangs"}


def test_one_hanging_example_spoils_no_other(prove):
    background = Background(program="nap(X) :- X == 2 -> sleep(600) ; true.")
    with background.engine.probing():
        assert prove(background, "t(X) :- nap(X).", "t", [(1,), (2,), (3,)]) == [PROVED, STUCK, PROVED]


def test_a_slow_batch_is_no_hang(ask):
    background = Background(program="slow(_) :- sleep(0.02).")
    with background.engine.probing():
        assert {status for status, _ in ask(background, "slow/1", (0,), range(160))} == {OK}


def test_a_request_ends_early_when_time_is_up(ask):
    background = Background(program="slow(_) :- sleep(0.05).")
    with background.engine.until(lambda: True):
        assert ask(background, "slow/1", (0,), range(2000))[-1] == (LIMIT, [])
    assert ask(background, "slow/1", (0,), [1]) == [(OK, [()])]
    assert background.engine.troubles() == {}


def test_a_crash_is_survived(ask):
    background = Background(program="crash(_) :- system:halt(3).\np(1).")
    assert ask(background, "crash/1", (0,), [1]) == [(LIMIT, [])]
    assert background.engine.troubles() == {Predicate("crash", 1): "crashes Prolog"}
    os.kill(background.engine.pid, signal.SIGKILL)
    assert ask(background, "p/1") == [(OK, [(1,)])]


def test_two_backgrounds_never_see_each_other(ask):
    first, second = Background({"p": ["a"]}), Background(program="p(b).")
    assert (ask(first, "p/1"), ask(second, "p/1")) == ([(OK, [("a",)])], [(OK, [("b",)])])


def test_threads_share_a_background(ask):
    background = Background(program="next(X, Y) :- Y is X+1000.")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda n: ask(background, "next/2", (0,), [n]), range(300)))
    assert found == [[(OK, [(n + 1000,)])] for n in range(300)]
    assert len(set(background.symbols.terms)) == len(background.symbols) == 600


def test_a_pickled_background_gets_its_own_worker(ask):
    background = Background({"p": ["a"]}, program="q(f(X)) :- p(X).")
    answers = ask(background, "q/1")
    copy = pickle.loads(pickle.dumps(background))
    assert ask(copy, "q/1") == answers and copy.engine.pid != background.engine.pid


def test_facts_alone_need_no_worker():
    background = Background({"p": [("a", 1)], "q/1": []})
    assert len(background.table(Predicate("p", 2))) == background.predicates()[Predicate("p", 2)].clauses == 1
    assert background.source() == "p(a,1).\n:- dynamic((q)/1).\n"
    assert background.engine.pid is None


def test_the_worker_ends_with_its_background():
    with Background(program="p.") as closed:
        closed.predicates()
        dropped = Background(program="p.")
        dropped.predicates()
        workers = closed.engine.pid, dropped.engine.pid
        assert all(map(alive, workers))
    del dropped
    assert not any(map(alive, workers))


def test_closing_stops_a_load_in_the_background():
    with Background(program=":- sleep(600).") as background:
        background.start()
        time.sleep(0.2)
    assert background.engine.pid is None


def test_a_busy_worker_dies_with_its_parent(python):
    script = """
b = Background(program=":- sleep(600).")
b.start()
while not b.engine.pid:
    time.sleep(0.5)
print(b.engine.pid, flush=True)
time.sleep(60)
"""
    with python(script) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
    deadline = time.monotonic() + 20
    while alive(worker) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not alive(worker)


def test_the_worker_survives_ctrl_c(python):
    script = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
b = Background({"p": range(2000)}, program="slow(X, f(X)) :- sleep(0.01).")
rows = b.table(Predicate("p", 1))
try:
    print("ready", flush=True)
    b.engine.answers(Predicate("slow", 2), (0,), rows)
except KeyboardInterrupt:
    found = b.engine.answers(Predicate("slow", 2), (0,), rows[7:8])
    proved = b.engine.prove("t(1).", Predicate("t", 1), rows[:2])
    print(format_term(b.symbols.terms[found.outputs[0, 0]]), proved)
"""
    with python(script, start_new_session=True) as parent:
        parent.stdout.readline()
        time.sleep(0.3)
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.communicate(timeout=60) == ("f(7) [0 1]\n", "")


def test_a_forked_child_leaves_the_parent_s_worker_alone(python):
    script = """
b = Background(program="p(1). q(2).")
b.predicates()
worker = b.engine.pid
if not os.fork():
    os._exit(int(len(b.table(Predicate("p", 1))) != 1 or b.engine.pid == worker))
print(os.wait()[1], len(b.table(Predicate("q", 1))), b.engine.pid == worker)
"""
    with python("import warnings; warnings.simplefilter('ignore')" + script) as parent:
        assert parent.communicate(timeout=60) == ("0 1 True\n", "")


def test_prestart_imports_nothing_heavy_and_its_worker_is_used(root):
    script = """
import sys, ilp.engine
ilp.engine.prestart()
assert not {"numpy", "pyswip"} & set(sys.modules)
from ilp.engine.process import _spares
from ilp.task.background import Background
spare, background = _spares[0].pid, Background(program="p.")
assert background.predicates() and background.engine.pid == spare
"""
    subprocess.run([sys.executable, "-c", script], cwd=root, check=True, timeout=60)


def test_a_broken_installation_is_explained(python):
    broken = os.environ | {"LIBSWIPL_PATH": "/no/libswipl.so", "SWI_HOME_DIR": "/no"}
    with python("Background(program='p.').predicates()", env=broken) as parent:
        assert "EngineError: SWI-Prolog did not start" in parent.communicate(timeout=60)[1]
