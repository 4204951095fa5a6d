"""The log format of avalongame.online: reading one game's document, and writing one."""

from typing import Annotated, Any, Literal

import pydantic

from workbench import BadInput
from workbench.games.resistance.groups import has, members
from workbench.games.resistance.play import is_approved, sabotages_needed
from workbench.games.resistance.rules import MISSIONS, Rules
from workbench.games.resistance.state import Ending, Event, Role, State, is_vote
from workbench.games.resistance.wording import ending_text
from workbench.parts.files import validated

ROLE_NAMES: dict[Role, str] = {
    Role.REBEL: "LOYAL FOLLOWER",
    Role.SPY: "EVIL MINION",
    **{role: role.name for role in Role if role not in (Role.UNKNOWN, Role.REBEL, Role.SPY)},
}
ROLES = {name: role for role, name in ROLE_NAMES.items()} | {"ASSASSIN": Role.SPY}

_TIDY = pydantic.BeforeValidator(
    lambda word: word.strip().upper() if isinstance(word, str) else word
)


class Proposal(pydantic.BaseModel):
    proposer: str
    team: list[str]
    votes: list[str]
    state: Annotated[Literal["APPROVED", "REJECTED", "PENDING"], _TIDY]


class Mission(pydantic.BaseModel):
    team_size: int = pydantic.Field(alias="teamSize")
    fails_required: int = pydantic.Field(alias="failsRequired")
    state: Annotated[Literal["SUCCESS", "FAIL", "PENDING"], _TIDY]
    team: list[str] = []
    fails: int | None = pydantic.Field(None, alias="numFails")
    proposals: list[Proposal]


class Player(pydantic.BaseModel):
    name: str


class Dealt(Player):
    role: Annotated[str, _TIDY]
    assassin: bool = False


class Outcome(pydantic.BaseModel):
    """Its `state` and `message` are not read: the rules decide who won."""

    roles: list[Dealt]
    votes: list[dict[str, bool]]
    assassinated: str | None = None


class Log(pydantic.BaseModel):
    players: list[Player]
    missions: list[Mission]
    outcome: Outcome


def read_log(document: Any) -> Log:
    if not isinstance(document, dict):
        raise BadInput("It should be a JSON object with 'players', 'missions' and 'outcome'.")
    return validated(Log, document)


def write_log(s: State, rules: Rules) -> dict[str, Any]:
    """A finished game as a document."""
    names = rules.seat_names()

    def named(group: int) -> list[str]:
        return [names[seat] for seat in members(group)]

    missions: list[dict[str, Any]] = [
        {
            "teamSize": rules.plan.team_size[mission],
            "failsRequired": sabotages_needed(rules, mission),
            "state": "PENDING",
            "team": [],
            "proposals": [],
        }
        for mission in range(MISSIONS)
    ]
    cards: list[dict[str, bool]] = []
    for index, event in enumerate(s.events):
        team = s.team_at(index)
        if event.kind == Event.PROPOSAL:
            proposal: dict[str, Any] = {"proposer": names[event.a], "team": named(team)}
            missions[event.c]["proposals"].append(proposal)
        elif is_vote(event):
            state = "APPROVED" if is_approved(rules, event.c) else "REJECTED"
            proposal |= {"votes": named(event.b), "state": state}
        elif event.kind == Event.MISSION:
            state = "FAIL" if event.c >= sabotages_needed(rules, event.a) else "SUCCESS"
            missions[event.a] |= {"state": state, "team": named(team), "numFails": event.c}
            cards.append({names[seat]: not has(event.b, seat) for seat in members(team)})
    return {
        "players": [{"name": name} for name in names],
        "missions": missions,
        "outcome": {
            "state": "GOOD_WIN" if s.ending == Ending.MISSIONS_WON else "EVIL_WIN",
            "message": ending_text(s, rules),
            "assassinated": names[s.named] if s.named >= 0 else None,
            "roles": [
                {"name": name, "role": ROLE_NAMES[s.roles[seat]], "assassin": seat == s.assassin}
                for seat, name in enumerate(names)
            ],
            "votes": cards,
        },
    }
