"""The names of moves."""

import workbench as wb
from workbench.games.herotable.answers import next_to_answer
from workbench.games.herotable.battle import FEATS
from workbench.games.herotable.deployment import next_to_place
from workbench.games.herotable.orders import planned_square
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import NEAREST, Kind, Stage, State
from workbench.games.herotable.story import ANSWERS
from workbench.parts import squares


def compass(across: int, up: int) -> str:
    return "-".join(filter(None, [("", "north", "south")[up], ("", "east", "west")[across]]))


def order_name(rules: Rules, order: wb.Move, x: int, y: int) -> str:
    """For a band that will stand on (x, y) by then."""
    match order:
        case Kind.MOVE, across, up, forced:
            return f"{'march' if forced else 'move'} to {squares.name(x + across, y + up)}"
        case Kind.LEAVE, across, up, _:
            return f"leave the field to the {compass(across, up)}"
        case Kind.EDGE, across, up, _:
            return f"stand at the {compass(across, up)} edge"
        case Kind.CHARGE | Kind.SHOOT as kind, target, *_ if target != NEAREST:
            return f"{Kind(kind).name.lower()} {rules.battle.bands[target].name}"
        case Kind.FEAT, feat, *_:
            return FEATS[feat]
        case Kind.CANCEL, *_:
            return "cancel the order under way"
    return Kind(order.kind).name.lower()


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    bands = rules.battle.bands
    match move:
        case Kind.APPROACH, across, up, _:
            return f"attack from the {compass(across, up)}"
        case Kind.PLACE, x, y, _:
            return f"{bands[next_to_place(s, rules)].name}: start on {squares.name(x, y)}"
    if s.stage == Stage.COMMAND:
        order = order_name(rules, move, *planned_square(s.bands[s.writing[s.player]]))
        return f"{bands[s.writing[s.player]].name}: {order}"
    return f"{bands[next_to_answer(s, s.player)].name}: {ANSWERS[Kind(move.kind)]}"


def secret_line(s: State, rules: Rules, move: wb.Move) -> str:
    return "writes orders" if s.stage == Stage.COMMAND else ""
