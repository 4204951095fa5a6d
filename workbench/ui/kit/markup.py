"""Small pieces of HTML. Arguments named `text` or `label` are escaped; `parts` are markup."""

from collections.abc import Mapping
from html import escape

from workbench.engine.drawing.palette import seat_colour, seat_mark
from workbench.engine.drawing.svg import tag
from workbench.engine.errors import WorkbenchError


def box(classes: str, *parts: str) -> str:
    return tag("div", {"class": classes}, "".join(parts))


def words(classes: str, text: str) -> str:
    """A block of text, or nothing if there is none."""
    return box(classes, escape(text)) if text else ""


def badge(text: str, kind: str = "", tip: str | None = None) -> str:
    return tag("span", {"class": f"wb-badge wb-{kind or text}", "title": tip}, escape(text))


def seat_label(seat: int | None, text: str) -> str:
    """Text behind a seat's coloured mark."""
    if seat is None:
        return escape(text)
    mark = tag("span", {"style": f"color:var(--wb-{seat_colour(seat)})"}, seat_mark(seat))
    return f"{mark} {escape(text)}"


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
) -> str:
    """A double click acts once, unless the button `repeats`, as Undo does."""
    attributes = {
        "type": "button",
        "data-action": action,
        "data-value": value,
        "data-keys": keys,
        "data-repeats": repeats and "",
        "title": tip,
        "aria-pressed": pressed and "true",
        "disabled": not enabled and "disabled",
    }
    return tag("button", attributes, escape(label))


def field(kind: str, action: str | None, label: str, **attributes: object) -> str:
    """An input that reports `action` when it is left or on Enter, and then shows `value` again."""
    known = {"type": kind, "data-action": action, "aria-label": label}
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    return tag("input", known | named).removesuffix("</input>")


def checkbox(label: str, action: str, checked: bool) -> str:
    return labelled(field("checkbox", action, label, checked=checked and "checked"), escape(label))


def choice(label: str, action: str, options: Mapping[str, str], chosen: str) -> str:
    items = "".join(
        tag("option", {"value": value, "selected": value == chosen and "selected"}, escape(text))
        for value, text in options.items()
    )
    return tag("select", {"data-action": action, "aria-label": label}, items)


def labelled(*parts: str) -> str:
    return tag("label", {}, "".join(parts))


def form(action: str, entry: str, label: str, *more: str) -> str:
    """An entry field and a button, which reports `action` with what was typed."""
    return box("wb-row wb-form", entry, submit(action, label), *more)


def submit(action: str, label: str) -> str:
    return tag("button", {"type": "button", "data-submit": action}, escape(label))


def folded(label: str, *parts: str) -> str:
    return tag("details", {}, tag("summary", {}, escape(label)) + "".join(parts))


def error_text(error: BaseException) -> str:
    """What to tell the user. Our own errors already read as sentences."""
    return str(error) if isinstance(error, WorkbenchError) else f"{type(error).__name__}: {error}"


def text_area(label: str, text: str, action: str | None = None, rows: int | None = None) -> str:
    """With an `action` it holds prose, and reports as a field does. Without, it holds code."""
    attributes = {"aria-label": label, "rows": rows or min(20, text.count("\n") + 3)}
    attributes |= {"data-action": action} if action else {"spellcheck": "false", "wrap": "off"}
    # A parser drops the first newline in a textarea, so give it one to drop.
    return tag("textarea", attributes, "\n" + escape(text))
