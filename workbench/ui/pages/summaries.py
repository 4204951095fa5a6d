"""Games, results and comparisons as HTML tables, the same in notebooks and in reports."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from typing import TYPE_CHECKING, Any

from workbench.engine.code.sources import NoSource, definition_of
from workbench.engine.drawing.svg import scene_html, table_html, tag
from workbench.study.text import count_of
from workbench.ui.kit.markup import badge, box, folded, words
from workbench.ui.pages.static_html import game_name

if TYPE_CHECKING:
    from workbench.engine.game import Game
    from workbench.engine.state.rules import RuleInfo
    from workbench.study.compare import Comparison
    from workbench.study.estimate import Estimate
    from workbench.study.results.results import Results

ORIGINS = {
    "stated": "The designer stated this rule.",
    "placeholder": "The designer gave this value as a guess.",
    "idea": "The designer tried this, or wished for it.",
    "house": "The design is silent here, so this is a house rule.",
}


def origin_badge(info: RuleInfo) -> str:
    return badge(info.origin, tip=ORIGINS.get(info.origin))


def changed_badge(base: Game, info: RuleInfo) -> str:
    """A mark on a rule that differs from `base`, with its value there if that is short."""
    before = base.fields.get(info.name)
    if before is None:
        return badge("added", "changed")
    if before.value == info.value:
        return ""
    return badge("changed" if info.kind == "data" else f"was {_value(before)}", "changed")


def game_html(game: Game) -> str:
    rows = [tag("tr", {}, "".join(tag("th", {}, name) for name in ("Rule", "Value", "", "")))]
    for name, info in game.fields.items():
        value = escape(_value(info)) + changed_badge(game.base, info)
        cells = (escape(name), value, origin_badge(info), escape(info.help))
        rows.append(tag("tr", {}, "".join(tag("td", {}, cell) for cell in cells)))
    facts = {
        "Changed code": game.code_changes.values(),
        "Seats": game.seat_names,
        "Bots": game.bots,
        "Presets": game.presets,
    }
    return "".join(
        [
            words("wb-title", game_name(game)),
            words("", game.summary),
            tag("table", {"class": "wb-table"}, "".join(rows)) if game.fields else "",
            *(words("", f"{name}: {', '.join(items)}") for name, items in facts.items() if items),
            folded("Rules that you can replace", functions_html(game)),
        ]
    )


def functions_html(game: Game) -> str:
    """Each replaceable rule with its line of help, and its source to copy."""
    declared = [each.__name__ for each in game._definition.replaceable or ()] or game.functions
    shown: dict[str, Any] = {
        name: f for name, f in game.functions.items() if name in (*declared, *game.code_changes)
    }
    parts = []
    for name, function in shown.items():
        help_line = (inspect.getdoc(function) or "").partition("\n")[0]
        with suppress(NoSource):
            source = tag("pre", {}, escape(definition_of(function)))
            parts.append(folded(f"{name}: {help_line}" if help_line else name, source))
    others = ", ".join(name for name in game.functions if name not in shown)
    return "".join(parts) + words("wb-muted", others and f"You can also replace: {others}.")


def estimate_html(estimate: Estimate) -> str:
    name = f"{estimate.name}: " if estimate.name else ""
    value = tag("b", {}, escape(estimate.show(estimate.value)))
    basis = f" (95% interval: {estimate.interval_text}; {count_of(estimate.games, 'game')})"
    return escape(name) + value + tag("span", {"class": "wb-muted"}, escape(basis))


def results_heading(results: Results) -> str:
    title = words("wb-title", f"{results.about.heading}: {results.games_text}")
    return title + words("wb-muted", str(results.about))


def results_table(results: Results) -> str:
    rows = [
        [
            figure.name,
            figure.show(figure.value),
            figure.interval_text if figure.games else "",
            f"in {count_of(figure.games, 'game')}" if figure.games < results.games else "",
            results.about.metrics.get(figure.name, ""),
        ]
        for figure in results.estimates.values()
    ]
    return table_html(["", "Estimate", "95% interval", "", ""], rows)


def comparison_heading(comparison: Comparison) -> str:
    before, after = comparison.names
    sides = zip(comparison.names, (comparison.before, comparison.after), strict=True)
    return "".join(
        [
            words("wb-title", f"{comparison.after.about.title}: {after} against {before}"),
            *(words("", change) for change in comparison.rule_changes),
            words("wb-notice", comparison.untried),
            words("wb-notice", comparison.warning),
            *(
                words("wb-muted", f"{name}: {side.games_text}; {side.about}")
                for name, side in sides
            ),
        ]
    )


def comparison_table(comparison: Comparison, names: Sequence[str]) -> str:
    header = ("", *names, "Change (95% interval)", "")
    rows = [tag("tr", {}, "".join(tag("th", {}, escape(cell)) for cell in header))]
    meanings = comparison.after.about.metrics
    for change in comparison.rows.values():
        cells = (change.name, *change.values_text, change.change_text, change.verdict)
        row = "".join(tag("td", {}, escape(cell)) for cell in cells)
        look = {"class": change.clear and "wb-clear", "title": meanings.get(change.name)}
        rows.append(tag("tr", look, row))
    return tag("table", {"class": "wb-table"}, "".join(rows))


def legend(names: Sequence[str]) -> str:
    """Which of two series is solid and which is hatched."""
    swatches = ("wb-swatch", "wb-swatch wb-reference")
    keys = (
        tag("label", {}, tag("span", {"class": swatch}) + escape(name))
        for swatch, name in zip(swatches, names, strict=False)
    )
    return box("wb-row", *keys) if len(names) > 1 else ""


def maps_html(series: Sequence[Results], names: Sequence[str] = ()) -> str:
    """The game's own charts, such as heat maps, with each one's series next to each other."""
    maps: dict[str, list[str]] = {}
    for index, results in enumerate(series):
        if results.game is None or not results.games or not results.tallies:
            continue
        for title, scene in results.game.charts(results.tallies, results.games).items():
            whose = words("wb-muted", names[index]) if len(series) > 1 else ""
            drawing = tag("figcaption", {}, escape(title) + whose) + scene_html(scene)
            maps.setdefault(title, []).append(tag("figure", {}, drawing))
    return box("wb-maps", *(figure for figures in maps.values() for figure in figures))


def _value(info: RuleInfo) -> str:
    if info.kind == "bool":
        return "on" if info.value else "off"
    text = str(info.value)
    return text if len(text) <= 40 and "\n" not in text else "(data)"
