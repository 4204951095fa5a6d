"""A match as a JSON file of its rules, moves and rolls: it outlives any change to the bots."""

import json
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pydantic

from workbench.engine.errors import BadInput
from workbench.engine.storage.files import PathLike, check_format, same_format, save
from workbench.engine.storage.validation import validated

VERSION = 2


class _Step(pydantic.BaseModel, strict=True):
    move: str
    rolls: list[int] = []
    seat: int | None = None


class _Result(pydantic.BaseModel, strict=True):
    ending: str
    winners: list[int]


class _Check(pydantic.BaseModel, strict=True):
    moves: str
    position: dict[str, str]


class Replay(pydantic.BaseModel, strict=True):
    game: str
    name: str
    revision: int = 1
    own_code: str = ""
    needs: dict[str, str] = {}
    code_hashes: dict[str, str] = {}
    check: _Check | None = None
    rules: dict[str, Any]
    seed: int
    index: int
    after: "Replay | None" = None
    seen_by: int | None = None
    setup_rolls: list[int]
    moves: list[_Step]
    result: _Result | None

    def verify(self, position: Mapping[str, Any], revision: int, path: PathLike) -> None:
        """Refuse it unless the position that its moves reached is the one that was saved."""
        stated = (self.result.ending, self.result.winners) if self.result else (None, [])
        if stated != (position["ending"], position["winners"]):
            raise BadInput(
                f"{path} is damaged, or needs other code: it gives the ending as {stated[0]} with "
                f"the winners {stated[1]}, but its moves give {position['ending']}, "
                f"{position['winners']}."
            )
        if self.check is None:
            return
        found = check_of(self.setup_rolls, [step.model_dump() for step in self.moves], position)
        if found["moves"] != self.check.moves:
            raise BadInput(
                f"{path} is damaged: its moves or rolls are not those that were saved. If you "
                "changed them on purpose, delete its 'check'."
            )
        # A later state may have other fields, so only those of both are compared.
        if odd := [k for k, v in self.check.position.items() if found["position"].get(k, v) != v]:
            cause = "its rules or the game's code have changed"
            if self.revision != revision:
                cause = f"it was played under revision {self.revision} of the rules, not {revision}"
            raise BadInput(
                f"{path} reaches another position than it did when it was saved (in {odd[0]}): "
                f"{cause}. To open it all the same, delete its 'check'."
            )


def parse(document: Mapping[str, Any], path: PathLike) -> Replay:
    check_format(document, path, "replay", VERSION)
    return validated(Replay, document, f"{path} is damaged")


def check_of(
    setup_rolls: Sequence[int], steps: Sequence[Mapping[str, Any]], position: Mapping[str, Any]
) -> dict[str, Any]:
    """Checksums of the moves and of each field of the position, which shows where it differs."""
    moves: list[Any] = [list(setup_rolls)]
    for step in steps:
        seat = step.get("seat")
        moves.append([step["move"], step.get("rolls", []), *[seat] * (seat is not None)])
    return {"moves": _checksum(moves), "position": {k: _checksum(v) for k, v in position.items()}}


def _checksum(value: object) -> str:
    # Fractions are rounded, since `math` differs between machines in its last digit.
    rounded = json.loads(json.dumps(value), parse_float=lambda text: f"{float(text) + 0.0:.9g}")
    return f"{zlib.crc32(json.dumps(rounded).encode()):08x}"


def write(document: dict[str, Any], path: PathLike, overwrite: bool = False) -> Path:
    moves = ",\n".join(
        f"    {json.dumps(step, ensure_ascii=False)}" for step in document.pop("moves")
    )
    head = json.dumps(document, indent=2, ensure_ascii=False).removesuffix("\n}")
    text = f'{head},\n  "moves": [\n{moves}\n  ]\n}}\n'
    return save(path, text, same_format("replay", VERSION), overwrite)
