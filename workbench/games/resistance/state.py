"""What changes during a game of The Resistance."""

from enum import IntEnum

import workbench as wb
from workbench.games.resistance.groups import MOST_PLAYERS
from workbench.games.resistance.rules import (
    HELD_POWERS,
    MISSIONS,
    MOST_COPIES,
    MOST_REJECTIONS,
    POWERS,
    Power,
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
    """A move's `a` is a seat, if it names one."""

    READY = 0
    PICK = 1
    APPROVE = 2
    REJECT = 3
    SUCCESS = 4
    SABOTAGE = 5
    ASSASSINATE = 6
    PASS = 7
    ACCUSE = 8
    VOUCH = 9
    GIVE = 10
    SEE_SIDE = 11
    SHOW_SIDE = 12
    TAKE_CARD = 13  # seat, power
    TAKE_LEAD = 14
    VETO = 15
    FACE_UP = 16
    SEE_CARD = 17


class Event(IntEnum):
    """The kinds of entry in `State.events`, each with its three numbers."""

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


class State(wb.State):
    """`length` counts the missions played. Each Int16 is a group of seats."""

    roles: list[Role] = wb.array(MOST_PLAYERS)  # secret
    spies: wb.Int16  # secret
    sees: list[wb.Int16] = wb.array(MOST_PLAYERS)  # secret: whom each seat was shown at the start
    assassin: wb.Int8 = -1  # secret
    named: wb.Int8 = -1  # by the Assassin

    phase: Phase
    waiting: wb.Int16  # still to be asked in this phase
    leader: wb.Int8
    successes: wb.Int8
    failures: wb.Int8
    rejections: wb.Int8
    team: wb.Int16
    ayes: wb.Int16  # secret: in the vote under way
    saboteurs: wb.Int16  # secret: on the mission under way
    events: list[wb.Move] = wb.pile(MOST_EVENTS)

    accused: list[wb.Int16] = wb.array(MOST_PLAYERS)  # by each seat, at any time
    vouched: list[wb.Int16] = wb.array(MOST_PLAYERS)

    deck: list[wb.Int8] = wb.array(POWERS)  # copies left; a card is drawn at random when needed
    draws_left: wb.Int8
    drawn: Power
    held: list[list[wb.Int8]] = wb.array(HELD_POWERS, MOST_PLAYERS)  # by power and seat
    open_voters: wb.Int16
    face_up: list[wb.Int16] = wb.array(MISSIONS)
    watched: list[list[wb.Int16]] = wb.array(MISSIONS, MOST_PLAYERS)  # by mission and watcher

    def record(self, event: int, a: int, b: int, c: int) -> None:
        self.events.append(wb.Move(event, a, b, c))

    def team_at(self, index: int) -> int:
        """The team that was on the table at one of the events."""
        while self.events[index].kind != Event.PROPOSAL:
            index -= 1
        return self.events[index].b


def is_vote(event: wb.Move) -> bool:
    return event.kind in (Event.VOTE, Event.LAST_VOTE)
