"""One game that people played, with what they made of it, as a JSON file."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pydantic

from workbench.engine import registry
from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import PathLike, check_format, read_document, same_format, save
from workbench.engine.storage.validation import validated
from workbench.study.classroom.folder import LONGEST_NAME, LONGEST_TEXT, file_stem

VERSION = 2
HUMAN = "human"
RATINGS = range(1, 6)


class Review(pydantic.BaseModel, strict=True):
    """What the person in one seat made of a game."""

    seat: int
    player: str = pydantic.Field("", max_length=LONGEST_NAME)
    rating: int | None = pydantic.Field(None, ge=RATINGS[0], le=RATINGS[-1])
    comment: str = pydantic.Field("", max_length=LONGEST_TEXT)


class Remarks(pydantic.BaseModel, strict=True, str_strip_whitespace=True):
    id: str = pydantic.Field(min_length=1, max_length=LONGEST_NAME)
    """The same in every copy of one playtest."""
    player: str = pydantic.Field("", max_length=LONGEST_NAME)
    rating: int | None = pydantic.Field(None, ge=RATINGS[0], le=RATINGS[-1])
    comment: str = pydantic.Field("", max_length=LONGEST_TEXT)
    seats: list[str]
    blind: bool = False
    helped: bool = False
    """Whether anyone took a hint or a forecast, took a move back, or changed a seat midway."""
    reviews: list[Review] = []
    """From a table, one for each person, in place of `player`, `rating` and `comment`."""

    @property
    def voices(self) -> list[Review]:
        own = self.model_dump(include={"player", "rating", "comment"})
        return self.reviews or [Review(seat=-1, **own)]


class _Playtest(Remarks):
    fingerprint: str
    replay: dict[str, Any]


def write(folder: PathLike, match: Match, remarks: Remarks) -> Path:
    """The name leaves out the variant, for a blind test, and is the same if it is kept again."""
    document = {
        "format": "workbench-playtest",
        "version": VERSION,
        **remarks.model_dump(),
        "fingerprint": match.game.fingerprint,
        "replay": match.to_dict(),
    }

    def same_playtest(path: Path) -> str | None:
        if reason := same_format("playtest", VERSION)(path):
            return reason
        kept = read_document(path)
        is_same = kept.get("id") == remarks.id and kept.get("replay") == json.loads(text)["replay"]
        return None if is_same else "is a playtest of another game"

    text = _text(document)
    path = Path(folder, f"{file_stem(match.game.base_name)}-{file_stem(remarks.id)}.json")
    return save(path, text, same_playtest)


def _text(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def reviews_in(path: Path) -> dict[int, Review]:
    """By seat. There are none if the file has been moved, or damaged."""
    with suppress(BadInput):
        return {each.seat: each for each in validated(Remarks, read_document(path), path).reviews}
    return {}


def add_review(path: Path, review: Review) -> None:
    reviews = [each.model_dump() for each in (reviews_in(path) | {review.seat: review}).values()]
    save(path, _text(read_document(path) | {"reviews": reviews}), same_format("playtest", VERSION))


def read(path: Path, games: Sequence[Game]) -> tuple[Remarks, Match]:
    document = read_document(path)
    check_format(document, path, "playtest", VERSION)
    kept = validated(_Playtest, document, path)
    match = _replayed(kept, path, games)
    if not match.over:
        raise BadInput(f"{path} holds an unfinished game.")
    if any(not 0 <= each.seat < match.game.seats for each in kept.reviews):
        raise BadInput(f"{path} has a review from a seat that the game does not have.")
    if len(kept.seats) != match.game.seats:
        raise BadInput(f"{path} names {len(kept.seats)} players for {match.game.seats} seats.")
    return kept, match


def _replayed(kept: _Playtest, path: Path, games: Sequence[Game]) -> Match:
    name, needs = kept.replay.get("game"), kept.replay.get("needs", {})
    needs = kept.replay.get("code_hashes", needs)
    if not isinstance(needs, dict):
        raise BadInput(f"{path} is damaged: its replay's 'needs' should hold names and values.")
    fitting = [
        game for game in games if game.base_name == name and game.code_changes.keys() >= set(needs)
    ]
    if not fitting:
        try:
            return Match._from_document(kept.replay, [], path)
        except BadInput:
            if needs or (isinstance(name, str) and name not in registry.names()):
                raise BadInput(
                    f"{path} was played with code that is not here. "
                    "Pass that game or variant: load_playtests(folder, games=[...])."
                ) from None
            raise
    failure: WorkbenchError | None = None
    for game in fitting:
        try:
            match = Match._from_document(kept.replay, [game], path)
        except WorkbenchError as error:
            failure = error
            continue
        # Two students may each replace the same function, and one's game replay under both.
        is_same = kept.fingerprint in match.game._fingerprints_over(kept.replay["rules"])
        if is_same or not (needs or "own_code" in kept.replay):
            return match
    raise failure or BadInput(f"{path} was played with other code than the variant that was given.")
