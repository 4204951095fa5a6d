"""Looking for Merlin: the rebel who has been right too often."""

import workbench as wb
from workbench.games.resistance.groups import MOST_PLAYERS, NOBODY, has, only
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Event, State

# How much likelier each act is from Merlin than from another rebel.
BACKS_SPY, BACKS_OWN_TEAM_WITH_SPY, BLOCKS_SPY, BLOCKS_OWN_TEAM_WITH_SPY = 0.5, 0.7, 1.2, 2.5
BACKS_CLEAN, BACKS_CLEAN_FROM_OUTSIDE, BLOCKS_CLEAN = 1.1, 2.0, 0.6
PROPOSES_SPY, PROPOSES_CLEAN = 0.4, 1.8
WRONG_CLAIM, RIGHT_CLAIM = 0.5, 1.4


def merlin_odds(s: State, rules: Rules, spies: int, suspects: int, odds: list[float]) -> None:
    """Fill in a weight for each of the suspects from the public record, given who the spies are."""
    for seat in range(rules.players):
        odds[seat] = 1.0 if has(suspects, seat) else 0.0
    team = NOBODY
    for event in s.events:
        if event.kind == Event.PROPOSAL:
            team = event.b
            odds[event.a] *= PROPOSES_SPY if team & spies else PROPOSES_CLEAN
        elif event.kind == Event.VOTE:
            for seat in range(rules.players):
                if has(event.a, seat):
                    odds[seat] *= vote_odds(has(event.b, seat), has(team, seat), team & spies != 0)
        elif event.kind in (Event.ACCUSATION, Event.VOUCHING):
            right = has(spies, event.b) == (event.kind == Event.ACCUSATION)
            odds[event.a] *= RIGHT_CLAIM if right else WRONG_CLAIM


def vote_odds(approved: bool, on_team: bool, has_spy: bool) -> float:
    if not has_spy:
        return (BACKS_CLEAN if on_team else BACKS_CLEAN_FROM_OUTSIDE) if approved else BLOCKS_CLEAN
    if on_team:
        return BACKS_OWN_TEAM_WITH_SPY if approved else BLOCKS_OWN_TEAM_WITH_SPY
    return BACKS_SPY if approved else BLOCKS_SPY


def likeliest_merlin(s: State, rules: Rules, spies: int, dice: wb.Dice) -> int:
    odds = wb.floats(MOST_PLAYERS)
    merlin_odds(s, rules, spies, ~(spies | only(s.player)), odds)
    # Shaken a little, so that ties fall at random.
    return max(range(rules.players), key=lambda seat: odds[seat] * (1 + dice.fraction() / 1000))
