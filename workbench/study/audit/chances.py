"""Who was ahead at each point of a game. Every study takes its leads and comebacks from here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from workbench.bots.trace import Trace
from workbench.study.audit.survey import Survey
from workbench.study.results.ledger import Column

FEWEST_RACES = 20
LEVELS = 24
MARGIN = 0.2
"""The lead, in chances of winning, that is more than the judge's noise."""
CLEAR_LEAD = 0.6
STAGES = np.arange(0, 100, 10)
MOST_FITTED = 40_000
NEWTON_STEPS = 12

Judge = Callable[[Trace], Column]
"""Gives a row of chances for each judged position."""


@dataclass(frozen=True)
class Race:
    """Who was ahead in one game. In a game against the rules, the rules are a side too."""

    trace: Trace
    chances: Column
    """A row for each judged position, and a column for each side."""
    won: Column

    @property
    def lead(self) -> Column:
        """How far the eventual winner was ahead of the best of the others."""
        best = [self.chances[:, side].max(axis=1) for side in (self.won, ~self.won)]
        return np.asarray(best[0] - best[1])

    @property
    def is_comeback(self) -> bool:
        """Whether the winner had been clearly behind. A game's own metric has the last word."""
        return bool(self.trace.metrics.get("comeback", -self.lead.min() >= MARGIN) > 0)

    @property
    def lead_changes(self) -> int:
        """A side leads from when it is clearly ahead until another is, or another wins."""
        if (own := self.trace.metrics.get("lead_changes", -1)) >= 0:
            return round(own)
        leader, changes = None, 0
        for row in (*self.chances.tolist(), (self.won * 1.0).tolist()):
            best = row.index(max(row))
            if row[best] - (min(row) if leader is None else row[leader]) >= MARGIN:
                leader, changes = best, changes + (leader is not None)
        return changes

    @property
    def moves_until_clear(self) -> int:
        """Until the winner's lead is clear for good."""
        unclear = np.flatnonzero(self.lead < CLEAR_LEAD)
        judged = np.append(self.trace.judged_at, len(self.trace.kind))
        return int(judged[unclear[-1] + 1 if len(unclear) else 0])

    @property
    def left_when_clear(self) -> float:
        return 1 - self.moves_until_clear / len(self.trace.kind)

    def at_stages(self, values: Column) -> Column:
        return np.interp(STAGES * len(self.trace.kind) / 100, self.trace.judged_at, values)


def _won(trace: Trace, *, is_one_sided: bool) -> Column:
    return np.array([trace.winners[0], not trace.winners[0]]) if is_one_sided else trace.winners


def _decisive(survey: Survey) -> list[Trace]:
    is_one_sided = survey.is_one_sided
    judged = (trace for trace in survey.finished if len(trace.standing))
    return [t for t in judged if len({*_won(t, is_one_sided=is_one_sided)}) == 2]


def judge_of(survey: Survey) -> Callable[[Trace], Race] | None:
    """None unless enough games had a winner and a loser to calibrate on."""
    traces, is_one_sided = _decisive(survey), survey.is_one_sided
    if len(traces) < FEWEST_RACES:
        return None
    calibrate = _from_values if traces[0].is_by_network else _from_playouts
    judge = calibrate(traces, 1 if is_one_sided else survey.game.seats)

    def race(trace: Trace) -> Race:
        ours = judge(trace)
        chances = np.hstack([ours, 1 - ours]) if is_one_sided else ours
        return Race(trace, chances, _won(trace, is_one_sided=is_one_sided))

    return race


def races_of(survey: Survey) -> list[Race]:
    """The games that had a winner and a loser, if there are enough of them."""
    judge = judge_of(survey)
    return list(map(judge, _decisive(survey))) if judge else []


def _outcomes(traces: Sequence[Trace], sides: int) -> Column:
    return np.concatenate([np.tile(t.winners[:sides], len(t.standing)) for t in traces])


def _from_playouts(traces: Sequence[Trace], sides: int) -> Judge:
    """Playouts misjudge better players, so each verdict becomes how often it led to a win."""

    def level(trace: Trace) -> Column:
        return np.asarray(np.rint(np.clip(trace.standing[:, :sides], 0, 1) * LEVELS).astype(int))

    levels = np.concatenate([level(trace).ravel() for trace in traces])
    seen, wins = (np.bincount(levels, w, LEVELS + 1) for w in (None, _outcomes(traces, sides)))
    met = seen > 0
    fitted = scipy.optimize.isotonic_regression(wins[met] / seen[met], weights=seen[met]).x
    table = np.interp(np.arange(LEVELS + 1), np.flatnonzero(met), fitted)
    return lambda trace: np.asarray(table[level(trace)])


def _from_values(traces: Sequence[Trace], sides: int) -> Judge:
    """Each seat's network knows only its own view, so a logistic fit weighs their latest values."""
    usual_moves = float(np.mean([len(trace.kind) for trace in traces]))
    has_one_winner = sides > 1 and all(trace.winners.sum() == 1 for trace in traces)

    def features(trace: Trace) -> Column:
        rows, seats = trace.standing.shape
        is_mover = trace.seat[trace.judged_at, None] == np.arange(seats)
        valued_at = np.maximum.accumulate(np.where(is_mover, np.arange(rows)[:, None], 0))
        own = np.take_along_axis(trace.standing, valued_at, axis=0)
        rivals = (own.sum(axis=1, keepdims=True) - own) / max(1, seats - 1)
        fresh = trace.standing.sum(axis=1, keepdims=True) * ~is_mover
        which = np.broadcast_to(np.eye(seats), (rows, seats, seats))
        plain = np.dstack([own, rivals, own * is_mover, rivals * is_mover, fresh, which])
        progress = np.minimum(trace.judged_at / usual_moves, 1)[:, None, None]
        return np.dstack([plain, plain * progress])[:, :sides]

    known = np.concatenate([np.concatenate(features(trace)) for trace in traces])
    some = np.random.default_rng(0).permutation(len(known))[:MOST_FITTED]
    weights = _logistic_fit(known[some], _outcomes(traces, sides)[some], len(traces))

    def judge(trace: Trace) -> Column:
        chances = scipy.special.expit(features(trace) @ weights)
        return np.asarray(
            chances / chances.sum(axis=1, keepdims=True) if has_one_winner else chances
        )

    return judge


def _logistic_fit(features: Column, won: Column, games: int) -> Column:
    """By Newton's method. The positions of one game share a result, so together they weigh one."""
    weights, ridge = np.zeros(features.shape[1]), 0.05 * len(won) / games
    for _ in range(NEWTON_STEPS):
        chances = scipy.special.expit(features @ weights)
        curve = (features.T * (chances * (1 - chances))) @ features + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curve, features.T @ (won - chances) - ridge * weights)
    return weights
