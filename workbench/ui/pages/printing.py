"""`wb.print_and_play`: a variant's rules, board and pieces as pages to print."""

import difflib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import htpy as h
from markupsafe import Markup

from workbench.engine.blame import blaming
from workbench.engine.drawing.scene import Scene
from workbench.engine.drawing.svg import scene_svg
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
from workbench.ui.kit.markup import join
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
    head = h.head[h.meta(charset="utf-8"), h.title[_title(game)]]
    return f"{h.html(lang='en')[head, h.body[pages_html(game)]]}\n"


def pages_html(game: Game) -> Markup:
    sections = [h.section[_rules_sheet(game)]]
    sections += [h.section[h.h2[name], scene_svg(each)] for name, each in _printables(game).items()]
    return join(h.style[Markup(static_file("print.css"))], h.div(".wb-print")[sections])


def _title(game: Game) -> str:
    """A variant with no name of its own is called by its changes, which the sheet lists anyway."""
    is_unnamed = game != game.base and game.name == game._described_by_changes()
    return f"{game.title} (a variant)" if is_unnamed else game_name(game)


def _rules_sheet(game: Game) -> Iterator[h.Node]:
    stamp = f"Rules {game.fingerprint}; Workbench {VERSION}."
    if game != game.base:
        stamp += " What differs from the usual game is marked."
    yield h.h1[_title(game)], game.summary and h.p[game.summary], h.small[stamp]
    changed = [info for info in game.fields.values() if info.changed]
    if game != game.base:
        yield h.h2["What is different"], h.table[map(_row, changed)], _code(game)
    usual = _rulebook(game.base)
    for heading, text in _rulebook(game).items():
        yield heading and h.h2[heading], h.p[_marked(text, usual.get(heading, ""))]
    if others := [info for info in game.fields.values() if not info.changed]:
        yield h.h2["The other values" if changed else "The values"], h.table[map(_row, others)]


def _rulebook(game: Game) -> Mapping[str, str]:
    write = game._logic.hooks["rulebook"]
    with blaming(game, 0, 0):
        return {str(k): str(v) for k, v in write(game.rules).items() if v} if write else {}


def _marked(text: str, usual: str) -> Markup:
    old, new = usual.split(), text.split()
    parts: list[h.Node] = []
    for change, a, b, c, d in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        was, now = " ".join(old[a:b]), " ".join(new[c:d])
        parts += [now] if change == "equal" else [was and h.del_[was], now and h.mark[now]]
    return Markup(" ").join(map(join, filter(None, parts)))


def _row(info: RuleInfo) -> h.Element:
    was = info.changed and info.kind != "data" and h.del_[value_text(info.default)]
    value = (h.mark if info.changed else h.b)[_value(info)]
    return h.tr[h.td[info.name.replace("_", " ")], h.td[was, was and " ", value], h.td[info.help]]


def _value(info: RuleInfo) -> str:
    if info.kind != "data":
        return value_text(info.value)
    if not info.value:
        return "none"
    text = info.value if isinstance(info.value, str) else json.dumps(info.value, ensure_ascii=False)
    if len(text) > LONGEST_VALUE:
        return "changed" if info.changed else "as usual"
    return text.strip() if isinstance(info.value, str) else text.replace('"', "")


def _code(game: Game) -> Iterator[h.Node]:
    for change in game._logic.changes.values():
        if change.functions:
            said = f"This variant has {change.description}, which overrules the text below."
            yield h.p[h.mark[said]], h.pre["\n\n".join(change.statements)]


def _printables(game: Game) -> Mapping[str, Scene]:
    if draw := game._logic.hooks["printables"]:
        with blaming(game, 0, 0):
            return dict(draw(game.rules))
    opening = Match(game).scene(None)
    has_board = opening.width > 0 and opening.height > 0
    board = {"The table at the start": sheets.fitted(opening)} if has_board else {}
    pieces = [(seat, "") for seat in range(game.seats) for _ in range(SPARE_COUNTERS)]
    return board | sheets.counters("Counters", pieces)
