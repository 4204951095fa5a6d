"""Finding whether a game's shipped weights are any help in a variant.

Far from the rules that they were trained on, they hand the same bad habit to every training. One
seat may then lose for no reason in the game, and no interval can show it.
"""

import math
from concurrent.futures import Executor

import numpy as np

from workbench.bots.learning.optimiser import SHARDS
from workbench.bots.learning.progress import HALFWAY_SELF, Progress
from workbench.bots.learning.shards import Shards
from workbench.bots.learning.trainer import Trainer
from workbench.bots.network.trials import Trial, pooled

LOOKS, DECISIONS_A_MOVE = 8, 8
"""Each side's trial at one look has a move for this many decisions of a training."""
WORSE = 0.05
"""Between two, in points of win rate or of two deviations of the score."""
SURE = 1.5
"""Margins by which the fresh one must lead. A level pair would often reach one by luck."""
FEWEST_GAMES = 50
"""With fewer, a margin is too rough to go by."""


def share_to_adapt(adapted: Trainer, fresh: Trainer, pool: Executor | None) -> float:
    """How many trainings should start from the weights, going by games between two finished ones.

    Where neither start is better it is half, so that intervals cover what the choice changes.
    """
    ours, theirs = fresh.progress.weights(), adapted.progress.weights()
    table = Progress(ours, len(fresh.game.kinds))
    table.keys = np.union1d(ours.keys, theirs.keys)
    for place, weights in ((0, ours), (HALFWAY_SELF, theirs)):
        table.rows[place, : table.used] = weights.rows_for(table.keys)
    plan = fresh.game, fresh.advisers, table, fresh.seed, fresh.shards.stop
    shards = Shards(*plan, compiled=fresh.shards.is_compiled)
    moves = fresh.decisions // DECISIONS_A_MOVE // SHARDS
    worse = -WORSE * 2 * theirs.spread * min(1, 2 / fresh.game.seats)  # one seat of many does less
    trials: list[Trial] = []
    for _ in range(LOOKS):
        for side in ("fresh", "adapted"):  # a stranger may do badly in any team, so each has a turn
            if not (trial := shards.try_out(HALFWAY_SELF, len(trials), moves, pool)):
                return 1
            trials.append(trial._replace(opponent=side))
            table.trade_places(HALFWAY_SELF)
        one, other = pooled(trials)
        lead, margin = (one.gain - other.gain) / 2, math.hypot(one.margin, other.margin) / 2
        if one.games >= FEWEST_GAMES:
            if lead - SURE * margin > 0:
                return 0
            if lead + margin < worse:
                return 1
    return 0.5 if one.games >= FEWEST_GAMES and lead > worse else 1
