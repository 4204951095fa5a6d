"""The form with which a board's finished game is rated and kept, and the deal of a blind test."""

import hashlib
import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.validation import validated
from workbench.study.classroom import playtest_file
from workbench.study.classroom.playtest_file import RATINGS, Remarks
from workbench.study.simulate import require_game
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, words
from workbench.ui.kit.paths import is_shared, typed_path

DEFAULT_FOLDER = "playtests"
_OF_THIS_GAME = ("player", "rating", "comment", "helped", "id", "kept_in", "kept")


def _new_id() -> str:
    return secrets.token_hex(5)


def blind_pair(one: Game, other: Game) -> list[Game]:
    """The two in a random order, once it is clear that they can be told apart only by playing."""
    games = [require_game(one), require_game(other)]
    if one.base_name != other.base_name or one.seats != other.seats:
        raise BadInput("A blind playtest needs two variants of one game, with as many seats.")
    if one == other:
        raise BadInput("Those two variants have the same rules, so there is nothing to test.")
    secrets.SystemRandom().shuffle(games)
    return games


@dataclass
class Playtesting:
    folder: str | None = None
    """If it is set, players are asked for a rating. If not, the form is folded away."""
    blind: Sequence[Game] = ()
    """The variants of a blind test, in the order in which they are dealt."""
    player: str = ""
    rating: int | None = None
    comment: str = ""
    helped: bool = False
    id: str = field(default_factory=_new_id)
    typed_folder: str = ""
    kept_in: str = ""
    kept: dict[str, Any] = field(default_factory=dict)
    """What is in that file, to tell whether the form still agrees with it."""
    also_in: Callable[[Game], Path] | None = None
    """Gives a second folder for a copy: in the lab, that of the version that was played."""

    def next_game(self, last: Game) -> Game:
        """Turn about, so that whoever plays twice meets both."""
        return self.blind[self.blind[0] == last] if self.blind else last

    def begin_again(self) -> None:
        self.rating, self.comment, self.helped, self.id = None, "", False, _new_id()
        self.kept_in, self.kept = "", {}

    def to_text(self) -> str:
        return json.dumps({name: getattr(self, name) for name in _OF_THIS_GAME})

    def restore(self, text: str) -> None:
        vars(self).update(json.loads(text))

    def _now(self, match: Match) -> dict[str, Any]:
        game = hashlib.sha256(json.dumps(match.to_dict()).encode()).hexdigest()
        remarks = {"player": self.player, "rating": self.rating, "comment": self.comment}
        return remarks | {"game": game, "folder": self.typed_folder}

    def keep(self, match: Match, seats: list[str]) -> None:
        if not match.over:
            raise BadInput("A playtest is kept once its game is over.")
        now = self._now(match)
        changed = {name for name, was in self.kept.items() if was != now[name]}
        # Another ending, or another person's view of this one. A name alone is a correction.
        if "game" in changed or ("player" in changed and changed & {"rating", "comment"}):
            self.id = _new_id()
        values = {name: getattr(self, name) for name in ("id", "player", "rating", "helped")}
        values |= {"comment": self.comment, "seats": [*map(str, seats)], "blind": bool(self.blind)}
        folder = self.folder or typed_path(self.typed_folder or DEFAULT_FOLDER)
        remarks = validated(Remarks, values, "This playtest")
        self.kept_in, self.kept = str(playtest_file.write(folder, match, remarks)), now
        if self.also_in:
            playtest_file.write(self.also_in(match.game), match, remarks)

    def _outcome(self, match: Match) -> str:
        now = self._now(match)
        if self.kept.get("game") != now["game"]:
            return ""
        if self.kept != now:
            return words("wb-notice", "Your changes are not kept yet. Press Keep again.")
        download = "" if self.blind else button("Download", "playtest")
        where = "for the teacher" if is_shared() else f"as {self.kept_in}"
        return box("wb-notice", f"Thank you. It is kept {where}. ", download)

    def html(self, match: Match) -> str:
        marks = (button(str(n), "rating", n, pressed=n == self.rating) for n in RATINGS)
        name = markup.field("text", "player", "Your name", value=self.player)
        parts: list[str] = [
            box("wb-row", "Dull", *marks, "Gripping"),
            box("wb-row", markup.labelled("Your name", name)),
        ]
        if self.folder is None:
            where = self.typed_folder or DEFAULT_FOLDER
            folder = markup.field("text", "folder", "Folder", value=where)
            parts.append(box("wb-row", markup.labelled("Folder", folder)))
        parts.append("What stood out?")
        comment = markup.text_area("What stood out?", self.comment, "comment", rows=3)
        parts += [markup.form("keep", comment, "Keep this playtest"), self._outcome(match)]
        if self.folder is None:
            return markup.folded("Rate and keep this game", *parts)
        return box("wb-playtest", words("wb-heading", "How was that game?"), *parts)
