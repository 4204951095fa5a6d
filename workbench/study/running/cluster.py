"""Playing games on the workers of a Dask cluster."""

from __future__ import annotations

import json
import pickle
import queue
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from workbench.engine.errors import BadInput, WorkbenchError, shorten
from workbench.engine.game import Game
from workbench.engine.version import VERSION
from workbench.study.running.extras import import_extra

CONNECT_SECONDS = 4
IDLE_SECONDS = 60.0
"""How long a cluster may be without any worker."""
POLL_SECONDS = 0.2
RECOUNT_SECONDS = 2.0

_pickled: WeakKeyDictionary[object, bytes] = WeakKeyDictionary()
_unpacking = threading.Lock()


class Parcel(NamedTuple):
    """A variant on its way. Those that share their code share `code`, so it is compiled once."""

    code: bytes
    name: str
    values: str

    @classmethod
    def of(cls, game: Game) -> Parcel:
        if game._logic not in _pickled:
            _pickled[game._logic] = pickle.dumps(game)
        return cls(_pickled[game._logic], game.name, json.dumps(game._values))


_with_code = lru_cache(16)(pickle.loads)


@lru_cache(256)
def _unpacked(parcel: Parcel) -> Game:
    game: Game = _with_code(parcel.code)
    return game.variant(parcel.name, **json.loads(parcel.values))


def _installed() -> tuple[str, str]:
    return f"Workbench {VERSION}", f"Python {sys.version_info.major}.{sys.version_info.minor}"


def _on_worker(wanted: tuple[str, str], function: Any, parcel: Parcel, given: bytes) -> Any:
    """Code travels as bytecode, so nothing is unpacked until the versions are known to agree."""
    for here, there in zip(_installed(), wanted, strict=True):
        if here != there:
            raise BadInput(
                f"A worker has {here}, and this machine has {there}, so they cannot share games. "
                "Install the same version on every machine."
            )
    from workbench.study.running.cluster_weights import unpack

    with _unpacking:
        game, arguments = _unpacked(parcel), unpack(given)
    return function(game, *arguments)


def _in_time(connect: Callable[[], Any]) -> Any:
    """Dask waits for ever on a port that accepts the connection and then says nothing."""
    outcome: Future[Any] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(connect())
        except Exception as error:  # noqa: BLE001 - raised again on the thread that waits
            outcome.set_exception(error)

    threading.Thread(target=attempt, name="workbench-connect", daemon=True).start()
    return outcome.result(CONNECT_SECONDS + 1)


class Cluster:
    """A connection to a scheduler: the user's own client, or one that is made and closed here."""

    def __init__(self, scheduler: Any) -> None:
        self._dask = import_extra("distributed", "cluster", "Playing on a cluster")
        from workbench.study.running.cluster_weights import Shipper  # it needs Dask

        self._is_ours = not isinstance(scheduler, self._dask.Client)
        self.client = self._connect(scheduler) if self._is_ours else scheduler
        self.shipper = Shipper(self.client)
        self._threads, self._counted_at = 0, -RECOUNT_SECONDS
        self._staffed_at = time.monotonic()
        if not self.threads:
            print("The cluster has no workers yet. Waiting for one…", file=sys.stderr)

    def _connect(self, scheduler: Any) -> Any:
        address = getattr(scheduler, "scheduler_address", scheduler)
        if not isinstance(address, str) or not address.strip():
            raise BadInput(
                "scheduler must be a Dask client, or an address such as 'tcp://HOST:8786', "
                f"not {shorten(repr(scheduler))}."
            )
        target = address.strip() if address is scheduler else scheduler
        try:
            return _in_time(
                lambda: self._dask.Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
            )
        except (ValueError, TypeError):
            raise BadInput(
                f"{shorten(address)!r} is not a scheduler's address, such as tcp://HOST:8786."
            ) from None
        except (OSError, RuntimeError):
            raise BadInput(
                f"No Dask scheduler answered at {shorten(address)} within {CONNECT_SECONDS} "
                "seconds. Check the address, and that `dask scheduler` is running there."
            ) from None

    def close(self) -> None:
        self.shipper.close()
        if self._is_ours:
            self.client.close()

    @property
    def threads(self) -> int:
        """How many games it can play at once. Workers may come and go."""
        now = time.monotonic()
        if now - self._counted_at > RECOUNT_SECONDS or self.client.status != "running":
            if self.client.status != "running":
                raise self._lost()
            try:
                self._threads, self._counted_at = sum(self.client.nthreads().values()), now
            except (OSError, RuntimeError, AttributeError):
                raise self._lost() from None
            if self._threads:
                self._staffed_at = now
            elif now - self._staffed_at > IDLE_SECONDS:
                raise WorkbenchError(
                    f"The cluster has had no workers for {IDLE_SECONDS:g} seconds. "
                    "Start some with `dask worker ADDRESS`."
                )
        return self._threads

    def _lost(self) -> WorkbenchError:
        return WorkbenchError("The connection to the Dask scheduler is closed, or was lost.")

    def result(self, future: Any) -> Any:
        """What a task gave. Raises TimeoutError if that went down with its worker."""
        try:
            return future.result(CONNECT_SECONDS)
        except self._dask.KilledWorker:
            raise WorkbenchError(
                "Several workers in turn died on the same games. See whether they have enough "
                "memory, and whether each has Workbench installed."
            ) from None
        except ImportError as error:
            raise WorkbenchError(
                f"A worker cannot load the game: {error}. Install that on every worker."
            ) from None
        except self._dask.client.FutureCancelledError:
            raise self._lost() from None


class RemoteTasks:
    """Calls of `function(game, ...)` that are out on a cluster. Each comes back exactly once.

    The scheduler hands a dead worker's tasks to another.
    """

    def __init__(self, cluster: Cluster, function: Callable[..., Any], game: Game) -> None:
        self._cluster, self._call = cluster, (_on_worker, _installed(), function, Parcel.of(game))
        self._out: dict[Any, Any] = {}
        self._back: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def __len__(self) -> int:
        return len(self._out)

    @property
    def has_room(self) -> bool:
        """Two tasks a thread, so that no worker idles while its next is on the way."""
        return len(self._out) < 2 * max(1, self._cluster.threads)

    def send(self, *given: Any) -> None:
        packed = self._cluster.shipper.pack(given)
        future = self._cluster.client.submit(*self._call, packed, pure=False)
        self._out[future] = given
        future.add_done_callback(self._back.put)

    def receive(self) -> tuple[Any, Any] | None:
        """The arguments and the result of a call, or None if there is none just now."""
        try:
            future = self._back.get(timeout=POLL_SECONDS)
        except queue.Empty:
            _ = self._cluster.threads  # raises if the cluster has gone
            return None
        try:
            result = self._cluster.result(future)
        except TimeoutError:
            if future.status == "error":
                raise
            future.add_done_callback(self._back.put)
            return None
        return self._out.pop(future), result

    def cancel(self) -> None:
        for future in self._out:
            future.release()
        self._out.clear()
