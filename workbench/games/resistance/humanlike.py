"""A bot that does what people did in the same case, as often as they did it.

The functions that name a case serve both the bot and the fitting of its habits.
"""

import workbench as wb
from workbench.games.resistance import judgement
from workbench.games.resistance.assassin import likeliest_merlin
from workbench.games.resistance.deduction import spy_chances
from workbench.games.resistance.groups import (
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    NOBODY,
    any_member,
    everyone,
    group_of,
    has,
    size,
)
from workbench.games.resistance.habits import (
    CANDIDATE_KINDS,
    OPINIONS,
    PLACES,
    STAGES,
    TABLE_SIZES,
)
from workbench.games.resistance.judgement import Memory, card, naming, recall, vote
from workbench.games.resistance.play import sabotages_needed
from workbench.games.resistance.roles import is_spy, known_spies
from workbench.games.resistance.rules import MISSIONS, MOST_SPY_SETS, Rules
from workbench.games.resistance.state import Event, Kind, Phase, Role, State

IN_THE_DARK, MERLIN, SPY = 0, 1, 2
SAFETY_STEPS = (0.11, 0.41, 0.81)
SUSPICION_STEPS = (0.31, 0.61, 0.91, 1.11, 1.51)  # as multiples of an average player's


def humanlike(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, memory: Memory) -> wb.Move:
    """Picks, votes and sabotages by tables that were fitted to games between people."""
    spy, habits = is_spy(s, s.player), rules.human
    if s.phase == Phase.PLAYING:
        return card(spy and dice.chance(habits.sabotage[card_case(s, rules)]))
    if s.phase == Phase.VOTING:
        return vote(dice.chance(habits.approve[vote_case(s, rules, memory)]))
    if s.phase == Phase.PICKING:
        cases, weights = wb.ints(MOST_PLAYERS), wb.floats(MOST_PLAYERS)
        pick_cases(s, rules, memory, cases)
        for seat in range(rules.players):
            weights[seat] = 0.0 if seat in s.team else habits.pick[cases[seat]]
        return naming(Kind.PICK, dice.weighted(weights))
    belief = wb.floats(MOST_SPY_SETS)
    if s.phase == Phase.GUESSING:
        recall(s, rules, memory, False, belief)
        spies = judgement.likeliest_spies(rules, belief, dice)
        if dice.chance(habits.best_guess[rules.players - FEWEST_PLAYERS]):
            return naming(Kind.ASSASSINATE, likeliest_merlin(s, rules, spies, dice))
        return naming(Kind.ASSASSINATE, any_member(everyone(rules.players) & ~spies, dice))
    recall(s, rules, memory, outlook(s) != IN_THE_DARK, belief)  # logs hold no talk and no powers
    return judgement.side_move(s, rules, moves, dice, belief, False)


def outlook(s: State) -> int:
    if is_spy(s, s.player):
        return SPY
    return MERLIN if s.roles[s.player] == Role.MERLIN else IN_THE_DARK


def vote_case(s: State, rules: Rules, memory: Memory) -> int:
    belief = wb.floats(MOST_SPY_SETS)
    recall(s, rules, memory, outlook(s) != IN_THE_DARK, belief)
    looks = judgement.relative_safety(s, rules, belief)
    opinion = sum(looks > step for step in SAFETY_STEPS)
    if outlook(s) != IN_THE_DARK:  # how it looks to the table, and how it is
        opinion = opinion // 2 + 2 * int(judgement.can_be_failed(s, rules))
    place = 2 if s.player == s.leader else int(s.player in s.team)
    chances_left = rules.max_rejections - s.rejections
    stage = STAGES - chances_left if chances_left <= 2 else int(s.length > 0)
    voter = outlook(s) * TABLE_SIZES + rules.players - FEWEST_PLAYERS
    return ((voter * PLACES + place) * STAGES + stage) * OPINIONS + opinion


def pick_cases(s: State, rules: Rules, memory: Memory, cases: list[int]) -> None:
    """Fill in what kind of candidate each seat is to the leader."""
    belief, chances = wb.floats(MOST_SPY_SETS), wb.floats(MOST_PLAYERS)
    recall(s, rules, memory, outlook(s) != IN_THE_DARK, belief)
    spy_chances(rules, belief, chances)
    average, proven = rules.plan.spies / (rules.players - 1), last_clean_team(s)
    for seat in range(rules.players):
        suspicion = sum(chances[seat] > step * average for step in SUSPICION_STEPS)
        kind = 1 + 4 * suspicion + 2 * int(has(known_spies(s, s.player), seat))
        kind = 0 if seat == s.player else kind + int(has(proven, seat))
        cases[seat] = outlook(s) * CANDIDATE_KINDS + kind


def last_clean_team(s: State) -> int:
    team = NOBODY
    for index, event in enumerate(s.events):
        if event.kind == Event.MISSION and event.c == 0:
            team = s.team_at(index)
    return team


def card_case(s: State, rules: Rules) -> int:
    spare = size(group_of(s.team) & known_spies(s, s.player)) - sabotages_needed(rules, s.length)
    aboard = min(max(spare, -1), 1) + 1  # too few, just enough, or more
    mission = (rules.players - FEWEST_PLAYERS) * MISSIONS + s.length
    return (mission * 3 + aboard) * 2 + int(judgement.is_decisive(s, rules))
