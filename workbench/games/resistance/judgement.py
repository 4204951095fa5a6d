"""How a bot turns a belief into a team, a vote, a claim or the use of a power card."""

import workbench as wb
from workbench.games.resistance.deduction import first_belief, normalise, spy_chances, weigh_event
from workbench.games.resistance.groups import MOST_PLAYERS, NOBODY, group_of, has, only, size
from workbench.games.resistance.play import is_last_chance, sabotages_needed, team_size
from workbench.games.resistance.roles import is_spy, known_spies
from workbench.games.resistance.rules import MOST_SPY_SETS, Rules
from workbench.games.resistance.state import Kind, Phase, State

TIE_BREAK = 1e-9
STANDARD, STANDARD_FALLS = 0.7, 0.15
"""A team must be this share as safe as the voter's own choice; less so after each rejection."""
ACCUSE_ABOVE, VOUCH_BELOW = 0.6, 0.15


class Kept(wb.Record):
    """A belief, with how far it has got."""

    begun: bool
    events: int
    belief: list[float] = wb.array(MOST_SPY_SETS)


class Memory(wb.Record):
    """Only saves work: a bot that starts with a blank one makes the same moves."""

    own: Kept
    public: Kept


def catch_up(s: State, rules: Rules, seat: int, kept: Kept) -> None:
    if not kept.begun:
        first_belief(s, rules, seat, kept.belief)
    for index in range(kept.events, len(s.events)):
        weigh_event(s, rules, seat, index, kept.belief)
    kept.begun, kept.events = True, len(s.events)


def recall(s: State, rules: Rules, memory: Memory, pretend: bool, belief: list[float]) -> None:
    """The player's belief; or, to `pretend`, that of a rebel in its seat who was shown nothing."""
    if pretend:
        catch_up(s, rules, wb.SPECTATOR, memory.public)
        for number, spies in enumerate(rules.plan.spy_sets):
            belief[number] = 0.0 if has(spies, s.player) else memory.public.belief[number]
        if normalise(rules, belief):
            return  # otherwise everyone knows that it is a spy
    catch_up(s, rules, s.player, memory.own)
    for number in range(len(rules.plan.spy_sets)):
        belief[number] = memory.own.belief[number]


def safety(rules: Rules, belief: list[float], team: int, needed: int) -> float:
    """The chance that a team holds fewer spies than are needed to fail it."""
    chance = 0.0
    for number, spies in enumerate(rules.plan.spy_sets):
        if size(spies & team) < needed:
            chance += belief[number]
    return chance


def safest_addition(rules: Rules, belief: list[float], team: int, dice: wb.Dice) -> int:
    """The seat that leaves a team likeliest to have no spy; failing that, to have only one."""
    best, best_score = 0, -1.0
    for seat in range(rules.players):
        if not has(team, seat):
            score = safety(rules, belief, team | only(seat), 1)
            if score == 0:
                score = safety(rules, belief, team | only(seat), 2) / 1000
            score += dice.fraction() * TIE_BREAK
            if score > best_score:
                best, best_score = seat, score
    return best


def relative_safety(s: State, rules: Rules, belief: list[float]) -> float:
    """The safety of the team on the table, as a share of that of the player's own choice."""
    chances = wb.floats(MOST_PLAYERS)
    spy_chances(rules, belief, chances)
    own = NOBODY
    for _ in range(team_size(s, rules)):
        seats = range(rules.players)
        own |= only(min((n for n in seats if not has(own, n)), key=lambda n: chances[n]))
    needed = sabotages_needed(rules, s.length)
    offered = safety(rules, belief, group_of(s.team), needed)
    wanted = safety(rules, belief, own, needed)
    return offered / wanted if offered < wanted else 1.0


def likes_team(s: State, rules: Rules, belief: list[float]) -> bool:
    standard = max(STANDARD_FALLS, STANDARD - STANDARD_FALLS * s.rejections)
    return is_last_chance(s, rules) or relative_safety(s, rules, belief) >= standard


def can_be_failed(s: State, rules: Rules) -> bool:
    """Whether the player knows of enough spies on the team to fail the mission."""
    return size(group_of(s.team) & known_spies(s, s.player)) >= sabotages_needed(rules, s.length)


def is_decisive(s: State, rules: Rules) -> bool:
    return max(s.successes, s.failures) == rules.missions_to_win - 1


def likeliest_spies(rules: Rules, belief: list[float], dice: wb.Dice) -> int:
    sets = rules.plan.spy_sets
    return sets[max(range(len(sets)), key=lambda n: belief[n] + dice.fraction() * TIE_BREAK)]


def vote(approves: bool) -> wb.Move:
    return wb.Move(Kind.APPROVE if approves else Kind.REJECT, 0, 0, 0)


def card(sabotages: bool) -> wb.Move:
    return wb.Move(Kind.SABOTAGE if sabotages else Kind.SUCCESS, 0, 0, 0)


def naming(kind: int, seat: int) -> wb.Move:
    return wb.Move(kind, seat, 0, 0)


def side_move(
    s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, belief: list[float], lies: bool
) -> wb.Move:
    """A claim or a power move. A spy that `lies` treats rebels as spies, and spies as friends."""
    distrust = wb.floats(MOST_PLAYERS)
    spy_chances(rules, belief, distrust)
    for seat in range(rules.players if lies else 0):
        distrust[seat] = 1 - distrust[seat]
    dislikes = False
    if s.phase == Phase.VETOING:
        spy = is_spy(s, s.player) and lies
        dislikes = not (can_be_failed(s, rules) if spy else likes_team(s, rules, belief))
    return max(
        moves, key=lambda move: worth_of(s, move, distrust, dislikes) + dice.fraction() * TIE_BREAK
    )


def worth_of(s: State, move: wb.Move, distrust: list[float], dislikes_team: bool) -> float:
    """Above 0 if the move is better than passing."""
    kind, seat, _, _ = move
    match kind:
        case Kind.ACCUSE if seat not in s.accused[s.player]:
            return distrust[seat] - ACCUSE_ABOVE
        case Kind.VOUCH if seat not in s.vouched[s.player]:
            return VOUCH_BELOW - distrust[seat]
        case Kind.GIVE | Kind.SHOW_SIDE:
            return 1 - distrust[seat]
        case Kind.SEE_SIDE | Kind.SEE_CARD | Kind.FACE_UP:
            return distrust[seat] * (1 - distrust[seat]) - 0.05  # most, where most in doubt
        case Kind.TAKE_CARD:
            return distrust[seat]
        case Kind.TAKE_LEAD:
            return distrust[s.leader] - 0.5
        case Kind.VETO if dislikes_team:
            return 1.0
        case Kind.PASS:
            return 0.0
    return -1.0
