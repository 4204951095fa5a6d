"""The names of moves and seats. Replays store the moves' names, so these never change."""

import workbench as wb
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.tables import TREES
from workbench.games.goblins.terms import (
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

_PLAIN = {
    Kind.FURNISH: "let a bot build the lair",
    Kind.MOVE_IN: "move in",
    Kind.ACCEPT: "let it happen",
    Kind.SPY: "spy on the lair",
    Kind.WAIT: "wait",
}


def seat_names(rules: Rules) -> list[str]:
    if rules.mode == "group":
        return [*(f"Player {seat + 1}" for seat in range(rules.players)), "Referee"]
    return ["Tribe", "Environment"]


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    match move.kind:
        case Kind.CORNER:
            return f"die {move.a + 1}: passage of {move.b}"
        case Kind.ASSIGN:
            return f"die {move.a + 1}: {word(Role(move.b))}"
        case Kind.JOIN:
            return f"play a {word(Role(move.a))}"
        case Kind.BUY:
            return f"{site_name(move.a)}: {word(Feature(move.b))}"
        case Kind.DECLARE:
            return plan_name(move.a)
        case Kind.RECRUIT:
            return f"recruit a {word(Role(move.a))}"
        case Kind.PROMOTE | Kind.GIVE_UP:
            verb = "promote" if move.kind == Kind.PROMOTE else "give up a level of"
            return f"{verb} {word(Role(s.toughs[move.a].calling))} {move.a + 1}"
        case Kind.TRAIN:
            return f"train {TREES[move.a]}"
        case Kind.LEARN:
            return f"learn {rules.texts.skills[move.a].name}"
        case Kind.SEARCH:
            return f"search {square_name(move.a)}"
        case Kind.PLACE:
            return f"{word(Lurker(move.b))} at {square_name(move.a)}"
        case Kind.RECKON:
            struck = "the lair" if move.a == Action.OPPOSITION else word(Action(move.a))
            return f"reckoning: {struck}" + ", with a threat" * move.b
    return _PLAIN[Kind(move.kind)]


def secret_line(s: State, rules: Rules, move: wb.Move) -> str:
    """Nothing: even that a secret move was made would tell the other side something."""
    return ""


@wb.narration
def tell_tribe(s: State, rules: Rules, move: wb.Move) -> None:
    """The other players of a group share the secrets of whoever moved."""
    if others := set(range(rules.tribe_seats)) - {s.player}:
        wb.log("Player {}: {}.", s.player + 1, move_name(s, rules, move), to=others)
