"""A match as a JSON file of its rules, moves and rolls: it outlives any change to the bots."""

import json
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic

from workbench.engine import registry
from workbench.engine.errors import BadInput, shorten
from workbench.engine.frames import Onward, as_data
from workbench.engine.game import Game
from workbench.engine.storage import rules_file
from workbench.engine.storage.files import PathLike, check_format, read_document, same_format, save
from workbench.engine.version import VERSION as WORKBENCH_VERSION

if TYPE_CHECKING:
    from workbench.engine.match import Match

VERSION = 2


class _Step(pydantic.BaseModel, strict=True):
    move: str
    rolls: list[int] = []


class _Result(pydantic.BaseModel, strict=True):
    ending: str
    winners: list[int]


class _Check(pydantic.BaseModel, strict=True):
    moves: str
    position: dict[str, str]


class _Replay(pydantic.BaseModel, strict=True):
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
    after: "_Replay | None" = None
    seen_by: int | None = None
    setup_rolls: list[int]
    moves: list[_Step]
    result: _Result | None


def describe(match: "Match") -> dict[str, Any]:
    first, *rest = match._frames
    onward, game = match._onward, match.game
    rules = rules_file.describe(game)
    if "code_hashes" in rules:  # a replay owes nothing to a replaced bot or picture
        rules["code_hashes"] = {
            name: rules["code_hashes"][name] for name in game._logic.rule_changes
        }
    steps = [{"move": f.name} | ({"rolls": list(f.rolls)} if f.rolls else {}) for f in rest]
    return {
        "format": "workbench-replay",
        "version": VERSION,
        "workbench": WORKBENCH_VERSION,
        **rules,
        "seed": match.seed,
        "index": match.index,
        **({"after": describe(onward.match), "seen_by": onward.seen_by} if onward else {}),
        "setup_rolls": list(first.rolls),
        "result": {"ending": match.ending, "winners": list(match.winners)} if match.over else None,
        "check": check_of(game, first.rolls, steps, match._state),
        "moves": steps,
    }


def check_of(
    game: Game, setup_rolls: Sequence[int], steps: Sequence[Mapping[str, Any]], state: Any
) -> dict[str, Any]:
    """Checksums of the moves and of each field of the position, which shows where it differs."""
    moves = [list(setup_rolls), *([step["move"], step.get("rolls", [])] for step in steps)]
    position = {name: _checksum(value) for name, value in as_data(game, state).items()}
    return {"moves": _checksum(moves), "position": position}


def _checksum(value: object) -> str:
    # Fractions are rounded, since `math` differs between machines in its last digit.
    rounded = json.loads(json.dumps(value), parse_float=lambda text: f"{float(text) + 0.0:.9g}")
    return f"{zlib.crc32(json.dumps(rounded).encode()):08x}"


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
    stored = replay.model_dump(include=set(rules_file.KEYS), exclude_unset=True)
    if "code_hashes" in stored:
        stored["needs"] = {k: v for k, v in replay.needs.items() if k in replay.code_hashes}
    is_of_no_use = not stored.get("needs") and given._logic.rule_changes
    return rules_file.apply(given.base if is_of_no_use or not replay.needs else given, stored, path)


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
    if replay.check:
        _verify(replay, replay.check, match, path)
    return match


def _verify(replay: _Replay, stored: _Check, match: "Match", path: PathLike) -> None:
    steps = [step.model_dump() for step in replay.moves]
    found = check_of(match.game, replay.setup_rolls, steps, match._state)
    if found["moves"] != stored.moves:
        raise BadInput(
            f"{path} is damaged: its moves or rolls are not those that were saved. If you changed "
            "them on purpose, delete its 'check'."
        )
    # A later state may have other fields, so only those of both are compared.
    if odd := [k for k, v in stored.position.items() if found["position"].get(k, v) != v]:
        revision = match.game._definition.revision
        cause = "its rules or the game's code have changed"
        if replay.revision != revision:
            cause = f"it was played under revision {replay.revision} of the rules, not {revision}"
        raise BadInput(
            f"{path} reaches another position than it did when it was saved (in {odd[0]}): "
            f"{cause}. To open it all the same, delete its 'check'."
        )
