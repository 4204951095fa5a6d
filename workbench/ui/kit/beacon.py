"""Scrolling a widget into view once it has been drawn."""

from itertools import count

import anywidget
import traitlets

from workbench.ui.kit.assets import static_file

_CALLS = count(1)


class Beacon(anywidget.AnyWidget):
    """An empty widget that scrolls the window to another in the same box."""

    _esm = static_file("beacon.js")
    call = traitlets.List[object]([0, ""]).tag(sync=True)

    def show_previous(self) -> None:
        self._show("previous")

    def show_first(self) -> None:
        self._show("first")

    def _show(self, which: str) -> None:
        self.call = [next(_CALLS), which]
