"""Checks for a game that ends with a score."""

import copy

import numpy as np

from workbench.engine import frames
from workbench.engine.blame import blaming
from workbench.engine.errors import RuleError
from workbench.engine.state.records import first_difference
from workbench.study.check.sample import Fault, Sample, where

FEWEST_DECIDED = 5
"""Games with a winner and a loser, below which an odd run of scores may be chance."""


def scores_can_be_read(sample: Sample) -> None:
    """`score` gives a number for every seat, and leaves the state alone."""
    game = sample.game
    # Bots that play for the score also ask for it where they cut an imagined game short.
    for match in [*sample.matches, *sample.positions * (game.played_for == "score")]:
        state = copy.copy(match._state)
        try:
            with blaming(game, match.seed, match.index):
                for seat in range(game.seats):
                    frames.run(game, "score", state, game.rules, seat)
        except RuleError as error:
            advice = " Before the end, give the score so far, or 0." * (not match.over)
            raise Fault(f"score fails {where(match)}.{advice}\n{error}") from None
        if changed := first_difference(match._state, state):
            raise Fault(f"score changes {changed}, {where(match)}. Do that in apply.")


def scores_agree_with_winners(sample: Sample) -> None:
    """Scores tell winners from losers, the right way round."""
    game, leads = sample.game, []
    for match in sample.matches:
        if 0 < len(match.winners) < game.seats:
            scores, won = np.array(match.scores), np.isin(range(game.seats), match.winners)
            leads.append(np.sign(scores[won].mean() - scores[~won].mean()))
    if len(leads) < FEWEST_DECIDED:
        return
    if not any(leads):
        raise Fault(f"Winners score the same as losers in all {len(leads)} games. Use `seat`.")
    wrong, other = (-1, "lowest") if game.best_score == "highest" else (1, "highest")
    if all(lead == wrong for lead in leads):
        raise Fault(
            f"Winners have the worse score in all {len(leads)} games. If the {other} score is "
            f'best, give wb.define best_score="{other}".'
        )


CHECKS = (scores_can_be_read, scores_agree_with_winners)
