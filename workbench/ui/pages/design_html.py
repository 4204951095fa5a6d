"""A design's tree of versions as HTML, for a cell and for the lab."""

from collections.abc import Callable, Mapping

import htpy as h
from markupsafe import Markup

from workbench.engine.drawing.svg import table_html
from workbench.study.estimate import Estimate
from workbench.study.text import count_of
from workbench.study.versions.design import Design
from workbench.study.versions.tree import Row, rows_of
from workbench.ui.kit.markup import box, join, words

LANE, HEIGHT = 14, 30
MOST_LANES = 12


def design_html(design: Design) -> Markup:
    kept = design._estimates(None)
    first = next((key for figures in kept.values() for key in figures), "")
    title = words("wb-title", f"{design.folder.name}: {count_of(len(kept), 'version')}")
    return title + tree_html(design, {name: each.get(first) for name, each in kept.items()})


def tree_html(
    design: Design,
    figures: Mapping[str, Estimate | None],
    name: Callable[[Row], h.Node] = lambda row: h.b[row.version.name],
    actions: Callable[[Row], h.Node] = lambda _: None,
) -> Markup:
    rows = rows_of(design.versions)
    width = LANE * (1 + min(MOST_LANES, max((row.lane for row in rows), default=0)))
    label = next((figure.name for figure in figures.values() if figure), "")
    cells = [
        (
            _branches(row, width),
            name(row),
            _clipped(row.changes),
            _clipped(row.version.note),
            repr(figure) if (figure := figures.get(row.version.name)) else "",
            actions(row),
        )
        for row in rows
    ]
    table = table_html(["", "Version", "Changes", "Note", label, ""], cells)
    problems = (words("wb-error", problem) for problem in design.problems.values())
    return join(problems, box("wb-tree", table) if rows else None)


def _clipped(text: str) -> h.Element:
    return h.div(".wb-clipped", title=text or None)[text]


def _branches(row: Row, width: int) -> h.Element:
    def x(lane: int) -> float:
        return LANE * (min(lane, MOST_LANES) + 0.5)

    own, middle = x(row.lane), HEIGHT / 2
    lines = [f"M{x(lane)} 0V{HEIGHT}" for lane in range(row.lane)]
    if row.parent_lane is not None:
        lines.append(f"M{x(row.parent_lane)} 0Q{x(row.parent_lane)} {middle} {own} {middle}")
    lines += [f"M{own} {middle}V{HEIGHT}"] * row.has_children
    path, dot = (
        h.Element("path")(d="".join(lines)),
        h.Element("circle")(cx=str(own), cy=str(middle), r=4),
    )
    return h.svg(width=width, height=HEIGHT, aria_hidden="true")[path, dot]
