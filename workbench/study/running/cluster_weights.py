"""Sending a trained bot to each worker of a cluster once, however many tasks it plays in."""

import io
import pickle
import secrets
import threading
from contextlib import suppress
from functools import cached_property
from typing import Any

import cloudpickle
from distributed import WorkerPlugin, get_worker

from workbench.bots.network.bot import LearnedBot


class _Delivery(WorkerPlugin):
    """Dask hands a plugin to every worker, also to those that join later."""

    def __init__(self, bot: LearnedBot) -> None:
        self._pickled = pickle.dumps(bot)

    @cached_property
    def bot(self) -> Any:
        return pickle.loads(self._pickled)


class Shipper:
    """Pickles the arguments of tasks, with a short name in place of each bot."""

    def __init__(self, client: Any) -> None:
        self._client, self._lock = client, threading.Lock()
        self._sent: dict[str, str] = {}

    def pack(self, given: Any) -> bytes:
        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            persistent_id = self._name_for

        with self._lock:
            Pickler(packed := io.BytesIO()).dump(given)
        return packed.getvalue()

    def _name_for(self, part: object) -> str | None:
        if not isinstance(part, LearnedBot):
            return None
        if part.hash not in self._sent:
            name = f"workbench-{part.hash}-{secrets.token_hex(4)}"  # studies may share a cluster
            self._client.register_plugin(_Delivery(part), name)
            self._sent[part.hash] = name
        return self._sent[part.hash]

    def close(self) -> None:
        with suppress(OSError, RuntimeError, AttributeError):  # the cluster has gone
            for name in self._sent.values():
                self._client.unregister_worker_plugin(name)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        delivery: Any = get_worker().plugins[name]
        return delivery.bot


def unpack(packed: bytes) -> Any:
    """On a worker: what `Shipper.pack` was given."""
    return _Unpickler(io.BytesIO(packed)).load()
