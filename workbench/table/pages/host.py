"""The host's controls. A host sees no more of the game than a spectator, or than their own seat."""

from typing import Any

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import BadInput
from workbench.table.pages import pieces
from workbench.table.pages.seat import Seated, Watching, seat_name
from workbench.table.room import Room
from workbench.table.screens import Parts, Reply
from workbench.table.table import STALE, Table
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, folded, join, seat_label, words

SOMEONE = "someone"


class Controls:
    def __init__(self, room: Room, table: Table) -> None:
        self._room, self._table = room, table
        self._rules: tuple[object, Markup] = (None, Markup())

    def urgent(self) -> Markup:
        table, deal = self._table, self._table.record.deal
        parts: list[h.Node] = [words("wb-error", table.problem or table.audience.fault)]
        if table.problem and deal:
            parts.append(box("wb-row", button("Try again", "retry")))
        if deal is None:
            start = "Start, with bots in the free seats" if table.free_seats else "Start"
            parts.append(box("wb-row wb-main-action", self._button(start, "start")))
        elif table.match and table.match.over:
            parts.append(box("wb-row wb-main-action", self._button("Rematch", "rematch")))
        elif deal.undo_for is not None:
            asks = f"{seat_name(table, deal.undo_for)} asks to take a move back. "
            answers = self._button("Allow", "allow"), button("Refuse", "refuse")
            parts.append(box("wb-notice", asks, box("wb-row", answers)))
        return join(parts)

    def _button(self, label: str, action: str) -> Markup:
        """It names the game that it is for, so that a second press does nothing."""
        return button(label, action, self._table.record.epoch)

    def html(self) -> Markup:
        table, record = self._table, self._table.record
        game = table.next_game if record.deal else table.game
        if self._rules[0] is not game:
            self._rules = game, pieces.rule_form(game)
        again = record.deal and box("wb-row", self._button("Start a rematch now", "rematch"))
        title = "Rules of the rematch" if record.deal else "Change the rules"
        return join(
            pieces.card("Seats", map(self._seat, range(len(record.seats)))),
            again if record.blind else folded(title, again, self._rules[1]),
            box("wb-row", pieces.link("Shared screen", f"{record.link}?screen")),
        )

    def _seat(self, seat: int) -> Markup:
        table = self._table
        sitting = table.record.seats[seat]
        here = any(getattr(each, "key", "") == sitting.key for each in table.audience.screens)
        options = {"": "Hand to…", SOMEONE: "someone else"} | {bot: bot for bot in table.game.bots}
        name = seat_name(table, seat)
        label = name + f", {sitting.bot}" * bool(sitting.bot)
        label += ", away" * (bool(sitting.name) and not here)
        menu = markup.choice(f"Hand over {name}", f"seat {seat}", options, "")
        invite = sitting.is_free and table.record.deal and self._room.link(sitting.key)
        row = box("wb-setting", h.span[seat_label(seat, label)], not sitting.is_host and menu)
        return row + (pieces.invitation(invite) if invite else "")

    async def act(self, action: str, value: Any) -> bool:
        """Whether the action is one of the host's."""
        table, change = self._table, pieces.rule_change(action, value)
        verb, _, which = action.partition(" ")
        if not change and verb not in ("start", "rematch", "allow", "refuse", "retry", "seat"):
            return False
        async with table.changing():
            record = table.record
            if verb in ("start", "rematch", "allow") and value != str(record.epoch):
                raise BadInput(STALE)
            if change and record.blind:
                raise BadInput("A blind playtest keeps its rules.")
            if change:
                await table.change_rules(change)
            elif verb == "seat" and value:
                seat = pieces.number_in(which, len(record.seats))
                table.hand_over(seat, "" if value == SOMEONE else str(value))
            elif verb in ("start", "rematch"):
                await (table.rematch() if record.deal else table.deal())
            elif verb == "retry":
                table.problem = ""
            elif verb == "allow" and record.deal and record.deal.undo_for is not None:
                table.undo(record.deal.undo_for)
            elif verb == "refuse" and record.deal:
                record.deal.undo_for = None
        return True


class Hosting(Watching):
    """The host's link."""

    may_read_errors = True

    def __init__(self, room: Room, table: Table) -> None:
        super().__init__(room, table, is_shared=True)
        self._controls = Controls(room, table)

    def draw(self) -> Parts:
        parts = super().draw()
        if "board" not in parts:
            return parts
        notice = self._controls.urgent() + self._notice()
        return parts | {"notice": notice, "tools": self._tools() + self._controls.html()}

    def fault(self, error: Exception) -> Parts:
        """If it is the board that fails, the host can still start again with other rules."""
        parts = super().fault(error)
        return parts | {"tools": self._controls.html()} if self.table.is_ready else parts

    async def act(self, action: str, value: Any, stamp: object) -> Reply:
        if await self._controls.act(action, value):
            return None
        return await super().act(action, value, stamp)


class SeatedHost(Seated):
    """The seat of someone who opened a table for themselves."""

    may_read_errors = True

    def __init__(self, room: Room, table: Table, key: str) -> None:
        super().__init__(room, table, key)
        self._controls = Controls(room, table)

    def _notice(self) -> Markup:
        link = self.table.free_seats and self.room.link(self.table.record.link)
        return join(self._controls.urgent(), link and pieces.invitation(link), super()._notice())

    def _tools(self) -> Markup:
        return super()._tools() + folded("Invite others, or start again", self._controls.html())

    def _undo_button(self) -> Markup:
        return box("wb-row", button("Undo", "undo", keys="u U Ctrl+z"))

    async def act(self, action: str, value: Any, stamp: object) -> Reply:
        if (seat := self.seat) is not None and action == "undo":
            async with self.table.changing():
                self.table.undo(seat)
        elif seat is None or not await self._controls.act(action, value):
            return await super().act(action, value, stamp)
        return None
