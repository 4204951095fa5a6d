"""What several pages show."""

import base64
from collections.abc import Callable
from functools import lru_cache

import htpy as h
import segno
from markupsafe import Markup

from workbench.engine.errors import BadInput, shorten
from workbench.engine.game import Game
from workbench.engine.state.rules import RuleInfo
from workbench.study.page import value_text
from workbench.study.rulebook import rulebook_of
from workbench.table.records import LONGEST_NAME
from workbench.table.screens import Reply
from workbench.ui.kit import markup
from workbench.ui.kit.markup import badge, box, folded, join, words


@lru_cache(maxsize=1024)
def invitation(link: str) -> Markup:
    code = segno.make(link, error="l").svg_inline(omitsize=True, light="#fff", border=2)
    picture = h.div(".wb-code-picture", role="img", aria_label="QR code")[Markup(code)]
    return box("wb-invitation", picture, h.a(href=link, target="_blank")[link])


def name_form(label: str) -> Markup:
    entry = markup.field("text", None, "Your name", placeholder="Your name", maxlength=LONGEST_NAME)
    return markup.form("join", entry, label)


def link(label: str, key: str) -> h.Element:
    return h.a(".wb-go", href=f"/t/{key}", target="_blank")[label]


def card(heading: str, *parts: h.Node) -> Markup:
    return box("wb-card", words("wb-heading", heading), *parts)


def download(name: str, content: bytes) -> Reply:
    return {"download": name, "content": base64.b64encode(content).decode()}


def number_in(value: object, count: int) -> int:
    """A position that a page sent."""
    if str(value) not in map(str, range(count)):
        raise BadInput("That is no longer there.")
    return int(str(value))


def _settable(game: Game) -> list[RuleInfo]:
    return [info for info in game.fields.values() if info.kind != "data"]


def how_to_play(game: Game, is_blind: bool) -> Markup:
    """In a blind test, it does not say which values were changed."""
    paragraphs = ((h.h3[heading], h.p[text]) for heading, text in rulebook_of(game).items())
    rows = [
        h.li[
            info.help.rstrip(".") or info.name.replace("_", " "),
            ": ",
            h.b[value_text(info.value)],
            info.changed and not is_blind and badge(f"was {value_text(info.default)}", "changed"),
        ]
        for info in _settable(game)
    ]
    values = rows and [h.h3["The values"], h.ul[rows]]
    return folded("How to play", box("wb-rulebook", h.p[game.summary], paragraphs, values))


def rule_form(game: Game) -> Markup:
    """Its actions are for `rule_change`."""
    presets = {"": "Add a preset…"} | {name: name for name in game.presets}
    top = box(
        "wb-row",
        bool(game.presets) and markup.choice("Preset", "preset", presets, ""),
        markup.button("The usual rules", "usual", enabled=game != game.base),
    )
    return join(top, map(_control, _settable(game)))


def _control(info: RuleInfo) -> Markup:
    action, name = f"rule {info.name}", info.name.replace("_", " ")
    if info.kind == "bool":
        entry = markup.field("checkbox", action, name, checked=info.value)
    elif info.kind == "choice":
        entry = markup.choice(name, action, {each: each for each in info.choices}, info.value)
    else:
        ends = {end: f"{n}" for end, n in (("min", info.low), ("max", info.high)) if n is not None}
        step = "1" if info.kind == "int" else "any"
        entry = markup.field("number", action, name, value=f"{info.value}", step=step, **ends)
    was = info.changed and badge(f"was {value_text(info.default)}", "changed")
    return join(h.label(".wb-setting")[h.span[h.b[name], was, h.small[info.help]], entry])


def rule_change(action: str, value: object) -> Callable[[Game], Game] | None:
    def with_rule(game: Game) -> Game:
        name = action.removeprefix("rule ")
        if name not in [info.name for info in _settable(game)]:
            raise BadInput(f"There is no rule {shorten(name)!r} to set here.")
        return game.variant(**{name: value})

    if action == "usual":
        return lambda game: game.base
    if action == "preset":
        return lambda game: game.preset(str(value))
    return with_rule if action.startswith("rule ") else None
