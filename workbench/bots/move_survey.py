"""Which moves a game can offer, found by playing it at random: no game has to list them."""

from functools import lru_cache

from workbench.engine import frames
from workbench.engine.blame import blaming
from workbench.engine.game import Game
from workbench.engine.state.dice import Dice
from workbench.engine.state.moves import Move, Moves

POSITIONS = 20_000
FEWEST_SPARE = 8


@lru_cache(maxsize=16)
def survey(game: Game) -> tuple[tuple[Move, ...], int]:
    """The moves that were met, in order, and how many others one position is likely to hold."""
    s, moves, dice = game._logic.state(), Moves(), Dice()
    met: set[Move] = set()
    by_half_way = widest = 0
    s.over = True
    with blaming(game, 0, 0):
        for position in range(POSITIONS):
            if s.over:
                frames.run(game, "setup", s, game.rules, dice)
                continue
            frames.run(game, "legal_moves", s, game.rules, moves)
            met.update(Move(*map(int, move)) for move in moves)
            widest = max(widest, len(moves))
            by_half_way = len(met) if position <= POSITIONS // 2 else by_half_way
            frames.run(game, "apply", s, game.rules, dice.choice(moves), dice)
    return tuple(sorted(met)), FEWEST_SPARE + 2 * widest * (len(met) > by_half_way)
