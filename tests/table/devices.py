"""Devices that talk to a room over real WebSockets."""

import html
import json
import re
import time

from websocket import ABNF, create_connection

PATIENCE = 120


class Device:
    def __init__(self, link, width=390):
        self.link, self.parts, self.heard = link, {}, []
        address, _, query = link.replace("http", "ws", 1).partition("?")
        address += f"/socket?width={width}&{query}"
        self.socket = create_connection(
            address, PATIENCE, http_no_proxy=["*"], skip_utf8_validation=True
        )
        self.hear()

    def hear(self):
        deadline, kind = time.monotonic() + PATIENCE, None
        while kind != ABNF.OPCODE_TEXT:  # the server's pings would put a timeout off for ever
            kind, text = self.socket.recv_data(control_frame=True)
            assert time.monotonic() < deadline, self.text
            if kind == ABNF.OPCODE_CLOSE:
                raise ConnectionError("The server has closed the connection.")
        message = json.loads(text)
        if "parts" in message:
            self.heard.append(message)
            self.parts = {name: (self.parts | message["parts"])[name] for name in message["order"]}
        return message

    def send(self, action, value=None, stamp=None):
        """Gives the answer, which follows every page that the action led to."""
        stamp = stamp or next(iter(self.all("stamp")), None)
        sent = {"ticket": 1, "action": action, "value": value, "stamp": stamp}
        self.socket.send(json.dumps(sent))
        while "ticket" not in (message := self.hear()):
            pass
        return message

    def do(self, action, value=None):
        answer = self.send(action, value)
        assert "error" not in answer, answer
        return answer

    def press(self, action):
        """The first button with that action, as the page has it now."""
        self.sync()
        value = re.search(f'data-action="{action}"(?: data-value="([^"]*)")?', self.html)[1]
        return self.do(action, value and html.unescape(value))

    def follow(self, answer, width=390):
        return Device(self.link.partition("/t/")[0] + answer["go"], width)

    def sync(self):
        self.do("ping")
        return self

    def until(self, condition):
        while not (condition in self.text if isinstance(condition, str) else condition()):
            self.hear()
        return self

    @property
    def html(self):
        return "".join(self.parts.values())

    @property
    def text(self):
        return html.unescape(re.sub("<[^>]*>", "", self.html))

    def all(self, name):
        return [html.unescape(each) for each in re.findall(f'data-{name}="([^"]*)"', self.html)]

    def links(self, label):
        found = re.findall(f'href="(?:http://[^/]*)?(/t/[^"]*)"[^>]*>{label}', self.html)
        return [self.link.partition("/t/")[0] + each for each in found]


def join(link, *names):
    door = Device(link)
    return [door.follow(door.do("join", name)) for name in names]


def play_out(devices, choose=lambda moves: moves[0]):
    """Until the game is over, among people alone."""
    while movers := [each for each in devices if each.sync().all("move")]:
        movers[-1].do("move", choose(movers[-1].all("move")))
