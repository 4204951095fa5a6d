"""Turns the browser's messages into the map editor's commands."""

from dataclasses import replace
from typing import Any

from workbench.games.subversion.maps import edits
from workbench.games.subversion.maps.generator import LARGEST_SEED
from workbench.games.subversion.maps.model import MOST_PROGRAMS, check_number
from workbench.games.subversion.tools.desk import Desk
from workbench.games.subversion.tools.toolbar import Settings
from workbench.parts.hexes import ORIGIN, Hex


def draw_on(desk: Desk, action: str, value: Any) -> None:
    match action:
        case "tool" if value != "paste" or desk.clipboard:
            desk.tool = value
            desk.select(desk.selection if value in ("select", "pan") else ())
        case "symmetry":
            names = list(edits.SYMMETRIES)
            desk.symmetry_name = value or names[(names.index(desk.symmetry_name) + 1) % len(names)]
        case "route":
            desk.lay_route(_hexes(value))
        case "node":
            desk.place_node(_hex(value))
        case "erase":
            desk.erase(_hexes(value))
        case "select":
            desk.select(_hexes(value))
        case "select all":
            desk.tool = "select"
            desk.select(desk.map.hexes)
        case "escape":
            desk.tool = "select" if desk.tool == "paste" else desk.tool
            desk.select(())
        case "move":
            desk.move(_hex(value))
        case "rotate" | "rotate back":
            sixths = 1 if action == "rotate" else -1
            if desk.tool == "paste":
                desk.clipboard = edits.turned(desk.clipboard, sixths, ORIGIN)
            else:
                desk.rotate(sixths, _hex(value) if value else None)
        case "copy":
            desk.copy()
        case "cut":
            desk.copy()
            desk.erase(desk.selection)
        case "delete":
            desk.erase(desk.selection)
        case "paste" if desk.clipboard:
            desk.paste(_hex(value))
        case _:
            _set_field(desk, action, value)


def _set_field(desk: Desk, action: str, value: Any) -> None:
    match action:
        case "title":
            desk.change(replace(desk.map, name=" ".join(value.split())), desk.selection)
        case "players":
            desk.set_players(int(value))
        case "name" if desk.inspected is not None:
            desk.set_node(name=" ".join(value.split()))
        case "owner":
            desk.set_node(owner=int(value))
            if desk.inspected is None:
                draw_on(desk, "tool", "node")
        case "amount":
            desk.set_node(amount=_number(value, "A node's number", 1, MOST_PROGRAMS))
        case "target":
            desk.set_node(target=bool(value))


def set_option(settings: Settings, name: str, value: Any) -> None:
    if name == "seed":
        value = _number(value, "A seed", 0, LARGEST_SEED)
    setattr(settings, name, int(value) if name == "rings" else value)


def _number(typed: str, what: str, low: int, high: int) -> int:
    digits = str(typed).strip()
    check_number(int(digits) if digits.isdecimal() and len(digits) < 10 else typed, what, low, high)
    return int(digits)


def _hex(pair: Any) -> Hex:
    return int(pair[0]), int(pair[1])


def _hexes(pairs: Any) -> list[Hex]:
    return [_hex(pair) for pair in pairs]
