"""The colours of every board and chart, by name, for light and dark pages."""

import re

from workbench.engine.errors import unknown

# name: (on a light page, on a dark page)
THEME = {
    "paper": ("#ffffff", "#17191d"),
    "board": ("#f3efe6", "#262a31"),
    "shade": ("#e4ddcd", "#343a44"),
    "line": ("#c4bca9", "#4d5563"),
    "muted": ("#666b74", "#a0a7b3"),
    "ink": ("#1f2329", "#eceef2"),
    "wall": ("#4b4f58", "#8a92a0"),
    "accent": ("#6d43c9", "#b79bff"),
    "good": ("#0a7a58", "#4fd1a5"),
    "bad": ("#b3261e", "#ff8a80"),
    "gold": ("#f0c84b", "#c9a227"),
    "white": ("#ffffff", "#ffffff"),
    "black": ("#1f2329", "#1f2329"),
}

# The first seven hues follow Okabe and Ito's colour-blind-safe set. All carry white text.
SEAT_COLOURS = (
    "#0f7bbf",
    "#d55e00",
    "#00936b",
    "#b85f93",
    "#b07c00",
    "#3f9bd1",
    "#8a8520",
    "#7566c9",
    "#94603f",
    "#6f7782",
)
SEAT_MARKS = ("●", "■", "▲", "◆", "▼", "⬟", "⬢", "★", "✚", "✖")

COLOURS = THEME | {f"seat{seat}": (colour, colour) for seat, colour in enumerate(SEAT_COLOURS)}


def seat_colour(seat: int) -> str:
    """The name of a seat's colour."""
    return f"seat{seat % len(SEAT_COLOURS)}"


def seat_mark(seat: int) -> str:
    """A character in the shape of a seat's tokens, so that colour is never the only cue."""
    return SEAT_MARKS[seat % len(SEAT_MARKS)]


def check_colour(colour: str) -> None:
    """Refuse anything but a named colour, "none" or #rrggbb."""
    if colour != "none" and colour not in COLOURS and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise unknown("colour", colour, list(COLOURS))
