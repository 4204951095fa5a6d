"""The names of moves."""

import workbench as wb
from workbench.games.herotable.battle import FEATS
from workbench.games.herotable.deployment import next_to_place
from workbench.games.herotable.orders import planned_square
from workbench.games.herotable.play import next_to_answer
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import NEAREST, Kind, Stage, State
from workbench.games.herotable.story import ANSWERS
from workbench.parts import squares


def compass(across: int, up: int) -> str:
    return "-".join(filter(None, [("", "north", "south")[up], ("", "east", "west")[across]]))


def order_name(rules: Rules, order: wb.Move, x: int, y: int) -> str:
    """For a band that will stand on (x, y) by then."""
    match order.kind:
        case Kind.MOVE:
            return f"{'march' if order.c else 'move'} to {squares.name(x + order.a, y + order.b)}"
        case Kind.LEAVE:
            return f"leave the field to the {compass(order.a, order.b)}"
        case Kind.EDGE:
            return f"stand at the {compass(order.a, order.b)} edge"
        case Kind.CHARGE | Kind.SHOOT:
            verb = Kind(order.kind).name.lower()
            return verb if order.a == NEAREST else f"{verb} {rules.battle.bands[order.a].name}"
        case Kind.FEAT:
            return FEATS[order.a]
        case Kind.CANCEL:
            return "cancel the order under way"
    return Kind(order.kind).name.lower()


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    bands = rules.battle.bands
    if move.kind == Kind.APPROACH:
        return f"attack from the {compass(move.a, move.b)}"
    if move.kind == Kind.PLACE:
        return f"{bands[next_to_place(s, rules)].name}: start on {squares.name(move.a, move.b)}"
    if s.stage == Stage.COMMAND:
        order = order_name(rules, move, *planned_square(s.bands[s.writing]))
        return f"{bands[s.writing].name}: {order}"
    if move.kind in ANSWERS:
        return f"{bands[next_to_answer(s, s.player)].name}: {ANSWERS[Kind(move.kind)]}"
    return "emergency stop" if move.kind == Kind.STOP else "go on"


def secret_line(s: State, rules: Rules, move: wb.Move) -> str:
    return "writes orders" if s.stage == Stage.COMMAND else ""
