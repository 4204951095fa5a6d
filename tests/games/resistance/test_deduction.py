"""The deduction against brute force: every deal of the roles, and every hidden vote and card."""

import math
from collections import Counter
from itertools import combinations, permutations

import pytest

from tests.games.resistance.tables import (
    BASE,
    COURT,
    EVERYTHING,
    mission,
    rebels,
    spies,
    start,
    state,
)
from workbench.bots.arena import Arena
from workbench.games.resistance import deduction as model
from workbench.games.resistance.groups import members
from workbench.games.resistance.state import Event, Role


def belief_of(s, rules, seat):
    belief = [0.0] * len(rules.plan.spy_sets)
    model.deduce(s, rules, seat, belief)
    return {
        frozenset(members(group)): p for group, p in zip(rules.plan.spy_sets, belief, strict=True)
    }


def night(deal, seat):
    evil = {Role.SPY, Role.MORGANA, Role.MORDRED}
    visible = {
        Role.MERLIN: {Role.SPY, Role.MORGANA, Role.OBERON},
        Role.PERCIVAL: {Role.MERLIN, Role.MORGANA},
    }.get(deal[seat], evil if deal[seat] in evil else set())
    return deal[seat], {other for other, role in enumerate(deal) if role in visible}


def chance_of_look(choosers, truth, seen, chance_of_yes):
    """Sum over every way of choosing that has the true count and agrees on what was seen."""
    return sum(
        math.prod(chance_of_yes(n) if n in yes else 1 - chance_of_yes(n) for n in choosers)
        for yes in map(set, combinations(choosers, len(truth)))
        if yes & seen == truth & seen
    )


def likelihood(s, rules, seat, evil):
    table, total, team = range(rules.players), 1.0, set()
    for kind, a, b, c in s.events:
        if kind == Event.PROPOSAL:
            team = set(members(b))

            def liking(named, leader=a):
                return model.SPY_PREFERS_SPY if leader in evil and evil & set(named) else 1

            if rules.deduce_from_votes:
                total *= liking(team) / sum(map(liking, combinations(table, len(team))))
        elif kind in (Event.VOTE, Event.LAST_VOTE) and rules.deduce_from_votes:
            odds = (
                model.REBEL_APPROVES,
                (model.SPY_APPROVES_SPY if evil & team else model.SPY_APPROVES_CLEAN),
            )
            if kind == Event.LAST_VOTE:
                odds = model.REBEL_APPROVES_LAST, model.SPY_APPROVES_LAST
            seen = {seat, *members(a)}
            total *= chance_of_look(table, set(members(b)), seen, lambda n, p=odds: p[n in evil])
        elif kind == Event.MISSION:
            odds = model.REBEL_SABOTAGES * rules.rebels_may_sabotage, rules.assumed_sabotage
            seen = {seat, *s.face_up[a], *members(s.watched[a][seat] * (seat >= 0))}
            total *= chance_of_look(team, set(members(b)), seen, lambda n, p=odds: p[n in evil])
        elif kind in (Event.ACCUSATION, Event.VOUCHING):
            right = model.SPY_IS_RIGHT if a in evil else model.REBEL_IS_RIGHT
            total *= right if (b in evil) == (kind == Event.ACCUSATION) else 1 - right
        elif kind == Event.SIGHT and a in (seat, -1):
            total *= (b in evil) == c
    return total


def brute_force(s, rules, seat):
    truth = s.roles[: rules.players]
    deals = Counter(
        frozenset(n for n, role in enumerate(deal) if role >= Role.SPY)
        for deal in set(permutations(truth))
        if seat < 0 or night(deal, seat) == night(truth, seat)
    )
    weights = {evil: count * likelihood(s, rules, seat, evil) for evil, count in deals.items()}
    return {evil: weight / sum(weights.values()) for evil, weight in weights.items()}


@pytest.mark.parametrize(
    "game",
    [
        BASE,
        BASE.variant(players=8, deduce_from_votes=False, assumed_sabotage=0.4),
        BASE.variant(players=6, secret_ballot=True, rebels_may_sabotage=True, max_rejections=2),
        BASE.variant(percival=True, morgana=True),
        COURT,
        EVERYTHING.variant(secret_ballot=True),
    ],
    ids=lambda game: game.name,
)
def test_every_seats_belief_is_exact(game):
    for bot in ("random", "logician"):
        match = Arena(game, bot, 1).replay(0)
        match.undo()
        for seat in range(-1, game.seats):
            exact = brute_force(state(match), game.rules, seat)
            for known in (state(match), match.state(None if seat < 0 else seat)):
                belief = belief_of(known, game.rules, seat)
                assert belief == pytest.approx({evil: exact.get(evil, 0) for evil in belief})


def test_a_rebel_on_a_failed_team_of_two_knows_a_spy():
    match = start(BASE.variant(deduce_from_votes=False))
    spy, rebel = spies(match)[0], rebels(match)[0]
    mission(match, [spy])
    possible = {
        evil: p for evil, p in belief_of(match.state(rebel), match.game.rules, rebel).items() if p
    }
    assert possible == pytest.approx(
        {frozenset([spy, n]): 1 / 3 for n in range(5) if n not in (spy, rebel)}
    )
