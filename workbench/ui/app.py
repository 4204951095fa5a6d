"""The pages of `workbench app`. The address picks one, from the games that the teacher offers."""

import base64
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode

import htpy as h
from IPython.display import HTML, display

from workbench.engine import registry
from workbench.engine.drawing.svg import scene_svg
from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.ui.kit import paths, visitors
from workbench.ui.kit.assets import style_element
from workbench.ui.kit.markup import box, error_text, words
from workbench.ui.lab.rules import rules_documents
from workbench.ui.lab.verdict import rules_text
from workbench.ui.lab.widget import lab
from workbench.ui.pages.printing import page_html, pages_html
from workbench.ui.pages.static_html import game_name

PICTURE_PIXELS = 170
WORK = "work"


def _as_changed(game: Game) -> Game:
    """The rules that this visitor has in the lab, which every other page follows."""
    documents = rules_documents(game)
    documents.resume()
    try:
        return documents.content.game(game)
    except BadInput as error:
        raise BadInput(f"Mend your rules first, under “Change the rules”. {error}") from None


def _print(game: Game) -> HTML:
    game = _as_changed(game)
    page = base64.b64encode(page_html(game).encode()).decode()
    file = {"href": f"data:text/html;base64,{page}", "download": f"{game.base_name}-print.html"}
    tools = h.nav(".wb-row")[
        h.button(type="button", onclick="print()")["Print these pages"],
        h.a(file)["Download"],
        words("wb-muted", f"{rules_text(game)}."),
    ]
    return HTML(box("wb wb-app", tools) + pages_html(game))


_PAGES: dict[str, Callable[[Game], Any]] = {"Change the rules": lab, "Print": _print}


def show_page(folder: str, games: Sequence[str], has_blind: bool) -> None:
    # The page gives each browser a cookie. Without it, work lasts only as long as the page.
    visitor = visitors.named_in(os.environ.get("HTTP_COOKIE", ""))
    own = Path(folder, WORK, visitors.alias_of(visitor))
    own.mkdir(parents=True, exist_ok=True)
    os.chdir(own)
    paths.confine_to(Path(folder), visitor, own)
    asked = {key: values[0] for key, values in parse_qs(os.environ.get("QUERY_STRING", "")).items()}
    try:
        shown = _page(asked.get("game"), asked.get("page"), games, has_blind)
    except WorkbenchError as error:
        shown = [_html(_bar(), words("wb-error", error_text(error)))]
    display(*shown)


def _page(number: str | None, page: str | None, games: Sequence[str], has_blind: bool) -> list[Any]:
    if page is None:
        return [_html(_home(games, has_blind))]
    # By number, so that an address can never name a file to run.
    offered = {str(n): name for n, name in enumerate(games)}
    if number in offered and page in _pages_of(game := registry.game(offered[number])):
        bar = _html(_bar(_links(number, game, page)))
        try:
            own = game.tool("pages", page)
            return [bar, own(_as_changed(game)) if own else _PAGES[page](game)]
        except Exception as error:  # noqa: BLE001 - a game's own page may raise anything
            return [bar, _html(words("wb-error", error_text(error)))]
    raise BadInput("There is no such page. Go back to all the games.")


def _pages_of(game: Game) -> list[str]:
    return list({**_PAGES, **game.pages})


def _link(label: str, here: bool = False, **query: object) -> h.Element:
    return h.a(href=f"?{urlencode(query)}", target="_self", aria_current=here and "page")[label]


def _links(number: object, game: Game, current: str = "") -> h.Node:
    pages = (_link(page, page == current, game=number, page=page) for page in _pages_of(game))
    return [h.a(href=f"/play?game={number}", target="_self")["Play"], pages]


def _bar(links: h.Node = None) -> h.Element:
    return h.nav(".wb-row")[_link("← All games"), links]


def _home(games: Sequence[str], has_blind: bool) -> h.Node:
    known = list(enumerate(map(registry.game, games)))
    # Games with presets are the full ones, and go before the small examples.
    known.sort(key=lambda each: len(each[1].presets) < 2)
    return [
        words("wb-app-title", "Workbench"),
        words("wb-muted", "Play a game. Then change a rule, and see what the bots make of it."),
        h.nav(".wb-row")[has_blind and h.a(href="/play", target="_self")["Blind playtest"]],
        box("wb-app-games", *(_card(number, game) for number, game in known)),
    ]


def _card(number: int, game: Game) -> h.Element:
    picture = Match(game).scene(None)
    picture.pixels = PICTURE_PIXELS
    about = words("wb-title", game_name(game)) + words("wb-muted", game.summary)
    links = h.nav(".wb-row")[_links(number, game)]
    return h.section[box("wb-app-picture", scene_svg(picture)), box("", about, links)]


def _html(*parts: h.Node) -> HTML:
    return HTML(style_element("app.css") + box("wb wb-app", *parts))
