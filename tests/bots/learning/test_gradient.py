"""The gradient against finite differences of the objective, on one game in double precision."""

import numpy as np
import pytest

from tests.toys import coins
from workbench.bots.backends import Stop
from workbench.bots.learning import gradient, practice
from workbench.bots.learning.progress import Progress
from workbench.bots.learning.recipe import FROM_NOTHING, untrained
from workbench.bots.learning.shards import PRACTISE, Shards
from workbench.bots.learning.trainer import Trainer
from workbench.bots.network.records import DENSE, FIXED_ROWS, SEAT_BIAS, VALUE, VALUE_SLOPE

BONUS = 0.3


def standing(s, rules, seat):
    return 0.5 + (s.scores[seat] - s.scores[1 - seat]) / 40


def first_move(s, rules, moves, dice):
    return moves[0]


def features(s, rules, move, found):
    found.add(move.a == s.coins[s.player])


def test_the_gradient_matches_finite_differences():
    game = coins(standing=standing, features=features, bots={"first": first_move})
    progress = Progress(untrained(0, []), len(game.kinds))
    trainer = Trainer(game, ["first"], progress, FROM_NOTHING, 0, 10**6)
    for _ in range(12):
        trainer.advance()
    shards = Shards(game, ["first"], progress, 0, Stop(), compiled=False)
    (context, lesson), _ = shards._parts[0]
    rows = progress.rows[0, : progress.used].astype(np.float64)
    for seat in context.seats[:2]:
        seat.network.rows = rows
    shards.objective, lesson.fewest_games = {"entropy_bonus": BONUS, "advantage_scale": 1.0}, 1
    shards.play(PRACTISE, 0, [1.0], 1, None)
    found = lesson.gradient.rows[: progress.used].copy()

    def replayed():
        """For each decision: its seat, its value, the chosen log chance, and the bonus."""
        practice.practise(context, lesson)
        mind, table = context.mind, []
        for index in range(1, mind.step_count + 1):
            step = mind.steps[index]
            logs = np.array(mind.log_chances[mind.steps[index - 1].chances : step.chances])
            bonus = step.entropy + gradient.BARRIER * logs.mean()
            table.append((step.seat, step.value, logs[step.chosen], bonus))
        return np.array(table).T

    seats, values, _, _ = replayed()
    returns, targets = [2.0 * won - 1 for won in context.state.winners], np.zeros(len(seats))
    for at in reversed(range(len(seats))):
        targets[at] = returns[int(seats[at])]
        returns[int(seats[at])] = values[at] + gradient.TRACE_DECAY * (targets[at] - values[at])

    def objective():
        _, now, logs, bonus = replayed()
        return ((targets - values) * logs + BONUS * bonus - (targets - now) ** 2 / 2).sum()

    learned = FIXED_ROWS + np.flatnonzero(np.abs(found[FIXED_ROWS:]).sum(axis=1) > 1e-3)
    parts = {lesson.gradient.parts[row] for row in learned[::3]}
    assert parts == {gradient.READOUT, gradient.FIRST_INPUT, gradient.FIRST_INPUT + 1}
    generator = np.random.default_rng(0)
    for row in [VALUE, VALUE_SLOPE, DENSE, DENSE + 7, SEAT_BIAS, SEAT_BIAS + 1, *learned[::3]]:
        nudge = generator.normal(size=64) * 3e-4 + np.sign(found[row]) * 3e-4
        rows[row] += nudge
        above = objective()
        rows[row] -= 2 * nudge
        below = objective()
        rows[row] += nudge
        assert (above - below) / 2 == pytest.approx(found[row] @ nudge, rel=0.03, abs=3e-6), row
