"""Stopping a `while` loop that never ends, in interpreted code that a user wrote."""

import dis
import functools
import sys
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType
from typing import Any

from workbench.engine.code.linking import is_shipped, nested_code, reachable

MOST_REPEATS = 1_000_000


class EndlessLoop(RuntimeError):
    pass


@functools.cache
def has_while_loop(code: CodeType) -> bool:
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for jump in steps:
        if "JUMP" in jump.opname and "BACKWARD" in jump.opname:
            target = next(step for step in steps if step.offset >= jump.argval)
            if target.opname != "FOR_ITER":
                return True
    return False


def guarded(entry: FunctionType) -> Callable[..., Any]:
    """`entry`, with a limit on any `while` loop of a user's that it can reach."""
    watched = {
        code
        for function in reachable(entry)
        if not is_shipped(function)
        for code in nested_code(function.__code__)
        if has_while_loop(code)
    }
    if not watched:
        return entry

    def on_call(frame: FrameType, _event: str, _argument: object) -> Any:
        return _loop_counter() if frame.f_code in watched else None

    def watching(*arguments: Any) -> Any:
        if sys.gettrace() is not None:  # a debugger has the hook
            return entry(*arguments)
        sys.settrace(on_call)
        try:
            return entry(*arguments)
        finally:
            if sys.gettrace() is on_call:
                sys.settrace(None)

    return watching


def _loop_counter() -> Any:
    repeats, previous = 0, -1

    def on_line(frame: FrameType, event: str, _argument: object) -> Any:
        nonlocal repeats, previous
        if event == "line":
            repeats += frame.f_lasti <= previous
            previous = frame.f_lasti
            if repeats > MOST_REPEATS:
                raise EndlessLoop(f"this loop went round {MOST_REPEATS:,} times without ending")
        return on_line

    return on_line
