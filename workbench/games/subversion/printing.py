"""Subversion on paper."""

import workbench as wb
from workbench.games.subversion.board import DECK
from workbench.games.subversion.maps.drawing import Canvas
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.themes import THEMES
from workbench.parts import hexes, sheets

LINE_COUNTERS = 54
LARGEST_HEX = 20
"""Millimetres from a hex's centre to a corner."""


def rulebook(rules: Rules) -> dict[str, str]:
    dice = f"{rules.dice_per_level}d{rules.die_sides}"
    return {
        "Setting up": (
            "A node's figure is the programs that it starts with: keep the count on paper. A ring "
            "is a neutral node, and its figure is a threshold. "
            + f"[starting_bonus: Whoever does not move first adds {rules.head_start}.] "
            * bool(rules.head_start)
            + f"[level: A node has a level for every {rules.programs_per_level} programs, rounded "
            f"up.] [connections: It has a connection for every {rules.levels_per_connection} "
            "levels, rounded up.] A tile holds "
            f"{rules.tile_length} programs of one line. Player {rules.first_player + 1} begins."
        ),
        "A turn": (
            "Give any number of orders. Then your lines move, those that arrived in an earlier "
            "turn attack, and your nodes generate."
        ),
        "Connect": (
            "[can_connect: With a free connection, start a line along a track.] It grows by "
            f"{rules.connect_speed} programs a turn, taken from its node, until it meets another "
            "node. You choose at each fork. If it is blocked, or its node is down to one program, "
            "it comes home."
        ),
        "Cut": (
            "Cut one of your lines that has arrived, anywhere. Each part runs into the node that "
            f"it touches, at {rules.disconnect_speed} a turn. Each program joins a friend, "
            "destroys one enemy program, or is a point on a neutral node."
        ),
        "Oppose, and leave": (
            "[can_oppose: For a connection and half the line in programs, push an attacker back "
            "to the middle.] "
            "Nobody attacks until the line is even; then both ends do. Hostile lines that meet "
            "head-on are opposed too. If you leave, your half comes home, the other side fills the "
            f"track, and you lose that connection for {rules.lockout} turns."
        ),
        "Attack": (
            f"[attack_roll: A line into another's node rolls {dice} for each level of its own "
            "node.] It removes that many programs. A drained node is captured, with up to "
            f"{rules.garrison} sent by its captor, and its programs on lines vanish. A neutral "
            "node takes the roll as points, which first wear down a rival's. Whoever reaches the "
            "threshold owns it, with the points as its programs."
        ),
        "Generate": (
            f"Nodes generate every {rules.generation_period} turns. [programs_made: Each makes a "
            f"program for every {rules.levels_per_program} levels, rounded up.]"
            + " The smaller of two friends joined by a line does so every turn."
            * rules.link_bonus
        )
        * bool(rules.generation_period),
        "Hexes": (
            f"You hold up to {rules.hand_size} hexes, face up, drawn at random. Your largest node "
            f"pays {rules.draw_cost} to draw one, and {rules.play_cost} to play one on or beside "
            "the map, but never on a node or under a line."
        )
        * rules.hex_hand,
        "Winning": (
            f"Player 1 is an intruder, who starts with {rules.skill * rules.programs_per_skill} "
            f"more programs, and has {rules.max_turns} turns to hold every ★ node at once."
            if rules.hack
            else "[check_victory: The last player with a node wins.] "
            f"[run_out_of_time: {rules.max_turns} turns each is a draw.]"
        ),
    }


def printables(rules: Rules) -> dict[str, wb.Scene]:
    hexmap = rules.hexmap
    size = sheets.fitted(Canvas.around(rules.cells, unit=1).scene, LARGEST_HEX)
    unit = size.pixels / max(size.width, size.height)
    canvas = Canvas.around(rules.cells, tint=THEMES[rules.theme].tint, unit=unit)
    canvas.ground(hexmap)
    canvas.connectors(hexmap.connectors)
    canvas.sites(hexmap)
    radius = unit / sheets.PIXELS_PER_MM
    programs = [(seat, "") for seat in range(hexmap.players) for _ in range(LINE_COUNTERS)]
    pages = {"The map": canvas.scene}
    pages |= sheets.counters("Programs on lines", programs, min(10, max(6, radius)))
    tiles = DECK * 3 * rules.hex_hand
    for page, x, y, tile in sheets.cut_up("Hexes", tiles, radius * hexes.WIDTH, 2 * radius, pages):
        centre = x + radius * hexes.WIDTH / 2, y + radius
        Canvas(page, (0, 0), 1, THEMES[rules.theme].tint).loose_hex(centre, radius, tile, None)
    return pages
