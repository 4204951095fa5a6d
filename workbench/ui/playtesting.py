"""The form with which a board's finished game is rated and kept, and the deal of a blind test."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.classroom import playtest_file
from workbench.study.classroom.folder import validated
from workbench.study.classroom.playtest_file import RATINGS, Remarks
from workbench.study.simulate import require_game
from workbench.ui import markup
from workbench.ui.markup import box, button, words
from workbench.ui.paths import typed_path

DEFAULT_FOLDER = "playtests"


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
    helped: bool = False
    kept: str = ""
    id: str = field(default_factory=_new_id)
    typed_folder: str = ""
    _last_kept: tuple[Match, str, str] | None = None
    """The game, the player and the comment that are in the file with this id."""

    def next_game(self, last: Game) -> Game:
        """Turn about, so that whoever plays twice meets both."""
        return self.blind[self.blind[0] is last] if self.blind else last

    def begin_again(self) -> None:
        self.rating, self.helped, self.kept, self.id = None, False, "", _new_id()

    def keep(self, match: Match, seats: list[str], comment: str) -> None:
        if not match.over:
            raise BadInput("A playtest is kept once its game is over.")
        if self._last_kept:
            game, player, said = self._last_kept
            if game != match or (player != self.player and said != comment):
                self.id = _new_id()  # another ending, or another person's view of it
        values = {name: getattr(self, name) for name in ("id", "player", "rating", "helped")}
        values |= {"comment": comment, "seats": [*map(str, seats)], "blind": bool(self.blind)}
        folder = self.folder or typed_path(self.typed_folder or DEFAULT_FOLDER)
        path = playtest_file.write(folder, match, validated(Remarks, values, "This playtest"))
        self._last_kept = match.copy(), self.player, comment
        self.kept = f"Thank you. It is kept as {path}."

    def html(self) -> str:
        marks = (button(str(n), "rating", n, pressed=n == self.rating) for n in RATINGS)
        name = markup.field("text", "player", "Your name", value=self.player)
        parts = [
            box("wb-row", "Dull", *marks, "Gripping"),
            box("wb-row", markup.labelled("Your name", name)),
        ]
        if self.folder is None:
            where = self.typed_folder or DEFAULT_FOLDER
            folder = markup.field("text", "folder", "Folder", value=where)
            parts.append(box("wb-row", markup.labelled("Folder", folder)))
        parts.append("What stood out?")
        comment = markup.text_area("What stood out?", "")
        parts += [markup.form("keep", comment, "Keep this playtest"), words("wb-muted", self.kept)]
        if self.folder is None:
            return markup.folded("Rate and keep this game", *parts)
        return box("wb-playtest", words("wb-heading", "How was that game?"), *parts)
