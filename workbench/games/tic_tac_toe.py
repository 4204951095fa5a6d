"""Tic-tac-toe: the smallest example of how a game is written."""

import workbench as wb

EMPTY = -1
MARK = 0
# The cells are numbered   0 1 2
#                          3 4 5
#                          6 7 8
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
CELL_NAMES = ("a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1")


class Rules(wb.Rules):
    line_loses: bool = wb.rule(False, "Three in a row loses the game.", origin="idea")


class State(wb.State):
    cells: list[int] = wb.array(9, fill=EMPTY)


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    s.player = 0


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    for cell in range(9):
        if s.cells[cell] == EMPTY:
            moves.add(MARK, cell)


def has_line(s: State, seat: int) -> bool:
    """Whether this seat has three in a row."""
    return any(s.cells[a] == s.cells[b] == s.cells[c] == seat for a, b, c in LINES)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    s.cells[move.a] = s.player
    if has_line(s, s.player):
        s.win(1 - s.player if rules.line_loses else s.player)
    elif EMPTY not in s.cells:
        s.end()
    s.player = 1 - s.player


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    return CELL_NAMES[move.a]


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    picture = wb.Scene(3, 3, prompt="Mark an empty square." if view.moves else "", pixels=300)
    for cell, owner in enumerate(s.cells):
        y, x = divmod(cell, 3)
        move = wb.Move(MARK, cell)
        picture.rect(x, y, stroke="line", move=view.moves.get(move), last=move == view.last)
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
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    replaceable=[has_line],
    seat_names=("Noughts", "Crosses"),
    kinds=("mark",),
    move_name=move_name,
    scene=scene,
    rulebook=rulebook,
    presets={"misere": wb.Preset("Three in a row loses.", line_loses=True)},
)
