"""The adjustable rules of The Resistance, and the settings of its bots."""

import math
from enum import IntEnum
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import pydantic

import workbench as wb
from workbench.games.resistance.groups import FEWEST_PLAYERS, MOST_PLAYERS, group_of
from workbench.games.resistance.habits import Habits, build_habits, check_habits

MISSIONS = 5
MOST_REJECTIONS = 10
MOST_SPY_SETS = math.comb(MOST_PLAYERS, MOST_PLAYERS // 2)
MOST_COPIES = 5
LONGEST_NAME = 200
TABLE_SIZES = range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
CODE_NAMES = ("Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper")


class Power(IntEnum):
    VETO = 0
    SEE_CARD = 1
    TAKE_LEAD = 2
    FACE_UP = 3
    VOTE_OPENLY = 4  # this and those below take effect as soon as they are given
    SEE_NEIGHBOUR = 5
    SHOW_SIDE = 6
    LEADER_SHOWS = 7
    TAKE_CARD = 8

    def __str__(self) -> str:
        return POWER_NAMES[self]


POWER_NAMES = {
    Power.VETO: "Veto",
    Power.SEE_CARD: "See a card",
    Power.TAKE_LEAD: "Take the lead",
    Power.FACE_UP: "Face up",
    Power.VOTE_OPENLY: "Vote openly",
    Power.SEE_NEIGHBOUR: "See a neighbour",
    Power.SHOW_SIDE: "Show your side",
    Power.LEADER_SHOWS: "Leader shows",
    Power.TAKE_CARD: "Take a card",
}
POWERS, HELD_POWERS = len(Power), int(Power.VOTE_OPENLY)
TEAM_SIZES = {5: (2, 3, 2, 3, 3), 6: (2, 3, 4, 3, 4), 7: (2, 3, 3, 4, 4)}
TEAM_SIZES |= dict.fromkeys((8, 9, 10), (3, 4, 4, 5, 5))
POWER_DECK = {
    "veto": 3, "see_card": 2, "take_lead": 2, "vote_openly": 2, "see_neighbour": 2,
    "show_side": 1, "leader_shows": 1, "face_up": 1, "take_card": 1,
}  # fmt: skip


class Plan(wb.Record):
    """What the rules come to at this size of table."""

    seats: set[wb.Seat]
    clockwise: list[list[wb.Seat]] = wb.pile(MOST_PLAYERS, MOST_PLAYERS)  # from each seat
    spies: int
    team_size: list[int] = wb.array(MISSIONS)
    sabotages_needed: list[int] = wb.array(MISSIONS)
    draws: int
    deck: list[int] = wb.array(POWERS)
    spy_sets: list[wb.Int16] = wb.pile(MOST_SPY_SETS)  # every group that could be the spies


class Rules(wb.Rules):
    players: int = wb.rule(
        5, "Players at the table.", low=FEWEST_PLAYERS, high=MOST_PLAYERS, origin="stated"
    )
    spies: int = wb.rule(
        0, "Spies; 0 means a third of the players, rounded up.", low=0, high=5, origin="stated"
    )
    team_sizes: dict[int, tuple[int, ...]] = wb.rule(
        TEAM_SIZES, "The five missions' team sizes, by the number of players.", origin="stated"
    )
    secret_ballot: bool = wb.rule(False, "Only a vote's tally is shown.", origin="stated")
    majority: float = wb.rule(
        0.5, "A team needs more than this share of the votes.", low=0, high=0.9, origin="stated"
    )
    max_rejections: int = wb.rule(
        5, "Rejections in a row that win for the spies.", low=1, high=MOST_REJECTIONS,
        origin="stated",
    )  # fmt: skip
    missions_to_win: int = wb.rule(
        3, "Successes or failures that settle the game.", low=1, high=3, origin="stated"
    )
    sturdy_mission: int = wb.rule(
        4, "The mission that takes two sabotages; 0 for none.", low=0, high=MISSIONS,
        origin="stated",
    )  # fmt: skip
    sturdy_from: int = wb.rule(
        7, "The fewest players at which that mission takes two.", low=FEWEST_PLAYERS,
        high=MOST_PLAYERS, origin="stated",
    )  # fmt: skip
    rebels_may_sabotage: bool = wb.rule(False, "A rebel may play sabotage.", origin="stated")
    merlin: bool = wb.rule(
        False, "A rebel knows the spies, and loses if the Assassin names them.", origin="idea"
    )
    percival: bool = wb.rule(False, "A rebel sees Merlin.", origin="idea")
    morgana: bool = wb.rule(False, "A spy looks like Merlin to Percival.", origin="idea")
    mordred: bool = wb.rule(False, "A spy is hidden from Merlin.", origin="idea")
    oberon: bool = wb.rule(False, "A spy neither knows nor is known by the others.", origin="idea")
    leader_powers: bool = wb.rule(
        False, "Each mission's first leader hands out power cards.", origin="idea"
    )
    power_draws: dict[int, int] = wb.rule(
        {5: 1, 6: 1, 7: 2, 8: 2, 9: 3, 10: 3},
        "Power cards drawn for each mission, by the number of players.",
        origin="idea",
    )
    power_deck: dict[str, int] = wb.rule(POWER_DECK, "The copies of each power card.")
    table_talk: bool = wb.rule(False, "Before a vote, each may accuse or vouch for one player.")
    names: tuple[str, ...] = wb.rule((), "The players' names, in seat order.")
    deduce_from_votes: bool = wb.rule(
        True, "Bots and the panel weigh votes and proposals as well as missions."
    )
    assumed_sabotage: float = wb.rule(
        0.7, "Bots and the panel take a spy to sabotage this often.", low=0.05, high=0.95
    )
    spy_cover: float = wb.rule(
        0.9, "How often a spy bot votes and talks as a rebel in its seat would.", low=0, high=1
    )
    merlin_cover: float = wb.rule(
        0.85, "How often a Merlin bot acts as if it knew nothing; 0 is careless.", low=0, high=1
    )
    habits: dict[str, tuple[float, ...]] = wb.rule(
        {}, "Tables for the humanlike bot, in place of those fitted to real games."
    )

    @pydantic.field_validator("team_sizes", mode="before")
    @classmethod
    def _allow_one_row(cls, given: Any, info: pydantic.ValidationInfo) -> Any:
        is_row = isinstance(given, list | tuple)
        return {info.data.get("players", FEWEST_PLAYERS): given} if is_row else given

    @pydantic.field_validator("team_sizes")
    @classmethod
    def _check_teams(cls, table: dict[int, tuple[int, ...]]) -> dict[int, tuple[int, ...]]:
        for players, row in table.items():
            if players not in TABLE_SIZES:
                raise ValueError(f"it has a row for {players} players, but a table seats 5 to 10")
            if len(row) != MISSIONS:
                raise ValueError(f"{players} players need {MISSIONS} sizes, not {len(row)}")
            for mission, team in enumerate(row, 1):
                if not 1 <= team <= players:
                    raise ValueError(
                        f"mission {mission} has a team of {team}, but with {players} players a "
                        f"team holds 1 to {players}"
                    )
        return table

    @pydantic.field_validator("power_deck")
    @classmethod
    def _check_deck(cls, deck: dict[str, int]) -> dict[str, int]:
        for name, copies in deck.items():
            if name not in POWER_DECK:
                raise ValueError(f"{name!r} is no power card; choose from {', '.join(POWER_DECK)}")
            if not 0 <= copies <= MOST_COPIES:
                raise ValueError(f"{name} may have 0 to {MOST_COPIES} copies, not {copies}")
        return deck

    @pydantic.field_validator("names", mode="before")
    @classmethod
    def _allow_commas(cls, given: Any) -> Any:
        return [name.strip() for name in given.split(",")] if isinstance(given, str) else given

    @pydantic.field_validator("habits")
    @classmethod
    def _check_habits(cls, tables: dict[str, tuple[float, ...]]) -> dict[str, tuple[float, ...]]:
        check_habits(tables)
        return tables

    @pydantic.model_validator(mode="after")
    def _fit_together(self) -> Self:
        for table in ("team_sizes", "power_draws")[: 1 + self.leader_powers]:
            if self.players not in getattr(self, table):
                raise ValueError(f"{table} has no row for {self.players} players")
        if not all(0 <= draws <= MOST_COPIES for draws in self.power_draws.values()):
            raise ValueError(f"power_draws must be from 0 to {MOST_COPIES}")
        spies = self._spies()
        if spies >= self.players:
            raise ValueError(f"{spies} spies among {self.players} players leave no rebel")
        self._check_roles(("merlin", "percival"), self.players - spies, "rebels")
        self._check_roles(("morgana", "mordred", "oberon"), spies, "spies")
        check_names(self.seat_names())
        return self

    def _check_roles(self, roles: tuple[str, ...], seats: int, side: str) -> None:
        wanted = [role for role in roles if getattr(self, role)]
        if len(wanted) > seats:
            raise ValueError(
                f"the roles {', '.join(wanted)} need {len(wanted)} {side}, but {self.players} "
                f"players have {seats}; add players or drop a role"
            )

    def _spies(self) -> int:
        return self.spies or math.ceil(self.players / 3)

    def seat_names(self) -> tuple[str, ...]:
        spare = tuple(name for name in CODE_NAMES[len(self.names) :] if name not in self.names)
        return (*self.names, *spare, *(name for name in CODE_NAMES if name not in self.names))[
            : self.players
        ]

    @cached_property
    def plan(self) -> Plan:
        sturdy = self.sturdy_mission if self.players >= self.sturdy_from else 0
        spy_sets = combinations(range(self.players), self._spies())
        seats = [*range(self.players)]
        return Plan(
            seats=seats,
            clockwise=[seats[first:] + seats[:first] for first in range(MOST_PLAYERS)],
            spies=self._spies(),
            team_size=list(self.team_sizes[self.players]),
            sabotages_needed=[1 + (mission == sturdy) for mission in range(1, MISSIONS + 1)],
            draws=self.power_draws[self.players] if self.leader_powers else 0,
            deck=[self.power_deck.get(power.name.lower(), 0) for power in Power],
            spy_sets=[group_of(spies) for spies in spy_sets],
        )

    @cached_property
    def human(self) -> Habits:
        return build_habits(self.habits)


def check_names(names: tuple[str, ...]) -> None:
    for seat, name in enumerate(names):
        if not name.strip() or len(name) > LONGEST_NAME:
            raise ValueError(f"player {seat + 1} needs a name of 1 to {LONGEST_NAME} characters")
        if name in names[:seat]:
            raise ValueError(f"the name {name!r} is repeated; each player needs their own")
