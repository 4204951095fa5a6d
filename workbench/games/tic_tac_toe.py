"""Tic-tac-toe: the smallest example of how a game is written."""

from enum import IntEnum

import workbench as wb

EMPTY = -1
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Square(IntEnum):
    A3, B3, C3 = 0, 1, 2
    A2, B2, C2 = 3, 4, 5
    A1, B1, C1 = 6, 7, 8


class Rules(wb.Rules):
    line_loses: bool = wb.rule(False, "Three in a row loses the game.", origin="idea")


class State(wb.State):
    cells: list[int] = wb.array(9, fill=EMPTY)


@wb.move("{square}")
def mark(s: State, rules: Rules, square: Square) -> None:
    """Mark an empty square."""
    wb.require(s.cells[square] == EMPTY)
    s.cells[square] = s.player
    if has_line(s, s.player):
        s.win(1 - s.player if rules.line_loses else s.player)
    elif EMPTY not in s.cells:
        s.end()
    s.player = 1 - s.player


def has_line(s: State, seat: int) -> bool:
    """Whether this seat has three in a row."""
    return any(s.cells[a] == s.cells[b] == s.cells[c] == seat for a, b, c in LINES)


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    picture = wb.Scene(3, 3, prompt="Mark an empty square." if view.moves else "", pixels=300)
    for cell, owner in enumerate(s.cells):
        y, x = divmod(cell, 3)
        is_last = view.last is not None and view.last.a == cell
        picture.rect(x, y, stroke="line", move=view.clicks("mark").get(cell), last=is_last)
        if owner != EMPTY:
            picture.token(x + 0.5, y + 0.5, owner, "OX"[owner], radius=0.32)
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    fate = "loses" if rules.line_loses else "wins"
    return {
        "Play": f"Take turns to mark a square. [has_line: A line is three in a row.] It {fate}."
    }


GAME = wb.define(
    "tic-tac-toe",
    title="Tic-tac-toe",
    summary="Take turns to mark a square. Three in a row wins.",
    rules=Rules,
    state=State,
    moves=[mark],
    replaceable=[has_line],
    seat_names=("Noughts", "Crosses"),
    scene=scene,
    rulebook=rulebook,
    presets={"misere": wb.Preset("Three in a row loses.", line_loses=True)},
)
