"""A table as a player or a spectator sees it. All of it goes to that device."""

from functools import lru_cache
from itertools import islice
from typing import Any

import htpy as h
from markupsafe import Markup, escape

from workbench.engine.drawing.scene import Scene
from workbench.engine.drawing.svg import scene_html
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.classroom.playtest_file import RATINGS
from workbench.study.text import listed
from workbench.table import playing
from workbench.table.pages import pieces
from workbench.table.room import Room
from workbench.table.screens import Parts, Reply, Screen
from workbench.table.table import NOT_YOURS, Table
from workbench.ui import phone
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, folded, join, seat_label, words
from workbench.ui.pages.static_html import game_name, outcome_html

LOG_LINES = 30
HALTED = "The game's code has failed, and the host has been told."


def is_called_by_player(game: Game) -> bool:
    """A seat such as White or North keeps its own name."""
    return playing.takes_names(game) or not game._definition.seat_names


def seat_name(table: Table, seat: int) -> str:
    sitting, deal, game = table.record.seats[seat], table.record.deal, table.game
    own = deal.names[seat] if deal and is_called_by_player(game) else game.seat_names[seat]
    if sitting.name == own or (sitting.name and not deal and is_called_by_player(game)):
        return sitting.name
    return f"{own} ({sitting.name or ('bot' if sitting.bot else 'free')})"


def status(table: Table, seat: int | None = None) -> Markup:
    if table.match is None:
        seats, free = len(table.record.seats), len(table.free_seats)
        return join(f"{seats - free} of {seats} seats are taken. The host starts the game.")
    if table.match.over:
        return outcome_html(table.match)
    if seat in table.waiting:
        return Markup("<b class='wb-yours'>Your move</b>")
    return escape(f"Waiting for {listed([seat_name(table, n) for n in table.waiting], 4)}")


@lru_cache(maxsize=4096)
def _log_line(seat: int | None, who: str, text: str) -> str:
    return str(h.li[seat_label(seat, f"{who}: {text}" if who else text)])


@lru_cache(maxsize=1024)
def _roster(names: tuple[str, ...], own: int | None) -> Markup:
    names = tuple(
        f"{name.partition(' (')[0]} (you)" if n == own else name for n, name in enumerate(names)
    )
    seats = (h.span[seat_label(n, name)] for n, name in enumerate(names))
    return box("wb-row wb-roster", seats)


class Watching(Screen):
    """The table's own link. A shared screen has its QR code in place of the form for a name."""

    def __init__(self, room: Room, table: Table, is_shared: bool = False) -> None:
        super().__init__(table.audience)
        self.room, self.table, self._is_shared = room, table, is_shared
        self._overlays: frozenset[str] = frozenset()
        self._board: tuple[tuple[Any, ...], Scene | None, Markup] = ((), None, Markup())
        self._heading: tuple[object, Markup] = (None, Markup())

    @property
    def seat(self) -> int | None:
        return None

    async def opened(self) -> None:
        await self.table.load()
        await super().opened()

    def draw(self) -> Parts:
        table = self.table
        if table.is_closed:
            return {"fault": words("wb-notice", "The host has closed this table.")}
        if not table.is_ready:
            why = table.problem if self.may_read_errors else "The host's page says why."
            return {"fault": words("wb-error", f"This table cannot be opened. {why}")}
        seat, match = self.seat, table.match
        names = tuple(seat_name(table, n) for n in range(len(table.record.seats)))
        stamp = table.record.epoch if seat is None else table.stamp(seat)
        return {
            "head": self._head(),
            "status": f'<div class="wb-status" data-stamp="{stamp}">{status(table, seat)}</div>',
            "notice": words("wb-error", HALTED * bool(table.problem)) + self._notice(),
            "board": self._drawing(match) if match else "",
            "seats": _roster(names, seat),
            "tools": self._tools(),
            "log": self._log(match) if match else "",
        }

    def _head(self) -> Markup:
        game, record = self.table.game, self.table.record
        if self._heading[0] is not game:
            name = f"{game.title} (blind playtest)" if record.blind else game_name(game)
            title = words("wb-title", name), words("wb-muted", f"Table {record.number}")
            self._heading = game, box("wb-row", title) + pieces.how_to_play(game, record.blind)
        return self._heading[1]

    def _notice(self) -> Markup:
        if not self.table.free_seats:
            return Markup()
        if self._is_shared:
            return pieces.invitation(self.room.link(self.table.record.link))
        return pieces.card("Join this table", pieces.name_form("Take a seat"))

    def _tools(self) -> Markup:
        overlays = self.table.game.overlays.items() if self.table.match else ()
        return _overlay_buttons(tuple(overlays), self._overlays)

    def _drawing(self, match: Match) -> Markup:
        """Most moves change few boards, and comparing scenes is far quicker than writing them."""
        asked, known, html = self._board
        settings = self._overlays, self.width, self.seat
        if asked and asked[0] is match and asked[1:] == settings:
            return html
        seat, deal = self.seat, self.table.record.deal
        names = deal.names if deal and is_called_by_player(match.game) else None
        facing = match._facing(seat) if seat in match.waiting else match
        scene = phone.scene_for(facing, seat, self._overlays, names, self.width)
        if scene != known or asked[1:] != settings:
            html = scene_html(phone.fitted(scene, self.width), live=seat in match.waiting)
        self._board = (match, *settings), scene, html
        return html

    def _log(self, match: Match) -> str:
        deal = self.table.record.deal
        names = deal.names if deal and is_called_by_player(match.game) else match.game.seat_names
        lines = islice(playing.news(match, self.seat), LOG_LINES)
        items = "".join(_log_line(n, "" if n is None else names[n], text) for n, text in lines)
        return (
            items and f'<div class="wb-heading">Latest first</div><ul class="wb-news">{items}</ul>'
        )

    async def act(self, action: str, value: Any, stamp: object) -> Reply:
        if action == "overlay" and self.table.is_ready and str(value) in self.table.game.overlays:
            self._overlays ^= {value}
            await self.audience.refresh()
            return None
        if action == "join":
            return {"go": f"/t/{await self.table.join(value)}", "remember": "yes"}
        raise BadInput("This link cannot do that.")


@lru_cache(maxsize=256)
def _overlay_buttons(overlays: tuple[tuple[str, str], ...], shown: frozenset[str]) -> Markup:
    buttons = [button(label, "overlay", name, pressed=name in shown) for name, label in overlays]
    return box("wb-row", buttons) if buttons else Markup()


_ASK_UNDO = box("wb-row", button("Ask to take my move back", "undo"))


class Seated(Watching):
    """A seat's link."""

    def __init__(self, room: Room, table: Table, key: str) -> None:
        super().__init__(room, table)
        self.key = key

    @property
    def seat(self) -> int | None:
        """None until a seat that was handed over has a name, so that all see who has it."""
        seat = self.table.seat_with(self.key)
        return seat if seat is not None and self.table.record.seats[seat].name else None

    @property
    def _is_unnamed(self) -> bool:
        """A visitor to the app sits down without giving a name."""
        seats = self.table.record.seats
        return any(each.key == self.key and each.is_host and not each.student for each in seats)

    def draw(self) -> Parts:
        if self.table.seat_with(self.key) is None and not self.table.is_closed:
            return {"fault": words("wb-notice", f"{NOT_YOURS} The host has passed it on.")}
        return super().draw()

    def _notice(self) -> Markup:
        if self.seat is None:
            return pieces.card("The host has a seat for you", pieces.name_form("Take the seat"))
        if (review := self.table.review_by(self.key)) is None:
            return Markup()
        marks = [button(str(n), "rating", n, pressed=n == review.rating) for n in RATINGS]
        name = markup.field("text", "player", "Your name", value=review.player)
        form = (
            box("wb-row wb-marks", "Dull", marks, "Gripping"),
            h.label["What stood out?", markup.text_area("Comment", review.comment, "comment", 3)],
            self._is_unnamed and markup.labelled("Your name ", name),
            words("wb-muted", "Thank you. It is saved." * bool(review.rating or review.comment)),
        )
        if self.table.match and self.table.match.over:
            return pieces.card("How was that game?", *form)
        return folded("Rate the last game", *form)

    def _tools(self) -> Markup:
        seat, deal = self.seat, self.table.record.deal
        if seat is None or deal is None or self.table.undo_step(seat) is None:
            return super()._tools()
        asked = deal.undo_for == seat and words("wb-muted", "You have asked the host for an undo.")
        return super()._tools() + (asked or self._undo_button())

    def _undo_button(self) -> Markup:
        return _ASK_UNDO

    async def act(self, action: str, value: Any, stamp: object) -> Reply:
        table = self.table
        if action == "join":
            await table.join(value, self.key)
        elif self.seat is None:
            raise BadInput(NOT_YOURS)
        elif action == "move":
            await table.play(self.key, value, stamp)
        elif action == "rating":
            await table.review(self.key, rating=pieces.number_in(value, RATINGS.stop))
        elif action == "comment" or (action == "player" and self._is_unnamed):
            await table.review(self.key, **{action: value})
        elif action == "undo":
            async with table.changing():
                if table.record.deal:
                    table.record.deal.undo_for = self.seat
        else:
            return await super().act(action, value, stamp)
        return None
