"""Replaying a log through the game's own rules, which alone say what is legal and who won."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import workbench as wb
from workbench.engine import frames
from workbench.engine.storage import replay_file
from workbench.engine.table_dice import TableDice
from workbench.games.resistance.game import GAME
from workbench.games.resistance.groups import FEWEST_PLAYERS, MOST_PLAYERS
from workbench.games.resistance.metrics import Metrics
from workbench.games.resistance.roles import SPECIAL_ROLES
from workbench.games.resistance.rules import MISSIONS, check_names
from workbench.games.resistance.state import Kind, Phase, Role, State
from workbench.games.resistance.tools.log_format import ROLES, Log, Mission, Proposal
from workbench.parts.files import shorten, unknown


class Setup(NamedTuple):
    players: int
    roles: tuple[str, ...]

    def applied_to(self, game: wb.Game, **changes: Any) -> wb.Game:
        roles = {role.name.lower(): role.name.lower() in self.roles for role in SPECIAL_ROLES}
        return game.variant(players=self.players, **roles, **changes)


@cache
def _game_for(setup: Setup) -> wb.Game:
    return setup.applied_to(GAME)


@dataclass(frozen=True, slots=True)
class Played:
    """An accepted game, packed small. It stands in for a `Match`, which `copy` makes."""

    setup: Setup
    names: tuple[str, ...]
    rolls: bytes
    packed_moves: bytes
    ending: str
    figures: tuple[float, ...]
    """One for each of the game's metrics."""

    def moves(self) -> Iterator[wb.Move]:
        return (wb.Move(*divmod(byte, MOST_PLAYERS)) for byte in self.packed_moves)

    def copy(self) -> wb.Match:
        return wb.Match.from_dict(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """Its replay, without the cost of playing it as a match."""
        game = self.setup.applied_to(GAME, names=self.names)
        game = game.variant(", ".join([f"{self.setup.players} players", *self.setup.roles]))
        table, steps = _BareGame(game, list(self.rolls)), []
        for move in self.moves():
            steps.append({"move": frames.name_of(game, table.s, move, [])})
            table.play(*move[:2])
        position = frames.as_data(game, table.s)
        return wb.Match(game).to_dict() | {
            "setup_rolls": list(self.rolls),
            "result": {"ending": self.ending, "winners": position["winners"]},
            "check": replay_file.check_of(self.rolls, steps, position),
            "moves": steps,
        }

    def watch(self, before_move: Callable[[State, Any, wb.Move], None]) -> None:
        table = _BareGame(_game_for(self.setup), list(self.rolls))
        for move in self.moves():
            before_move(table.s, table.game.rules, move)
            table.play(*move[:2])


class _BareGame:
    """A game under way. It keeps no frames and no log, so it is far quicker than a `Match`."""

    def __init__(self, game: wb.Game, rolls: list[int]) -> None:
        self.game, self.made = game, bytearray()
        self.s: Any = frames.blank_state(game)
        self._dice = TableDice(0, replayed=rolls)
        frames.run(game, "setup", self.s, game.rules, self._dice)

    def play(self, kind: int, seat: int = 0, otherwise: str = "the rules forbid it") -> None:
        move, legal = wb.Move(kind, seat), wb.Moves()
        frames.run(self.game, "legal_moves", self.s, self.game.rules, legal)
        if move not in legal:
            raise wb.BadInput(otherwise)
        frames.run(self.game, "apply", self.s, self.game.rules, move, self._dice)
        self.made.append(kind * MOST_PLAYERS + seat)

    def is_at(self, phase: Phase) -> bool:
        return self.s.phase == phase and not self.s.over


class Referee:
    """Follows one log. `replay` raises BadInput, naming the first move that breaks a rule."""

    def __init__(self, log: Log) -> None:
        self.log, self.names = log, tuple(player.name for player in log.players)
        self.where = "The set-up"
        try:
            check_names(self.names[: MOST_PLAYERS + 1])
            "".join(self.names).encode()
        except ValueError as error:
            raise wb.BadInput(f"In 'players': {shorten(str(error), 120)}.") from None
        if not FEWEST_PLAYERS <= len(self.names) <= MOST_PLAYERS:
            raise wb.BadInput(f"It has {len(self.names)} players, but the game seats 5 to 10.")
        if len(log.missions) > MISSIONS:
            raise wb.BadInput(f"It has {len(log.missions)} missions, but the game has {MISSIONS}.")

    def replay(self) -> Played:
        try:
            setup, rolls = self._deal()
            self.table = table = _BareGame(_game_for(setup), rolls)
            while table.is_at(Phase.BRIEFING):
                table.play(Kind.READY)
            for number, mission in enumerate(self.log.missions):
                self._mission(number, mission)
            self._finish()
        except wb.BadInput as error:
            raise wb.BadInput(f"{self.where}: {str(error).rstrip('.')}.") from None
        game, metrics = table.game, Metrics()
        frames.run(game, "observe", table.s, game.rules, wb.Move(Kind.PASS), metrics)
        figures = tuple(float(value) for value in vars(metrics).values())
        ending = game.endings[table.s.ending]
        return Played(setup, self.names, bytes(rolls), bytes(table.made), ending, figures)

    def _seat(self, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        alike = [seat for seat, known in enumerate(self.names) if _plain(known) == _plain(name)]
        if len(alike) != 1:
            raise wb.BadInput(f"{shorten(name)!r} is not one of the players")
        return alike[0]

    def _seats(self, names: list[str], among: str) -> list[int]:
        seats: list[int] = []
        for name in names:
            if (seat := self._seat(name)) in seats:
                raise wb.BadInput(f"{name!r} is repeated in {among}")
            seats.append(seat)
        return seats

    def _deal(self) -> tuple[Setup, list[int]]:
        """The rules of this table, and the rolls that make `deal_roles` deal what the log did."""
        listed, everyone = self.log.outcome.roles, list(range(len(self.names)))
        dealt = dict(zip(self._seats([d.name for d in listed], "the roles"), listed, strict=True))
        for seat in everyone:
            if seat not in dealt:
                raise wb.BadInput(f"{self.names[seat]!r} has no role")
            if dealt[seat].role not in ROLES:
                raise wb.BadInput(str(unknown("role", dealt[seat].role, ROLES)))
        roles = [ROLES[dealt[seat].role] for seat in everyone]
        special = [role for role in SPECIAL_ROLES if role in roles]
        setup = Setup(len(roles), tuple(role.name.lower() for role in special))
        spies = [seat for seat in everyone if roles[seat] >= Role.SPY]
        if len(spies) != (wanted := _game_for(setup).rules.plan.spies):
            raise wb.BadInput(f"{len(roles)} players have {wanted} spies, not {len(spies)}")
        rebels, free_spies = everyone, spies.copy()
        rolls = [_draw(rebels, seat) for seat in spies]
        first = [each for mission in self.log.missions[:1] for each in mission.proposals[:1]]
        rolls.append(self._seat(first[0].proposer) + 1 if first else 1)
        for role in special:
            if roles.count(role) > 1:
                raise wb.BadInput(f"more than one player is {role.name.title()}")
            rolls.append(_draw(free_spies if role > Role.SPY else rebels, roles.index(role)))
        marked = [seat for seat in dealt if dealt[seat].assassin or dealt[seat].role == "ASSASSIN"]
        if stray := set(marked) - set(spies):
            raise wb.BadInput(f"{self.names[min(stray)]!r} is a rebel, and cannot be the Assassin")
        if Role.MERLIN in special:
            rolls.append(spies.index(min(marked or spies)) + 1)
        return setup, rolls

    def _mission(self, number: int, mission: Mission) -> None:
        table, cards = self.table, self.log.outcome.votes[number : number + 1]
        plan, self.where = table.game.rules.plan, f"Mission {number + 1}"
        _agree("the team's size", mission.team_size, plan.team_size[number])
        _agree("the sabotages needed", mission.fails_required, plan.sabotages_needed[number])
        for attempt, proposal in enumerate(mission.proposals, 1):
            self.where = f"Mission {number + 1}, proposal {attempt}"
            self._proposal(proposal)
        self.where = f"Mission {number + 1}"
        if table.is_at(Phase.PLAYING) and cards:
            self._cards(mission, cards[0])
        elif not (table.s.over or table.is_at(Phase.GUESSING)):
            lacking = "its cards" if table.is_at(Phase.PLAYING) else "the next proposal"
            raise wb.BadInput(f"the log is cut short before {lacking}")
        elif mission.state != "PENDING" or any(cards):
            raise wb.BadInput("it is played after the missions were over")

    def _proposal(self, proposal: Proposal) -> None:
        table, s = self.table, self.table.s
        if table.is_at(Phase.PLAYING):
            raise wb.BadInput("a team is proposed after one was approved")
        if not table.is_at(Phase.PICKING):
            raise wb.BadInput("a team is proposed after the missions were over")
        if self._seat(proposal.proposer) != s.player:
            leader = self.names[s.player]
            raise wb.BadInput(f"{proposal.proposer!r} proposes, but {leader!r} is the leader")
        team, wanted = self._seats(proposal.team, "the team"), table.game.rules.plan.team_size
        if proposal.state == "PENDING":
            raise wb.BadInput("the log is cut short before the vote")
        wrong_size = f"the team has {len(team)} members, but needs {wanted[s.length]}"
        for seat in team:
            table.play(Kind.PICK, seat, otherwise=wrong_size)
        if table.is_at(Phase.PICKING):
            raise wb.BadInput(wrong_size)
        ayes = self._seats(proposal.votes, "the votes")
        while table.is_at(Phase.VOTING):
            table.play(Kind.APPROVE if s.player in ayes else Kind.REJECT)
        verdict = "APPROVED" if table.is_at(Phase.PLAYING) else "REJECTED"
        _agree(f"a vote with {len(ayes)} of {len(self.names)} in favour", proposal.state, verdict)

    def _cards(self, mission: Mission, cards: dict[str, bool]) -> None:
        table, s = self.table, self.table.s
        played = dict(zip(self._seats(list(cards), "the cards"), cards.values(), strict=True))
        for seats, what in ((self._seats(mission.team, "the team"), "goes"), (played, "plays")):
            for seat, name in enumerate(self.names):
                if seat in seats and seat not in s.team:
                    raise wb.BadInput(f"{name!r} {what}, but is not on the approved team")
        if mission.team and len(mission.team) != len(s.team):
            raise wb.BadInput("not all of the approved team goes")
        failures = s.failures
        while table.is_at(Phase.PLAYING):
            name = self.names[s.player]
            if s.player not in played:
                raise wb.BadInput(f"the log is cut short before the card of {name!r}")
            kind = Kind.SUCCESS if played[s.player] else Kind.SABOTAGE
            table.play(kind, otherwise=f"{name!r} is a rebel, and may not play sabotage")
        sabotages = list(played.values()).count(False)
        if mission.fails is not None:
            _agree("the number of sabotages", mission.fails, sabotages)
        _agree("the result", mission.state, "FAIL" if s.failures > failures else "SUCCESS")

    def _finish(self) -> None:
        table, named = self.table, self.log.outcome.assassinated
        self.where = "The end"
        if any(self.log.outcome.votes[table.s.length :]):
            raise wb.BadInput("there are cards for a mission that was never played")
        if named and not table.is_at(Phase.GUESSING) and table.s.over:
            raise wb.BadInput(f"{shorten(named)!r} is assassinated, but the spies had no guess")
        if named and table.is_at(Phase.GUESSING):
            table.play(Kind.ASSASSINATE, self._seat(named))
        if not table.s.over:
            guessing = table.is_at(Phase.GUESSING)
            lacking = "the Assassin's guess" if guessing else f"mission {table.s.length + 1}"
            raise wb.BadInput(f"the log is cut short before {lacking}")


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _draw(seats: list[int], seat: int) -> int:
    """Take a seat out of those left, and give the roll that draws it."""
    roll = seats.index(seat) + 1
    seats.remove(seat)
    return roll


def _agree(what: str, logged: object, ruled: object) -> None:
    if logged != ruled:
        raise wb.BadInput(f"the log gives {what} as {logged}, but the rules give {ruled}")
