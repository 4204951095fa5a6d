"""That the bots add no bias of their own to a battle."""

import pytest

import workbench as wb
from workbench import herotable


@pytest.mark.slow
def test_skilled_bots_favour_neither_side_of_a_duel_between_equals():
    """The shipped weights never met this duel. Adapted alone, they gave the attacker 25%."""
    squares = {"attacker": "d4", "defender": "d5"}
    bands = [herotable.band("footmen", side, square=square) for side, square in squares.items()]
    game = wb.game("herotable").variant(battle=herotable.battle(bands))
    run = wb.simulate(game, "learned", 2000, progress=False)
    attacker = run.estimate("The attacker", run.table.won_0[run.table.winner != "nobody"])
    assert attacker.low < 0.5 < attacker.high
