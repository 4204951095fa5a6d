"""The rules of play, numbered as on the game's page."""

import workbench as wb
from workbench.games.resistance import powers, talk, wording
from workbench.games.resistance.groups import group_of
from workbench.games.resistance.roles import brief, deal_roles, is_spy
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import ALL_SEE, Ending, Event, Phase, Role, State


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    yield wb.together(rules.plan.clockwise[s.leader], ready)
    while True:
        s.team = set()
        yield from powers.hand_out_cards(s, rules, dice)
        yield from agree_on_a_team(s, rules)
        if s.over:
            return
        yield from go_on_the_mission(s, rules)
        if rules.missions_to_win in (s.successes, s.failures):
            break
        s.leader = next_leader(s, rules)
    yield from end_the_game(s, rules)


def agree_on_a_team(s: State, rules: Rules) -> wb.Script:
    while True:
        s.team = set()
        yield from powers.offer_the_lead(s, rules)
        yield from name_a_team(s, rules)
        yield from talk.round_the_table(s, rules)
        if (yield from vote(s, rules)):
            s.rejections = 0
            return
        reject_the_team(s, rules)
        if s.over:
            return


# 1. The spies know each other


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    deal_roles(s, rules, dice)
    brief(s, rules)
    if rules.leader_powers:
        s.deck = rules.plan.deck
    wording.tell_briefing(s, rules)


@wb.move
def ready(s: State) -> None:
    """Look at your role."""


# 2. The leader names a team


def name_a_team(s: State, rules: Rules) -> wb.Script:
    s.phase = Phase.PICKING
    while len(s.team) < team_size(s, rules):
        yield wb.turn(s.leader)
    s.record(Event.PROPOSAL, s.leader, group_of(s.team), s.length)
    wording.tell_event(s, rules)


@wb.move
def pick(s: State, seat: wb.Seat) -> None:
    """Put a player on the team."""
    wb.require(seat not in s.team)
    s.team.add(seat)


def team_size(s: State, rules: Rules) -> int:
    """How many players go on this mission."""
    return rules.plan.team_size[s.length]


# 3. Everyone votes at once


def vote(s: State, rules: Rules) -> wb.Script:
    """Gives whether the team goes. Those who must vote openly do so first."""
    s.phase, seats = Phase.VOTING, rules.plan.clockwise[s.leader]
    for seat in seats:
        if seat in s.open_voters:
            yield wb.turn(seat, approve, reject)
    yield wb.together([seat for seat in seats if seat not in s.open_voters], approve, reject)
    if not count_the_votes(s, rules):
        return False
    if is_last_chance(s, rules):
        return True
    is_vetoed = yield from powers.offer_a_veto(s, rules)
    return not is_vetoed


@wb.move
def approve(s: State) -> None:
    """Vote for the team."""
    s.ayes.add(s.player)


@wb.move
def reject(s: State) -> None:
    """Vote against the team."""


def count_the_votes(s: State, rules: Rules) -> bool:
    tally = len(s.ayes)
    shown = group_of(s.open_voters) if rules.secret_ballot else group_of(rules.plan.seats)
    event = Event.LAST_VOTE if is_last_chance(s, rules) else Event.VOTE
    s.record(event, shown, group_of(s.ayes), tally)
    s.ayes = set()
    wording.tell_vote(s, rules, is_approved(rules, tally))
    return is_approved(rules, tally)


def is_approved(rules: Rules, tally: int) -> bool:
    """Whether so many votes in favour send a team."""
    return tally > rules.majority * rules.players


# 4. A rejection passes the lead to the left


def reject_the_team(s: State, rules: Rules) -> None:
    s.rejections += 1
    if s.rejections == rules.max_rejections:
        finish(s, rules, Ending.REJECTIONS)
    else:
        s.leader = next_leader(s, rules)


def next_leader(s: State, rules: Rules) -> int:
    """The seat that leads the next proposal."""
    return (s.leader + 1) % rules.players


def is_last_chance(s: State, rules: Rules) -> bool:
    """Whether one more rejection would reach the limit."""
    return s.rejections == rules.max_rejections - 1


# 5. Each member of the team secretly plays success or sabotage


def go_on_the_mission(s: State, rules: Rules) -> wb.Script:
    yield from powers.offer_to_expose(s, rules)
    s.phase, seats = Phase.PLAYING, rules.plan.clockwise[s.leader]
    yield wb.together([seat for seat in seats if seat in s.team], success, sabotage)
    yield from powers.offer_to_watch(s, rules)
    settle_the_mission(s, rules)


@wb.move("play success")
def success(s: State) -> None:
    """Help the mission."""


@wb.move("play sabotage")
def sabotage(s: State, rules: Rules) -> None:
    """Sabotage the mission."""
    wb.require(may_sabotage(s, rules, s.player))
    s.saboteurs.add(s.player)


def may_sabotage(s: State, rules: Rules, seat: int) -> bool:
    """Whether this seat may play a sabotage card."""
    return rules.rebels_may_sabotage or is_spy(s, seat)


def settle_the_mission(s: State, rules: Rules) -> None:
    failed = len(s.saboteurs) >= sabotages_needed(rules, s.length)
    s.record(Event.MISSION, s.length, group_of(s.saboteurs), len(s.saboteurs))
    wording.tell_mission(s, rules, failed)
    s.saboteurs = set()
    s.length += 1
    s.failures += failed
    s.successes += not failed


def sabotages_needed(rules: Rules, mission: int) -> int:
    """How many sabotages make a mission fail. Missions are counted from 0."""
    return rules.plan.sabotages_needed[mission]


# 6. Three successes or three failures end the game


def end_the_game(s: State, rules: Rules) -> wb.Script:
    if s.failures == rules.missions_to_win:
        finish(s, rules, Ending.MISSIONS_FAILED)
    elif rules.merlin:
        s.phase, s.team = Phase.GUESSING, set()
        s.record(Event.SIGHT, ALL_SEE, s.assassin, 1)
        wording.tell_event(s, rules)
        yield wb.turn(s.assassin, assassinate)
    else:
        finish(s, rules, Ending.MISSIONS_WON)


@wb.move
def assassinate(s: State, rules: Rules, seat: wb.Seat) -> None:
    """End the game with the Assassin's guess at Merlin."""
    s.named = seat
    finish(s, rules, Ending.ASSASSINATED if s.roles[seat] == Role.MERLIN else Ending.MISSIONS_WON)


def finish(s: State, rules: Rules, ending: int) -> None:
    for seat in range(rules.players):
        if is_spy(s, seat) != (ending == Ending.MISSIONS_WON):
            s.win(seat, ending)
    wording.tell_ending(s, rules)
