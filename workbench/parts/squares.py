"""Square grids. A square is (x, y), from (0, 0) at the bottom left, and a grid is `grid[x][y]`."""

from workbench.engine.state.dice import Dice

ORTHOGONAL = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL = ((1, 1), (1, -1), (-1, -1), (-1, 1))
AROUND = ORTHOGONAL + DIAGONAL
KNIGHT = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def name(x: int, y: int) -> str:
    """As on a chessboard: (0, 0) is a1. For move names and scenes, not for compiled rules."""
    return f"{column_name(x)}{y + 1}"


def column_name(x: int) -> str:
    return column_name(x // 26 - 1) + column_name(x % 26) if x >= 26 else chr(ord("a") + x)


def inside(x: int, y: int, width: int, height: int) -> bool:
    return 0 <= x < width and 0 <= y < height


def distance(x: int, y: int, to_x: int, to_y: int, diagonal: bool = False) -> int:
    """In orthogonal steps, or with `diagonal` as a king moves."""
    across, up = abs(to_x - x), abs(to_y - y)
    return max(across, up) if diagonal else across + up


def run(grid: list[list[int]], x: int, y: int, across: int, up: int, value: int) -> int:
    """How many squares in a row hold `value`, going one way from (x, y) but not counting it."""
    length = 0
    x, y = x + across, y + up
    while inside(x, y, len(grid), len(grid[0])) and grid[x][y] == value:
        x, y, length = x + across, y + up, length + 1
    return length


def longest_line(grid: list[list[int]], x: int, y: int) -> int:
    """The longest straight line of equal squares through (x, y), diagonals included."""
    value, longest = grid[x][y], 1
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
        length = 1 + run(grid, x, y, across, up, value) + run(grid, x, y, -across, -up, value)
        longest = max(longest, length)
    return longest


def nearer(best: tuple[int, int, int], which: int, gap: int, dice: Dice) -> tuple[int, int, int]:
    """Keep the nearest so far as (which, gap, ties). Chance, not the order, breaks ties."""
    chosen, nearest, ties = best
    if gap < nearest:
        return which, gap, 1
    if gap == nearest:
        return which if dice.below(ties + 1) == 0 else chosen, gap, ties + 1
    return chosen, nearest, ties
