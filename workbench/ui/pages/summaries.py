"""Games, results and comparisons as HTML tables, the same in notebooks and in reports."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import htpy as h
from markupsafe import Markup

from workbench.engine.code.sources import NoSource, definition_of
from workbench.engine.drawing.scene import Scene
from workbench.engine.drawing.svg import scene_html, table_html
from workbench.engine.game import Game
from workbench.engine.state.rules import RuleInfo
from workbench.study.compare import Comparison
from workbench.study.estimate import Estimate
from workbench.study.results.results import Results
from workbench.study.text import count_of
from workbench.ui.kit.markup import badge, box, folded, join, words
from workbench.ui.pages.static_html import game_name, in_report

ORIGINS = {
    "stated": "The designer stated this rule.",
    "placeholder": "The designer gave this value as a guess.",
    "idea": "The designer tried this, or wished for it.",
    "house": "The design is silent here, so this is a house rule.",
}


def origin_badge(info: RuleInfo) -> Markup:
    return badge(info.origin, tip=ORIGINS.get(info.origin))


def changed_badge(base: Game, info: RuleInfo) -> str:
    """A mark on a rule that differs from `base`, with its value there if that is short."""
    before = base.fields.get(info.name)
    if before is None:
        return badge("added", "changed")
    if before.value == info.value:
        return ""
    return badge("changed" if info.kind == "data" else f"was {_value(before)}", "changed")


def game_html(game: Game) -> Markup:
    rows = [
        (name, _value(info) + changed_badge(game.base, info), origin_badge(info), info.help)
        for name, info in game.fields.items()
    ]
    facts = {
        "Changed code": game.code_changes.values(),
        "Seats": game.seat_names,
        "Bots": game.bots,
        "Presets": game.presets,
    }
    return join(
        words("wb-title", game_name(game)),
        words("", game.summary),
        rows and table_html(["Rule", "Value", "", ""], rows),
        (words("", f"{name}: {', '.join(items)}") for name, items in facts.items() if items),
        folded("Rules that you can replace", functions_html(game)),
    )


def functions_html(game: Game, show: Callable[[str], h.Node] = h.pre.__getitem__) -> Markup:
    """Each replaceable rule with its line of help, and its source as `show` lays it out."""
    declared = [each.__name__ for each in game._definition.replaceable or ()] or game.functions
    shown: dict[str, Any] = {
        name: f for name, f in game.functions.items() if name in (*declared, *game.code_changes)
    }
    parts = []
    for name, function in shown.items():
        help_line = (inspect.getdoc(function) or "").partition("\n")[0]
        with suppress(NoSource):
            source = show(definition_of(function))
            parts.append(h.details(".wb-function")[h.summary[h.b[name], " ", help_line], source])
    others = ", ".join(name for name in game.functions if name not in shown)
    return join(parts, words("wb-muted", others and f"You can also replace: {others}."))


def estimate_html(estimate: Estimate) -> Markup:
    name = f"{estimate.label}: " if estimate.name else ""
    basis = f" (95% interval: {estimate.interval_text}; {count_of(estimate.games, 'game')})"
    return join(name, h.b[estimate.show(estimate.value)], h.span(".wb-muted")[basis])


def results_heading(results: Results) -> Markup:
    title = words("wb-title", f"{results.about.heading}: {results.games_text}")
    return title + words("wb-muted", str(results.about)) + notes_html(results.notes)


def notes_html(notes: Sequence[str]) -> Markup:
    return join(words("wb-notice", note) for note in notes)


def results_table(results: Results) -> Markup:
    rows = [
        [
            figure.label,
            figure.show(figure.value),
            figure.interval_text if figure.games else "",
            f"in {count_of(figure.games, 'game')}" if figure.games < results.games else "",
            _key(figure),
        ]
        for figure in results.estimates.values()
    ]
    return table_html(["", "Estimate", "95% interval", "", ""], rows)


def _key(figure: Estimate) -> h.Node:
    """What to call a metric in code, for those who are at a notebook."""
    return figure.label != figure.name and not in_report() and h.span(".wb-muted")[figure.key]


def comparison_heading(comparison: Comparison) -> Markup:
    before, after = comparison.names
    sides = zip(comparison.names, (comparison.before, comparison.after), strict=True)
    return join(
        words("wb-title", f"{comparison.after.about.title}: {after} against {before}"),
        (words("", change) for change in comparison.changes_in_words),
        words("wb-notice", comparison.untried),
        words("wb-notice", comparison.warning),
        (words("wb-muted", f"{name}: {side.games_text}; {side.about}") for name, side in sides),
        notes_html(comparison.notes),
    )


def comparison_table(comparison: Comparison, names: Sequence[str]) -> Markup:
    rows = []
    for key, change in comparison.rows.items():
        cells = (change.label, *change.values_text, change.change_text, change.verdict)
        row = h.tr(class_="wb-clear" if change.clear else None, title=None if in_report() else key)
        rows.append(row[(h.td[cell] for cell in cells)])
    return table_html(["", *names, "Change (95% interval)", ""], rows)


def legend(names: Sequence[str]) -> Markup:
    """Which of two series is solid and which is hatched."""
    swatches = h.span(".wb-swatch"), h.span(".wb-swatch.wb-reference")
    keys = (h.label[key] for key in zip(swatches, names, strict=False))
    return box("wb-row", keys) if len(names) > 1 else Markup()


def maps_html(series: Sequence[Results], names: Sequence[str] = ()) -> Markup:
    """The game's own charts, such as heat maps, with each one's series next to each other."""
    from workbench.ui.charts.plots import chart_html

    maps: dict[str, list[h.Node]] = {}
    for index, results in enumerate(series):
        if results.game is None or not results.games or not results.tallies:
            continue
        for title, chart in results.game.charts(results.tallies, results.games).items():
            whose = words("wb-muted", names[index]) if len(series) > 1 else ""
            if isinstance(chart, Scene):
                figure: h.Node = h.figure[h.figcaption[title, whose], scene_html(chart)]
            else:
                figure = chart_html(chart, whose)
            maps.setdefault(title, []).append(figure)
    return box("wb-maps", *maps.values())


def _value(info: RuleInfo) -> str:
    if info.kind == "bool":
        return "on" if info.value else "off"
    text = str(info.value)
    return text if len(text) <= 40 and "\n" not in text else "(data)"
