"""That bots learn, repeatably, and survive an interrupt, a rule change and a faulty rule."""

import numpy as np
import pytest

import workbench as wb
from tests.learners import run_until
from tests.toys import GUESS, coins
from workbench.bots.arena import Arena
from workbench.bots.learning import trainer
from workbench.bots.learning.progress import FIRST_REPLY
from workbench.bots.learning.recipe import untrained
from workbench.bots.learning.training import Training
from workbench.bots.network.trials import HALFWAY, Trial

NOUGHTS = wb.game("tic-tac-toe")


def share(game, bot, rival, games=1000):
    """The bot's wins and losses, over both seats."""
    first = Arena(game, [bot, rival], 1).play(0, games).winners
    second = Arena(game, [rival, bot], 1).play(0, games).winners
    return np.concatenate([first, second[:, ::-1]]).mean(axis=0)


def test_tic_tac_toe_is_learned_from_nothing():
    wins, losses = share(NOUGHTS, wb.train(NOUGHTS, 0.5, progress=False), "random")
    assert wins > 0.85
    assert losses < 0.01


def test_the_expert_mends_a_weak_network():
    weak = wb.train(NOUGHTS, 0.01, progress=False)
    assert share(NOUGHTS, weak, "search:100", 50)[1] > 0.5
    assert share(NOUGHTS, f"expert@{weak.hash}:400", "search:100", 50)[1] < 0.1


def test_the_expert_mends_one_where_there_are_dice_and_secrets():
    game = coins()
    blank = wb.LearnedBot("coins", (untrained(0, ()),), (), 1.0, 0)
    Arena(game, blank, 0)
    assert share(game, f"expert@{blank.hash}:300", blank, 100)[0] > 0.58


def test_a_bot_bluffs_where_secrets_call_for_it():
    """Hiding one coin always would let the other player guess it every turn."""
    game = coins()
    arena = Arena(game, wb.train(game, 0.25, progress=False), 1)
    hidden = [arena.replay(index).history[0] for index in range(150)]
    assert min(hidden.count(f"hide {coin}") for coin in (1, 2, 3)) > 15


def test_it_plays_for_the_score():
    game = coins(score=lambda s, rules, seat: 1000 * s.coins[seat], best_score="lowest")
    bot = wb.train(game, 0.1, progress=False)
    assert Arena(game, bot, 1).play(0, 200).scores.mean() < 1100


def test_a_seed_names_one_bot_on_any_machine_and_any_number_of_workers(nothing_cached):
    hashes = [wb.train(NOUGHTS, 0.02, workers=n, progress=False).hash for n in (1, 2)]
    assert hashes == ["899bb81d549d"] * 2
    assert wb.train(NOUGHTS, 0.02, seed=1, progress=False).hash not in hashes


def test_an_interrupted_training_carries_on_to_the_same_bot(nothing_cached, monkeypatch):
    whole = Training(NOUGHTS, 60_000, [7], None).run(1)
    stopped, batches = Training(NOUGHTS, 60_000, [7], None), []

    def is_thirteenth(progress):
        batches.append(progress.batches)
        return len(batches) == 13

    run_until(is_thirteenth, stopped, monkeypatch)
    assert stopped.bot_so_far().notes == ["Its training was stopped early."]
    assert Training(NOUGHTS, 60_000, [7], None).run(1).hash == whole.hash
    assert batches[12:14] == [12, 12]


def test_a_long_training_meets_replies_and_survives_a_stop_within_one(nothing_cached, monkeypatch):
    for name, value in {"LONG_TRAINING": 10**5, "FEW_ROWS": 0, "REPLY_BATCHES": 4}.items():
        monkeypatch.setattr(trainer, name, value)
    whole, stopped = (Training(NOUGHTS, 120_000, [8], None) for _ in range(2))
    bot, learners = whole.run(1), []
    assert whole.trainers[0].progress.played[FIRST_REPLY] > 0

    def is_well_into_a_reply(progress):
        if progress.replying and len(learners) < 3:
            learners.append(progress.weights().hash)
        return len(learners) == 3

    run_until(is_well_into_a_reply, stopped, monkeypatch)
    assert set(learners) == {stopped.bot_so_far().trainings[0].hash}
    assert Training(NOUGHTS, 120_000, [8], None).run(1).hash == bot.hash


def test_a_bot_that_also_trains_on_a_variant_plays_both():
    def gain(s, rules, move, dice):
        """Below zero another guess is best."""
        return 3 if move.kind == GUESS and move.a == 1 + (s.scores[0] < 0) else 1

    def setup(s, rules, dice):
        s.scores[0] = s.scores[1] = -40 if rules.goal == 1 else 0

    game = coins(setup=setup).variant(gain=gain)
    below_zero = game.variant(goal=1)
    narrow, wide = (wb.train(game, 0.1, also=also, progress=False) for also in ([], below_zero))
    assert share(below_zero, wide, narrow, 200)[0] > 0.9
    assert share(game, wide, narrow, 200)[0] > 0.4
    with pytest.raises(wb.BadInput, match="tic-tac-toe is not one"):
        wb.train(game, also=[NOUGHTS])


def offer_leap(s, rules, moves):
    if s.hidden == 2 and not s.leapt[s.player]:
        moves.offer()


def leap(s, rules, move, dice):
    s.leapt[s.player] = True
    s.scores[s.player] += 6


def test_a_bot_adapts_to_a_new_field_and_a_new_move(tmp_path):
    base = wb.train(coins(), 0.25, progress=False)
    game = coins(learning=wb.Learning(weights=base.save(tmp_path / "coins.bot")))
    leaps = game.variant(leapt=wb.state_field(False, 2), leap=wb.new_move(offer_leap, leap))
    used = Arena(leaps, wb.train(leaps, 0.08, progress=False), 1)
    assert sum("leap" in used.replay(index).history for index in range(40)) >= 38
    assert used.bots[0].learned.decisions > base.decisions


def test_a_faulty_rule_is_blamed_by_its_line():
    def gain(s, rules, move, dice):
        return s.coins[2] if move.kind == GUESS else 1

    with pytest.raises(wb.RuleError, match=r"(?s)while a bot trained.*s\.coins\[2\]"):
        wb.train(coins().variant(gain=gain), 0.01, progress=False)


def test_notes_say_what_is_clear_and_nothing_else():
    def notes(*trials):
        return wb.LearnedBot("coins", (untrained(0, ()),), (), 1.0, 9, trials).notes

    assert notes(Trial(9, "rusher", 400, 0.4, 0.5, 0.3)) == ["It does worse than the bot rusher."]
    assert "still improving" in notes(Trial(9, HALFWAY, 400, 0.6, 0.5, 0.3))[0]
    assert not notes(Trial(9, "rusher", 20, 0.4, 0.5, 0.3), Trial(9, HALFWAY, 20, 0.6, 0.5, 0.3))
    assert not notes(Trial(5, "rusher", 400, 0.1, 0.5, 0.3))


def test_a_games_own_bot_wins_the_name():
    game = coins(bots={"learned": lambda s, rules, moves, dice: moves[0]})
    assert set(Arena(game, "learned", 0).replay(0).history) == {"hide 1", "guess 1"}
