"""One simulation of the search: imagine a world, walk down the tree, play on, and score it."""

from workbench.bots.context import DEEPEST_PATH, Context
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


def simulate(t: Context, node: int, key: int) -> float:
    """Try one of the searcher's moves, and give its reward.

    The nth visit to each move meets the same world and dice, so moves are compared on equal luck.
    """
    think = t.thinking
    world, how, searcher = think.world, think.playout, t.view.player
    luck = scramble(key, think.nodes[node].visits)
    how.chance._restart(scramble(luck, 1))
    how.choices._restart(scramble(luck, 2))
    t.copy(world, t.view)
    if t.has_secrets:
        t.imagine(world, t.rules, searcher, how.chance)
    think.depth = 0
    tree.visit(think, node, searcher)
    t.apply(world, t.rules, think.nodes[node].move, how.chance)
    made = 0
    if not (t.has_secrets or think.guided):
        node, made = descend_while_certain(t, node)
    made += descend(t, node)
    made += t.playout(world, t.rules, think.moves, how)
    score(t, made)
    tree.record(think)
    think.simulations += 1
    return think.rewards[searcher]


def descend_while_certain(t: Context, node: int) -> tuple[int, int]:
    """Until a die is rolled, a node is one position, so its moves need be listed only once."""
    think = t.thinking
    world, how = think.world, think.playout
    for made in range(DEEPEST_PATH):
        if world.over or think.nodes[node].visits == 0 or how.chance._drawn:
            return node, made
        mover = world.player
        if think.nodes[node].children == 0:
            t.legal_moves(world, t.rules, think.moves)
            if not tree.has_room(think, think.moves):
                return node, made
            if how.banned and mover == how.searcher:
                without_kinds(think.moves, how.banned)
            tree.expand(think, node, think.moves)
        node = tree.select_certain(think, node)
        tree.visit(think, node, mover)
        t.apply(world, t.rules, think.nodes[node].move, how.chance)
    return node, DEEPEST_PATH


def descend(t: Context, node: int) -> int:
    """Follow the tree to a node that is too new to choose from; give the number of moves made."""
    think = t.thinking
    world, moves, how = think.world, think.moves, think.playout
    seasoned = 2 * TRUST_PER_MOVE if think.guided else 1
    for made in range(t.max_moves):
        if world.over or think.nodes[node].visits < seasoned:
            return made
        t.legal_moves(world, t.rules, moves)
        if not tree.has_room(think, moves):
            return made
        mover = world.player
        if how.banned and mover == how.searcher:
            without_kinds(moves, how.banned)
        child = guided_child(t, node) if think.guided else unguided_child(t, node)
        move = think.nodes[child].move
        if mover != how.searcher and t.has_secrets and t.is_secret(world, t.rules, move):
            # The searcher will not see this move, so its own later choices must not hang below it.
            tree.visit(think, child, mover)
            node = tree.child_for(think, node, Move(UNSEEN, 0, 0, 0))
        else:
            node = child
        tree.visit(think, node, mover)
        t.apply(world, t.rules, move, how.chance)
    return t.max_moves


def unguided_child(t: Context, node: int) -> int:
    think = t.thinking
    return tree.select(think, node, think.moves, think.exploration)


def guided_child(t: Context, node: int) -> int:
    """Branch first on the playout bot's suggestion, which stands in for the mover's secrets."""
    think = t.thinking
    moves = think.moves
    if len(moves) == 1:
        return tree.child_for(think, node, moves[0])
    memory = t.seats[think.world.player].memory
    suggested = moves[t.suggest(think.world, t.rules, moves, think.playout.choices, memory)]
    marker = Move(SUGGESTION - suggested.kind, suggested.a, suggested.b, suggested.c)
    branch = tree.child_for(think, node, marker)
    tree.visit(think, branch, think.world.player)
    visits = think.nodes[branch].visits
    if visits < TRUST_PER_MOVE * len(moves):
        return tree.child_for(think, branch, suggested)
    # One visit in four explores; the rest take the move that is best beyond doubt.
    return tree.select(think, branch, moves, think.exploration if visits % 4 == 0 else -1.0)


def score(t: Context, made: int) -> None:
    certainty = 1 - HASTE * made / (made + 100)
    for seat in range(t.seat_count):
        t.thinking.rewards[seat] = 0.5 + (value_for(t, seat) - 0.5) * certainty


def value_for(t: Context, seat: int) -> float:
    """What the imagined game is worth to a seat, from 0 to 1."""
    world = t.thinking.world
    if not world.over or t.thinking.by_standing:
        value = t.standing(world, t.rules, seat)
        return t.thinking.draw_value if value < 0 else value
    if world.winners[seat]:
        return 1.0
    for other in range(t.seat_count):
        if world.winners[other]:
            return 0.0
    return t.thinking.draw_value
