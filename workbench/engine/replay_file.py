"""A match as a JSON file of its rules, moves and rolls: it outlives any change to the bots."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic

from workbench.engine import registry, rules_file
from workbench.engine.errors import BadInput, shorten
from workbench.engine.files import PathLike, check_format, read_document, same_format, save
from workbench.engine.frames import Onward
from workbench.engine.game import Game
from workbench.engine.version import VERSION as WORKBENCH_VERSION

if TYPE_CHECKING:
    from workbench.engine.match import Match

VERSION = 1


class _Step(pydantic.BaseModel, strict=True):
    move: str
    rolls: list[int] = []


class _Result(pydantic.BaseModel, strict=True):
    ending: str
    winners: list[int]


class _Replay(pydantic.BaseModel, strict=True):
    game: str
    name: str
    needs: dict[str, str] = {}
    rules: dict[str, Any]
    seed: int
    index: int
    after: "_Replay | None" = None
    seen_by: int | None = None
    setup_rolls: list[int]
    moves: list[_Step]
    result: _Result | None


def describe(match: "Match") -> dict[str, Any]:
    first, *rest = match._frames
    onward = match._onward
    return {
        "format": "workbench-replay",
        "version": VERSION,
        "workbench": WORKBENCH_VERSION,
        **rules_file.describe(match.game),
        "seed": match.seed,
        "index": match.index,
        **({"after": describe(onward.match), "seen_by": onward.seen_by} if onward else {}),
        "setup_rolls": list(first.rolls),
        "result": {"ending": match.ending, "winners": list(match.winners)} if match.over else None,
        "moves": [{"move": f.name} | ({"rolls": list(f.rolls)} if f.rolls else {}) for f in rest],
    }


def write(match: "Match", path: PathLike, overwrite: bool = False) -> Path:
    document = describe(match)
    moves = ",\n".join(
        f"    {json.dumps(step, ensure_ascii=False)}" for step in document.pop("moves")
    )
    head = json.dumps(document, indent=2, ensure_ascii=False).removesuffix("\n}")
    text = f'{head},\n  "moves": [\n{moves}\n  ]\n}}\n'
    return save(path, text, same_format("replay", VERSION), overwrite)


def read(cls: type["Match"], path: PathLike, game: Game | None) -> "Match":
    return restore(cls, read_document(path), [game] if game else [], path)


def restore(
    cls: type["Match"], document: dict[str, Any], games: Sequence[Game], path: PathLike
) -> "Match":
    """`games` are the variants to play it with: its own, then that of the match it went on from."""
    check_format(document, path, "replay", VERSION)
    try:
        replay = _Replay.model_validate(document)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise BadInput(f"{path} is damaged at {shorten(place)}: {problem['msg']}.") from None
    return _replayed(cls, replay, games, path)


def _variant(replay: _Replay, given: Game | None, path: PathLike) -> Game:
    if given is None:
        try:
            given = registry.by_name(replay.game)
        except BadInput as error:
            advice = "If it is your own, pass it: wb.Match.load(path, game)."
            raise BadInput(f"{path}: {error} {advice}") from None
    if not replay.needs:
        given = given.base
    return rules_file.apply(
        given, replay.model_dump(include={"game", "name", "needs", "rules"}), path
    )


def _replayed(
    cls: type["Match"], replay: _Replay, games: Sequence[Game], path: PathLike
) -> "Match":
    game = _variant(replay, games[0] if games else None, path)
    onward = None
    if replay.after:
        before = _replayed(cls, replay.after, games[1:] or games, path)
        onward = Onward(before, before._seat(replay.seen_by))
    if len(replay.moves) > game._definition.max_moves:
        raise BadInput(f"{path} has more than {game._definition.max_moves:,} moves, the limit.")
    place = "the set-up"
    try:
        match = cls._started(game, replay.seed, replay.index, onward, replayed=replay.setup_rolls)
        for number, step in enumerate(replay.moves, 1):
            place = f"move {number}"
            match._play(match._find(step.move), replayed=step.rolls)
    except BadInput as error:
        raise BadInput(f"{path} does not replay at {place}: {error}") from None
    stated = (replay.result.ending, tuple(replay.result.winners)) if replay.result else (None, ())
    if stated != (match.ending, match.winners):
        raise BadInput(
            f"{path} is damaged, or needs other code: it gives the ending as {stated[0]} with the "
            f"winners {list(stated[1])}, but its moves give {match.ending}, {list(match.winners)}."
        )
    return match
