"""`workbench app`."""

import ipaddress
import json
import os
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.lab import use_own_kernel
from workbench.engine import registry
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import write_scratch

THIS_MACHINE = "127.0.0.1"
IDLE_SECONDS = 600
"""After which the kernel of a page that was closed is stopped."""
_TEMPLATE = Path(__file__).with_name("app_page.html.j2")


def app(
    folder: Annotated[
        Path, typer.Argument(help="Where playtests, hand-ins and other saved files go.")
    ] = Path("workbench-class"),
    game: Annotated[
        list[str] | None,
        typer.Option(
            help="A game, its .py file or a rules file; may be repeated. By default, all."
        ),
    ] = None,
    blind: Annotated[
        tuple[str, str] | None, typer.Option(help="Two variants for a blind playtest.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = THIS_MACHINE,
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
    home = folder.expanduser().resolve()
    if home.exists() and not home.is_dir():
        raise BadInput(f"{folder} is a file. Give the folder for what people save.")
    _check_address(host, port)
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="workbench-app-") as scratch:
        settings = Path(scratch)
        use_own_kernel(settings)
        template = settings / "voila" / "templates" / "workbench"
        write_scratch(template / "index.html.j2", _TEMPLATE.read_bytes())
        write_scratch(template / "conf.json", json.dumps({"base_template": "lab"}))
        code = (
            f"from workbench.ui.app import show_page\n\nshow_page({str(home)!r}, {games}, {pair})"
        )
        notebook = write_scratch(settings / "page" / "Workbench.ipynb", notebook_text("", [code]))
        print(f"What people save goes to {home}", file=sys.stderr)
        _serve(notebook, host, port, browser)


def _checked(name: str) -> str:
    """Now, and not when a student opens it. Pages run elsewhere, so paths are made whole."""
    registry.game(name)
    path = Path(name.strip()).expanduser()
    return name if name in registry.names() or not path.exists() else str(path.resolve())


def _check_address(host: str, port: int) -> None:
    try:
        address = ipaddress.ip_address(THIS_MACHINE if host == "localhost" else host)
        family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
        socket.create_server((str(address), port), family=family).close()
    except ValueError:
        raise BadInput(f"--host takes an address such as 0.0.0.0, not {host!r}.") from None
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise BadInput(f"Cannot listen on {host}, port {port}: {reason}. Try --port.") from None
    if not address.is_loopback:
        print(
            "Other machines can reach this, unencrypted. Give the link only to your class.",
            file=sys.stderr,
        )


def _serve(notebook: Path, host: str, port: int, browser: bool) -> None:
    from voila.app import Voila

    token = secrets.token_urlsafe(12)

    class App(Voila):  # type: ignore[misc]
        def launch_browser(self) -> None:
            """Through a private file, as Jupyter does: other users can read a command's words."""
            here = {"0.0.0.0": THIS_MACHINE, "::": "[::1]"}.get(host, shown)
            address = f"http://{here}:{port}/?token={token}"
            page = (
                f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Open</a>'
            )
            file = write_scratch(notebook.parents[1] / "open.html", page)
            threading.Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()

    shown = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    print(f"Open http://{shown}:{port}/?token={token}  (Ctrl-C stops it)", flush=True)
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
