"""Findings on the course of a game: decisions, lead changes, drama and decisiveness."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.bots.trace import Trace
from workbench.study.audit.chances import STAGES, Race
from workbench.study.audit.finding import ALARM_ALPHA, Finding, unmeasured
from workbench.study.audit.survey import Survey
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.page import Bars, Curves
from workbench.study.results.ledger import Column
from workbench.study.text import count_of

FEWEST_DECISIONS = 0.1
MOST_LEFT = 2 / 3
LOPSIDED = 0.75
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


def comebacks_of(survey: Survey, races: list[Race]) -> Estimate:
    won = [race for race in races if race.trace.winners.any()]
    came_back = np.array([race.is_comeback for race in won], bool)
    return survey.mean("Comebacks", came_back, of=[race.trace for race in won])


def drama(survey: Survey, races: list[Race]) -> Finding:
    races = [race for race in races if race.trace.winners.any()]
    if len(races) < 2:
        return unmeasured(NO_WINNER)
    deficits = [np.maximum(-race.lead, 0) for race in races]
    of = [race.trace for race in races]
    trailed = survey.mean("Drama", [deficit.mean() for deficit in deficits], share=True, of=of)
    comebacks = comebacks_of(survey, races)
    text = (
        f"In {comebacks} of wins, the winner had been clearly behind. Over a whole game, the "
        f"winner's chances trail by {_told(trailed).replace('%', '')} points on average."
    )
    chances = [race.at_stages(race.chances[:, race.won].max(axis=1)) for race in races]
    deepest = max(races, key=lambda race: (race.is_comeback, -race.lead.min()))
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
