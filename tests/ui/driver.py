"""Works a widget from Python with the messages that its browser side sends."""

import html
import re
import time

PATIENCE_SECONDS = 180


def send(surface, action, value=None, stamp=None):
    """Returns Python's answer. `text` includes its remark, as the screen does, until the next."""
    stamp = stamp or next(iter(attributes(surface, "stamp")), None)
    answer = {}
    surface.send = lambda content, buffers: answer.update(content, files=buffers)
    surface._handle_custom_msg({"action": action, "value": value, "stamp": stamp}, [])
    surface.said = answer.get("error") or answer.get("remark") or ""
    return answer


def attributes(surface, name):
    return [html.unescape(value) for value in re.findall(f'data-{name}="([^"]*)"', surface.html)]


def text(surface):
    return html.unescape(re.sub("<[^>]*>", "", surface.html)) + getattr(surface, "said", "")


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return outcome


def play_first_move(surface):
    move = until(lambda: attributes(surface, "move"))[0]
    send(surface, "move", move)
    return move


def record(surface):
    """Every picture that goes to the browser from now on, less its random stamp."""
    pictures = []
    surface.observe(lambda _: pictures.append(picture(surface)), "html")
    return pictures


def picture(surface):
    return re.sub(r'data-stamp="\w*"', "", surface.html)
