"""What changes during a game of The Resistance."""

from enum import IntEnum

import workbench as wb
from workbench.games.resistance.groups import MOST_PLAYERS, NOBODY, group_of, only
from workbench.games.resistance.rules import (
    HELD_POWERS,
    MISSIONS,
    MOST_COPIES,
    MOST_REJECTIONS,
    POWERS,
    Power,
    Rules,
)

MOST_CLAIMS = 2 * MOST_PLAYERS * (MOST_PLAYERS - 1)  # a repeated claim is not recorded again
MOST_EVENTS = MISSIONS * (2 * MOST_REJECTIONS + 1) + MOST_CLAIMS + 4 * MOST_COPIES + 1
ALL_SEE = -1
UNSEEN = -1


class Role(IntEnum):
    UNKNOWN = -1
    REBEL = 0
    MERLIN = 1
    PERCIVAL = 2
    SPY = 3  # this and those below are the spies
    MORGANA = 4
    MORDRED = 5
    OBERON = 6


class Phase(IntEnum):
    BRIEFING = 0
    GIVING = 1  # a power card
    USING = 2  # the power card just given
    SEIZING = 3  # the lead
    PICKING = 4
    TALKING = 5
    VOTING = 6
    VETOING = 7
    EXPOSING = 8  # a member, who must then play face up
    PLAYING = 9
    WATCHING = 10  # a member's card
    GUESSING = 11  # at Merlin


class Kind(IntEnum):
    """For bots and the board: the moves, by the names that the rules give them."""

    READY, PICK, APPROVE, REJECT, SUCCESS, SABOTAGE, ASSASSINATE = range(7)
    PASS, ACCUSE, VOUCH = range(7, 10)
    GIVE, SEE_SIDE, SHOW_SIDE, TAKE_CARD, TAKE_LEAD, VETO, FACE_UP, SEE_CARD = range(10, 18)


class Event(IntEnum):
    """The kinds of entry in `State.events`, each with its three numbers or `groups`."""

    PROPOSAL = 0  # leader, team, mission
    VOTE = 1  # those whose votes are shown, those who approved (secret), tally
    LAST_VOTE = 2  # the same, when a rejection would end the game
    VETO = 3  # seat
    MISSION = 4  # mission, saboteurs (secret), sabotages
    ACCUSATION = 5  # speaker, target
    VOUCHING = 6  # speaker, target
    SIGHT = 7  # viewer or ALL_SEE, target, 1 for a spy and 0 for a rebel (secret)


class Ending(IntEnum):
    MISSIONS_WON = 0
    MISSIONS_FAILED = 1
    REJECTIONS = 2
    ASSASSINATED = 3


def the_assassin(s: "State", rules: Rules, seat: int) -> bool:
    return seat == s.assassin or s.phase == Phase.GUESSING


class State(wb.State):
    """`length` counts the missions played."""

    roles: list[Role] = wb.array(MOST_PLAYERS, seen_by="owner")
    spies: set[wb.Seat] = wb.secret(seen_by="owner")
    sees: list[set[wb.Seat]] = wb.array(MOST_PLAYERS, seen_by="owner")  # as the game began
    assassin: wb.Int8 = wb.secret(-1, seen_by=the_assassin)
    named: wb.Int8 = -1  # by the Assassin

    phase: Phase
    leader: wb.Int8
    successes: wb.Int8
    failures: wb.Int8
    rejections: wb.Int8
    team: set[wb.Seat]
    ayes: set[wb.Seat] = wb.secret(seen_by="owner", shown_as=lambda s: s.ayes & s.open_voters)
    saboteurs: set[wb.Seat] = wb.secret(seen_by="owner")
    events: list[wb.Move] = wb.pile(MOST_EVENTS)

    accused: list[set[wb.Seat]] = wb.array(MOST_PLAYERS)  # by each seat, at any time
    vouched: list[set[wb.Seat]] = wb.array(MOST_PLAYERS)

    deck: list[wb.Int8] = wb.array(POWERS)  # copies left; a card is drawn at random when needed
    drawn: Power
    held: list[list[wb.Int8]] = wb.array(HELD_POWERS, MOST_PLAYERS)  # by power and seat
    open_voters: set[wb.Seat]
    face_up: list[set[wb.Seat]] = wb.array(MISSIONS)
    watched: list[list[wb.Int16]] = wb.array(MISSIONS, MOST_PLAYERS)  # a group for each watcher

    def record(self, event: int, a: int, b: int, c: int) -> None:
        self.events.append(wb.Move(event, a, b, c))

    def team_at(self, index: int) -> int:
        """The team that was on the table at one of the events."""
        while self.events[index].kind != Event.PROPOSAL:
            index -= 1
        return self.events[index].b

    def cards_seen(self, mission: int, seat: int) -> int:
        """The group whose cards a seat, or a spectator, saw when a mission was settled."""
        own = only(seat) | self.watched[mission][seat] if seat >= 0 else NOBODY
        return group_of(self.face_up[mission]) | own


def is_vote(event: wb.Move) -> bool:
    return event.kind in (Event.VOTE, Event.LAST_VOTE)
