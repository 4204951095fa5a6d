"""The one widget that shows scenes: boards and editors give it HTML and receive actions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import anywidget
import htpy as h
import traitlets
from markupsafe import Markup

from workbench.ui.kit.assets import static_file, stylesheet
from workbench.ui.kit.markup import error_text, join


class Download(NamedTuple):
    name: str
    content: bytes


Reply = str | Download | None
"""What an action leads to, besides new HTML: a remark beside its control, or a file."""
Listener = Callable[[str, Any, str | None], Reply]

SCRIPT = static_file("connection.js") + static_file("surface.js")


class Html(traitlets.TraitType[str, h.Node]):
    """A widget's HTML. A plain string that is assigned to it shows as text."""

    default_value = ""

    def validate(self, _widget: Any, value: h.Node) -> Markup:
        return join(value)


class Surface(anywidget.AnyWidget):
    """A widget that shows HTML, and reports what the user does with its controls.

    `listener` gets each action, its value, and the stamp of the picture that the user saw.
    Every action is answered. The browser then puts each control back to the value that the HTML
    gives it, and shows what the listener returned or raised next to the control that was used.
    """

    _esm = SCRIPT + "export default { render: renderSurface };"
    _css = stylesheet()
    _comm_id = traitlets.Unicode().tag(sync=True)
    html = Html().tag(sync=True)

    def __init__(self, listener: Listener | None = None, html: h.Node = "") -> None:
        super().__init__(html=html)
        self._comm_id = self.model_id
        self._listener = listener
        self.on_msg(lambda _, sent, __: self._answer(sent))

    def _answer(self, sent: dict[str, Any]) -> None:
        answer: dict[str, Any] = {"ticket": sent.get("ticket")}
        buffers = []
        try:
            reply = self._listener and self._listener(sent["action"], sent["value"], sent["stamp"])
        except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
            answer["error"] = error_text(error)
        else:
            if isinstance(reply, Download):
                answer["download"], buffers = reply.name, [reply.content]
            elif reply:
                answer["remark"] = reply
        self.send(answer, buffers)
