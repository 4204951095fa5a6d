"""Compiled code kept between processes, in WORKBENCH_CACHE or the user's cache folder."""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
import platformdirs

from workbench.engine.code.digest import digest_of
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import write_scratch

SIZE_LIMIT = 500_000_000
_CHECKSUM_BYTES = 32
_BUILT_ON = (
    *("code/endless", "code/syntax", "state/layout", "state/moves", "state/packing"),
    *("state/primitives", "state/records", "state/vectors"),
)
"""The engine's files that shape machine code without being compiled; the rest are in the key."""


@cache
def _toolchain() -> str:
    """Machine code is only good for this processor, these libraries and this compiler."""
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), *(here.parent / f"{name}.py" for name in _BUILT_ON)]
    processor = llvm.get_process_triple(), llvm.get_host_cpu_features().flatten()
    return digest_of([file.read_bytes() for file in sources], processor, numba.__version__)


def folder() -> Path:
    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_dir("workbench"))


def _path(key: str) -> Path:
    return folder() / f"{digest_of(key, _toolchain(), sys.version)}.code"


def load(key: str) -> Any:
    """What was stored under the key; None if nothing was, or if the file is damaged."""
    path = _path(key)
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if hashlib.sha256(body).digest() != checksum:
        return None
    with suppress(OSError):
        os.utime(path)
    try:
        return pickle.loads(body)
    except (LookupError, AttributeError, ImportError):  # it names a class that is gone
        return None


def store(key: str, value: object) -> None:
    """A cache that cannot be written costs only time, so failures are ignored."""
    _trim(folder())
    with suppress(BadInput, pickle.PicklingError, AttributeError, TypeError):
        body = pickle.dumps(value)
        write_scratch(_path(key), hashlib.sha256(body).digest() + body)


@cache
def _trim(folder: Path) -> None:
    """Once in a process, drop the least recently used files that are over the limit."""
    with suppress(OSError):
        files = [(path.stat(), path) for path in folder.glob("*.code")]
        total = 0
        for status, path in sorted(files, key=lambda pair: -pair[0].st_mtime):
            total += status.st_size
            if total > SIZE_LIMIT:
                path.unlink()
