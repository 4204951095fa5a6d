"""The adjustable rules of Subversion."""

from functools import cached_property
from typing import Any, Literal, Self

import pydantic

import workbench as wb
from workbench.games.subversion.board import Board, build_board, cells_of
from workbench.games.subversion.maps.document import from_document, shipped, to_document
from workbench.games.subversion.maps.generator import LARGEST_SEED, MOST_RINGS, generate
from workbench.games.subversion.maps.model import FEWEST_PLAYERS, MOST_PLAYERS, HexMap
from workbench.parts.hexes import Hex

DEFAULT_MAP = "duel"
LARGEST_HAND = 5
INTRUDER, SYSTEM = 0, 1


class Rules(wb.Rules):
    generation_period: int = wb.rule(
        2, "Turns between new programs; 0 turns them off.", low=0, high=10, origin="placeholder"
    )
    levels_per_program: int = wb.rule(
        2, "Levels for each program that a node makes.", low=1, high=10, origin="placeholder"
    )
    programs_per_level: int = wb.rule(
        10, "Programs for each level of a node.", low=2, high=50, origin="placeholder"
    )
    levels_per_connection: int = wb.rule(
        3, "Levels for each outgoing connection.", low=1, high=10, origin="placeholder"
    )
    link_bonus: bool = wb.rule(
        True, "The smaller of two linked friends generates every turn.", origin="placeholder"
    )
    tile_length: int = wb.rule(
        2, "Units in a connector. A unit holds one program.", low=1, high=4, origin="stated"
    )
    connect_speed: int = wb.rule(
        2, "Units a turn by which a line grows.", low=1, high=12, origin="placeholder"
    )
    disconnect_speed: int = wb.rule(
        6, "Units a turn that the parts of a cut line run.", low=1, high=30, origin="placeholder"
    )
    lockout: int = wb.rule(
        2, "Turns without the connection, after leaving.", low=0, high=20, origin="placeholder"
    )
    die_sides: int = wb.rule(6, "Sides of an attack die.", low=2, high=20, origin="stated")
    dice_per_level: int = wb.rule(
        1, "Attack dice for each level of a node.", low=1, high=3, origin="stated"
    )
    garrison: int = wb.rule(1, "Programs that a captor sends to a node it takes.", low=0, high=100)
    max_programs: int = wb.rule(
        9_999, "Programs at which a node stops generating.", low=10, high=9_999
    )
    max_turns: int = wb.rule(150, "Turns for each player before it is a draw.", low=1, high=500)
    first_player: int = wb.rule(0, "The seat that moves first.", low=0, high=MOST_PLAYERS - 1)
    head_start: int = wb.rule(
        0, "Extra programs for each player who does not move first.", low=0, high=60
    )
    random_board: bool = wb.rule(
        False, "Lay the board from tiles of seven hexes, in place of the map.", origin="idea"
    )
    board_seed: int = wb.rule(1, "Which random board.", low=0, high=LARGEST_SEED)
    board_players: int = wb.rule(
        2, "Players on a random board.", low=FEWEST_PLAYERS, high=MOST_PLAYERS
    )
    board_rings: int = wb.rule(1, "Rings of tiles in a random board.", low=1, high=MOST_RINGS)
    board_symmetric: bool = wb.rule(True, "A random board is the same from every start.")
    hex_hand: bool = wb.rule(False, "Players hold hexes, and reshape the map.", origin="idea")
    hand_size: int = wb.rule(3, "Hexes in a full hand.", low=1, high=LARGEST_HAND)
    draw_cost: int = wb.rule(2, "Programs paid to draw a hex.", low=0, high=20)
    play_cost: int = wb.rule(3, "Programs paid to play a hex.", low=0, high=20)
    hack: bool = wb.rule(
        False, "An intruder must take the map's targets before the turn limit.", origin="idea"
    )
    skill: int = wb.rule(3, "The intruder's skill.", low=0, high=10)
    programs_per_skill: int = wb.rule(
        5, "Programs that each point of skill adds to the intruder's node.", low=1, high=20
    )
    theme: Literal["hacking", "rumours", "mind-control", "nations"] = wb.rule(
        "hacking", "The words and colours. No rule changes.", origin="idea"
    )
    map: str | dict[str, Any] = wb.rule(DEFAULT_MAP, "A shipped map's name, or a map of your own.")

    @pydantic.field_validator("map", mode="before")
    @classmethod
    def _tidy_map(cls, given: object) -> str | dict[str, Any]:
        if isinstance(given, str):
            if "." in given or "/" in given:
                raise ValueError("to play on a file, use game.with_map(path) or --map FILE")
            shipped(name := given.strip().lower())
            return name
        hexmap = from_document(given) if isinstance(given, dict) else given
        if not isinstance(hexmap, HexMap):
            raise ValueError(f"give a map or a shipped map's name, not a {type(given).__name__}")
        hexmap.check_playable()
        return to_document(hexmap)

    @pydantic.model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.random_board and self.map != DEFAULT_MAP:
            raise ValueError("a map is chosen, so switch random_board off")
        hexmap = self.hexmap
        if self.first_player >= hexmap.players:
            raise ValueError(
                f"first_player is {self.first_player}, but the seats are 0 to {hexmap.players - 1}"
            )
        prizes = [site for site in hexmap.nodes.values() if site.target and site.owner != INTRUDER]
        if self.hack and (hexmap.players != FEWEST_PLAYERS or not prizes):
            raise ValueError("hack needs a map for two with target nodes, such as 'mainframe'")
        return self

    @cached_property
    def hexmap(self) -> HexMap:
        if self.random_board:
            return generate(
                self.board_seed,
                self.board_players,
                rings=self.board_rings,
                symmetric=self.board_symmetric,
            )
        return shipped(self.map) if isinstance(self.map, str) else from_document(self.map)

    @cached_property
    def cells(self) -> tuple[Hex, ...]:
        """The hex of each of the board's cells."""
        return cells_of(self.hexmap, with_margin=self.hex_hand)

    @cached_property
    def board(self) -> Board:
        return build_board(self.hexmap, self.cells)
