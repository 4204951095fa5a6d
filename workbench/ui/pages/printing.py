"""`wb.print_and_play`: a variant's rules, board and pieces as pages to print."""

import difflib
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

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
from workbench.study.changes import changes_between
from workbench.study.classroom.folder import file_stem
from workbench.study.page import value_text
from workbench.study.rulebook import rulebook_of, unworded_text
from workbench.study.simulate import require_game
from workbench.study.text import listed
from workbench.ui.cards.paper import cards_html
from workbench.ui.kit.assets import static_file
from workbench.ui.kit.markup import join
from workbench.ui.pages.pdf import save_pdf
from workbench.ui.pages.static_html import game_name

ALIKE = 0.75
LONGEST_VALUE = 300
SPARE_COUNTERS = 18
_PRINTED = same_export("a print-and-play file", '</style><div class="wb-print">')


def print_and_play(game: Game, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
    """Write one HTML or PDF file: the rules with their changes marked, the board and the pieces.

    By default it is named after the variant, and goes in the current folder.
    """
    game = require_game(game)
    return _write(game, page_html(game), path, "print", overwrite)


def change_sheet(
    game: Game, path: PathLike | None = None, *, since: Game | None = None, overwrite: bool = False
) -> Path:
    """Write a page for people who know the version `since`, by default the unchanged game."""
    game = require_game(game)
    since = game.base if since is None else require_game(since)
    if since.base_name != game.base_name:
        raise BadInput(f"{game.title} is no version of {since.title}.")
    pages = _pages([h.section[_change_sheet(game, since)]])
    return _write(game, _page(game, pages), path, "changes", overwrite)


def _write(game: Game, page: str, path: PathLike | None, kind: str, overwrite: bool) -> Path:
    names = dict.fromkeys(map(file_stem, (game.base_name, game.name, kind)))
    target = Path(path or f"{'-'.join(names)}.html")
    if target.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise BadInput(f"End {target} with .html or .pdf.")
    if unworded := unworded_text(game):
        warnings.warn(unworded, stacklevel=3)
    if target.suffix.lower() == ".pdf":
        return save_pdf(target, page, overwrite)
    return save(target, page + SEAL_COMMENT, _PRINTED, overwrite)


def page_html(game: Game) -> str:
    return _page(game, pages_html(game))


def _page(game: Game, body: Markup) -> str:
    head = h.head[h.meta(charset="utf-8"), h.title[_title(game)]]
    return f"{h.html(lang='en')[head, h.body[body]]}\n"


def pages_html(game: Game) -> Markup:
    sections = [h.section[_rules_sheet(game)]]
    sections += [h.section[h.h2[name], scene_svg(each)] for name, each in _printables(game).items()]
    return _pages(sections) + (cards_html(game) if game.cards else "")


def _pages(sections: list[h.Element]) -> Markup:
    return join(h.style[Markup(static_file("print.css"))], h.div(".wb-print")[sections])


def _title(game: Game) -> str:
    """A variant with no name of its own is called by its changes, which the sheet lists anyway."""
    is_unnamed = game != game.base and game.name == game._described_by_changes()
    return f"{game.title} (a variant)" if is_unnamed else game_name(game)


def _stamp(game: Game) -> str:
    return f"Rules {game.fingerprint}; Workbench {VERSION}."


def _news(game: Game, since: Game) -> h.Node:
    changes = [change for change in changes_between(since, game) if change.is_rule]
    return changes and h.ul[(h.li[change.text] for change in changes)]


def _rules_sheet(game: Game) -> Iterator[h.Node]:
    news, usual = _news(game, game.base), rulebook_of(game.base)
    stamp = _stamp(game) + " What differs from the usual game is marked." * bool(news)
    yield h.h1[_title(game)], game.summary and h.p[game.summary], h.small[stamp]
    yield news and [h.h2["What is different"], news]
    for heading, text in rulebook_of(game).items():
        yield heading and h.h2[heading], h.p[_marked(text, usual.get(heading, ""))]
    if game.fields:
        yield h.h2["The values"], h.table[map(_row, game.fields.values())]


def _change_sheet(game: Game, since: Game) -> Iterator[h.Node]:
    known = "the usual game" if since is game.base else _title(since)
    yield h.h1[f"{_title(game)}: what is new"]
    yield h.small[f"For those who know {known}, rules {since.fingerprint}. {_stamp(game)}"]
    yield _news(game, since) or h.p["No rule has changed."]
    old = rulebook_of(since)
    for heading, text in rulebook_of(game).items():
        if heading in old and text != old[heading]:  # a new paragraph is in the list above
            told = set(_sentences(old[heading]))
            fresh = " ".join(each for each in _sentences(text) if each not in told)
            yield fresh and [h.h2[f"Under “{heading}”"], h.p[_marked(fresh, old[heading])]]
    drawn = _printables(since)
    if redrawn := [name for name, each in _printables(game).items() if each != drawn.get(name)]:
        yield h.h2["To print again"], h.p[f"{listed(redrawn)}."]


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text)


def _marked(text: str, usual: str) -> Markup:
    """A sentence that differs in a few words shows what those were. Any other is marked whole."""
    parts: list[h.Node] = []
    for sentence in _sentences(text):
        new, olds = sentence.split(), (each.split() for each in _sentences(usual))
        matchers = (difflib.SequenceMatcher(None, old, new, False) for old in olds)
        nearest: Any = max(matchers, key=difflib.SequenceMatcher.ratio)
        if nearest.ratio() < ALIKE:
            parts.append(h.mark[sentence])
            continue
        for change, a, b, c, d in nearest.get_opcodes():
            was, now = " ".join(nearest.a[a:b]), " ".join(new[c:d])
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


def _printables(game: Game) -> Mapping[str, Scene]:
    if draw := game._logic.hooks["printables"]:
        with blaming(game, 0, 0):
            return dict(draw(game.rules))
    if game.cards:
        return {}
    opening = Match(game).scene(None)
    has_board = opening.width > 0 and opening.height > 0
    board = {"The table at the start": sheets.fitted(opening)} if has_board else {}
    pieces = [(seat, "") for seat in range(game.seats) for _ in range(SPARE_COUNTERS)]
    return board | sheets.counters("Counters", pieces)
