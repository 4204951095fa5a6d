"""An adventure site's contents, and their layout as a page to print and as Markdown."""

from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import jinja2
from markupsafe import Markup

import workbench as wb
from workbench.engine.drawing.svg import scene_svg
from workbench.games.goblins import cave_map, stats, survey
from workbench.games.goblins.drawing import draw_wilderness, write
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import key_of
from workbench.parts.markdown import as_text

COLUMNS = ("Who", "No.", "AC", "HD", "hp", "Attack", "Saves", "ML", "Notes")
KEY = (
    "AC is armour class, descending [ascending]; HD hit dice; hp hit points; ML morale, on 2d6. "
    "Saves are against death, wands, paralysis, breath and spells."
)
SCALE = "One square is 10 feet. North is up. Crawls between caves are 3 feet wide."


@dataclass(frozen=True)
class Room:
    key: str
    size: str
    description: str
    ways: list[str]
    features: list[str]
    traps: list[str]
    occupants: list[str]
    treasure: list[str]
    squares: list[survey.Cell]


@dataclass(frozen=True)
class Place:
    key: str
    name: str
    where: str
    description: str


@dataclass(frozen=True)
class Line:
    date: str
    """Cycle and turn."""
    text: str
    milestone: bool


@dataclass(frozen=True)
class Contents:
    tribe: str
    population: int
    summary: str
    tactics: str
    rooms: list[Room]
    roster: list[stats.StatLine]
    possessions: list[str]
    surroundings: list[Place]
    history: list[Line]


def _cells(line: stats.StatLine) -> list[str]:
    armour = f"{line.armour_class} [{19 - line.armour_class}]"
    figures = (line.number, armour, line.hit_dice, line.hit_points, line.attack)
    return [
        line.name,
        *map(str, figures),
        stats.saves_text(line.saves),
        str(line.morale),
        line.notes,
    ]


def _details(room: Room) -> dict[str, str]:
    details = {
        "Leads to": ", ".join(room.ways),
        "Features": "; ".join(room.features),
        "Traps": " ".join(room.traps).removesuffix("."),
        "Here": ", ".join(room.occupants),
        "Treasure": "; ".join(room.treasure),
    }
    return {label: f"{text}." for label, text in details.items() if text}


def _lair_svg(s: State) -> Markup:
    _, _, across, down = survey.survey(s).bounds(1)
    height = max(380, min(520, 700 * down / across))
    picture = wb.Scene(700, height + 48, pixels=700)
    plan = cave_map.draw_lair(picture, s, (0, 0, 700, height))
    picture.line([(684, 46), (684, 24)], arrow=True, stroke_width=1.5)
    write(picture, 679, 13, "N", 13, True)
    cave_map.legend(picture, plan, 0, height + 16, 700, 12.5)
    return scene_svg(picture)


@cache
def _template() -> jinja2.Template:
    source = Path(__file__).with_name("site.html").read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(source)


def article(site: Contents, s: State, rules: Rules) -> str:
    land = wb.Scene(200, 200, pixels=200)
    draw_wilderness(land, s, rules, 0, 0, 200, labels=True)
    maps = {"lair": _lair_svg(s), "land": scene_svg(land)}
    parts = {"columns": COLUMNS, "key": KEY, "scale": SCALE, "cells": _cells, "details": _details}
    by_date = groupby(site.history, lambda line: line.date)
    days = [(date, " ".join(line.text for line in lines)) for date, lines in by_date]
    return _template().render(site=site, days=days, **maps, **parts)


def page(site: Contents, s: State, rules: Rules) -> str:
    head = Markup('<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{}</title>\n')
    return f"{head.format(site.tribe)}<body>{article(site, s, rules)}</body></html>\n"


def _text_map(s: State) -> str:
    plan = survey.survey(s)
    signs = {cell: "." for floor in plan.floors for cell in floor}
    for _, _, (x, y), (to_x, to_y) in plan.crawls:
        steps = max(abs(to_x - x), abs(to_y - y))
        for step in range(steps):
            at = (x + round((to_x - x) * step / steps), y + round((to_y - y) * step / steps))
            signs.setdefault(at, ":")
    signs |= {
        mark.cell: "T" if mark.what == survey.TRAP else "*"
        for mark in plan.marks
        if mark.cell in signs or mark.what == survey.TRAP
    }
    signs |= {beyond: "E" for _, beyond in plan.exits.values()}
    signs |= {floor[0]: key_of(site) for site, floor in enumerate(plan.floors)}
    left, top, across, down = plan.bounds(0)
    rows = (
        " ".join(signs.get((left + x, top + y), " ") for x in range(across)) for y in range(down)
    )
    return "\n".join(row.rstrip() for row in rows)


def markdown(site: Contents, s: State) -> str:
    def bullets(items: list[str]) -> str:
        return "\n".join(f"- {item}" for item in items) or "Nothing yet."

    rows = [COLUMNS, ["---"] * len(COLUMNS), *([*map(as_text, _cells(n))] for n in site.roster)]
    parts = [f"# {as_text(site.tribe)}", site.summary, "## Map", f"```text\n{_text_map(s)}\n```"]
    parts += [f"`.` floor, `:` crawl, `*` feature, `T` trap, `E` exit. {SCALE}", "## Rooms"]
    for room in site.rooms:
        details = [f"**{label}:** {as_text(text)}" for label, text in _details(room).items()]
        parts += [f"### {room.key}. {room.size}", as_text(room.description), bullets(details)]
    parts += ["## Roster", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    parts += [
        as_text(KEY),
        site.tactics,
        "## Possessions",
        bullets([*map(as_text, site.possessions)]),
    ]
    places = [
        f"**{as_text(p.name)}** ({p.where}). {as_text(p.description)}" for p in site.surroundings
    ]
    lines = [f"**{line.date}** {as_text(line.text)}" for line in site.history]
    milestones = [text for text, line in zip(lines, site.history, strict=True) if line.milestone]
    parts += ["## Surroundings", bullets(places), "## History", bullets(milestones)]
    return "\n\n".join([*parts, "## The whole chronicle", bullets(lines)]) + "\n"
