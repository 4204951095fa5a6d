"""One simulation of the search: imagine a world, walk down the tree, play on, and score it."""

from workbench.bots.context import DEEPEST_PATH, ROOT_NODES, Context, SearchState
from workbench.bots.reward import reward
from workbench.bots.search import tree
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import scramble
from workbench.engine.variants.entries import without_kinds

HASTE = 0.2
"""The most by which a distant win counts for less than one now, so that a won game is finished."""
TRUST_PER_MOVE = 16
"""Visits, for each legal move, for which a guided node follows the playout bot alone."""
UNSEEN, SUGGESTION = -2, -3
"""Kinds for the nodes that are not moves."""


def simulate(ctx: Context, node: int, key: int) -> float:
    """Try one of the searcher's moves, and give its reward.

    The nth visit to each move meets the same world and dice, so moves are compared on equal luck.
    """
    mcts = ctx.search
    world, how, searcher = mcts.world, mcts.playout, ctx.view.player
    luck = scramble(key, mcts.nodes[node].visits)
    how.chance._restart(scramble(luck, 1))
    how.choices._restart(scramble(luck, 2))
    ctx.copy(world, ctx.view)
    if ctx.has_secrets:
        ctx.imagine(world, ctx.rules, searcher, how.chance)
    mcts.depth = 0
    tree.visit(mcts, node, searcher)
    is_sealed = is_sealed_move(ctx, mcts.nodes[node].move)
    ctx.apply(world, ctx.rules, mcts.nodes[node].move, how.chance)
    if mcts.by_network:
        ctx.foresee(ctx)
    else:
        made, how.is_eager = 0, node < ROOT_NODES and mcts.eager_nodes[node]
        if not (ctx.has_secrets or mcts.guided):
            node, made = descend_while_certain(ctx, node)
        if not how.is_eager:
            made += descend(ctx, node, is_sealed)
        made += ctx.playout(world, ctx.rules, mcts.moves, how)
        give_rewards(ctx, made)
    tree.record(mcts)
    mcts.simulations += 1
    return mcts.rewards[searcher]


def descend_while_certain(ctx: Context, node: int) -> tuple[int, int]:
    """Follow the tree until a die is rolled.

    Up to there a node is one position, so its moves need be listed only once.
    """
    mcts = ctx.search
    world, how = mcts.world, mcts.playout
    for made in range(DEEPEST_PATH):
        if world.over or mcts.nodes[node].visits == 0 or how.chance._drawn:
            return node, made
        mover = world.player
        if mcts.nodes[node].children == 0:
            ctx.legal_moves(world, ctx.rules, mcts.moves)
            if not tree.has_room(mcts, mcts.moves):
                return node, made
            if how.banned and mover == how.searcher:
                without_kinds(mcts.moves, how.banned)
            tree.expand(mcts, node, mcts.moves)
        node = tree.select_certain(mcts, node)
        tree.visit(mcts, node, mover)
        ctx.apply(world, ctx.rules, mcts.nodes[node].move, how.chance)
    return node, DEEPEST_PATH


def is_sealed_move(ctx: Context, move: Move) -> bool:
    mcts = ctx.search
    if not ctx.has_secrets or mcts.guided or mcts.by_network:
        return False
    return ctx.is_secret(mcts.world, ctx.rules, move) != 0


def descend(ctx: Context, node: int, is_sealed: bool) -> int:
    """Follow the tree to a node that is too new to choose from; give the number of moves made."""
    mcts = ctx.search
    world, moves, how = mcts.world, mcts.moves, mcts.playout
    seasoned = 2 * TRUST_PER_MOVE if mcts.guided else 1
    for made in range(ctx.max_moves):
        if world.over or mcts.nodes[node].visits < seasoned:
            return made
        ctx.legal_moves(world, ctx.rules, moves)
        if not tree.has_room(mcts, moves):
            return made
        mover = world.player
        if how.banned and mover == how.searcher:
            without_kinds(moves, how.banned)
        if is_sealed and mover != how.searcher:
            # Choices made at once: a later seat's is guessed just as an earlier seat's is.
            guess = moves[how.choices.below(len(moves))]
            if is_sealed_move(ctx, guess):
                ctx.apply(world, ctx.rules, guess, how.chance)
                continue
        child = guided_child(ctx, node) if mcts.guided else unguided_child(ctx, node)
        move = mcts.nodes[child].move
        is_sealed = mover == how.searcher and is_sealed_move(ctx, move)
        if mover != how.searcher and ctx.has_secrets and ctx.is_secret(world, ctx.rules, move):
            # The searcher will not see this move, so its own later choices must not hang below it.
            tree.visit(mcts, child, mover)
            node = tree.child_for(mcts, node, Move(UNSEEN, 0, 0, 0))
        else:
            node = child
        tree.visit(mcts, node, mover)
        ctx.apply(world, ctx.rules, move, how.chance)
    return ctx.max_moves


def unguided_child(ctx: Context, node: int) -> int:
    mcts = ctx.search
    return tree.select(mcts, node, mcts.moves, mcts.bonus_weight)


def guided_child(ctx: Context, node: int) -> int:
    """Branch first on the playout bot's suggestion, which stands in for the mover's secrets."""
    mcts = ctx.search
    moves = mcts.moves
    if len(moves) == 1:
        return tree.child_for(mcts, node, moves[0])
    memory = ctx.seats[mcts.world.player].memory
    suggested = moves[ctx.suggest(mcts.world, ctx.rules, moves, mcts.playout.choices, memory)]
    marker = Move(SUGGESTION - suggested.kind, suggested.a, suggested.b, suggested.c)
    branch = tree.child_for(mcts, node, marker)
    tree.visit(mcts, branch, mcts.world.player)
    visits = mcts.nodes[branch].visits
    if visits < TRUST_PER_MOVE * len(moves):
        return tree.child_for(mcts, branch, suggested)
    # One visit in four explores; the rest take the move that is best beyond doubt.
    return tree.select(mcts, branch, moves, mcts.bonus_weight if visits % 4 == 0 else -1.0)


def give_rewards(ctx: Context, made: int) -> None:
    mcts = ctx.search
    certainty = 1 - HASTE * made / (made + 100)
    for seat in range(ctx.seat_count):
        value = reward(ctx, mcts.world, seat)
        if ctx.score_weight:
            mcts.rewards[seat] = value
            widen_scale(mcts, value)
        else:
            mcts.rewards[seat] = 0.5 + (value - 0.5) * certainty


def widen_scale(mcts: SearchState, value: float) -> None:
    """A score has no known bounds, so the search explores in step with the range that it meets."""
    mcts.lowest, mcts.highest = min(mcts.lowest, value), max(mcts.highest, value)
    if mcts.highest > mcts.lowest:
        mcts.bonus_weight = mcts.exploration * (mcts.highest - mcts.lowest)
