"""The leader-powers variant. Every card is drawn, given and held in the open."""

import workbench as wb
from workbench.games.resistance import wording
from workbench.games.resistance.groups import MOST_PLAYERS, NOBODY, everyone, has, only
from workbench.games.resistance.roles import is_spy
from workbench.games.resistance.rules import HELD_POWERS, Power, Rules
from workbench.games.resistance.state import Event, Kind, Phase, State


def offer_each(moves: wb.Moves, kind: int, group: int) -> None:
    for seat in range(MOST_PLAYERS):
        if has(group, seat):
            moves.add(kind, seat)


def draw_power(s: State, rules: Rules, dice: wb.Dice) -> bool:
    """Turn up the leader's next card, if one is due and the deck has any left."""
    if s.draws_left == 0 or sum(s.deck) == 0:
        return False
    s.drawn = dice.weighted(s.deck)  # type: ignore[assignment]
    s.deck[s.drawn] -= 1
    s.draws_left -= 1
    wording.tell_draw(s, rules)
    return True


def holding(s: State, rules: Rules, power: int) -> int:
    seats = rules.players if rules.leader_powers else 0
    return sum(only(seat) for seat in range(seats) if s.held[power][seat])


def spend(s: State, power: int) -> None:
    s.held[power][s.player] -= 1


def power_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    others = everyone(rules.players) & ~only(s.player)
    if s.phase == Phase.GIVING:
        offer_each(moves, Kind.GIVE, others)
    elif s.phase == Phase.USING:
        instant_moves(s, rules, moves, others)
    else:
        moves.add(Kind.PASS)
        if s.phase == Phase.SEIZING:
            moves.add(Kind.TAKE_LEAD)
        elif s.phase == Phase.VETOING:
            moves.add(Kind.VETO)
        elif s.phase == Phase.EXPOSING:
            offer_each(moves, Kind.FACE_UP, s.team & others)
        else:
            offer_each(moves, Kind.SEE_CARD, s.team & others & ~s.face_up[s.length])


def instant_moves(s: State, rules: Rules, moves: wb.Moves, others: int) -> None:
    if s.drawn == Power.SEE_NEIGHBOUR:
        left, right = (s.player + 1) % rules.players, (s.player - 1) % rules.players
        offer_each(moves, Kind.SEE_SIDE, only(left) | only(right))
    elif s.drawn == Power.SHOW_SIDE:
        offer_each(moves, Kind.SHOW_SIDE, others)
    else:
        for power in range(HELD_POWERS):
            for seat in range(rules.players):
                if has(others, seat) and s.held[power][seat]:
                    moves.add(Kind.TAKE_CARD, seat, power)
        if len(moves) == 0:
            moves.add(Kind.PASS)


def use_power(s: State, rules: Rules, move: wb.Move) -> None:
    match move.kind:
        case Kind.GIVE:
            give_power(s, rules, move.a)
        case Kind.SEE_SIDE:
            show_side(s, rules, s.player, move.a)
        case Kind.SHOW_SIDE:
            show_side(s, rules, move.a, s.player)
        case Kind.TAKE_CARD:
            s.held[move.b][move.a] -= 1
            s.held[move.b][s.player] += 1
        case Kind.TAKE_LEAD:
            spend(s, Power.TAKE_LEAD)
            s.leader, s.waiting = s.player, NOBODY
        case Kind.FACE_UP:
            spend(s, Power.FACE_UP)
            s.face_up[s.length] |= only(move.a)
        case Kind.SEE_CARD:
            spend(s, Power.SEE_CARD)
            s.watched[s.length][s.player] |= only(move.a)


def give_power(s: State, rules: Rules, seat: int) -> None:
    if s.drawn < HELD_POWERS:
        s.held[s.drawn][seat] += 1
    elif s.drawn == Power.VOTE_OPENLY:
        s.open_voters |= only(seat)
    elif s.drawn == Power.LEADER_SHOWS:
        show_side(s, rules, seat, s.leader)
    else:
        s.phase, s.waiting = Phase.USING, only(seat)


def show_side(s: State, rules: Rules, viewer: int, target: int) -> None:
    """Show one player which side another is on."""
    s.record(Event.SIGHT, viewer, target, int(is_spy(s, target)))
    wording.tell_sight(s, rules)


def cards_seen(s: State, mission: int, seat: int) -> int:
    """Whose cards a seat, or a spectator, saw when a mission was settled."""
    return s.face_up[mission] | (only(seat) | s.watched[mission][seat] if seat >= 0 else NOBODY)
