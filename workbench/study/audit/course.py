"""Findings on the course of a game: decisions, lead changes, drama and decisiveness."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from workbench.bots.trace import Trace
from workbench.study.audit.finding import ALARM_ALPHA, Finding, unmeasured
from workbench.study.audit.survey import Survey
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.page import Bars, Curves
from workbench.study.results.ledger import Column
from workbench.study.text import count_of

FEWEST_DECISIONS = 0.1
FEWEST_RACES = 20
LEVELS = 24
MARGIN = 0.2
"""The lead, in chances of winning, that is more than the playouts' noise."""
CLEAR_LEAD = 0.6
MOST_LEFT = 2 / 3
LOPSIDED = 0.75
STAGES = np.arange(0, 100, 10)
STAGE_AXIS = "how far through the game (%)"
NO_WINNER = "too few games had a winner"


def decisions(survey: Survey) -> Finding:
    traces = [trace for trace in survey.traces if len(trace.legal)]
    if not traces:
        return Finding("problem", "The game is over before anyone has moved.")
    shares = [(trace.legal > 1).mean() for trace in traces]
    real, sure = (
        survey.mean("Real decisions", shares, share=True, alpha=a, of=traces)
        for a in (ALPHA, ALARM_ALPHA)
    )
    branching = survey.mean("Branching", [trace.legal.mean() for trace in traces], of=traces)
    is_thin = sure.high < FEWEST_DECISIONS
    text = (
        f"{'Only ' * is_thin}{_told(real)} of moves are a real choice, and a player has "
        f"{_told(branching)} legal moves on average."
    )
    along = [trace.legal[STAGES * len(trace.legal) // 100] for trace in traces]
    widest = max(traces, key=lambda trace: trace.legal.max())
    return Finding(
        "problem" if is_thin else "fine",
        text,
        {figure.name: figure for figure in (real, branching)},
        _by_stage(survey, "Legal moves", along, traces),
        survey.example(f"with a choice of {widest.legal.max():,}", [widest]),
    )


def _told(figure: Estimate) -> str:
    """With its interval, unless every game gave the same."""
    return repr(figure) if figure.spread > 1e-9 else figure.brief


def _by_stage(
    survey: Survey, title: str, rows: Sequence[Column], of: Sequence[Trace], *, share: bool = False
) -> Curves:
    line = [survey.mean(title, column, share=share, of=of) for column in np.array(rows).T]
    return Curves(title, STAGE_AXIS, STAGES.tolist(), {title: line})


@dataclass(frozen=True)
class Race:
    """Who was ahead in one game. In a game against the rules, the rules are a side too."""

    trace: Trace
    chances: Column
    """A row for each judged position, and a column for each side."""
    won: Column

    @classmethod
    def of(cls, trace: Trace, *, is_one_sided: bool) -> Race:
        if not is_one_sided:
            return cls(trace, trace.standing, trace.winners)
        ours, won = trace.standing[:, 0], trace.winners[0]
        return cls(trace, np.column_stack([ours, 1 - ours]), np.array([won, not won]))

    @property
    def lead(self) -> Column:
        """How far the eventual winner was ahead of the best of the others."""
        best = [self.chances[:, side].max(axis=1) for side in (self.won, ~self.won)]
        return np.asarray(best[0] - best[1])

    @property
    def lead_changes(self) -> int:
        """A side leads from when it is clearly ahead until another is, or another wins."""
        leader, changes = None, 0
        for row in (*self.chances, self.won * 1.0):
            best = int(row.argmax())
            if row[best] - (row.min() if leader is None else row[leader]) >= MARGIN:
                leader, changes = best, changes + (leader is not None)
        return changes

    @property
    def left_when_clear(self) -> float:
        """The share of the moves still to come once the winner's lead is clear for good."""
        unclear = np.flatnonzero(self.lead < CLEAR_LEAD)
        moves = len(self.trace.kind)
        clear_from = np.append(self.trace.judged_at, moves)[unclear[-1] + 1 if len(unclear) else 0]
        return float(1 - clear_from / moves)

    def at_stages(self, values: Column) -> Column:
        return np.interp(STAGES * len(self.trace.kind) / 100, self.trace.judged_at, values)


def races_of(survey: Survey) -> list[Race]:
    """The games that had a winner and a loser, if there are enough of them to calibrate on."""
    is_one_sided = survey.is_one_sided
    every = (Race.of(trace, is_one_sided=is_one_sided) for trace in survey.finished)
    races = [race for race in every if len(race.chances) and 0 < race.won.sum() < len(race.won)]
    if len(races) < FEWEST_RACES:
        return []
    return _calibrated(races, sides=1 if is_one_sided else survey.game.seats)


def _calibrated(races: list[Race], sides: int) -> list[Race]:
    """Playouts misjudge better players, so each verdict becomes how often it led to a win."""

    def level(chances: Column) -> Column:
        return np.asarray(np.rint(np.clip(chances[:, :sides], 0, 1) * LEVELS).astype(int))

    levels = np.concatenate([level(race.chances).ravel() for race in races])
    won = np.concatenate([np.tile(race.won[:sides], len(race.chances)) for race in races])
    seen, wins = (np.bincount(levels, weights, LEVELS + 1) for weights in (None, won))
    table = np.zeros(LEVELS + 1)
    met = seen > 0
    table[met] = scipy.optimize.isotonic_regression(wins[met] / seen[met], weights=seen[met]).x
    fitted = (table[level(race.chances)] for race in races)
    return [
        replace(race, chances=np.hstack([ours, 1 - ours]) if sides == 1 else ours)
        for race, ours in zip(races, fitted, strict=True)
    ]


def lead_changes(survey: Survey, races: list[Race]) -> Finding:
    if not races:
        return unmeasured(NO_WINNER)
    counts = np.array([race.lead_changes for race in races])
    of = [race.trace for race in races]
    each = survey.mean("Lead changes a game", counts, of=of)
    rate = survey.mean("Lead changes a move", counts / [len(trace.kind) for trace in of], of=of)
    text = f"The likely winner never changed, in any of {len(races):,} games."
    if counts.any():
        moves = count_of(round(sum(len(r.trace.kind) for r in races) / counts.sum()), "move")
        text = f"The likely winner changes {each} times a game, or once in {moves}."
    groups = {"none": counts == 0, "one": counts == 1, "two": counts == 2, "more": counts > 2}
    bars = {
        label: survey.mean(f"Lead changes: {label}", games, of=of)
        for label, games in groups.items()
    }
    most = [race.trace for race, count in zip(races, counts, strict=True) if count == counts.max()]
    return Finding(
        "fine" if counts.any() else "note",
        text,
        {figure.name: figure for figure in (each, rate)},
        Bars("Games by their number of lead changes", bars),
        survey.example(f"with {count_of(counts.max(), 'lead change')}", most),
    )


def drama(survey: Survey, races: list[Race]) -> Finding:
    races = [race for race in races if race.trace.winners.any()]
    if len(races) < 2:
        return unmeasured(NO_WINNER)
    deficits = [np.maximum(-race.lead, 0) for race in races]
    of = [race.trace for race in races]
    trailed = survey.mean("Drama", [deficit.mean() for deficit in deficits], share=True, of=of)
    comebacks = survey.mean("Comebacks", [deficit.max() >= MARGIN for deficit in deficits], of=of)
    text = (
        f"In {comebacks} of wins, the winner had been clearly behind. Over a whole game, the "
        f"winner's chances trail by {_told(trailed).replace('%', '')} points on average."
    )
    chances = [race.at_stages(race.chances[:, race.won].max(axis=1)) for race in races]
    deepest = max(races, key=lambda race: -race.lead.min())
    return Finding(
        "fine" if comebacks.value else "note",
        text,
        {figure.name: figure for figure in (trailed, comebacks)},
        _by_stage(survey, "The eventual winner's chances", chances, of, share=True),
        survey.example(
            "the greatest comeback" if comebacks.value else "the closest", [deepest.trace]
        ),
    )


def decisiveness(survey: Survey, races: list[Race]) -> Finding:
    if not races:
        return unmeasured(NO_WINNER)
    of = [race.trace for race in races]
    shares = np.array([race.left_when_clear for race in races])
    left, sure = (
        survey.mean("Decisiveness", shares, share=True, alpha=a, of=of)
        for a in (ALPHA, ALARM_ALPHA)
    )
    is_early = sure.low > MOST_LEFT
    text = f"Once the outcome is clear, {_told(left)} of the game is still to be played."
    if has_secrets := survey.game.has_secrets:
        text += " That is to someone who sees every secret: the players may not know it yet."
    is_lopsided = np.mean([race.won for race in races], axis=0).max() > LOPSIDED
    if is_early:
        cause = ", because one side nearly always wins" * bool(is_lopsided)
        text = f"Games are settled early{cause}. {text}"
    settled = [1 - share <= STAGES / 100 + 1e-9 for share in shares]
    return Finding(
        "fine" if not is_early else "note" if is_lopsided or has_secrets else "problem",
        text,
        {left.name: left},
        _by_stage(survey, "Games whose outcome is already clear", settled, of, share=True),
        survey.example("settled the earliest", [races[shares.argmax()].trace]),
    )
