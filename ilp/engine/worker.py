"""The child process: it hosts SWI-Prolog through pyswip and hands the pipes to `ilp_server`.

It is run as a script and imports nothing of ours, so that it starts fast.
"""

import _thread
import os
import sys
import time


def die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def main(server: str, parent: int, control: int) -> None:
    _thread.start_new_thread(die_with, (parent,))
    # The background reads end of file and writes to nowhere; only the server sees the pipes.
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    from pyswip import Prolog

    def run(goal: str) -> None:
        list(Prolog.query(goal))

    run(f"atom_codes(_File, {list(map(ord, server))}), use_module(_File, [])")
    os.dup2(nowhere, 2)
    run(f"ilp_server:serve('/dev/fd/{requests}', '/dev/fd/{replies}', '/dev/fd/{control}')")
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
