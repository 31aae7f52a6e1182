"""Independent pieces of work, in this process, in several or on a cluster. Results never depend on which."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from threading import Thread
from typing import Any, TypeVar

from ilp.engine.worker import die_with
from ilp.errors import EngineError, InputError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_received: list[Any] = []
"""In a worker process, its one copy of what the items share."""


def run_all(
    work: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """`work(shared, item)` for each item, in order. `shared` is sent to each process once.

    `jobs` is the number of processes, or -1 for one a core. `scheduler` is a Dask scheduler's address.
    """
    if jobs < 1 and jobs != -1:
        raise InputError(f"jobs must be 1 or more, or -1 for all cores, not {jobs}")
    if scheduler is not None:
        if jobs != 1:
            raise InputError("give --jobs or --scheduler, not both: a cluster's workers set its pace")
        from ilp.api.cluster import on_cluster

        return on_cluster(work, shared, items, scheduler)
    processes = min((os.cpu_count() or 1) if jobs == -1 else jobs, len(items))
    if processes <= 1:
        return (work(shared, item) for item in items)
    return _in_processes(work, shared, items, processes)


def _in_processes(
    work: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], processes: int
) -> Iterator[Result]:
    # Unlike multiprocessing's, loky's workers do not run the user's script again.
    from loky import BrokenProcessPool, ProcessPoolExecutor  # type: ignore[import-untyped]

    pool = ProcessPoolExecutor(processes, initializer=_receive, initargs=(shared, os.getpid()))
    try:
        for future in [pool.submit(_work_on, work, item) for item in items]:
            yield future.result()
    except BrokenProcessPool as error:
        raise EngineError("a worker process died, perhaps for lack of memory: try fewer --jobs") from error
    finally:
        pool.shutdown(kill_workers=True)


def _receive(shared: object, parent: int) -> None:
    Thread(target=die_with, args=(parent,), daemon=True).start()  # A killed parent cannot end its pool.
    _received.append(shared)


def _work_on(work: Callable[[Any, Item], Result], item: Item) -> Result:
    return work(_received[0], item)
