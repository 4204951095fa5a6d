"""For a class: people's playtests, blind tests, and variants to hand in and to mark."""

import secrets
from collections.abc import Sequence

from workbench.bots.lineup import Player
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import PathLike
from workbench.study.classroom.hand_in_file import hand_in
from workbench.study.classroom.hand_ins import load_hand_ins
from workbench.study.classroom.playtests import load_playtests
from workbench.ui.board.playtesting import DEFAULT_FOLDER, Playtesting, blind_pair
from workbench.ui.board.session import seating
from workbench.ui.board.widget import Board

__all__ = ["blind_playtest", "hand_in", "load_hand_ins", "load_playtests"]


def blind_playtest(
    one: Game,
    other: Game,
    folder: PathLike = DEFAULT_FOLDER,
    seats: Player | Sequence[Player] | None = None,
) -> Board:
    """A board that deals one of two variants without saying which, and asks for a rating.

    The first game is either, by chance, and each new game is the other.
    """
    games = blind_pair(one, other)
    match = Match(games[0], secrets.randbelow(10**9))
    board = Board(match, seating(games[0], seats), playtest=Playtesting(str(folder), games))
    board._open(real_dice=False, deal=True)
    return board
