"""A bot's file: JSON, with its weights as compressed whole numbers. It holds no code."""

import base64
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pydantic

from workbench.bots.network.records import FIXED_ROWS
from workbench.bots.network.trials import Trial
from workbench.bots.network.weights import MOST_ROWS, Weights
from workbench.engine.definition import MOST_ADVISERS
from workbench.engine.errors import BadInput
from workbench.engine.state.vectors import LANES
from workbench.engine.storage import files
from workbench.engine.storage.validation import validated

SUFFIX = ".bot"
FORMAT_VERSION = 1
SIZE_LIMIT = 50_000_000
GUARD = files.same_format("bot", FORMAT_VERSION)


class _Training(pydantic.BaseModel, defer_build=True, allow_inf_nan=False):
    features: int = pydantic.Field(ge=0, le=MOST_ROWS - FIXED_ROWS)
    centre: float
    spread: float = pydantic.Field(gt=0)
    numbers: str


class _Bot(pydantic.BaseModel, defer_build=True, allow_inf_nan=False):
    game: str
    hash: str
    decisions: int = pydantic.Field(ge=0)
    is_finished: bool
    advisers: tuple[str, ...] = pydantic.Field(max_length=MOST_ADVISERS)
    sharpness: float = pydantic.Field(gt=0)
    trials: tuple[Trial, ...]
    trainings: list[_Training] = pydantic.Field(min_length=1, max_length=16)


def damaged(path: files.PathLike, why: str) -> BadInput:
    return BadInput(f"{path} is damaged: {why}. Train the bot again, or restore the file.")


def _packed(weights: Weights) -> dict[str, Any]:
    """All low bytes and then all high ones, with the sign lowest, which compresses best."""
    rows = weights.rows.astype(np.int32)
    folded = (rows << 1 ^ rows >> 31).astype("<u2").view(np.uint8).reshape(-1, 2)
    numbers = zlib.compress(weights.keys.astype("<i8").tobytes() + folded.T.tobytes(), 9)
    return {
        "features": len(weights.keys),
        "centre": weights.centre,
        "spread": weights.spread,
        "numbers": base64.b64encode(numbers).decode(),
    }


def _unpacked(training: _Training, path: files.PathLike) -> Weights:
    key_bytes, count = 8 * training.features, (FIXED_ROWS + training.features) * LANES
    try:
        raw = zlib.decompressobj().decompress(
            base64.b64decode(training.numbers), key_bytes + 2 * count
        )
        keys = np.frombuffer(raw, "<i8", training.features).astype(np.int64)
        low, high = (
            np.frombuffer(raw, np.uint8, 2 * count, key_bytes).reshape(2, -1).astype(np.int32)
        )
    except (ValueError, zlib.error):
        raise damaged(path, "its weights cannot be read") from None
    if not (np.diff(keys, prepend=0) > 0).all():
        raise damaged(path, "its features are out of order")
    folded = high << 8 | low
    rows = (folded >> 1 ^ -(folded & 1)).astype(np.int16).reshape(-1, LANES)
    return Weights(keys, rows, training.centre, training.spread)


def write(path: files.PathLike, fields: dict[str, Any], overwrite: bool) -> Path:
    document = {"format": "workbench-bot", "version": FORMAT_VERSION}
    document |= {name: fields[name] for name in _Bot.model_fields}
    document["trainings"] = [_packed(each) for each in fields["trainings"]]
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in document.items()]
    return files.save(path, "{\n" + ",\n".join(lines) + "\n}\n", GUARD, overwrite)


def read(path: files.PathLike) -> tuple[dict[str, Any], str]:
    """A `LearnedBot`'s fields, and the hash that they should have."""
    document = files.read_document(path, SIZE_LIMIT)
    files.check_format(document, path, "bot", FORMAT_VERSION)
    fields = dict(validated(_Bot, document, f"{path} is damaged"))
    if any(trial.games < 1 or trial.variance < 0 for trial in fields["trials"]):
        raise damaged(path, "a trial has no games")
    fields["trainings"] = tuple(_unpacked(each, path) for each in fields["trainings"])
    return fields, fields.pop("hash")
