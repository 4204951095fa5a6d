"""The scripts and styles that live widgets and static pages share. Nothing is ever fetched."""

from functools import cache
from pathlib import Path

import htpy as h
from markupsafe import Markup

from workbench.engine.drawing.palette import COLOURS, THEME

CHART_MARK = "data-workbench-charts"
"""The attribute of any element that needs BokehJS."""
_ROOTS = ":is(.wb, .wb-lab)"
_DARK_PAGES = (
    'body[data-jp-theme-light="false"], body.theme-dark, body.vscode-dark, html[theme="dark"]'
)


def static_file(name: str, folder: Path = Path(__file__).parents[1] / "static") -> str:
    return (folder / name).read_text(encoding="utf-8")


@cache
def stylesheet() -> str:
    light = "".join(f"--wb-{name}:{colour};" for name, (colour, _) in COLOURS.items())
    dark = "".join(f"--wb-{name}:{colour};" for name, (_, colour) in THEME.items())
    classes = "".join(
        f".wb-{part}-{name}{{{part}:var(--wb-{name},{on_paper})}}"
        for name, (on_paper, _) in THEME.items()
        for part in ("fill", "stroke")
    )
    themes = f"{_ROOTS}{{{light}}}:is({_DARK_PAGES}) {_ROOTS}{{color-scheme:dark;{dark}}}"
    return f"{themes}{classes}\n{static_file('style.css')}"


def style_element(*more: str) -> Markup:
    """The stylesheet, followed by the static files named."""
    return Markup(h.style[Markup(stylesheet() + "".join(map(static_file, more)))])


@cache
def bokeh_script() -> str:
    """The installed BokehJS, which always matches the installed Bokeh."""
    from bokeh.resources import Resources

    return Resources(mode="inline", components=["bokeh"]).js_raw[0]
