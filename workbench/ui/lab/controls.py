"""One control for each rule, built from the rule's kind, range, help and origin."""

import json
import math
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import htpy as h
import ipywidgets

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.state.rules import RuleInfo
from workbench.ui.cards.table import CardTable
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, words
from workbench.ui.kit.surface import Surface
from workbench.ui.pages.summaries import changed_badge, origin_badge

Change = Callable[[Any], None]


class Editor(Protocol):
    """Edits a rule that is data. It is made by a callable that takes a `Change`."""

    widget: ipywidgets.Widget

    def show(self, value: Any, error: str) -> None:
        """Show the rule's value, which may be a faulty draft, and what is wrong with the rules."""


class RuleControl:
    """A rule's row in the lab. A rule that is data has an `editor` as well, shown elsewhere."""

    def __init__(self, game: Game, info: RuleInfo, change: Change) -> None:
        self._label = ipywidgets.HTML(layout={"flex": "1 1 auto"})
        self._change = change
        self._showing = False
        self.editor: Editor | None = None
        self.entry = None if info.kind == "data" else _entry(info)
        top, help_text = [self._label], info.help
        if self.entry is None:
            usual = partial(CardTable, game) if info.name == game._logic.card_field else TextEditor
            self.editor = (game.tool("editors", info.name) or usual)(change)
            help_text += f" Edit it under “{editor_title(info.name)}” below."
        else:
            self.entry.observe(self._entered, "value")
            top.append(self.entry)
        help_line = ipywidgets.HTML(words("wb wb-help", help_text))
        self.widget = ipywidgets.VBox([ipywidgets.HBox(top), help_line])
        for name in ("wb-rule", f"wb-rule--{info.name}"):
            self.widget.add_class(name)

    def label(self, info: RuleInfo, against: Game) -> None:
        changed = changed_badge(against, info)
        self._label.value = box("wb", h.b[info.name], origin_badge(info), changed)
        (self.widget.add_class if changed else self.widget.remove_class)("wb-rule-changed")

    def show(self, value: Any, error: str, *, move_entry: bool) -> None:
        if self.editor is not None:
            self.editor.show(value, error)
        elif self.entry is not None and move_entry:
            self._showing = True
            try:
                self.entry.value = value
            finally:
                self._showing = False

    def _entered(self, event: dict[str, Any]) -> None:
        if not self._showing:
            value = event["new"]
            # The browser's slider turns 0.7 into 0.7000000000000002, which is no change.
            self._change(float(f"{value:.12g}") if isinstance(value, float) else value)


class TextEditor:
    """The editor of a data rule that names none: its text, or else its JSON."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._is_text = False
        self._text = ""
        self.widget = Surface(self._receive)

    def show(self, value: Any, error: str) -> None:
        self._is_text = isinstance(value, str)
        self._text = value if self._is_text else json.dumps(value, ensure_ascii=False)
        self._draw(error)

    def _draw(self, error: str) -> None:
        entry = markup.text_area("Value", self._text, rows=14)
        self.widget.html = markup.form("type", entry, "Apply") + words("wb-error", error)

    def _receive(self, _action: str, text: str, _stamp: str | None) -> None:
        self._text = text
        try:
            self._change(text if self._is_text else _from_json(text))
        except BadInput as error:
            self._draw(f"{error} The rule is as it was.")


def editor_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"That is not JSON: {error}.") from None


def _entry(info: RuleInfo) -> Any:
    options = {"value": info.value, "tooltip": info.name, "layout": {"flex": "0 0 150px"}}
    if info.kind == "bool":
        return ipywidgets.Checkbox(indent=False, **options | {"layout": {"flex": "0 0 34px"}})
    if info.kind == "choice":
        return ipywidgets.Dropdown(options=list(info.choices), **options)
    if info.low is None or info.high is None:
        return (ipywidgets.IntText if info.kind == "int" else ipywidgets.FloatText)(**options)
    if info.kind == "int":
        return ipywidgets.IntSlider(min=info.low, max=info.high, **options)
    digits = 2 - math.floor(math.log10(info.high - info.low or 1))
    scale = {"step": 10.0**-digits, "readout_format": ".6"}
    return ipywidgets.FloatSlider(min=info.low, max=info.high, **scale, **options)
