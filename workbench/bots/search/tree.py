"""The search tree: growing it, choosing a branch and recording a result."""

import math

from workbench.bots.context import DEEPEST_PATH, MOST_NODES, SearchState
from workbench.engine.state.moves import Move, Moves

UNTRIED = 1e9


def new_node(mcts: SearchState, move: Move) -> int:
    mcts.nodes_used += 1
    node = mcts.nodes[mcts.nodes_used]
    node.move = move
    node.first_child = node.sibling = node.visits = node.offered = node.children = node.tried = 0
    node.mean, node.inverse_sqrt_visits = 0.0, UNTRIED
    return mcts.nodes_used


def has_room(mcts: SearchState, moves: Moves) -> bool:
    return mcts.nodes_used + len(moves) + 3 < MOST_NODES and mcts.depth + 3 < DEEPEST_PATH


def child_for(mcts: SearchState, parent: int, move: Move) -> int:
    """The node for this move, made now if no world has offered the move before."""
    nodes, last = mcts.nodes, 0
    child = nodes[parent].first_child
    while child:
        if nodes[child].move == move:
            return child
        last, child = child, nodes[child].sibling
    child = new_node(mcts, move)
    if last:
        nodes[last].sibling = child
    else:
        nodes[parent].first_child = child
    return child


def bonus_scale(offered: int) -> float:
    """The eighth root of n: near UCB's sqrt(ln n), but the same on every machine."""
    return math.sqrt(math.sqrt(math.sqrt(offered)))


def select(mcts: SearchState, parent: int, moves: Moves, exploration: float) -> int:
    """The legal child with the highest upper confidence bound. Untried ones go first, at random."""
    nodes = mcts.nodes
    expected = nodes[parent].first_child
    best, best_score, weighed_for, weight = 0, -math.inf, 0, 0.0
    for move in moves:
        # Most worlds offer the same moves in the same order, so the next sibling is tried first.
        child = expected if expected and nodes[expected].move == move else 0
        if not child:
            child = child_for(mcts, parent, move)
        node = nodes[child]
        expected = node.sibling
        node.offered += 1
        if node.offered != weighed_for:
            weighed_for, weight = node.offered, exploration * bonus_scale(node.offered)
        score = node.mean + weight * node.inverse_sqrt_visits
        if node.visits == 0:
            score = weight * UNTRIED * (1 + mcts.playout.choices.fraction())
        if score > best_score:
            best, best_score = child, score
    return best


def expand(mcts: SearchState, parent: int, moves: Moves) -> None:
    """Give a certain position all its children at once."""
    mcts.nodes[parent].first_child = mcts.nodes_used + 1
    mcts.nodes[parent].children = len(moves)
    mcts.nodes[parent].bonus = bonus_scale(1)
    for last in range(len(moves)):  # shuffled as they are made, so they can be tried in order
        other = mcts.nodes[mcts.nodes[parent].first_child + mcts.playout.choices.below(last + 1)]
        made = mcts.nodes[new_node(mcts, moves[last])]
        made.move, other.move = other.move, made.move


def select_certain(mcts: SearchState, parent: int) -> int:
    """As `select`, for an expanded position, where every child is legal every time."""
    nodes = mcts.nodes
    above = nodes[parent]
    best, best_score, weight = 0, -math.inf, mcts.bonus_weight * above.bonus
    above.bonus = bonus_scale(above.visits + 1)  # now, so that the next visit need not wait for it
    if above.tried < above.children:
        above.tried += 1
        return above.first_child + above.tried - 1
    for child in range(above.first_child, above.first_child + above.children):
        score = nodes[child].mean + weight * nodes[child].inverse_sqrt_visits
        if score > best_score:
            best, best_score = child, score
    return best


def visit(mcts: SearchState, node: int, seat: int) -> None:
    mcts.path[mcts.depth] = node
    mcts.path_seats[mcts.depth] = seat
    mcts.depth += 1


def record(mcts: SearchState) -> None:
    """Give each node on the path the reward of the seat that chose it."""
    for depth in range(mcts.depth):
        node = mcts.nodes[mcts.path[depth]]
        node.visits += 1
        node.inverse_sqrt_visits = 1 / math.sqrt(node.visits)
        reward = mcts.rewards[mcts.path_seats[depth]]
        node.mean += (reward - node.mean) * node.inverse_sqrt_visits * node.inverse_sqrt_visits
