"""`wb.print_and_play`: a variant's rules, board and pieces as pages to print."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path

from workbench.engine.blame import blaming
from workbench.engine.drawing.scene import Scene
from workbench.engine.drawing.svg import scene_svg, tag
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.rules import RuleInfo
from workbench.engine.storage.files import SEAL_COMMENT, PathLike, same_export, save
from workbench.engine.version import VERSION
from workbench.parts import sheets
from workbench.study.classroom.folder import file_stem
from workbench.study.page import value_text
from workbench.study.simulate import require_game
from workbench.ui.kit.assets import static_file
from workbench.ui.pages.static_html import game_name

LONGEST_VALUE = 300
SPARE_COUNTERS = 18
_PRINTED = same_export("a print-and-play file", '</style><div class="wb-print">')


def print_and_play(game: Game, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
    """Write one HTML file to print: the rules with their changes marked, the board and the pieces.

    By default it is named after the variant, and goes in the current folder.
    """
    game = require_game(game)
    names = dict.fromkeys(map(file_stem, (game.base_name, game.name, "print")))
    target = Path(path or f"{'-'.join(names)}.html")
    if target.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"End {target} with .html. For a PDF, open that in a browser and print it.")
    return save(target, page_html(game) + SEAL_COMMENT, _PRINTED, overwrite)


def page_html(game: Game) -> str:
    head = '<meta charset="utf-8">' + tag("title", {}, escape(_title(game)))
    page = tag("html", {"lang": "en"}, tag("head", {}, head) + tag("body", {}, pages_html(game)))
    return f"<!doctype html>\n{page}\n"


def pages_html(game: Game) -> str:
    pages = [_rules_sheet(game)] + [
        _element("h2", title) + scene_svg(picture) for title, picture in _printables(game).items()
    ]
    sections = "".join(tag("section", {}, page) for page in pages)
    return tag("style", {}, static_file("print.css")) + tag("div", {"class": "wb-print"}, sections)


def _title(game: Game) -> str:
    """A variant with no name of its own is called by its changes, which the sheet lists anyway."""
    is_unnamed = game != game.base and game.name == game._described_by_changes()
    return f"{game.title} (a variant)" if is_unnamed else game_name(game)


def _element(name: str, text: str) -> str:
    return tag(name, {}, escape(text)) if text else ""


def _rules_sheet(game: Game) -> str:
    stamp = f"Rules {game.fingerprint}; Workbench {VERSION}."
    if game != game.base:
        stamp += " What differs from the usual game is marked."
    parts = [_element("h1", _title(game)), _element("p", game.summary), _element("small", stamp)]
    changed = [info for info in game.fields.values() if info.changed]
    if game != game.base:
        parts += [_element("h2", "What is different"), _values(changed), *_code(game)]
    usual = _rulebook(game.base)
    for heading, text in _rulebook(game).items():
        parts += [_element("h2", heading), tag("p", {}, _marked(text, usual.get(heading, "")))]
    if others := [info for info in game.fields.values() if not info.changed]:
        parts += [_element("h2", "The other values" if changed else "The values"), _values(others)]
    return "".join(parts)


def _rulebook(game: Game) -> Mapping[str, str]:
    write = game._logic.hooks["rulebook"]
    with blaming(game, 0, 0):
        return {str(k): str(v) for k, v in write(game.rules).items() if v} if write else {}


def _marked(text: str, usual: str) -> str:
    old, new = usual.split(), text.split()
    parts = []
    for change, a, b, c, d in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        if change == "equal":
            parts.append(escape(" ".join(new[c:d])))
        else:
            parts += [_element("del", " ".join(old[a:b])), _element("mark", " ".join(new[c:d]))]
    return " ".join(filter(None, parts))


def _values(rules: list[RuleInfo]) -> str:
    rows = []
    for info in rules:
        value = _element("mark" if info.changed else "b", _value(info))
        if info.changed and info.kind != "data":
            value = f"{_element('del', value_text(info.default))} {value}"
        cells = escape(info.name.replace("_", " ")), value, escape(info.help)
        rows.append(tag("tr", {}, "".join(tag("td", {}, cell) for cell in cells)))
    return tag("table", {}, "".join(rows))


def _value(info: RuleInfo) -> str:
    if info.kind != "data":
        return value_text(info.value)
    if not info.value:
        return "none"
    text = info.value if isinstance(info.value, str) else json.dumps(info.value, ensure_ascii=False)
    if len(text) > LONGEST_VALUE:
        return "changed" if info.changed else "as usual"
    return text.strip() if isinstance(info.value, str) else text.replace('"', "")


def _code(game: Game) -> Iterator[str]:
    for change in game._logic.changes.values():
        if change.functions:
            said = f"This variant has {change.description}, which overrules the text below."
            yield tag("p", {}, _element("mark", said))
            yield _element("pre", "\n\n".join(change.statements))


def _printables(game: Game) -> Mapping[str, Scene]:
    if draw := game._logic.hooks["printables"]:
        with blaming(game, 0, 0):
            return dict(draw(game.rules))
    opening = Match(game).scene(None)
    has_board = opening.width > 0 and opening.height > 0
    board = {"The table at the start": sheets.fitted(opening)} if has_board else {}
    pieces = [(seat, "") for seat in range(game.seats) for _ in range(SPARE_COUNTERS)]
    return board | sheets.counters("Counters", pieces)
