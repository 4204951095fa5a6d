"""Exit codes, and the one way that a command reports an error."""

import sys

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def complain(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
