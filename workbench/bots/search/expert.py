"""The expert: a search whose moves are proposed, and whose games are cut short, by the network.

Where dice or secrets blur the future, the network's few best moves are played on against the same
imagined worlds, and its own choice stands unless another clearly does better. Where nothing does,
it grows a tree by PUCT, as AlphaZero does.
"""

import math

from workbench.bots.context import DEEPEST_PATH, Context, Seat
from workbench.bots.policy import (
    drawn,
    exp,
    forget_advice,
    highest,
    sharpen,
    start_afresh,
    value_of,
    weigh_moves,
)
from workbench.bots.reward import reward
from workbench.bots.search import tree
from workbench.bots.search.ismcts import ROOT, begin_search, best_by_halving
from workbench.bots.search.simulation import simulate
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.primitives import empty_list, scramble
from workbench.engine.variants.entries import position_of, without_kinds

MOST_RIVALS = 4
HOPELESS = 7.0
"""A move that scores this much below the best is not tried."""
LEAST_GAIN = 0.04
"""On the value's scale. A smaller one may be the network's own error, which no budget averages."""
LONGEST_WAIT = 200
"""Moves past the horizon, for a seat's next decision, at which its value is read."""
CURIOSITY, UNTRIED_PENALTY, EVEN_SHARE = 1.5, 0.1, 0.2


def ponder(ctx: Context) -> int:
    """The position, in `ctx.moves`, of the expert's move from `ctx.view`."""
    mcts, mind, player = ctx.search, ctx.mind, ctx.view.player
    seat, count, key = ctx.seats[player], len(ctx.moves), begin_search(ctx, ctx.seats[player])
    mcts.by_network, mcts.leaf = True, 0
    for other in range(ctx.seat_count):
        start_afresh(ctx, MAX_SEATS + other)
    weigh_moves(ctx, seat, MAX_SEATS + player, ctx.view, ctx.moves, ctx.bot_dice)
    guess = drawn(mind, 0, count, ctx.bot_dice.fraction() * sharpen(mind, seat, 0, count))
    favourite, rivals = tree.new_node(mcts, ctx.moves[guess]), empty_list(MOST_RIVALS)
    choose_rivals(ctx, guess, rivals)
    if not ctx.has_secrets:
        simulate(ctx, favourite, key)
        if not mcts.playout.chance._drawn:
            return position_of(mcts.nodes[most_visited(ctx, seat)].move, ctx.moves)
        mcts.nodes[favourite].visits = 0
    if len(rivals) == 0:
        return guess
    doubt = LEAST_GAIN * seat.network.spread
    best = best_by_halving(ctx, favourite, rivals, seat.budget, key, mcts.network_caution, doubt)
    return position_of(mcts.nodes[best].move, ctx.moves)


def choose_rivals(ctx: Context, guess: int, rivals: list[int]) -> None:
    scores, count = ctx.mind.log_chances, len(ctx.moves)
    least, taken = highest(ctx.mind, 0, count) - HOPELESS, guess
    for _ in range(MOST_RIVALS):
        scores[taken] = -math.inf
        for position in range(count):
            if scores[position] > scores[taken]:
                taken = position
        if scores[taken] < least:
            return
        rivals.append(tree.new_node(ctx.search, ctx.moves[taken]))


def foresee(ctx: Context) -> int:
    """Play the imagined game on by the network, and fill in the rewards of the seats on the path.

    Each seat's is what it expects at its first decision past the horizon. The tree's `leaf`, if
    there is one, has no horizon, and is given its children.
    """
    mcts, mind = ctx.search, ctx.mind
    world, moves, how = mcts.world, mcts.moves, mcts.playout
    seat, waiting = ctx.seats[how.searcher], 0
    horizon = 0 if mcts.leaf else mcts.network_horizon
    for depth in range(mcts.depth):
        waiting |= 1 << mcts.path_seats[depth]
    for other in range(ctx.seat_count):
        forget_advice(ctx, MAX_SEATS + other)
    for made in range(horizon + LONGEST_WAIT):
        if world.over:
            break
        mover, position = world.player, 0
        ctx.legal_moves(world, ctx.rules, moves)
        if how.banned and mover == how.searcher:
            without_kinds(moves, how.banned)
        if mcts.leaf:
            keep_only_a_win(ctx)
        mind.log_chances[0] = 0.0
        if len(moves) > 1:
            ctx.copy(mcts.imagined_view, world)
            if ctx.has_secrets:
                ctx.conceal(mcts.imagined_view, ctx.rules, mover)
            slot = MAX_SEATS + mover
            step = weigh_moves(ctx, seat, slot, mcts.imagined_view, moves, how.choices)
            if made >= horizon and waiting >> mover & 1:
                value = value_of(ctx, seat, world, step)
                mcts.rewards[mover] = seat.network.centre + seat.network.spread * value
                waiting &= ~(1 << mover)
        if made == 0 and mcts.leaf and not how.chance._drawn and tree.has_room(mcts, moves):
            expand(ctx, mcts.leaf)
        if not waiting:
            return made
        if len(moves) > 1:
            whole = sharpen(mind, seat, 0, len(moves))
            position = drawn(mind, 0, len(moves), how.choices.fraction() * whole)
        ctx.apply(world, ctx.rules, moves[position], how.chance)
    for other in range(ctx.seat_count):
        if waiting >> other & 1:
            mcts.rewards[other] = reward(ctx, world, other)
    return 0


def keep_only_a_win(ctx: Context) -> None:
    """A move that surely wins at once needs no network, which might well overlook it."""
    mcts = ctx.search
    after, moves, dice = mcts.imagined_view, mcts.moves, mcts.playout.choices
    for move in moves:
        drawn_before = dice._drawn
        ctx.copy(after, mcts.world)
        ctx.apply(after, ctx.rules, move, dice)
        is_sure = after.over and dice._drawn == drawn_before
        if is_sure and after.winners[mcts.world.player] and not ctx.score_weight:
            moves.clear()
            moves.append(move)
            return


def expand(ctx: Context, parent: int) -> None:
    """Give a node a child for each move just weighed, with a prior that doubts the policy."""
    mcts, mind, count = ctx.search, ctx.mind, len(ctx.search.moves)
    top, whole = highest(mind, 0, count), 0.0
    for position in range(count):
        mind.chances[position] = exp((mind.log_chances[position] - top) / 2)
        whole += mind.chances[position]
    mcts.nodes[parent].first_child, mcts.nodes[parent].children = mcts.nodes_used + 1, count
    for position in range(count):
        prior = (1 - EVEN_SHARE) * mind.chances[position] / whole + EVEN_SHARE / count
        mcts.nodes[tree.new_node(mcts, mcts.moves[position])].bonus = prior


def most_visited(ctx: Context, seat: Seat) -> int:
    mcts, nodes = ctx.search, ctx.search.nodes
    world, how = mcts.world, mcts.playout
    for done in range(seat.budget + 1):
        how.chance._restart(scramble(ctx.bot_dice._key, done))
        ctx.copy(world, ctx.view)
        mcts.depth, node = 0, ROOT
        while nodes[node].children and not how.chance._drawn and mcts.depth + 3 < DEEPEST_PATH:
            node = most_promising(ctx, node, seat.network.spread)
            tree.visit(mcts, node, world.player)
            ctx.apply(world, ctx.rules, nodes[node].move, how.chance)
        mcts.leaf = node
        foresee(ctx)
        tree.record(mcts)
        mcts.simulations += 1
        if ctx.stop.is_set:
            break
    best = nodes[ROOT].first_child
    for child in range(best, best + nodes[ROOT].children):
        lead = nodes[child].visits - nodes[best].visits
        if lead > 0 or (lead == 0 and nodes[child].mean > nodes[best].mean):
            best = child
    return best


def most_promising(ctx: Context, parent: int, spread: float) -> int:
    nodes = ctx.search.nodes
    first, end = nodes[parent].first_child, nodes[parent].first_child + nodes[parent].children
    visits, rewards = 0, 0.0
    for child in range(first, end):
        visits += nodes[child].visits
        rewards += nodes[child].visits * nodes[child].mean
    untried = rewards / max(1, visits) - UNTRIED_PENALTY * spread
    weight = CURIOSITY * spread * math.sqrt(1 + visits)
    best, best_score = first, -math.inf
    for child in range(first, end):
        node = nodes[child]
        score = (node.mean if node.visits else untried) + weight * node.bonus / (1 + node.visits)
        if score > best_score:
            best, best_score = child, score
    return best
