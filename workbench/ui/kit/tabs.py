"""Tabs whose choice is held in Python alone. Those of ipywidgets can go deaf after a reload."""

from collections.abc import Mapping
from html import escape

import ipywidgets

from workbench.engine.drawing.svg import tag
from workbench.ui.kit.surface import Surface


class Tabs:
    def __init__(self) -> None:
        self.chosen = ""
        self._pages: dict[str, ipywidgets.VBox] = {}
        self._strip = Surface(lambda _, title, __: self.choose(title))
        self.widget = ipywidgets.VBox().add_class("wb-tabs")

    def set_pages(self, pages: Mapping[str, list[ipywidgets.Widget]]) -> None:
        self._pages = {
            title: ipywidgets.VBox(parts).add_class("wb-tab-page") for title, parts in pages.items()
        }
        self.choose(self.chosen if self.chosen in pages else next(iter(pages)))
        self.widget.children = [self._strip, *self._pages.values()]

    def choose(self, title: str) -> None:
        self.chosen = title
        for name, page in self._pages.items():
            page.layout.display = None if name == title else "none"
        self._strip.html = tag("div", {"role": "tablist"}, "".join(map(self._tab, self._pages)))

    def _tab(self, title: str) -> str:
        attributes = {
            "type": "button",
            "role": "tab",
            "aria-selected": str(title == self.chosen).lower(),
            "data-action": "tab",
            "data-value": title,
        }
        return tag("button", attributes, escape(title))
