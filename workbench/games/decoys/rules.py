"""The adjustable rules of Decoys."""

from functools import cached_property
from typing import Self

import pydantic

import workbench as wb
from workbench.games.decoys.board import Board, Routes, build_board, build_routes
from workbench.games.decoys.layout import MOST_PER_NUMBER, STANDARD, check_routes, parse_layout

MOST_PIECES = 6
SECRET_ROLES = 4


class Rules(wb.Rules):
    move_points: int = wb.rule(
        3, "Steps in a turn, shared among a player's pieces.", low=1, high=10, origin="stated"
    )
    diagonal_moves: bool = wb.rule(False, "A step may be diagonal.", origin="stated")
    pieces: int = wb.rule(
        3, "Pieces for each player, the Spy among them.", low=1, high=MOST_PIECES, origin="stated"
    )
    captures_needed: int = wb.rule(
        3, "Captures that open the Exit.", low=1, high=MOST_PER_NUMBER, origin="stated"
    )
    attack_diagonal: bool = wb.rule(False, "An attack reaches diagonal neighbours too.")
    attack_cost: int = wb.rule(0, "Points that an attack costs.", low=0, high=10)
    miss_loses: bool = wb.rule(False, "Attacking any piece but the Spy loses the game.")
    max_turns: int = wb.rule(60, "Turns for each player before it is a draw.", low=1, high=300)
    secret_roles: bool = wb.rule(
        False, "A Soldier, a Tailor and a Tinker hide beside the Spy.", origin="idea"
    )
    disguises: int = wb.rule(1, "Times a game that a Tailor may trade two roles.", low=0, high=5)
    disguise_cost: int = wb.rule(1, "Points that a disguise costs.", low=0, high=10)
    dealt_numbers: bool = wb.rule(
        False, "Each row's objective numbers are dealt anew every game.", origin="idea"
    )
    rolled_points: bool = wb.rule(False, "A turn's points are rolled.", origin="idea")
    points_spread: int = wb.rule(
        1, "How far rolled points may fall either side of move_points.", low=1, high=5
    )
    layout: str = wb.rule(STANDARD, "The board: starts, objectives, walls and the Exit.")

    @pydantic.field_validator("layout")
    @classmethod
    def _tidy_layout(cls, text: str) -> str:
        return parse_layout(text).text()

    @pydantic.model_validator(mode="after")
    def _fit_together(self) -> Self:
        layout = parse_layout(self.layout)
        check_routes(layout, self.diagonal_moves)
        if self.captures_needed > (each := len(layout.squares("1"))):
            raise ValueError(
                f"captures_needed is {self.captures_needed}, but the layout has {each} "
                "objectives of each number"
            )
        if self.secret_roles and self.pieces < SECRET_ROLES:
            raise ValueError(f"secret_roles needs {SECRET_ROLES} pieces, not {self.pieces}")
        return self

    @cached_property
    def board(self) -> Board:
        return build_board(self.layout, self.diagonal_moves)

    @cached_property
    def routes(self) -> Routes:
        return build_routes(
            self.layout, self.diagonal_moves, self.move_points, self.captures_needed
        )

    @cached_property
    def roles(self) -> int:
        """How many roles each player hands out."""
        return SECRET_ROLES if self.secret_roles else 1
