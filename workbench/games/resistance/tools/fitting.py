"""Fitting the humanlike bot's habits: count what people did in each case that it tells apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

import workbench as wb
from workbench.games.resistance import habits, humanlike
from workbench.games.resistance.groups import MOST_PLAYERS
from workbench.games.resistance.judgement import Memory
from workbench.games.resistance.roles import is_spy
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Kind, State
from workbench.games.resistance.tools.beside import bots_table, people_table
from workbench.games.resistance.tools.referee import Played

PRIOR_CASES = 10
"""A rare case leans towards those like it, as if they had been seen in it this many times."""
PICK_ROUNDS, PICK_DRAWS = 40, 8
SIMULATED_GAMES = 6_000
FOCUSES = (1.0, 1.5, 2.0, 3.0, 4.5, 7.0)
DIGITS = 4  # significant ones


class _Counts:
    def __init__(self) -> None:
        self.votes = np.zeros((habits.VOTE_CASES, 2))  # by case: noes and yeses
        self.cards = np.zeros((habits.CARD_CASES, 2))
        self.candidates: list[list[int]] = []  # for each proposal, each seat's case
        self.picked: list[list[int]] = []
        self._memories: list[Memory] = []

    def add(self, game: Played) -> None:
        self._memories = [Memory() for _ in range(game.setup.players)]
        game.watch(self._note)

    def _note(self, s: State, rules: Rules, move: wb.Move) -> None:
        memory = self._memories[s.player]
        if move.kind in (Kind.APPROVE, Kind.REJECT):
            self.votes[humanlike.vote_case(s, rules, memory), int(move.kind == Kind.APPROVE)] += 1
        elif move.kind in (Kind.SUCCESS, Kind.SABOTAGE) and is_spy(s, s.player):
            self.cards[humanlike.card_case(s, rules), int(move.kind == Kind.SABOTAGE)] += 1
        elif move.kind == Kind.PICK:
            if not s.team:
                self.candidates.append([-1] * MOST_PLAYERS)
                self.picked.append([])
                humanlike.pick_cases(s, rules, memory, self.candidates[-1])
            _, seat, _, _ = move
            self.picked[-1].append(self.candidates[-1][seat])


def fit_habits(games: Sequence[Played]) -> dict[str, list[float]]:
    counts = _Counts()
    for game in games:
        counts.add(game)
    votes = counts.votes.reshape(habits.OUTLOOKS, habits.TABLE_SIZES, -1, 2)
    approve = _chances(votes, pooled_over=1)
    pick = _pick_weights(np.array(counts.candidates), counts.picked)
    sabotage = _chances(counts.cards.reshape(habits.TABLE_SIZES, -1, 2), pooled_over=0)

    def tables(focus: float, best_guess: float) -> dict[str, list[float]]:
        return {
            "approve": _rounded(_focused_votes(approve, focus)),
            "pick": _rounded(_focused_picks(pick, focus)),
            "sabotage": _rounded(sabotage),
            "best_guess": [round(best_guess, DIGITS)],
        }

    def played(focus: float, best_guess: float) -> pd.DataFrame:
        repeats = -(-SIMULATED_GAMES // len(games))
        return bots_table(games, "humanlike", repeats, 0, habits=tables(focus, best_guess))

    # Logs leave out the talk, from which people learn more than the record shows. The bot may not
    # peek, so its rebels make up for that by following the record more strictly than people did.
    people = people_table(games)
    by_focus = [_missions_won(played(focus, 1)) for focus in FOCUSES]
    focus = _setting(_missions_won(people), FOCUSES, by_focus)
    by_skill = [played(focus, skill).merlin_found.mean() for skill in (0, 1)]
    return tables(focus, _setting(people.merlin_found.mean(), (0, 1), by_skill))


def _missions_won(table: pd.DataFrame) -> float:
    return float((table.merlin_found.notna() | (table.rebels_win == 1)).mean())


def _setting(wanted: float, settings: Sequence[float], figures: Sequence[float]) -> float:
    """The setting that gives the wanted figure, read off the line through those tried."""
    if np.isnan([wanted, *figures]).any():
        return 1.0
    rising = int(np.argmax(figures)) + 1  # past its peak, a setting only does harm
    return float(np.interp(wanted, np.maximum.accumulate(figures[:rising]), settings[:rising]))


def _focused_votes(approve: NDArray[Any], focus: float) -> NDArray[Any]:
    """Stretch the log-odds of a rebel's vote about their mean over its opinions of the team."""
    chances = approve.reshape(habits.OUTLOOKS, -1, habits.OPINIONS).copy()
    odds = logit(chances[humanlike.IN_THE_DARK])
    middle = odds.mean(axis=1, keepdims=True)
    chances[humanlike.IN_THE_DARK] = expit(middle + focus * (odds - middle))
    return chances


def _focused_picks(pick: NDArray[Any], focus: float) -> NDArray[Any]:
    weights = pick.reshape(habits.OUTLOOKS, -1).copy()
    weights[humanlike.IN_THE_DARK] **= focus
    scaled: NDArray[Any] = weights / weights.max(axis=1, keepdims=True)
    return scaled


def _rounded(values: NDArray[Any]) -> list[float]:
    return [float(f"{value:.{DIGITS}g}") for value in values.flat]


def _chances(counts: NDArray[Any], pooled_over: int) -> NDArray[Any]:
    pooled = counts.sum(axis=pooled_over, keepdims=True) + 0.5
    padded = counts + PRIOR_CASES * pooled / pooled.sum(axis=-1, keepdims=True)
    chances: NDArray[Any] = padded[..., 1] / padded.sum(axis=-1)
    return chances


def _pick_weights(candidates: NDArray[Any], picked: list[list[int]]) -> NDArray[Any]:
    """Weights with which drawing teams takes each kind of candidate as often as people did."""
    seen = np.bincount([case for team in picked for case in team], minlength=habits.PICK_CASES)
    candidates = np.tile(candidates, (PICK_DRAWS, 1))
    in_team = np.arange(MOST_PLAYERS) < np.tile(list(map(len, picked)), PICK_DRAWS)[:, None]
    # Drawing by weight without replacement is a race between exponential clocks.
    clocks = np.random.RandomState(0).exponential(size=candidates.shape)
    clocks[candidates < 0] = np.inf
    weights = np.ones(habits.PICK_CASES)
    for _ in range(PICK_ROUNDS):
        order = np.argsort(clocks / weights[candidates], axis=1)
        drawn = np.take_along_axis(candidates, order, axis=1)[in_team]
        expected = np.bincount(drawn, minlength=habits.PICK_CASES) / PICK_DRAWS
        weights *= ((seen + 1) / (expected + 1)) ** 2
        weights = weights.clip(1e-2, 1e2)
    return weights
