"""Tabs whose choice is held in Python alone. Those of ipywidgets can stick after a reload."""

from collections.abc import Mapping

import htpy as h
import ipywidgets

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
        self._strip.html = h.div(role="tablist")[map(self._tab, self._pages)]

    def _tab(self, title: str) -> h.Element:
        state = {"role": "tab", "aria-selected": str(title == self.chosen).lower()}
        return h.button(state, type="button", data_action="tab", data_value=title)[title]
