"""The app's way to a table. It runs in the app's own process, so playing starts no kernel."""

from collections.abc import Sequence
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.table.apart import apart
from workbench.table.records import Seat, Variant
from workbench.table.room import Room
from workbench.ui.board.playtesting import blind_pair
from workbench.ui.kit import visitors
from workbench.ui.kit.markup import error_text, words


class _Play(JupyterHandler):
    def initialize(self, room: Room, games: Sequence[Game]) -> None:
        self._room, self._games = room, games

    @web.authenticated
    async def get(self) -> None:
        visitor = visitors.named_in(self.request.headers.get("Cookie", ""))
        self.set_cookie(visitors.COOKIE, visitor, samesite="Lax", expires_days=365)
        try:
            games = await apart(lambda: self._chosen(self.get_argument("game", None), visitor))
            seat = Seat(name=f"Player {visitors.alias_of(visitor)[:4]}", is_host=True)
            key = await self._room.own_table(visitor, games, seat, blind=len(games) > 1)
        except WorkbenchError as error:
            self.set_status(400)
            self.write(words("wb-error", error_text(error)))
        else:
            self.redirect(f"/t/{key}")

    def _chosen(self, number: str | None, visitor: str) -> list[Game]:
        """By number, so that an address can never name a file to run."""
        if number is None and self._room.blind_pair:
            return blind_pair(*self._room.blind_pair)
        if (given := {str(n): g for n, g in enumerate(self._games)}.get(number or "")) is None:
            raise BadInput("There is no such page. Go back to all the games.")
        noted = visitors.rules_noted(self._room.folder, visitor, given)
        if noted is None:
            return [given]
        if noted.get("needs"):
            self._room.shelf.add(map(given.preset, given.presets))
        return [self._room.shelf.take(Variant(document=noted))]


def door(room: Room, games: Sequence[Game]) -> tuple[Any, ...]:
    return "/play", _Play, {"room": room, "games": games}
