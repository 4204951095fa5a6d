"""Which code this user has written, or agreed to run. The record never travels with a design."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from workbench.engine.errors import BadInput
from workbench.engine.storage.files import write_scratch

trusts_everything = False
"""While a packed scenario runs: its notebook could run the same code itself."""


def mark_of(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()


def _mark(text: str) -> Path:
    from workbench.engine.native import disk_cache

    return disk_cache.folder() / "trusted" / mark_of(text)


def trust(texts: Iterable[str]) -> None:
    for text in filter(None, texts):
        with suppress(BadInput):  # then the user is asked next time
            write_scratch(_mark(text), "")


def are_trusted(texts: Iterable[str]) -> bool:
    return trusts_everything or all(_mark(text).exists() for text in texts if text)
