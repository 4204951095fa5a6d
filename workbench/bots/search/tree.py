"""The search tree: growing it, choosing a branch and recording a result."""

import math

from workbench.bots.context import DEEPEST_PATH, MOST_NODES, Thinking
from workbench.engine.state.moves import Move, Moves

UNTRIED = 1e9


def new_node(think: Thinking, move: Move) -> int:
    think.nodes_used += 1
    node = think.nodes[think.nodes_used]
    node.move = move
    node.first_child = node.sibling = node.visits = node.offered = node.children = node.tried = 0
    node.mean, node.inverse_sqrt_visits = 0.0, UNTRIED
    return think.nodes_used


def has_room(think: Thinking, moves: Moves) -> bool:
    return think.nodes_used + len(moves) + 3 < MOST_NODES and think.depth + 3 < DEEPEST_PATH


def child_for(think: Thinking, parent: int, move: Move) -> int:
    """The node for this move, made now if no world has offered the move before."""
    nodes, last = think.nodes, 0
    child = nodes[parent].first_child
    while child:
        if nodes[child].move == move:
            return child
        last, child = child, nodes[child].sibling
    child = new_node(think, move)
    if last:
        nodes[last].sibling = child
    else:
        nodes[parent].first_child = child
    return child


def bonus_scale(offered: int) -> float:
    """Within 15% of UCB's sqrt(ln n) up to 10,000, and unlike ln the same on every machine."""
    return math.sqrt(math.sqrt(math.sqrt(offered)))


def select(think: Thinking, parent: int, moves: Moves, exploration: float) -> int:
    """The legal child with the highest upper confidence bound. Untried ones go first, at random."""
    nodes = think.nodes
    expected = nodes[parent].first_child
    best, best_score, weighed_for, weight = 0, -math.inf, 0, 0.0
    for move in moves:
        # Most worlds offer the same moves in the same order, so the next sibling is tried first.
        child = expected if expected and nodes[expected].move == move else 0
        if not child:
            child = child_for(think, parent, move)
        node = nodes[child]
        expected = node.sibling
        node.offered += 1
        if node.offered != weighed_for:
            weighed_for, weight = node.offered, exploration * bonus_scale(node.offered)
        score = node.mean + weight * node.inverse_sqrt_visits
        if node.visits == 0:
            score = weight * UNTRIED * (1 + think.playout.choices.fraction())
        if score > best_score:
            best, best_score = child, score
    return best


def expand(think: Thinking, parent: int, moves: Moves) -> None:
    """Give a certain position all its children at once."""
    think.nodes[parent].first_child = think.nodes_used + 1
    think.nodes[parent].children = len(moves)
    think.nodes[parent].bonus = bonus_scale(1)
    for last in range(len(moves)):  # shuffled as they are made, so they can be tried in order
        other = think.nodes[think.nodes[parent].first_child + think.playout.choices.below(last + 1)]
        made = think.nodes[new_node(think, moves[last])]
        made.move, other.move = other.move, made.move


def select_certain(think: Thinking, parent: int) -> int:
    """As `select`, for an expanded position, where every child is legal every time."""
    nodes = think.nodes
    above = nodes[parent]
    best, best_score, weight = 0, -math.inf, think.exploration * above.bonus
    above.bonus = bonus_scale(above.visits + 1)  # now, so that the next visit need not wait for it
    if above.tried < above.children:
        above.tried += 1
        return above.first_child + above.tried - 1
    for child in range(above.first_child, above.first_child + above.children):
        score = nodes[child].mean + weight * nodes[child].inverse_sqrt_visits
        if score > best_score:
            best, best_score = child, score
    return best


def visit(think: Thinking, node: int, seat: int) -> None:
    think.path[think.depth] = node
    think.path_seats[think.depth] = seat
    think.depth += 1


def record(think: Thinking) -> None:
    """Give each node on the path the reward of the seat that chose it."""
    for depth in range(think.depth):
        node = think.nodes[think.path[depth]]
        node.visits += 1
        node.inverse_sqrt_visits = 1 / math.sqrt(node.visits)
        reward = think.rewards[think.path_seats[depth]]
        node.mean += (reward - node.mean) * node.inverse_sqrt_visits * node.inverse_sqrt_visits
