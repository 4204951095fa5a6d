"""Small pieces of HTML, as `Markup`. A plain string is always text, and htpy escapes it."""

from collections.abc import Mapping

import htpy as h
from markupsafe import Markup

from workbench.engine.drawing.palette import seat_colour, seat_mark
from workbench.engine.errors import WorkbenchError


def join(*parts: h.Node) -> Markup:
    return Markup(h.fragment[parts])


def box(classes: str, *parts: h.Node) -> Markup:
    return join(h.div(class_=classes)[parts])


def words(classes: str, text: str) -> Markup:
    """A block of text, or nothing if there is none."""
    return box(classes, text) if text else Markup()


def badge(text: str, kind: str = "", tip: str | None = None) -> Markup:
    return join(h.span(class_=f"wb-badge wb-{kind or text}", title=tip)[text])


def seat_label(seat: int | None, text: str) -> Markup:
    """Text behind a seat's coloured mark."""
    if seat is None:
        return join(text)
    return join(h.span(style=f"color:var(--wb-{seat_colour(seat)})")[seat_mark(seat)], " ", text)


def button(
    label: str,
    action: str,
    value: object = None,
    *,
    enabled: bool = True,
    pressed: bool = False,
    keys: str | None = None,
    tip: str | None = None,
    repeats: bool = False,
) -> Markup:
    """A double click acts once, unless the button `repeats`, as Undo does."""
    sent = {"data-action": action, "data-value": None if value is None else str(value)}
    look = {"title": tip, "aria-pressed": pressed and "true", "disabled": not enabled}
    return join(h.button(sent, look, type="button", data_keys=keys, data_repeats=repeats)[label])


def field(kind: str, action: str | None, label: str, **attributes: h.Attribute) -> Markup:
    """An input that reports `action` when it is left or on Enter, and then shows `value` again."""
    return join(h.input(type=kind, data_action=action, aria_label=label, **attributes))


def checkbox(label: str, action: str, checked: bool) -> Markup:
    return labelled(field("checkbox", action, label, checked=checked), label)


def choice(label: str, action: str, options: Mapping[str, str], chosen: str) -> Markup:
    items = (h.option(value=key, selected=key == chosen)[text] for key, text in options.items())
    return join(h.select(data_action=action, aria_label=label)[items])


def labelled(*parts: h.Node) -> Markup:
    return join(h.label[parts])


def form(action: str, entry: h.Node, label: str, *more: h.Node) -> Markup:
    """An entry field and a button, which reports `action` with what was typed."""
    return box("wb-row wb-form", entry, submit(action, label), *more)


def submit(action: str, label: str) -> Markup:
    return join(h.button(type="button", data_submit=action)[label])


def folded(label: str, *parts: h.Node) -> Markup:
    return join(h.details[h.summary[label], parts])


def code(text: str) -> Markup:
    """Source with a button that copies it. The button works in a live widget only."""
    return box("wb-source", h.button(type="button", data_copy=True)["Copy"], h.pre[text])


def error_text(error: BaseException) -> str:
    """What to tell the user. Our own errors already read as sentences."""
    return str(error) if isinstance(error, WorkbenchError) else f"{type(error).__name__}: {error}"


def text_area(label: str, text: str, action: str | None = None, rows: int | None = None) -> Markup:
    """With an `action` it holds prose, and reports as a field does. Without, it holds code."""
    kind = {"data-action": action} if action else {"spellcheck": "false", "wrap": "off"}
    rows = rows or min(20, text.count("\n") + 3)
    # A parser drops the first newline in a textarea, so give it one to drop.
    return join(h.textarea(kind, aria_label=label, rows=rows)["\n", text])
