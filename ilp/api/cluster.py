"""Pieces of work on a Dask cluster. What they share goes to each worker once, files included."""

from __future__ import annotations

import io
import pickle
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from ilp.errors import EngineError, IlpError, InputError
from ilp.task.background import Background

try:
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker
    from distributed.comm.core import CommClosedError
except ImportError:
    raise IlpError("--scheduler needs Dask: `pip install distributed`, or the extra [cluster]") from None

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 30
_POLL_SECONDS = 1


def on_cluster(
    work: Callable[[Any, Any], Any], shared: object, items: Sequence[Any], address: str
) -> Iterator[Any]:
    """The scheduler gives the items of a worker that dies to the others."""
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        parcel, futures = _Parcel(shared), []
        try:
            client.register_plugin(parcel)
            futures = [client.submit(_work_on, parcel.name, work, item, pure=False) for item in items]
            for future in futures:
                yield _result(client, future)
        except KilledWorker as error:
            raise EngineError(
                "one piece of work killed worker after worker, perhaps for lack of memory"
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise EngineError("the connection to the Dask scheduler was lost") from error
        except ImportError as error:
            raise EngineError(f"the cluster's workers need this version of ilp installed: {error}") from error
        finally:
            if client.status == "running":
                with suppress(OSError, ValueError):
                    client.cancel(futures)
                    client.unregister_worker_plugin(parcel.name)


def _result(client: Any, future: Any) -> Any:
    staffed = time.monotonic()
    while time.monotonic() - staffed < WORKERLESS_SECONDS:
        with suppress(TimeoutError):
            return future.result(_POLL_SECONDS)
        if client.status == "running" and client.nthreads():
            staffed = time.monotonic()
    raise EngineError(f"the Dask cluster has had no worker for {WORKERLESS_SECONDS} seconds")


def _work_on(name: str, work: Callable[[Any, Any], Any], item: object) -> Any:
    parcel: Any = get_worker().plugins[name]
    return work(parcel.opened(), item)


class _Packer(pickle.Pickler):
    """Notes each background that it meets."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.backgrounds: list[Background] = []

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Background):
            self.backgrounds.append(value)
        return NotImplemented


class _Parcel(WorkerPlugin):
    """As a plugin, it also reaches workers that join or restart later."""

    def __init__(self, shared: object) -> None:
        packer = _Packer(stream := io.BytesIO())
        packer.dump(shared)
        packer.dump(packer.backgrounds)  # as references into the first pickle
        self.name, self.data = f"ilp-{uuid.uuid4()}", stream.getvalue()
        self.files = {
            str(file): file.read_bytes() for each in packer.backgrounds for file in each.loaded_files()
        }

    def setup(self, worker: object) -> None:
        self._copies: dict[int, object] = {}
        self._backgrounds: list[Background] = []
        self._folder = tempfile.TemporaryDirectory(prefix="ilp-")
        for name, content in self.files.items():
            file = Path(self._folder.name + name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)

    def opened(self) -> object:
        """Each thread has its own copy, and so its own Prolog."""
        if (thread := threading.get_ident()) not in self._copies:
            unpickler = pickle.Unpickler(io.BytesIO(self.data))
            self._copies[thread] = unpickler.load()
            for background in unpickler.load():
                background.read_files_under(self._folder.name)
                self._backgrounds.append(background)
        return self._copies[thread]

    def teardown(self, worker: object) -> None:
        self._folder.cleanup()
        for background in self._backgrounds:
            background.close()
