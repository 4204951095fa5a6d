"""The course of a game: propose a team, vote on it, and send it on the mission."""

import workbench as wb
from workbench.games.resistance import powers, wording
from workbench.games.resistance.groups import NOBODY, everyone, first_from, has, only, size
from workbench.games.resistance.roles import brief, deal_roles, is_spy
from workbench.games.resistance.rules import Power, Rules
from workbench.games.resistance.state import ALL_SEE, Ending, Event, Kind, Phase, Role, State
from workbench.parts import tracks


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    deal_roles(s, rules, dice)
    brief(s, rules)
    if rules.leader_powers:
        s.deck[:] = rules.plan.deck
    ask(s, Phase.BRIEFING, everyone(rules.players))
    s.player = s.leader
    wording.tell_briefing(s, rules)


def team_size(s: State, rules: Rules) -> int:
    """How many players go on this mission."""
    return rules.plan.team_size[s.length]


def is_approved(rules: Rules, tally: int) -> bool:
    """Whether so many votes in favour send a team."""
    return tally > rules.majority * rules.players


def is_last_chance(s: State, rules: Rules) -> bool:
    """Whether one more rejection would reach the limit."""
    return s.rejections == rules.max_rejections - 1


def may_sabotage(s: State, rules: Rules, seat: int) -> bool:
    """Whether this seat may play a sabotage card."""
    return rules.rebels_may_sabotage or is_spy(s, seat)


def sabotages_needed(rules: Rules, mission: int) -> int:
    """How many sabotages make a mission fail. Missions are counted from 0."""
    return rules.plan.sabotages_needed[mission]


def next_leader(s: State, rules: Rules) -> int:
    """The seat that leads the next proposal."""
    return tracks.around(s.leader, 1, rules.players)


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    table = everyone(rules.players)
    match s.phase:
        case Phase.BRIEFING:
            moves.add(Kind.READY)
        case Phase.PICKING:
            powers.offer_each(moves, Kind.PICK, table & ~s.team)
        case Phase.TALKING:
            moves.add(Kind.PASS)
            powers.offer_each(moves, Kind.ACCUSE, table & ~only(s.player))
            powers.offer_each(moves, Kind.VOUCH, table & ~only(s.player))
        case Phase.VOTING:
            moves.add(Kind.APPROVE)
            moves.add(Kind.REJECT)
        case Phase.PLAYING:
            moves.add(Kind.SUCCESS)
            if may_sabotage(s, rules, s.player):
                moves.add(Kind.SABOTAGE)
        case Phase.GUESSING:
            powers.offer_each(moves, Kind.ASSASSINATE, table)
        case _:
            powers.power_moves(s, rules, moves)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    s.waiting &= ~only(s.player)
    match move.kind:
        case Kind.PICK:
            pick(s, rules, move.a)
        case Kind.APPROVE:
            s.ayes |= only(s.player)
        case Kind.SABOTAGE:
            s.saboteurs |= only(s.player)
        case Kind.ACCUSE:
            claim(s, Event.ACCUSATION, s.accused, move.a)
        case Kind.VOUCH:
            claim(s, Event.VOUCHING, s.vouched, move.a)
        case Kind.ASSASSINATE:
            assassinate(s, rules, move.a)
        case Kind.VETO:
            powers.spend(s, Power.VETO)
            s.record(Event.VETO, s.player, 0, 0)
            reject_team(s, rules)
        case _:
            powers.use_power(s, rules, move)
    while s.waiting == NOBODY and not s.over:
        end_phase(s, rules, dice)
    if not s.over:
        s.player = next_to_ask(s)


def ask(s: State, phase: Phase, group: int) -> None:
    """Begin a phase. It ends once everyone in the group has moved: at once, if it is empty."""
    s.phase, s.waiting = phase, group


def next_to_ask(s: State) -> int:
    early = s.waiting & s.open_voters if s.phase == Phase.VOTING else NOBODY
    return first_from(early or s.waiting, s.leader)


def end_phase(s: State, rules: Rules, dice: wb.Dice) -> None:
    match s.phase:
        case Phase.BRIEFING:
            begin_mission(s, rules)
        case Phase.GIVING | Phase.USING:
            if powers.draw_power(s, rules, dice):
                ask(s, Phase.GIVING, only(s.leader))
            else:
                begin_proposal(s, rules)
        case Phase.SEIZING:
            ask(s, Phase.PICKING, only(s.leader))
        case Phase.PICKING:
            ask(s, Phase.TALKING, everyone(rules.players) if rules.table_talk else NOBODY)
        case Phase.TALKING:
            ask(s, Phase.VOTING, everyone(rules.players))
        case Phase.VOTING:
            count_votes(s, rules)
        case Phase.VETOING:
            s.rejections = 0
            ask(s, Phase.EXPOSING, powers.holding(s, rules, Power.FACE_UP))
        case Phase.EXPOSING:
            ask(s, Phase.PLAYING, s.team)
        case Phase.PLAYING:
            ask(s, Phase.WATCHING, powers.holding(s, rules, Power.SEE_CARD))
        case Phase.WATCHING:
            settle_mission(s, rules)


def begin_mission(s: State, rules: Rules) -> None:
    s.team, s.draws_left = NOBODY, rules.plan.draws
    ask(s, Phase.GIVING, NOBODY)


def begin_proposal(s: State, rules: Rules) -> None:
    s.team = NOBODY
    ask(s, Phase.SEIZING, powers.holding(s, rules, Power.TAKE_LEAD) & ~only(s.leader))


def pick(s: State, rules: Rules, seat: int) -> None:
    s.team |= only(seat)
    if size(s.team) < team_size(s, rules):
        s.waiting = only(s.leader)
    else:
        s.record(Event.PROPOSAL, s.leader, s.team, s.length)
        wording.tell_event(s, rules)


def claim(s: State, event: int, made: list[int], target: int) -> None:
    if not has(made[s.player], target):
        made[s.player] |= only(target)
        s.record(event, s.player, target, 0)


def count_votes(s: State, rules: Rules) -> None:
    shown = s.open_voters if rules.secret_ballot else everyone(rules.players)
    tally, last_chance = size(s.ayes), is_last_chance(s, rules)
    s.record(Event.LAST_VOTE if last_chance else Event.VOTE, shown, s.ayes, tally)
    s.ayes = NOBODY
    wording.tell_vote(s, rules, is_approved(rules, tally))
    if is_approved(rules, tally):
        ask(s, Phase.VETOING, NOBODY if last_chance else powers.holding(s, rules, Power.VETO))
    else:
        reject_team(s, rules)


def reject_team(s: State, rules: Rules) -> None:
    s.rejections += 1
    if s.rejections == rules.max_rejections:
        finish(s, rules, Ending.REJECTIONS)
    else:
        s.leader = next_leader(s, rules)
        begin_proposal(s, rules)


def settle_mission(s: State, rules: Rules) -> None:
    failed = size(s.saboteurs) >= sabotages_needed(rules, s.length)
    s.record(Event.MISSION, s.length, s.saboteurs, size(s.saboteurs))
    wording.tell_mission(s, rules, failed)
    s.saboteurs = NOBODY
    s.length += 1
    s.failures += int(failed)
    s.successes += int(not failed)
    if s.failures == rules.missions_to_win:
        finish(s, rules, Ending.MISSIONS_FAILED)
    elif s.successes < rules.missions_to_win:
        s.leader = next_leader(s, rules)
        begin_mission(s, rules)
    elif rules.merlin:
        s.team = NOBODY
        s.record(Event.SIGHT, ALL_SEE, s.assassin, 1)
        wording.tell_event(s, rules)
        ask(s, Phase.GUESSING, only(s.assassin))
    else:
        finish(s, rules, Ending.MISSIONS_WON)


def assassinate(s: State, rules: Rules, seat: int) -> None:
    """End the game with the Assassin's guess at Merlin."""
    s.named = seat
    finish(s, rules, Ending.ASSASSINATED if s.roles[seat] == Role.MERLIN else Ending.MISSIONS_WON)


def finish(s: State, rules: Rules, ending: int) -> None:
    for seat in range(rules.players):
        if is_spy(s, seat) != (ending == Ending.MISSIONS_WON):
            s.win(seat, ending)
    wording.tell_ending(s, rules)
