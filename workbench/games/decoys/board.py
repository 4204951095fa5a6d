"""A layout as the tables that rules and bots read: what is where, and how far apart."""

from functools import lru_cache
from itertools import combinations

import networkx as nx

import workbench as wb
from workbench.games.decoys.layout import LARGEST, MOST_OBJECTIVES, parse_layout

SPAN = LARGEST + 2  # a border all round, where the Exit stands
SQUARES = SPAN * SPAN
NO_OBJECTIVE = -1
FAR = 999
MOST_STARTS = 6
WAYS = (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)
TURN = 64
"""In a route's cost a turn outweighs any number of steps, which only break ties."""


def square_at(x: int, y: int) -> int:
    return (y + 1) * SPAN + x + 1


def coordinates(square: int) -> tuple[int, int]:
    return square % SPAN - 1, square // SPAN - 1


class Way(wb.Record):
    across: int
    up: int


class Board(wb.Record):
    """Squares are numbered by `square_at`, and objectives row by row from the bottom."""

    width: int
    height: int
    exit: int
    ways: list[Way] = wb.pile(len(WAYS))  # that a piece may step
    is_open: list[bool] = wb.array(SQUARES)
    objective_at: list[wb.Int8] = wb.array(SQUARES, fill=NO_OBJECTIVE)
    objectives: list[int] = wb.pile(MOST_OBJECTIVES)
    numbers: list[int] = wb.pile(MOST_OBJECTIVES)
    starts: list[list[int]] = wb.pile(2, MOST_STARTS)
    steps: list[list[wb.Int16]] = wb.array(SQUARES, SQUARES, fill=FAR)  # [to][from]
    toward: list[list[wb.Int16]] = wb.array(SQUARES, SQUARES)  # [to][from]: the next square


class Routes(wb.Record):
    leg: list[int] = wb.array(FAR + 1)
    """The cost of walking so many steps and then resting."""
    onward: list[list[wb.Int16]] = wb.array(1 << MOST_OBJECTIVES, MOST_OBJECTIVES)
    """[objectives left, a bit each][objective just captured]: the cost of the best way out."""


@lru_cache(maxsize=16)
def build_board(text: str, diagonal: bool) -> Board:
    layout = parse_layout(text)
    board = Board(width=layout.width, height=layout.height, exit=square_at(*layout.exit))
    board.ways = [Way(across=x, up=y) for x, y in WAYS if diagonal or not (x and y)]
    for square in layout.squares(".AB123"):
        board.is_open[square_at(*square)] = True
    for index, square in enumerate(layout.squares("123")):
        board.objective_at[square_at(*square)] = index
        board.objectives.append(square_at(*square))
        board.numbers.append(int(layout.cells[square]))
    board.starts = [[square_at(*at) for at in layout.squares(seat)][:MOST_STARTS] for seat in "AB"]
    graph = nx.relabel_nodes(layout.graph(diagonal), lambda square: square_at(*square))
    inside = graph.subgraph(set(graph) - {board.exit}).copy()
    for goal in graph:
        steps, toward = board.steps[goal], board.toward[goal]
        steps[goal], toward[goal] = 0, goal
        for nearer, square in nx.bfs_edges(graph if goal == board.exit else inside, goal):
            steps[square], toward[square] = steps[nearer] + 1, nearer
    return board


@lru_cache(maxsize=16)
def build_routes(text: str, diagonal: bool, points: int, captures: int) -> Routes:
    board, routes = build_board(text, diagonal), Routes()
    routes.leg = [-(-steps // points) * TURN + steps for steps in range(FAR + 1)]
    squares = board.objectives
    per_number = board.numbers.count(1)
    for size in range(per_number - captures, per_number):
        for left in combinations(range(len(squares)), size):
            bits = sum(1 << each for each in left)
            for here, square in enumerate(squares):
                ways = [
                    routes.leg[board.steps[squares[to]][square]] + routes.onward[bits ^ 1 << to][to]
                    for to in left
                ]
                out = routes.leg[board.steps[board.exit][square]]
                routes.onward[bits][here] = min(
                    30_000, min(ways) if size > per_number - captures else out
                )
    return routes
