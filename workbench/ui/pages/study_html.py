"""A study's page as HTML."""

from collections.abc import Callable

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import WorkbenchError
from workbench.study.page import Example, Page, Section, Study
from workbench.ui.charts.plots import chart_html
from workbench.ui.kit.markup import badge, box, button, error_text, folded, join, words
from workbench.ui.pages.static_html import match_html

ShowExample = Callable[[int, Example], str]
"""Gives the markup for the example of a section, by its number."""


def example_button(number: int, example: Example) -> Markup:
    return box("wb-row", button(f"Watch {example.caption}", "example", number))


def example_inline(_number: int, example: Example) -> Markup:
    """The whole game, for a page that has no kernel behind it."""
    try:
        game = match_html(example.replay(), example.step)
    except WorkbenchError as error:
        game = words("wb-error", error_text(error))
    return folded(f"Watch {example.caption}", game)


def study_html(study: Study, show_example: ShowExample | None = None) -> Markup:
    return page_html(study, study._page(), show_example)


def page_html(study: Study, page: Page, show_example: ShowExample | None) -> Markup:
    opening = [
        words("wb-title", page.title + " (unfinished)" * (not study.complete)),
        words("wb-muted", page.basis),
        *(words("wb-notice", note) for note in page.notes),
        words("wb-verdict", study.verdict),
    ]
    sections = (_section(number, each, show_example) for number, each in enumerate(page.sections))
    return box("wb-study", *opening, box("wb-sections" + " wb-cards" * page.as_cards, *sections))


def _section(number: int, section: Section, show_example: ShowExample | None) -> Markup:
    parts: list[h.Node] = [
        words("wb-prose", section.text),
        section.code and h.pre[section.code],
        box("wb-plots", map(chart_html, section.charts)),
        show_example(number, section.example) if show_example and section.example else "",
    ]
    if section.folded:
        return folded(section.heading, *parts)
    status = badge(section.status) if section.status else ""
    heading = box("wb-subtitle", section.heading, status) if section.heading else ""
    return join(h.section(data_status=section.status or None)[heading, parts])
