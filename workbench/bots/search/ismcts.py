"""Information-set Monte Carlo tree search, for any game.

With no guide it is UCT. A small budget is too noisy to rank moves outright, so a guide's move is
kept unless sequential halving finds another that beats it on the same imagined worlds.
"""

import math

from workbench.bots.context import MOST_RIVALS, ROOT_NODES, Context, Seat
from workbench.bots.search import tree
from workbench.bots.search.simulation import simulate
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import empty_list, fill, floats
from workbench.engine.variants.entries import position_of

ROOT = 1
FEWEST_WORLDS = 2
"""That each rival meets before any is dropped."""
SCOUTING_PART, EVENLY = 8, 1e30
"""For a score, an eighth of the budget tries all moves alike, or a rare prize would go unseen."""


def search(ctx: Context) -> int:
    """The position, in `ctx.moves`, of the best move from `ctx.view`."""
    seat = ctx.seats[ctx.view.player]
    mcts, key = ctx.search, begin_search(ctx, seat)
    best = improve_on_guide(ctx, seat, key) if mcts.guided else most_visited(ctx, seat.budget, key)
    return position_of(mcts.nodes[best].move, ctx.moves)


def begin_search(ctx: Context, seat: Seat) -> int:
    """Clear the tree, and give the key of the imagined worlds."""
    mcts = ctx.search
    mcts.nodes_used, mcts.by_network = 0, False
    fill(mcts.eager_nodes, False)
    mcts.lowest, mcts.highest, mcts.bonus_weight = math.inf, -math.inf, mcts.exploration
    tree.new_node(mcts, Move(0, 0, 0, 0))
    mcts.playout.searcher, mcts.playout.banned = ctx.view.player, seat.banned
    mcts.playout.choices._restart(ctx.bot_dice._key)
    return ctx.bot_dice._key


def most_visited(ctx: Context, budget: int, key: int) -> int:
    mcts, nodes = ctx.search, ctx.search.nodes
    scouting = budget // SCOUTING_PART if ctx.score_weight else 0
    for done in range(budget):
        weight = EVENLY if done < scouting else mcts.bonus_weight
        simulate(ctx, tree.select(mcts, ROOT, ctx.moves, weight), key)
        if ctx.stop.is_set:
            break
    best = child = nodes[ROOT].first_child
    while child:
        if nodes[child].visits + nodes[child].mean > nodes[best].visits + nodes[best].mean:
            best = child
        child = nodes[child].sibling
    return best


def improve_on_guide(ctx: Context, seat: Seat, key: int) -> int:
    mcts = ctx.search
    ctx.copy(mcts.world, ctx.view)
    guess = seat.script(mcts.world, ctx.rules, ctx.moves, ctx.bot_dice, seat.memory)
    favourite = tree.new_node(mcts, ctx.moves[guess])
    rivals = empty_list(MOST_RIVALS)
    choose_rivals(ctx, guess, seat.budget, rivals)
    return best_by_halving(ctx, favourite, rivals, seat.budget, key, mcts.caution, 1e-9)


def best_by_halving(
    ctx: Context,
    favourite: int,
    rivals: list[int],
    budget: int,
    key: int,
    caution: float,
    least_gain: float,
) -> int:
    gains, squares = floats(ROOT_NODES), floats(ROOT_NODES)
    left, worlds = budget, 0
    for rounds_to_go in range(rounds_for(len(rivals)), 0, -1):
        for _ in range(left // rounds_to_go // (len(rivals) + 1)):
            if ctx.stop.is_set:
                return favourite
            par = simulate(ctx, favourite, key)
            for rival in rivals:
                gain = simulate(ctx, rival, key) - par
                gains[rival] += gain
                squares[rival] += gain * gain
            left, worlds = left - len(rivals) - 1, worlds + 1
        keep_better_half(rivals, gains)
    if worlds < FEWEST_WORLDS:
        return favourite
    mean = gains[rivals[0]] / worlds
    variance = max(0.0, squares[rivals[0]] / worlds - mean * mean) / (worlds - 1)
    return rivals[0] if mean > caution * math.sqrt(variance) + least_gain else favourite


def rounds_for(rivals: int) -> int:
    """Halvings that bring the rivals down to one, and a last round for that one."""
    rounds = 1
    while rivals > 1:
        rivals, rounds = (rivals + 1) // 2, rounds + 1
    return rounds


def choose_rivals(ctx: Context, guess: int, budget: int, rivals: list[int]) -> None:
    """Every other move if the budget stretches that far, or else a fair sample of them.

    An added move stands twice: by itself, and as the first of many.
    """
    mcts, others = ctx.search, len(ctx.moves) - 1
    for move in ctx.moves:
        others += move.kind >= mcts.own_kinds
    wanted = min(others, MOST_RIVALS)
    while wanted > 1 and (wanted + 1) * FEWEST_WORLDS * rounds_for(wanted) > budget:
        wanted -= 1
    for position in range(len(ctx.moves)):
        move = ctx.moves[position]
        for way in range(1 if position == guess else 0, 2 if move.kind >= mcts.own_kinds else 1):
            if ctx.bot_dice.below(others) < wanted - len(rivals):
                rivals.append(tree.new_node(mcts, move))
                mcts.eager_nodes[mcts.nodes_used] = way == 1
            others -= 1


def keep_better_half(rivals: list[int], gains: list[float]) -> None:
    for _ in range(len(rivals) // 2):
        worst = 0
        for position in range(len(rivals)):
            if gains[rivals[position]] <= gains[rivals[worst]]:
                worst = position
        rivals.pop(worst)
