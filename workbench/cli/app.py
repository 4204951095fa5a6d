"""`workbench app`."""

import json
import os
import secrets
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.cli.hosting import THIS_MACHINE, Address, Blind, Games, open_privately
from workbench.cli.lab import use_own_kernel
from workbench.engine import registry
from workbench.engine.game import Game
from workbench.engine.storage.files import write_scratch

if TYPE_CHECKING:
    from workbench.table.room import Room

IDLE_SECONDS = 600
"""After which the kernel of a page that was closed is stopped."""
_TEMPLATE = Path(__file__).with_name("app_page.html.j2")


def app(
    folder: Annotated[
        Path, typer.Argument(help="Where playtests, hand-ins and other saved files go.")
    ] = Path("workbench-class"),
    game: Games = None,
    blind: Blind = None,
    host: Address = THIS_MACHINE,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8866,
    browser: Annotated[bool, typer.Option(help="Open the first page in a browser.")] = True,
) -> None:
    """Serve the games, labs and editors as plain pages, for people who do not program."""
    from workbench.study.keeping.scenario_file import notebook_text
    from workbench.study.running.extras import import_extra

    import_extra("voila", "app", "The app")
    games = [_checked(name) for name in game or registry.names()]
    pair = [_checked(name) for name in blind or ()]
    if pair:
        from workbench.ui.board.playtesting import blind_pair

        blind_pair(*map(registry.game, pair))
    from workbench.table.room import Room
    from workbench.table.server import checked_address, listening, origin_of

    for each in listening(host, port):
        each.close()
    if not checked_address(host).is_loopback:
        warning = "Other machines can reach this, unencrypted. Give the link only to your class."
        print(warning, file=sys.stderr)
    home = folder.expanduser().resolve()
    room, offered = Room(home), [registry.game(name) for name in games]
    room.origin, room.blind_pair = origin_of(host, port), [registry.game(name) for name in pair]
    room.offer([*offered, *room.blind_pair])
    with tempfile.TemporaryDirectory(prefix="workbench-app-") as scratch:
        settings = Path(scratch)
        use_own_kernel(settings)
        template = settings / "voila" / "templates" / "workbench"
        write_scratch(template / "index.html.j2", _TEMPLATE.read_bytes())
        write_scratch(template / "conf.json", json.dumps({"base_template": "lab"}))
        call = f"show_page({str(home)!r}, {games}, {bool(pair)})"
        code = f"from workbench.ui.app import show_page\n\n{call}"
        notebook = write_scratch(settings / "page" / "Workbench.ipynb", notebook_text("", [code]))
        print(f"What people save goes to {home}", file=sys.stderr)
        _serve(notebook, room, offered, host, port, browser)


def _checked(name: str) -> str:
    """Now, and not when a student opens it. Pages run elsewhere, so paths are made whole."""
    registry.game(name)
    path = Path(name.strip()).expanduser()
    return name if name in registry.names() or not path.exists() else str(path.resolve())


def _serve(
    notebook: Path, room: "Room", games: list[Game], host: str, port: int, browser: bool
) -> None:
    from tornado.ioloop import IOLoop
    from voila.app import Voila

    from workbench.table.app_door import door
    from workbench.table.server import routes

    token = secrets.token_urlsafe(12)
    link = f"{room.origin}/?token={token}"

    class App(Voila):  # type: ignore[misc]
        def init_handlers(self) -> list[Any]:
            IOLoop.current().add_callback(room.resume)
            return [*routes(room), door(room, games), *super().init_handlers()]

        def launch_browser(self) -> None:
            open_privately(link, notebook.parents[1] / "open.html")

    print(f"Open {link}  (Ctrl-C stops it)")
    print(f"Teacher's page: {room.link(room.record.key)}", flush=True)
    os.environ["JUPYTER_TOKEN"] = token  # not an argument, which other users could read
    App.launch_instance(
        [
            str(notebook),
            "--token",
            "--template=workbench",
            f"--Voila.ip={host}",
            f"--port={port}",
            "--Voila.port_retries=0",
            "--VoilaConfiguration.http_header_envs=Cookie",
            f"--Voila.open_browser={browser}",
            "--Voila.log_level=ERROR",
            f"--KernelManager.transport={'ipc' if sys.platform == 'linux' else 'tcp'}",
            f"--MappingKernelManager.cull_idle_timeout={IDLE_SECONDS}",
        ]
    )
