"""The names of moves and seats. Replays store the moves' names, so these never change."""

import workbench as wb
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.tables import TREES
from workbench.games.goblins.terms import (
    NOBODY,
    Action,
    Feature,
    Kind,
    Lurker,
    Role,
    plan_name,
    site_name,
    square_name,
    word,
)


def seat_names(rules: Rules) -> list[str]:
    if rules.mode == "group":
        return [*(f"Player {seat + 1}" for seat in range(rules.players)), "Referee"]
    return ["Tribe", "Environment"]


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    kind, first, second, _ = move
    match kind:
        case Kind.CORNER:
            return f"die {die_in_hand(s) + 1}: passage of {first}"
        case Kind.ASSIGN:
            return f"die {die_in_hand(s) + 1}: {word(Role(first))}"
        case Kind.JOIN:
            return f"play a {word(Role(first))}"
        case Kind.BUY:
            return f"{site_name(first)}: {word(Feature(second))}"
        case Kind.FURNISH:
            return "let a bot build the lair"
        case Kind.DECLARE:
            return plan_name(first)
        case Kind.PROMOTE | Kind.GIVE_UP:
            verb = "promote" if kind == Kind.PROMOTE else "give up a level of"
            return f"{verb} {word(Role(s.toughs[first].calling))} {first + 1}"
        case Kind.TRAIN:
            return f"train {TREES[first]}"
        case Kind.LEARN:
            return f"learn {rules.texts.skills[first].name}"
        case Kind.SEARCH:
            return f"search {square_name(first)}"
        case Kind.PLACE:
            return f"{word(Lurker(second))} at {square_name(first)}"
    struck = "the lair" if first == Action.OPPOSITION else word(Action(first))
    return f"reckoning: {struck}" + ", with a threat" * second


def die_in_hand(s: State) -> int:
    """The die whose corner, or else whose use, is being decided."""
    in_doubt = [number for number, die in enumerate(s.throw) if die.passage == 0]
    unassigned = [number for number, die in enumerate(s.throw) if die.role == NOBODY]
    return [*in_doubt, *unassigned, NOBODY][0]


def secret_line(s: State, rules: Rules, move: wb.Move) -> str:
    """Nothing: even that a secret move was made would tell the other side something."""
    return ""


@wb.narration
def tell_tribe(s: State, rules: Rules, move: wb.Move) -> None:
    """The other players of a group share the secrets of whoever moved."""
    if others := set(range(rules.tribe_seats)) - {s.player}:
        wb.log("Player {}: {}.", s.player + 1, move_name(s, rules, move), to=others)
