"""A command that is killed, or has nowhere to write, ends tidily."""

import subprocess
import sys

SLEEPERS = """
import os, sys, time
from ilp.api.parallel import run_all

def sleep(shared, item):
    print(os.getpid(), flush=True)
    time.sleep(100)

list(run_all(sleep, None, [1, 2], jobs=2))
"""


def test_workers_end_when_their_parent_is_killed(root):
    with subprocess.Popen(
        [sys.executable, "-c", SLEEPERS],
        cwd=root,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as parent:
        workers = [parent.stdout.readline().strip() for _ in range(2)]
        assert all(map(str.isdecimal, workers))
        parent.kill()
        # The pipe ends when the last process that has it does.
        assert parent.communicate(timeout=60)[0] == ""


def test_a_closed_standard_output_gives_no_traceback(root):
    command = ["sh", "-c", '"$0" -m ilp learn kb/path/path.pl >&-', sys.executable]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
