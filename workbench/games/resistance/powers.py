"""The preset `leader-powers`. Every card is drawn, given and held in the open."""

import workbench as wb
from workbench.games.resistance import wording
from workbench.games.resistance.groups import only
from workbench.games.resistance.roles import is_spy
from workbench.games.resistance.rules import HELD_POWERS, Power, Rules
from workbench.games.resistance.state import Event, Phase, State
from workbench.games.resistance.talk import pass_


def hand_out_cards(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    """The leader draws power cards, while they last, and gives each to another player."""
    for _ in range(min(rules.plan.draws, sum(s.deck))):
        s.phase, s.drawn = Phase.GIVING, Power(dice.weighted(s.deck))
        s.deck[s.drawn] -= 1
        wording.tell_draw(s, rules)
        yield wb.turn(s.leader, give)


@wb.move("give the card to {seat}")
def give(s: State, rules: Rules, seat: wb.Seat) -> wb.Script:
    """Give the card to another player, who keeps it or uses it at once."""
    wb.require(seat != s.player)
    s.phase = Phase.USING
    if s.drawn < HELD_POWERS:
        s.held[s.drawn][seat] += 1
    elif s.drawn == Power.VOTE_OPENLY:
        s.open_voters.add(seat)
    elif s.drawn == Power.SEE_NEIGHBOUR:
        yield wb.turn(seat, see_side)
    elif s.drawn == Power.SHOW_SIDE:
        yield wb.turn(seat, show_side_)
    elif s.drawn == Power.LEADER_SHOWS:
        show_side(s, rules, seat, s.leader)
    elif any(sum(holders) > holders[seat] for holders in s.held):
        yield wb.turn(seat, take_card)
    else:
        yield wb.turn(seat, pass_)


# The cards that are kept until they are used, once


def offer_a_veto(s: State, rules: Rules) -> wb.Script:
    """Gives whether anyone used one."""
    for seat in rules.plan.clockwise[s.leader]:
        if s.held[Power.VETO][seat]:
            s.phase = Phase.VETOING
            if (yield wb.turn(seat, pass_, veto)):
                return True
    return False


@wb.move
def veto(s: State) -> bool:
    """Reject an approved team."""
    s.held[Power.VETO][s.player] -= 1
    s.record(Event.VETO, s.player, 0, 0)
    return True


def offer_to_watch(s: State, rules: Rules) -> wb.Script:
    for seat in rules.plan.clockwise[s.leader]:
        if s.held[Power.SEE_CARD][seat]:
            s.phase = Phase.WATCHING
            yield wb.turn(seat, pass_, see_card)


@wb.move("see the card of {member}")
def see_card(s: State, member: wb.Seat) -> None:
    """After the cards are played, see one member's."""
    wb.require(member in s.team and member != s.player and member not in s.face_up[s.length])
    s.held[Power.SEE_CARD][s.player] -= 1
    s.watched[s.length][s.player] |= only(member)


def offer_the_lead(s: State, rules: Rules) -> wb.Script:
    for seat in rules.plan.clockwise[s.leader]:
        if s.held[Power.TAKE_LEAD][seat] and seat != s.leader:
            s.phase = Phase.SEIZING
            if (yield wb.turn(seat, pass_, take_lead)):
                return


@wb.move("take the lead")
def take_lead(s: State) -> bool:
    """Become the leader before a team is named."""
    s.held[Power.TAKE_LEAD][s.player] -= 1
    s.leader = s.player
    return True


def offer_to_expose(s: State, rules: Rules) -> wb.Script:
    for seat in rules.plan.clockwise[s.leader]:
        if s.held[Power.FACE_UP][seat]:
            s.phase = Phase.EXPOSING
            yield wb.turn(seat, pass_, face_up)


@wb.move("make {member} play face up")
def face_up(s: State, member: wb.Seat) -> None:
    """Before the cards are played, name a member whose card everyone will see."""
    wb.require(member in s.team and member != s.player)
    s.held[Power.FACE_UP][s.player] -= 1
    s.face_up[s.length].add(member)


# The cards that are used at once


@wb.move("see the side of {neighbour}")
def see_side(s: State, rules: Rules, neighbour: wb.Seat) -> None:
    """See a neighbour's side."""
    wb.require((neighbour - s.player) % rules.players in (1, rules.players - 1))
    show_side(s, rules, s.player, neighbour)


@wb.move("show my side to {viewer}")
def show_side_(s: State, rules: Rules, viewer: wb.Seat) -> None:
    """Show your side to one player."""
    wb.require(viewer != s.player)
    show_side(s, rules, viewer, s.player)


def show_side(s: State, rules: Rules, viewer: int, target: int) -> None:
    """Show one player which side another is on."""
    s.record(Event.SIGHT, viewer, target, int(is_spy(s, target)))
    wording.tell_sight(s, rules)


@wb.move("take '{power}' from {holder}")
def take_card(s: State, holder: wb.Seat, power: Power) -> None:
    """Take a card that another player has kept."""
    wb.require(power in range(HELD_POWERS) and holder != s.player and s.held[power][holder])
    s.held[power][holder] -= 1
    s.held[power][s.player] += 1
