"""Running a game's code beside the server, so that no table waits for another's."""

import asyncio
import ctypes
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

BRIEF_SECONDS, RULE_SECONDS = 0.03, 30.0
_running: set[asyncio.Task[None]] = set()


class TooSlow(Exception):
    def __str__(self) -> str:
        return "it was stopped, since it seemed never to finish"


async def apart(work: Callable[[], T], patience: float = 1) -> T:
    """On a thread, which is interrupted after `patience` times as long as a rule may take."""
    loop, answer = asyncio.get_running_loop(), Future[T]()

    def run() -> None:
        with suppress(InvalidStateError):  # it was given up on
            try:
                answer.set_result(work())
            except SystemExit:
                answer.set_exception(RuntimeError("the code called exit()"))
            except Exception as error:  # noqa: BLE001 - it is raised in the caller
                answer.set_exception(error)

    def give_up() -> None:
        with suppress(InvalidStateError):
            answer.set_exception(TooSlow())

    def interrupt() -> None:
        if thread.is_alive() and thread.ident:
            raised = ctypes.c_ulong(thread.ident), ctypes.py_object(TooSlow)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*raised)
            loop.call_later(2, give_up)  # machine code does not hear

    thread = threading.Thread(target=run, name="workbench-table", daemon=True)
    thread.start()
    # Most work is brief. Side by side, it and the loop would trade the GIL at every write.
    thread.join(BRIEF_SECONDS if patience == 1 else 0)
    if answer.done():
        return answer.result()
    loop.call_later(RULE_SECONDS * patience, interrupt)
    return await asyncio.wrap_future(answer)


def begin(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """A task that nobody awaits. The loop alone would let it be collected."""
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task
