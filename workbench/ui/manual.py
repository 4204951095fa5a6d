"""The manual as a site, served to this machine alone: a browser searches no page from a file."""

import subprocess
import sys
import threading
import webbrowser
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from workbench.engine.native import disk_cache
from workbench.study.running.extras import import_extra

PACKAGE = Path(__file__).resolve().parents[1]


class _Pages(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        """Nothing: in a notebook, each request would be printed under a cell."""


def site() -> Path:
    """A wheel has it ready, and a checkout builds it from docs/."""
    if (shipped := PACKAGE / "shipped" / "manual").is_dir():
        return shipped
    import_extra("mkdocs", "dev", "In a checkout, the manual")
    built = disk_cache.folder() / "manual"
    command = [sys.executable, "-m", "mkdocs", "build", "-q", "--no-strict", "-d", str(built)]
    subprocess.run(command, cwd=PACKAGE.parent, check=True)
    return built


@cache
def address(port: int = 0) -> str:
    """Of its first page, which is served for as long as this process lasts."""
    server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Pages, directory=site()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def show(port: int = 0) -> str:
    """Open it, and give its address. A text browser would hold the thread that started it."""
    threading.Thread(target=webbrowser.open, args=[address(port)], daemon=True).start()
    return address(port)
