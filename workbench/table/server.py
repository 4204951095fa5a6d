"""The web server: one page and one WebSocket for every kind of link."""

import asyncio
import ipaddress
import json
import os
import socket
import threading
import time
from collections.abc import Coroutine
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import htpy as h
import psutil
from markupsafe import Markup
from tornado import httpserver, netutil, web, websocket

from workbench.engine.errors import BadInput
from workbench.table.apart import begin
from workbench.table.pages.links import Links
from workbench.table.room import Room
from workbench.table.screens import FAULT, Parts, Screen
from workbench.ui.kit.assets import bokeh_script, static_file, stylesheet
from workbench.ui.kit.markup import error_text

T = TypeVar("T")

THIS_MACHINE = "127.0.0.1"
USUAL_PORT = 8877
ACTIONS_A_SECOND, BURST = 10, 40
MOST_SCREENS = 200
"""Of one table, or of one student."""
TOO_FAST = "That was too quick. Wait a moment, and try again."
GONE = 4404
_STATIC = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self' ws: wss:; frame-ancestors 'none'; base-uri 'none'"
)


@cache
def _asset(name: str) -> str:
    if name == "table.css":
        return stylesheet() + static_file(name, _STATIC)
    if name == "table.js":
        return static_file("surface.js") + static_file(name, _STATIC)
    return f"{bokeh_script()}\n{{ const BokehJS = Bokeh; {static_file('plot.js')} }}"


class _Asset(web.RequestHandler):
    def get(self, name: str) -> None:
        kind = "css" if name.endswith(".css") else "javascript"
        self.set_header("Content-Type", f"text/{kind}; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.write(_asset(name))


class _Page(web.RequestHandler):
    def initialize(self, links: Links) -> None:
        self._links = links

    def get(self, key: str) -> None:
        screen = self._links.screen(key, is_shared=False)
        self.set_status(200 if screen else 404)
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")
        head = h.head[
            h.meta(charset="utf-8"),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.title["Workbench"],
            h.link(rel="icon", href="data:,"),
            h.link(rel="stylesheet", href="/t/static/table.css"),
            bool(screen and screen.has_charts) and h.script(src="/t/static/charts.js", defer=True),
            h.script(src="/t/static/table.js", defer=True),
        ]
        self.write(Markup(h.html(lang="en")[head, h.body]))


class _Socket(websocket.WebSocketHandler):
    """To the device go changed parts, and answers. From it come actions, each with a ticket."""

    def initialize(self, links: Links) -> None:
        self._links = links
        self._sent: Parts = {}
        self._due: Parts | None = None
        self._is_sending = False
        self._allowance, self._allowed_at = float(BURST), time.monotonic()

    def prepare(self) -> None:
        is_shared = bool(self.get_arguments("screen"))
        self._screen = self._links.screen(self.path_args[0], is_shared)

    @property
    def max_message_size(self) -> int:
        return self._screen.most_bytes if self._screen else 100

    @property
    def ping_interval(self) -> float:
        return 25

    @property
    def ping_timeout(self) -> float:
        return 25

    async def open(self, *_: str, **__: str) -> None:
        if (screen := self._screen) is None:
            return self.close(GONE)
        if len(screen.audience.screens) >= MOST_SCREENS:
            return self.close(1013)
        self.set_nodelay(True)
        self._set_width(screen, self.get_argument("width", ""))
        screen.send = self._show
        screen.audience.screens.append(screen)
        self.settings.setdefault("sockets", set()).add(self)
        await screen.opened()
        return None

    def on_close(self) -> None:
        self.settings.get("sockets", set()).discard(self)
        if (screen := self._screen) and screen in screen.audience.screens:
            screen.audience.screens.remove(screen)
            begin(screen.audience.refresh())

    @staticmethod
    def _set_width(screen: Screen, given: object) -> None:
        if str(given).isdecimal() and len(str(given)) < 6:
            screen.width = max(280, int(str(given)))

    def _show(self, parts: Parts) -> None:
        """A device that lags gets only the latest page, so nothing piles up for it."""
        if self._is_sending:
            self._due = parts
            return
        changed = {name: html for name, html in parts.items() if self._sent.get(name) != html}
        if changed or parts.keys() != self._sent.keys():
            self._sent = parts
            writing = self._write({"order": list(parts), "parts": changed})
            if writing and self.ws_connection and self.ws_connection.stream.writing():  # type: ignore[union-attr]
                self._is_sending = True
                writing.add_done_callback(self._catch_up)

    def _catch_up(self, _: object) -> None:
        due, self._due, self._is_sending = self._due, None, False
        if due:
            self._show(due)

    def _write(self, message: dict[str, Any]) -> "asyncio.Future[None] | None":
        try:
            writing = self.write_message(json.dumps(message))
        except websocket.WebSocketClosedError:
            return None
        writing.add_done_callback(lambda done: done.cancelled() or done.exception())
        return writing

    async def on_message(self, message: str | bytes) -> None:
        try:
            sent = json.loads(message)
            ticket, action = int(sent["ticket"]), str(sent["action"])
        except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
            return self.close(1003)
        now = time.monotonic()
        earned = (now - self._allowed_at) * ACTIONS_A_SECOND
        self._allowance, self._allowed_at = min(BURST, self._allowance + earned) - 1, now
        if self._allowance < -BURST:
            return self.close(1008)
        answer = {"error": TOO_FAST} if self._allowance < 0 else await self._act(action, sent)
        if writing := self._write({"ticket": ticket, **answer}):
            await asyncio.wait([writing])
        return None

    async def _act(self, action: str, sent: dict[str, Any]) -> dict[str, str]:
        screen, value = self._screen, sent.get("value")
        assert screen
        try:
            if action == "width":
                self._set_width(screen, value)
                await screen.audience.refresh()
            elif action != "ping":
                return await screen.act(action, value, sent.get("stamp")) or {}
        except BadInput as error:
            return {"error": str(error)}
        except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
            screen.audience.fault = error_text(error)
            return {"error": error_text(error) if screen.may_read_errors else FAULT}
        return {}


def routes(room: Room) -> list[Any]:
    links = {"links": Links(room)}
    return [
        (r"/t/static/(table\.css|table\.js|charts\.js)", _Asset),
        (r"/t/([\w-]+)/socket", _Socket, links),
        (r"/t/([\w-]+)", _Page, links),
    ]


def checked_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address(THIS_MACHINE if host == "localhost" else host)
    except ValueError:
        raise BadInput(f"The host is an address such as 0.0.0.0, not {host!r}.") from None


def listening(host: str, port: int) -> list[socket.socket]:
    try:
        return netutil.bind_sockets(port, str(checked_address(host)))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise BadInput(f"Cannot listen on {host}, port {port}: {reason}. Try --port.") from None


def origin_of(host: str, port: int) -> str:
    """Phones cannot look a computer's name up, so links hold its address on the local network."""
    address = checked_address(host)
    if address.is_unspecified:
        up = {name for name, each in psutil.net_if_stats().items() if each.isup}
        cards = (
            each for name, all_ in psutil.net_if_addrs().items() if name in up for each in all_
        )
        own = (ipaddress.ip_address(c.address) for c in cards if c.family == socket.AF_INET)
        # 172.x is most often a container's or a virtual machine's network.
        address = min(
            own,
            key=lambda a: (a.is_loopback, a.is_link_local, a.packed[0] == 172, a.packed[0] != 192),
            default=ipaddress.ip_address(THIS_MACHINE),
        )
    return f"http://{f'[{address}]' if address.version == 6 else address}:{port}"


class Server:
    """A room, served from a thread of its own."""

    def __init__(self, folder: Path) -> None:
        self.room = Room(folder)
        self.host = ""
        self._loop = asyncio.new_event_loop()
        self._http: httpserver.HTTPServer | None = None
        # The log would hold the links, which are the keys.
        self._app = web.Application(routes(self.room), log_function=lambda _: None)
        threading.Thread(target=self._loop.run_forever, name="workbench-host", daemon=True).start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def listen(self, host: str, port: int | None) -> None:
        """With no `port`, that of the last time, so that the links stay good; or else any."""
        room, record = self.room, self.room.record
        if self._http and host == self.host and port in (None, record.port):
            return
        checked_address(host)
        if self._http:
            self._http.stop()
        try:
            sockets = listening(host, (record.port or USUAL_PORT) if port is None else port)
        except BadInput:
            if port is not None:
                if self._http:
                    self._serve(self.host, listening(self.host, record.port))
                raise
            sockets = listening(host, 0)
        self._serve(host, sockets)
        room.store.save(record)
        begin(room.resume())

    def _serve(self, host: str, sockets: list[socket.socket]) -> None:
        self._http = httpserver.HTTPServer(self._app, max_body_size=1_000)
        self._http.add_sockets(sockets)
        self.host, self.room.record.port = host, sockets[0].getsockname()[1]
        self.room.origin = origin_of(host, self.room.record.port)

    def close(self) -> None:
        """Stop serving. The folder keeps every table."""

        async def stop() -> None:
            if self._http:
                self._http.stop()
            for handler in list(self._app.settings.get("sockets", ())):
                handler.close(1001)
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            await asyncio.sleep(0.05)
            self.room.store.close()

        self.run(stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
