"""Fitting the humanlike bot's habits: count what people did in each case that it tells apart."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import workbench as wb
from workbench.games.resistance import habits, humanlike
from workbench.games.resistance.groups import FEWEST_PLAYERS, MOST_PLAYERS
from workbench.games.resistance.judgement import Memory
from workbench.games.resistance.roles import is_spy
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Kind, State
from workbench.games.resistance.tools.beside import bots_table, people_table
from workbench.games.resistance.tools.calibration import (
    SETTINGS,
    USUAL_GUESS,
    bent,
    calibrated,
    wanted_figures,
)
from workbench.games.resistance.tools.referee import Played

PRIOR_CASES = 10
"""A rare case leans towards those like it, as if they had been seen in it this many times."""
PICK_ROUNDS, PICK_DRAWS = 40, 8
SIMULATED_GAMES, MOST_REPEATS = 4_000, 20
"""For each try at one size of table."""
PICK_FOCUS = 4.0
"""The power of a rebel's weights: people know more than the record shows."""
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

    pick = _focused_picks(pick, PICK_FOCUS)
    settings = np.zeros((habits.TABLE_SIZES, SETTINGS))
    guesses = np.full(habits.TABLE_SIZES, USUAL_GUESS)

    def tables() -> dict[str, list[float]]:
        votes = [bent(approve[:, size], each) for size, each in enumerate(settings)]
        return {
            "approve": _rounded(np.stack(votes, axis=1)),
            "pick": _rounded(pick),
            "sabotage": _rounded(sabotage),
            "best_guess": _rounded(guesses),
        }

    def play(players: int, tried: NDArray[Any], guess: float) -> pd.DataFrame:
        settings[players - FEWEST_PLAYERS], guesses[players - FEWEST_PLAYERS] = tried, guess
        own = [game for game in games if game.setup.players == players]
        repeats = min(MOST_REPEATS, -(-SIMULATED_GAMES // len(own)))
        return bots_table(own, "humanlike", repeats, 0, habits=tables())

    for players, wanted in wanted_figures(people_table(games)).items():
        size = players - FEWEST_PLAYERS
        settings[size], guesses[size] = calibrated(wanted, partial(play, players))
    return tables()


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
