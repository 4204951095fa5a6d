"""What a game tells its learner: the features of a move, and the choices to keep mixed."""

import pytest

import workbench as wb
from tests.toys import coins
from workbench.bots.arena import Arena
from workbench.bots.learning.training import Training


class Lock(wb.State):
    code: int


def setup(s, rules, dice):
    s.code = dice.below(30_000)


def legal_moves(s, rules, moves):
    for key in range(s.code, s.code + 4):
        moves.add(0, key)


def opens(key):
    return key * 7 % 4 == 1


def apply(s, rules, move, dice):
    if opens(move.a):
        s.win(0)
    else:
        s.end()


def fits(s, rules, move, found):
    if move.kind != 0:
        raise ValueError("This is no key.")
    found.add(opens(move.a))


def lock(**parts):
    """One key in four opens it, and hardly any key is ever met twice."""
    hooks = {"setup": setup, "legal_moves": legal_moves, "apply": apply}
    return wb.define("lock", state=Lock, seats=1, **hooks, **parts)


def wins(game, bot):
    return Arena(game, bot, 1).play(0, 400).winners[:, 0].mean()


def test_a_feature_teaches_what_the_moves_own_numbers_cannot():
    told, untold = lock(features=fits), lock()
    assert wins(told, wb.train(told, 0.03, progress=False)) > 0.95
    assert wins(untold, wb.train(untold, 0.03, progress=False)) < 0.4


def test_a_variants_added_move_is_not_shown_to_it():
    @wb.move
    def give_up(s):
        s.end()

    game = lock(features=fits).variant(give_up=give_up)
    assert wins(game, wb.train(game, 0.03, progress=False)) > 0.9


def test_too_many_features_are_refused():
    def many(s, rules, move, found):
        for number in range(9):
            found.add(number)

    with pytest.raises(wb.RuleError, match="at most 8 features"):
        wb.train(lock(features=many), 0.01, progress=False)


def test_an_unpredictable_choice_stays_mixed_though_one_is_better():
    def gain(s, rules, move, dice):
        return dice.roll(6) + (s.coins[s.player] == 1)

    def share_of_the_best(**learning):
        game = coins(learning=wb.Learning(**learning)).variant(gain=gain)
        arena = Arena(game, wb.train(game, 0.1, progress=False), 1)
        return sum(arena.replay(index).history[0] == "hide 1" for index in range(100)) / 100

    assert share_of_the_best() > 0.85
    assert 0.25 < share_of_the_best(unpredictable="hide") < 0.6


def test_a_misspelt_kind_is_named():
    with pytest.raises(wb.BadInput, match=r"hyde.*hide"):
        coins(learning=wb.Learning(unpredictable=["hyde"]))


def test_decoys_bot_hides_its_spy_anywhere():
    game = wb.game("decoys")
    start = Training.behind_name(game).start
    arena = Arena(game, start, 1)
    assert len({tuple(arena.replay(index).history[:2]) for index in range(40)}) >= 7
