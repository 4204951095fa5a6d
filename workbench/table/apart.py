"""Running a game's code beside the server, so that no table waits for another's."""

import asyncio
import ctypes
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

RULE_SECONDS = 30.0
_running: set[asyncio.Task[None]] = set()


class TooSlow(Exception):
    def __str__(self) -> str:
        return "it was stopped, since it seemed never to finish"


async def apart(work: Callable[[], T], patience: float = 1) -> T:
    """On a thread, which is interrupted after `patience` times as long as a rule may take."""
    loop = asyncio.get_running_loop()
    answer: asyncio.Future[T] = loop.create_future()

    def settle(give: Callable[[Any], None], value: object) -> None:
        alarm.cancel()
        if not answer.done():
            give(value)

    def run() -> None:
        outcome: tuple[Callable[[Any], None], object]
        try:
            outcome = answer.set_result, work()
        except Exception as error:  # noqa: BLE001 - it is raised in the caller
            outcome = answer.set_exception, error
        except SystemExit:
            outcome = answer.set_exception, RuntimeError("the code called exit()")
        with suppress(RuntimeError):  # the server has closed
            loop.call_soon_threadsafe(settle, *outcome)

    def interrupt() -> None:
        if thread.is_alive() and thread.ident:
            raised = ctypes.c_ulong(thread.ident), ctypes.py_object(TooSlow)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*raised)
        loop.call_later(2, settle, answer.set_exception, TooSlow())  # machine code does not hear

    thread = threading.Thread(target=run, name="workbench-table", daemon=True)
    alarm = loop.call_later(RULE_SECONDS * patience, interrupt)
    thread.start()
    return await answer


def begin(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """A task that nobody awaits. The loop alone would let it be collected."""
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task
