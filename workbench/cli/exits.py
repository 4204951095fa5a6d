"""Exit codes, and the one way that a command reports an error or waits to be stopped."""

import sys
import threading
from contextlib import suppress

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def complain(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)


def wait_for_ctrl_c() -> None:
    with suppress(KeyboardInterrupt):
        while not threading.Event().wait(1):  # on Windows, Ctrl-C does not end an endless wait
            pass
