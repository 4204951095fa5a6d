"""Checks for every game: it ends, repeats, compiles to the same games, and can be copied."""

import copy
import pickle
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from workbench.bots import compiling
from workbench.bots.adviser import decide
from workbench.bots.arena import Arena, Batch
from workbench.bots.backends import DISAGREEMENT
from workbench.bots.lineup import read_bot
from workbench.engine import frames
from workbench.engine.blame import blaming
from workbench.engine.errors import RuleError
from workbench.engine.match import Match
from workbench.engine.state.moves import Moves
from workbench.engine.state.records import first_difference
from workbench.study.check.sample import Fault, Sample, where

BATCH = 200
_OUTSIDE_CHANCE = "Take all chance from `dice`, and keep all that changes in the state."


def plays_to_the_end(sample: Sample) -> None:
    """Games end, and every value fits its field."""
    for match in sample.matches:
        if not match.over:
            raise Fault(
                f"The same moves and dice gave another game, {where(match)}. {_OUTSIDE_CHANCE}"
            )
        for step, frame in enumerate(match._frames):
            holds_invariants(match, frame.state, f"after {step} moves")


def holds_invariants(match: Match, state: object, when: str) -> None:
    if invariants := match.game._logic.hooks["invariants"]:
        try:
            with blaming(match.game, match.seed, match.index):
                invariants(copy.copy(state), match.game.rules)
        except RuleError as error:
            raise Fault(f"An invariant is broken {when}. {error}") from None


def listing_moves_changes_nothing(sample: Sample) -> None:
    """Listing the legal moves leaves the state alone."""
    for match in sample.positions:
        state = copy.copy(match._state)
        frames.run(sample.game, "legal_moves", state, sample.game.rules, Moves())
        if changed := first_difference(match._state, state):
            raise Fault(f"legal_moves changes {changed}, {where(match)}. Do that in apply.")


def _bots(sample: Sample) -> list[str]:
    return ["random", *sample.game.scripts, "search:4"]


def compiles(sample: Sample) -> None:
    """The rules and bots compile."""
    for bot in _bots(sample):
        if reason := compiling.obstacle(sample.game, [read_bot(sample.game, bot)]):
            raise Fault(f"This cannot be compiled, so the game runs far slower:\n  {reason}")


def _is_compiled(sample: Sample, bot: str) -> bool:
    return not compiling.obstacle(sample.game, [read_bot(sample.game, bot)])


def _batch(sample: Sample, bot: str, seed: int = 0, first: int = 0, share: int = 1) -> Batch:
    compiled = _is_compiled(sample, bot)
    count = (BATCH if compiled else 8) // share
    return Arena(sample.game, bot, sample.seed + seed, compiled=compiled).play(first, count)


def _outcomes(batch: Batch) -> list[bytes]:
    columns: list[Any] = [batch.signature, batch.ending, batch.length, *batch.winners.T]
    columns += list(batch.scores.T.round(9))
    columns += [np.nan_to_num(values, nan=-1).round(9) for values in batch.metrics.values()]
    return [b"".join(column[row].tobytes() for column in columns) for row in range(batch.count)]


def speeds_agree(sample: Sample) -> None:
    """Interpreted and compiled games are the same, move for move, with every bot."""
    game, seed = sample.game, sample.seed
    longest = max(sample.matches, key=lambda match: len(match.history))
    for bot in filter(lambda bot: _is_compiled(sample, bot), _bots(sample)):
        # An interpreted search is slow, so in a long game it plays only an endgame.
        late = bot.startswith("search") and len(longest.history) > 30
        start = longest.at(len(longest.history) - 30) if late else None
        count = 1 if late else min(len(sample.matches), 20)
        arenas = [Arena(game, bot, seed, compiled=compiled) for compiled in (False, True)]
        slow, fast = (
            _endgame(sample, start, bot, compiled) if start else _outcomes(arena.play(0, count))
            for compiled, arena in zip((False, True), arenas, strict=True)
        )
        if arenas[1].fell_back:
            raise Fault(f"With {bot}, a game differs when compiled: {DISAGREEMENT}")
        for index, (one, other) in enumerate(zip(slow, fast, strict=True)):
            if one != other:
                raise Fault(f"With {bot}, game {index} of seed {seed} differs. {_OUTSIDE_CHANCE}")


def _endgame(sample: Sample, start: Match, bot: str, compiled: bool) -> list[bytes]:
    """The bot's choices over a stretch of a game."""
    match, whole = start.copy(), sample.matches[start.index]
    choices = []
    for move in whole.history[len(start.history) :]:
        choices.append(decide(match, bot, compiled=compiled))
        match.play(move)
    return ["\n".join(choices).encode()]


def bots_finish_games(sample: Sample) -> None:
    """Every scripted bot plays many games to the end with legal moves."""
    for bot in ("random", *sample.game.scripts):
        _batch(sample, bot)


def seeds_decide_games(sample: Sample) -> None:
    """A batch repeats exactly, its games differ, and another seed gives other games."""
    batch = _outcomes(_batch(sample, "random"))
    if batch != _outcomes(_batch(sample, "random")):
        raise Fault(f"Seed {sample.seed} gave two different batches. {_OUTSIDE_CHANCE}")
    if len(set(batch)) == 1:
        raise Fault("Every game is the same, even at random: no choice or die ever matters.")
    other = _outcomes(_batch(sample, "random", seed=1))
    # A small game repeats itself by chance, so only an echo of the whole batch counts there.
    shared = set(batch) & set(other) if len(set(batch)) == len(batch) else set()
    if len(shared) > len(batch) // 10 or batch in (other, [batch[0], *other[:-1]]):
        raise Fault(f"Seeds {sample.seed} and {sample.seed + 1} share games.")


def bots_leave_dice_alone(sample: Sample) -> None:
    """Whichever bots play, a seed deals and rolls the same."""
    for bot in dict.fromkeys(["random", sample.game.quick_bot]):
        compiled = _is_compiled(sample, bot)
        played = Arena(sample.game, bot, sample.seed, compiled=compiled).play(0, 1)
        # The replay is given only the moves: its dice come from the seed, with no bot at the table.
        match = Arena(sample.game, bot, sample.seed, compiled=compiled).replay(0)
        winners = tuple(map(int, np.flatnonzero(played.winners[0])))
        if (match.ending, match.winners) != (sample.game.endings[played.ending[0]], winners):
            raise Fault(f"The moves of {bot} give another result without it. {_OUTSIDE_CHANCE}")


def workers_agree(sample: Sample) -> None:
    """Threads, and a copy of the game sent to a worker, give the same games."""
    bot = sample.game.quick_bot
    whole = _outcomes(_batch(sample, bot))
    try:
        sent = Sample(pickle.loads(pickle.dumps(sample.game)), sample.seed)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise Fault(f"The game cannot be sent to another process: {error}.") from None
    with ThreadPoolExecutor(4) as pool:
        firsts = range(0, len(whole), len(whole) // 4)
        parts = pool.map(lambda first: _outcomes(_batch(sent, bot, first=first, share=4)), firsts)
    if [outcome for part in parts for outcome in part] != whole:
        raise Fault(f"Split over four threads, the games come out differently. {_OUTSIDE_CHANCE}")


def copies_are_independent(sample: Sample) -> None:
    """A match that is copied, pickled, saved or undone is equal and independent."""
    whole = min(sample.matches, key=lambda match: len(match.history))
    half = len(whole.history) // 2
    match = whole.at(half)
    before = copy.copy(match._state)
    with tempfile.TemporaryDirectory() as folder:
        loaded = Match.load(match.save(Path(folder, "match.json")), sample.game)
    twins = {"copied": match.copy(), "pickled": pickle.loads(pickle.dumps(match)), "loaded": loaded}
    for how, twin in twins.items():
        for move in whole.history[half:]:
            twin.play(move)
        differs = first_difference(whole._state, twin._state)
        while len(twin.history) > half:
            twin.undo()
        if differs := differs or first_difference(before, twin._state):
            raise Fault(f"A {how} match goes on differently: {differs}. {_OUTSIDE_CHANCE}")
    if changed := first_difference(before, match._state):
        raise Fault(f"Playing a copy changed the original: {changed}.")


def boards_draw(sample: Sample) -> None:
    """The board draws for every seat, and offers only legal moves."""
    for match in [*sample.positions, *sample.matches[:2]]:
        for seat in dict.fromkeys([None, match.player, sample.random.randrange(sample.game.seats)]):
            offered = match.scene(seat, sample.game.overlays).moves()
            if stray := offered - set(match.moves() if seat == match.player else ()):
                raise Fault(f"The scene offers {min(stray)!r}, {where(match)}. Use view.moves.")


CHECKS = (
    plays_to_the_end,
    listing_moves_changes_nothing,
    compiles,
    speeds_agree,
    bots_finish_games,
    seeds_decide_games,
    bots_leave_dice_alone,
    workers_agree,
    copies_are_independent,
    boards_draw,
)
