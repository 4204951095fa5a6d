"""`wb.host`: a table that people join from their own devices."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import whole_number
from workbench.engine.game import Game
from workbench.engine.storage.files import PathLike
from workbench.study.running.progress import in_report
from workbench.study.simulate import require_game
from workbench.table.pages.pieces import invitation
from workbench.table.server import THIS_MACHINE, Server, checked_address
from workbench.table.store import InUse
from workbench.table.table import Table
from workbench.ui.kit.markup import box, words
from workbench.ui.pages.static_html import game_name

if TYPE_CHECKING:
    from workbench.study.classroom.playtests import Playtests

FOLDER = "workbench-tables"
OPEN = "Anyone on this network who has a link can use it. Nothing is encrypted."
_servers: dict[Path, Server] = {}


def server_of(folder: PathLike | None) -> Server:
    """With no folder, the usual one; or a numbered one, while another notebook has that."""
    for number in count(1):
        path = Path(folder or FOLDER + f"-{number}" * (number > 1)).expanduser().resolve()
        try:
            return _servers.get(path) or _servers.setdefault(path, Server(path))
        except InUse:
            if folder:
                raise
    raise AssertionError


def stop(server: Server) -> None:
    if _servers.get(server.room.folder) is server:
        _servers.pop(server.room.folder).close()


def host(
    game: Game,
    *,
    host: str | None = None,
    port: int | None = None,
    bots: str | None = None,
    folder: PathLike | None = None,
    playtests: PathLike | None = None,
    new: bool = False,
) -> "HostedTable":
    """Open a table for a game. With the same game and folder, it gives that table again.

    Args:
        host: The address to listen on. "0.0.0.0" lets other devices in. By default, none can.
        port: By default, the folder's last one, or 8877, or any that is free.
        bots: The bot for the seats that nobody takes. By default, the strongest that is ready.
        folder: Where the tables are kept. By default, workbench-tables.
        playtests: A folder for a copy of each finished game.
        new: Open another table, though this game has one.
    """
    game = require_game(game)
    checked_address(host or THIS_MACHINE)
    port = None if port is None else whole_number("port", port, 0, 65_535)
    server = server_of(folder)
    room = server.room
    settings = {
        "bot": bots or "",
        "playtests": (playtests and str(Path(playtests).resolve())) or "",
    }
    purpose = "" if new else repr([game.fingerprint, settings])

    async def open_table() -> Table:
        room.offer([game])
        await server.listen(host or server.host or THIS_MACHINE, port)
        if purpose and (table := room.table_for(purpose)):
            await table.load()
            return table
        return await room.open([game], (), purpose=purpose, **settings)

    return HostedTable(server, server.run(open_table()), game)


class HostedTable:
    """What `wb.host` returns."""

    def __init__(self, server: Server, table: Table, game: Game) -> None:
        self._server, self._table, self._game = server, table, game

    @property
    def link(self) -> str:
        """For players: it gives a free seat, or a spectator's view."""
        return self._server.room.link(self._table.record.link)

    @property
    def screen_link(self) -> str:
        """For a shared screen: the QR code, and then a spectator's view."""
        return f"{self.link}?screen"

    @property
    def host_link(self) -> str:
        """For the host alone."""
        return self._server.room.link(self._table.record.key)

    @property
    def room_link(self) -> str:
        """For the host alone: all the folder's tables and playtests."""
        return self._server.room.link(self._server.room.record.key)

    @property
    def is_local(self) -> bool:
        return checked_address(self._server.host).is_loopback

    def playtests(self, **options: Any) -> "Playtests":
        """The folder's finished games, as `classroom.load_playtests` gives them."""
        from workbench.study.classroom.playtests import load_playtests

        return load_playtests(self._table.playtests, self._server.room.shelf.games, **options)

    def close(self) -> None:
        """End this table for good. Its playtests stay."""
        self._server.run(self._server.room.close(self._table))

    def stop(self) -> None:
        """Stop serving this folder's tables. `wb.host` takes them up again."""
        stop(self._server)

    def _own_links(self) -> dict[str, str]:
        return {
            "Host's page": self.host_link,
            "Shared screen": self.screen_link,
            "All tables and playtests": self.room_link,
        }

    def _html(self, to_open: str) -> Markup:
        own = (h.a(href=link, target="_blank")[name] for name, link in self._own_links().items())
        reach = f"Only this computer can join. To let phones in, {to_open}."
        return box(
            "wb-hosted",
            words("wb-title", f"A table for {game_name(self._game)}"),
            invitation(self.link),
            box("wb-row", own),
            words("wb-muted", reach if self.is_local else OPEN),
        )

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """As a widget, since a notebook saves any other output, and the links are the keys."""
        from workbench.ui.kit.surface import Surface

        if in_report():
            return {}
        data, _ = Surface(html=self._html('pass host="0.0.0.0"'))._repr_mimebundle_(**options) or (
            {},
            {},
        )
        return data | {"text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<A table for {self._game.title}: print it for its links>"

    def __str__(self) -> str:
        links = {"Players join at": self.link} | self._own_links()
        return "\n".join(f"{name}: {link}" for name, link in links.items())
