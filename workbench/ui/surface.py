"""The one widget that shows scenes: boards and editors give it HTML and receive actions."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from workbench.ui.assets import static_file, stylesheet

Listener = Callable[[str, Any, str | None], None]


class Surface(anywidget.AnyWidget):
    """`listener` gets each action, its value, and the stamp of the picture that the user saw."""

    _esm = static_file("surface.js")
    _css = stylesheet()
    html = traitlets.Unicode().tag(sync=True)

    def __init__(self, listener: Listener | None = None, html: str = "") -> None:
        super().__init__(html=html)
        if listener is not None:
            self.on_msg(lambda _, sent, __: listener(sent["action"], sent["value"], sent["stamp"]))
