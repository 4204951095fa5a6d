"""Connect Four on a plain grid, with its size and the length of a line as rules."""

import workbench as wb
from workbench.parts import pictures, sheets

LARGEST = 12
EMPTY = -1
WAYS = (1, 0), (0, 1), (1, 1), (1, -1)


class Rules(wb.Rules):
    columns: int = wb.rule(7, "Columns in the grid.", low=3, high=LARGEST, origin="stated")
    rows: int = wb.rule(6, "Rows in the grid.", low=3, high=LARGEST, origin="stated")
    connect: int = wb.rule(4, "Discs in a winning line.", low=2, high=8, origin="stated")


class State(wb.State):
    grid: list[list[wb.Int8]] = wb.array(LARGEST, LARGEST, fill=EMPTY)  # by column, from below
    heights: list[wb.Int8] = wb.array(LARGEST)


@wb.move
def drop(s: State, rules: Rules, column: int) -> None:
    """Put a disc on the lowest free space of a column."""
    wb.require(column in range(rules.columns) and s.heights[column] < rules.rows)
    row = s.heights[column]
    s.grid[column][row] = s.player
    s.heights[column] += 1
    if makes_line(s, rules, column, row):
        s.win(s.player)
    elif s.length == rules.columns * rules.rows:
        s.end()
    s.player = 1 - s.player


def run_length(s: State, rules: Rules, column: int, row: int, across: int, up: int) -> int:
    """How many of the player's discs follow this one in one direction."""
    length = 0
    for _ in range(rules.connect - 1):
        column, row = column + across, row + up
        if not (0 <= column < rules.columns and 0 <= row < rules.rows):
            break
        if s.grid[column][row] != s.player:
            break
        length += 1
    return length


def makes_line(s: State, rules: Rules, column: int, row: int) -> bool:
    """Whether the disc that has just landed here completes a line."""
    for across, up in WAYS:
        ahead = run_length(s, rules, column, row, across, up)
        behind = run_length(s, rules, column, row, -across, -up)
        if ahead + 1 + behind >= rules.connect:
            return True
    return False


def features(s: State, rules: Rules, move: wb.Move, found: wb.Features) -> None:
    """For learned bots: what a disc would do for each player, here and in the space above."""
    column, row = move.a, s.heights[move.a]
    for _ in range(2):
        threats = 0
        for across, up in WAYS:
            ahead = run_length(s, rules, column, row, across, up)
            threats += ahead + 2 + run_length(s, rules, column, row, -across, -up) >= rules.connect
        above = row + 1 < rules.rows and makes_line(s, rules, column, row + 1)
        found.add(makes_line(s, rules, column, row), above, threats)
        s.player = 1 - s.player


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    return f"drop {move.a + 1}"


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    prompt = "Drop a disc into a column." if view.moves else ""
    picture = wb.Scene(rules.columns, rules.rows + 0.5, prompt=prompt, pixels=420)
    for column in range(rules.columns):
        is_last = view.last is not None and view.last.a == column
        picture.rect(column, 0, 1, rules.rows, fill="shade", move=view.clicks("drop").get(column))
        picture.text(column + 0.5, rules.rows + 0.27, column + 1, size=0.3, fill="muted")
        for row in range(rules.rows):
            x, y, owner = column + 0.5, rules.rows - row - 0.5, s.grid[column][row]
            if owner == EMPTY:
                picture.circle(x, y, 0.38, fill="paper")
            else:
                picture.token(x, y, owner, last=is_last and row + 1 == s.heights[column])
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    turn = "Take turns to put a disc on the lowest free space of a column."
    line = "The first straight line of [connect] wins, diagonals included."
    return {"Play": f"{turn} [makes_line: {line}]"}


def printables(rules: Rules) -> dict[str, wb.Scene]:
    grid = wb.Scene(rules.columns + 0.5, rules.rows + 0.5)
    pictures.square_grid(grid, rules.columns, rules.rows)
    discs = [(turn % 2, "") for turn in range(rules.columns * rules.rows)]
    return {"The grid": sheets.fitted(grid)} | sheets.counters("Discs", discs, 14)


GAME = wb.define(
    "connect-four",
    summary="Drop discs into columns. The first straight line wins.",
    rules=Rules,
    state=State,
    moves=[drop],
    replaceable=[makes_line, run_length],
    seat_names=("Blue", "Orange"),
    move_name=move_name,
    features=features,
    scene=scene,
    rulebook=rulebook,
    printables=printables,
)
