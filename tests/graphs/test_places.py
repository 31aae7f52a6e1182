"""The same results in one process, in several, and on a real Dask cluster on the loopback interface."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import ilp
from ilp.api.parallel import run_all

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, stack, folder, root):
        self._stack, self._folder, self._root, self.workers = stack, folder, root, {}
        file = folder / "scheduler.json"
        self.process = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        deadline = time.monotonic() + 120
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, timeout=60, set_as_default=False))

    def _start(self, role, *arguments):
        command = [sys.executable, "-m", "dask", role, *LOOPBACK, *map(str, arguments)]
        env = os.environ | {"PYTHONPATH": str(self._root), "DASK_TEMPORARY_DIRECTORY": str(self._folder)}
        env["TMPDIR"] = str(self._folder)
        process = subprocess.Popen(command, cwd=self._folder, env=env, stderr=subprocess.DEVNULL)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def with_two_workers(self):
        for _ in range(2 - sum(worker.poll() is None for worker in self.workers.values())):
            worker = self._start("worker", self.address, "--no-nanny", "--nthreads", 2, "--memory-limit", 0)
            self.workers[worker.pid] = worker
        self.client.wait_for_workers(2, timeout=120)
        return self


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory, root):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path_factory.mktemp("dask"), root)


@pytest.fixture
def cluster(scheduler):
    return scheduler.with_two_workers()


def test_a_graph_gives_the_same_rules_anywhere(graph, rules, cluster):
    assert ilp.learn_graph(graph, jobs=2) == rules
    assert ilp.learn_graph(graph, scheduler=cluster.address) == rules


def test_repeated_targets_give_the_same_program_anywhere(cli, kb, cluster):
    command = ("learn", kb / "family" / "family.pl", kb / "family" / "sibling_facts.pl")
    command += ("--target", "sister/2", "--target", "brother/2")
    here, *others = (cli(*command, *more) for more in ((), ("--jobs", 2), ("--scheduler", cluster.address)))
    assert here.returncode == 0 and ":-" in here.stdout
    assert [other.stdout for other in others] == [here.stdout] * 2


def test_one_target_runs_on_the_cluster_too(cli, kb, cluster):
    here, there = (
        cli("learn", kb / "path" / "path.pl", *more) for more in ((), ("--scheduler", cluster.address))
    )
    assert there.returncode == 0 and there.stdout == here.stdout


def test_folds_are_the_same_on_workers_that_lack_the_files(kb, tmp_path, cluster, monkeypatch):
    from ilp.api import cluster as module

    main, included = tmp_path / "main.pl", tmp_path / "parts" / "family.pl"
    included.parent.mkdir()
    included.write_text((kb / "family" / "family.pl").read_text())
    main.write_text(":- include('parts/family.pl').\n")
    task = ilp.load(main, kb / "family" / "sister.pl")
    here, pack = ilp.cross_validate(task, folds=2), module._Parcel.__init__

    def pack_and_remove(parcel, shared):
        pack(parcel, shared)
        main.unlink()
        included.unlink()

    monkeypatch.setattr(module._Parcel, "__init__", pack_and_remove)
    assert ilp.cross_validate(task, folds=2, scheduler=cluster.address).as_dict() == here.as_dict()


def test_shared_data_arrives_once_and_is_removed(cluster):
    def where(shared, item):
        import threading

        time.sleep(0.05)
        shared.append(item)
        return (os.getpid(), threading.get_ident()), len(shared)

    counts = {}
    for place, count in run_all(where, [], range(16), scheduler=cluster.address):
        counts.setdefault(place, []).append(count)
    assert len({pid for pid, _ in counts}) == 2
    assert all(sorted(seen) == list(range(1, len(seen) + 1)) for seen in counts.values())
    left = cluster.client.run(lambda dask_worker: [name for name in dask_worker.plugins if "ilp" in name])
    assert list(left.values()) == [[], []]


def test_a_worker_that_dies_changes_nothing(graph, rules, cluster, monkeypatch):
    victim = next(pid for pid, worker in cluster.workers.items() if worker.poll() is None)

    def learn_or_die(plan, relation):
        from ilp.api.graphs import _learn_relation

        learned = _learn_relation(plan, relation)
        if os.getpid() == victim:
            os._exit(9)
        return learned

    monkeypatch.setattr("ilp.api.graphs._learn_relation", learn_or_die)
    assert ilp.learn_graph(graph, scheduler=cluster.address) == rules
    assert cluster.workers[victim].wait(10) == 9


def test_losing_every_worker_is_an_error(scheduler, monkeypatch):
    monkeypatch.setattr("ilp.api.cluster.WORKERLESS_SECONDS", 2)
    with pytest.raises(ilp.EngineError, match="no worker"):
        list(run_all(lambda shared, item: os._exit(9), None, [0], scheduler=scheduler.address))


def test_losing_the_scheduler_is_an_error(cluster):
    results = run_all(lambda _, seconds: time.sleep(seconds), None, [0, 60], scheduler=cluster.address)
    next(results)
    cluster.process.kill()
    with pytest.raises(ilp.EngineError, match="was lost"):
        next(results)


def test_an_absent_scheduler_is_an_error(graph, monkeypatch):
    monkeypatch.setattr("ilp.api.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as ours, pytest.raises(ilp.InputError, match="no Dask scheduler answers"):
        ours.bind(("127.0.0.1", 0))
        ilp.learn_graph(graph, scheduler=f"127.0.0.1:{ours.getsockname()[1]}")
