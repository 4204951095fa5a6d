"""The finding on skill against luck."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.bots.arena import Arena
from workbench.bots.backends import Stop
from workbench.bots.lineup import Bots
from workbench.engine.game import Game
from workbench.study.audit.finding import ALARM_ALPHA, Finding
from workbench.study.audit.survey import Survey
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Example, Status
from workbench.study.results.ledger import Column
from workbench.study.running.runner import Runner
from workbench.study.skill.matchup import EVEN, Matchup, Score
from workbench.study.skill.ratings import RESAMPLES, resampled
from workbench.study.stats.intervals import SHARES

LEAST_EDGE = 0.1
"""Choices do not matter if thought shows no edge, and clearly less than this over 50%."""
NO_LUCK = 0.01
FEWEST_GAMES = 100
REPLAYS = 4
FEWEST_DEALS = 20
NOT_MEASURED = Estimate(math.nan, math.nan, math.nan)


def skill_and_luck(survey: Survey, runner: Runner) -> Finding:
    job = replace(survey.job, games=max(FEWEST_GAMES, survey.job.games))
    bot = next((name for name in job.unplayed.bots if name != "random"), "search:100")
    matchup = Matchup(job, bot, "random", survey.is_one_sided)
    runner.play(matchup.jobs)
    score = matchup.score(runner)
    edge, sure = replace(score.estimate(), name="Score against random"), score.estimate(ALARM_ALPHA)
    has_chance = runner.each(_has_chance, job.game, [(job.seating[0], job.seed)])[0]
    luck, spread = _luck(survey, runner) if has_chance else (NOT_MEASURED, NOT_MEASURED)
    against = f"{bot} scores {edge} against random play, where 50% is no better"
    # Against a hard game even the best bot seldom wins, so little of an edge is to be had.
    room = min(1.0, 2 * survey.winners.mean()) if survey.is_one_sided else 1.0
    status: Status
    if edge.low > EVEN and (sure.low > EVEN or survey.is_one_sided):
        status, text = "fine", f"Skill tells: {against}."
    elif sure.high < EVEN + LEAST_EDGE * room:
        opening = "It plays like a coin toss" if luck.games else "Choices make no difference"
        status, text = "problem", f"{opening}: {against}."
    else:
        status, text = "note", f"It is not clear that skill tells: {against}."
    fixing = "Fixing the deal and the order of the dice settles"
    if not has_chance:
        text += " No deal or dice changed any game, so there is no luck to measure."
    elif not luck.games:
        text += " The outcome never varied between equals, so there is no luck to measure."
    elif luck.low >= NO_LUCK:
        text += (
            f" {fixing} {luck} of the outcome: from one such run of luck to another, a win rate "
            f"swings by about {spread.value * 100:.0f} points."
        )
    elif luck.high < EVEN and status != "problem":
        text += f" {fixing} at most {luck.high:.0%} of the outcome."
    bars = {"score against random": edge} | ({"settled by the dice": luck} if has_chance else {})
    figures = {figure.name: figure for figure in (edge, luck, spread) if figure.games}
    return Finding(status, text, figures, Bars("Skill and luck", bars), _upset(score))


def _upset(score: Score) -> Example:
    """A game that the thinking bot lost, if there is one."""
    results = score.played[0]
    lost = np.flatnonzero(~results.outcomes.winners[:, 0])
    index = int(lost[0]) if len(lost) else 0
    caption = f"a game that {score.bot} {'fails to win' if len(lost) else 'wins'} in the first seat"
    return Example(caption, partial(results.replay, index))


def _luck(survey: Survey, runner: Runner) -> tuple[Estimate, Estimate]:
    """The share of the variance in winning that lies between runs of dice, and its square root.

    Dice can be fixed in their order, or for each seat's nth move of each kind. Either way loses the
    luck that choices shift to another use, so the one that keeps more is taken.
    """
    job = survey.job
    deals = max(FEWEST_DEALS, job.games // (2 * REPLAYS))
    bots = job.seating[0]
    found = []
    for by_move in (False, True)[
        : 1 + runner.each(_rolls_in_play, job.game, [(bots, job.seed)])[0]
    ]:
        calls = [(bots, job.seed, deal, by_move) for deal in range(deals)]
        rates = runner.each(_win_rates, job.game, calls, games_each=REPLAYS)
        found.append(luck_of(np.array(rates)))
    return max(found, key=lambda pair: pair[0].value if pair[0].games else 0)


def _rolls_in_play(game: Game, bots: Bots, seed: int, stop: Stop | None) -> bool:
    arena = Arena(game, bots, seed, stop=stop)
    return any(arena.replay(index)._frames[-1].drawn for index in range(REPLAYS))


def luck_of(rates: Column) -> tuple[Estimate, Estimate]:
    """From each seat's win rate (a column) in the replays of each run of dice (a row)."""
    deals, seats = rates.shape
    seen = _variances(rates, np.full((1, deals), 1 / deals), deals)
    # Resampling cannot show a run of dice that was never seen, so each kind of one is made up.
    weights = np.random.default_rng(0).dirichlet(np.ones(deals + 1), RESAMPLES)
    unseen = (np.vstack([rates, np.full(seats, rate)]) for rate in (0, EVEN, 1))
    plausible = np.stack([_variances(table, weights, deals) for table in unseen], axis=1)
    games = deals * REPLAYS * bool(rates.std(axis=0).any() or (rates % 1).any())
    luck = resampled("Luck", seen[0, 0], plausible[0], games, SHARES)
    spread = resampled("Spread across dice", seen[1, 0], plausible[1], games, (0, EVEN))
    return replace(luck, is_share=True), replace(spread, is_share=True)


def _variances(rates: Column, weights: Column, deals: int) -> Column:
    """For each row of weights: the share of the variance between runs, and that variance's root."""
    within = (weights @ (rates * (1 - rates))).mean(axis=1) * REPLAYS / (REPLAYS - 1)
    apart = (weights @ rates**2 - (weights @ rates) ** 2).mean(axis=1) * deals / (deals - 1)
    between = np.maximum(apart - within / REPLAYS, 0)
    return np.array([between / np.maximum(between + within, 1e-12), np.sqrt(between)])


def _has_chance(game: Game, bots: Bots, seed: int, stop: Stop | None) -> bool:
    """Whether any of a few games goes otherwise when nothing but its dice are changed."""
    for index in range(FEWEST_DEALS):
        one, other = (
            Arena(game, bots, seed, stop=stop, dice_of=deal).play(index, 1)
            for deal in (index, index + FEWEST_DEALS)
        )
        if not all(
            np.array_equal(getattr(one, column), getattr(other, column))
            for column in ("signature", "winners", "ending", "length")
        ):
            return True
    return False


def _win_rates(
    game: Game, bots: Bots, seed: int, deal: int, by_move: bool, stop: Stop | None
) -> Column:
    arena = Arena(game, bots, seed, stop=stop, dice_of=deal, dice_by_move=by_move)
    batch = arena.play(deal * REPLAYS, REPLAYS)
    return np.asarray(batch.winners.sum(axis=0) / REPLAYS)
