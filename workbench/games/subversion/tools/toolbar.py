"""The editor's controls, as HTML."""

from dataclasses import dataclass

from markupsafe import Markup

from workbench.games.subversion.maps import edits
from workbench.games.subversion.maps.document import SHIPPED
from workbench.games.subversion.maps.generator import LARGEST_SEED, MOST_RINGS
from workbench.games.subversion.maps.model import MOST_PROGRAMS, NEUTRAL, SEAT_NAMES
from workbench.games.subversion.tools.desk import Desk
from workbench.ui.kit.markup import box, button, checkbox, choice, field, folded, labelled, words

TOOLS = {
    "select": (
        "V",
        "Click or box tiles, and drag them to move them. Shift adds. Click a node to edit it.",
    ),
    "node": ("N", "Click a hex to place a node."),
    "route": ("T", "Drag to lay track. Start or end on a track to fork it, or pass over to cross."),
    "erase": ("E", "Click or drag over tiles to remove them."),
    "pan": (
        "H",
        "Drag to move the view. With any tool, the right button pans and the wheel zooms.",
    ),
    "paste": ("", "Click where the copy goes. R turns it, and Esc gives up."),
}
KEYS = (
    "V select · N node · T track · E erase · H pan · 0 neutral · 1 to 4 a player's · R, Shift+R "
    "rotate · Delete · Ctrl+A, C, X, V · Ctrl+Z undo · Ctrl+Y redo · Ctrl+S save · S symmetry · "
    "F fit · + and − zoom · arrows pan · Esc select nothing"
)


@dataclass
class Settings:
    """What is typed or chosen in the controls, apart from the drawing tools."""

    bot: str
    seed: int = 1
    rings: int = 1
    symmetric: bool = True


def map_bar(desk: Desk) -> Markup:
    players = {str(number): f"{number} players" for number in (2, 3, 4)}
    shipped = {"": "Start from…", "blank": "a blank map"} | {name: name for name in SHIPPED}
    return box(
        "wb-row",
        field("text", "title", "Map name", value=desk.map.name),
        choice("Players", "players", players, str(desk.map.players)),
        choice("Start from", "start", shipped, ""),
        box("wb-gap"),
        button("▶ Play", "play", tip="Play this map against a bot"),
    )


def tool_bar(desk: Desk) -> Markup:
    tools = (
        button(name.title(), "tool", name, pressed=name == desk.tool, tip=f"{key}: {tip}")
        for name, (key, tip) in TOOLS.items()
        if key
    )
    symmetries = {name: f"Symmetry: {name}" for name in edits.SYMMETRIES}
    chosen = bool(desk.selection)
    return box(
        "wb-row",
        *tools,
        choice("Symmetry", "symmetry", symmetries, desk.symmetry_name),
        box("wb-gap"),
        button("Rotate", "rotate", enabled=chosen or desk.tool == "paste", tip="R", repeats=True),
        button("Copy", "copy", enabled=chosen, tip="Ctrl+C"),
        button(
            "Paste", "tool", "paste", enabled=bool(desk.clipboard), pressed=desk.tool == "paste"
        ),
        button("Delete", "delete", enabled=chosen, tip="Delete"),
        button("Fit", "fit", tip="F: show the whole map"),
    )


def node_bar(desk: Desk) -> Markup:
    """The selected node's fields, or those of the next node to be placed, or else a hint."""
    if desk.inspected is None and desk.tool != "node":
        return box("wb-row wb-map-hint", words("wb-muted", TOOLS[desk.tool][1]))
    site = desk.brush if desk.inspected is None else desk.map.nodes[desk.inspected]
    owners = dict(enumerate(("Neutral", *SEAT_NAMES[: desk.map.players]), NEUTRAL))
    amount = "Threshold" if site.owner == NEUTRAL else "Programs"
    return box(
        "wb-row wb-map-hint",
        labelled("Name", field("text", "name", "Node name", value=site.name))
        if desk.inspected is not None
        else words("wb-muted", TOOLS["node"][1]),
        *(button(name, "owner", seat, pressed=seat == site.owner) for seat, name in owners.items()),
        labelled(
            amount, field("number", "amount", amount, value=site.amount, min=1, max=MOST_PROGRAMS)
        ),
        checkbox("Target of a hack", "target", site.target),
    )


def generator_bar(settings: Settings) -> Markup:
    rings = {str(n): f"{n} ring{'s' * (n > 1)} of tiles" for n in range(1, MOST_RINGS + 1)}
    return box(
        "wb-row",
        labelled(
            "Seed", field("number", "seed", "Seed", value=settings.seed, min=0, max=LARGEST_SEED)
        ),
        choice("Size", "rings", rings, str(settings.rings)),
        checkbox("Symmetric", "symmetric", settings.symmetric),
        button("Generate", "generate"),
        button("Next seed", "generate", 1, repeats=True),
        button("Find a fair seed", "search", tip="Bots try the seeds after this one"),
    ) + folded("Keys", words("wb-muted", KEYS))
