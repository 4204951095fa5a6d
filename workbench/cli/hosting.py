"""`workbench host` and `workbench class`."""

import gc
import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import options
from workbench.cli.exits import wait_for_ctrl_c
from workbench.engine import registry
from workbench.engine.storage.files import write_scratch

if TYPE_CHECKING:
    from workbench.table.server import Server

THIS_MACHINE = "127.0.0.1"
Address = Annotated[
    str, typer.Option("--host", help="The address to listen on. 0.0.0.0 lets other devices in.")
]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, show_default="the folder's last one, or 8877")
]
Browser = Annotated[bool, typer.Option(help="Open your own page in a browser.")]
Games = Annotated[
    list[str] | None,
    typer.Option(help="A game, its .py file or a rules file; may be repeated. By default, all."),
]
Blind = Annotated[tuple[str, str] | None, typer.Option(help="Two variants for a blind playtest.")]


def host(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    bots: Annotated[str | None, typer.Option(help="The bot for the free seats.")] = None,
    folder: Annotated[
        Path | None, typer.Option(help="For tables and playtests.", show_default="workbench-tables")
    ] = None,
    address: Address = THIS_MACHINE,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Open a table that people join from their own devices."""
    from workbench.table import hosting

    chosen = options.chosen_game(game, preset, rules, settings, map_file, cards_file)
    table = hosting.host(chosen, host=address, port=port, bots=bots, folder=folder)
    _serve(table._server, table.link, str(table), table.host_link if browser else None)


def teach(
    folder: Annotated[Path, typer.Argument(help="For the class's tables, playtests and hand-ins.")],
    game: Games = None,
    blind: Blind = None,
    address: Address = THIS_MACHINE,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Run a class with no code: deal tables, and read the playtests and hand-ins."""
    from workbench.table import hosting
    from workbench.table.server import checked_address
    from workbench.ui.board.playtesting import blind_pair

    pair = [registry.game(name) for name in blind or ()]
    games = [registry.game(name) for name in game or (() if pair else registry.names())]
    if not game:
        games.sort(key=lambda each: len(each.presets) < 2)  # the small examples go last
    if pair:
        blind_pair(*pair)
    checked_address(address)
    server = hosting.server_of(folder)
    room = server.room
    room.offer([*games, *pair])
    room.blind_pair = pair
    server.run(server.listen(address, port))
    link, own = room.link(room.record.link), room.link(room.record.key)
    _serve(
        server, link, f"Students join at: {link}\nTeacher's page: {own}", own if browser else None
    )


def open_privately(link: str, file: Path) -> None:
    """Through a file of the user's own, as Jupyter does: others can read a command's words."""
    page = f'<meta http-equiv="refresh" content="0;url={link}"><a href="{link}">Open</a>'
    address = write_scratch(file, page).as_uri()
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _serve(server: "Server", link: str, links: str, to_open: str | None) -> None:
    import segno

    from workbench.table import hosting
    from workbench.table.server import checked_address

    segno.make(link, error="l").terminal(compact=True)
    print(links, flush=True)
    reach = "Only this computer can join. To let phones in, add --host 0.0.0.0."
    reach = reach if checked_address(server.host).is_loopback else hosting.OPEN
    kept = f"Everything is kept in {server.room.folder}. Ctrl-C stops; the same command goes on."
    print(*server.room.store.problems, reach, kept, sep="\n", file=sys.stderr)
    if to_open:
        open_privately(to_open, server.room.store.path.with_name("open.html"))
    gc.freeze()  # or each full collection would hold every table up to look through the modules
    sys.setswitchinterval(0.001)  # beside a busy bot, each write waits this long for the GIL
    wait_for_ctrl_c()
    hosting.stop(server)
