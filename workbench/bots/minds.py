"""Giving a context what learned bots work on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.bots.backends import Backend, Compiled
from workbench.bots.context import Context
from workbench.bots.network.features import adviser_key, blank_words, kind_keys, leaves_of
from workbench.bots.network.inputs import MOST_CHANGES, MOST_TERMS_EACH
from workbench.bots.network.records import Change, Network, Step, Term, new_vectors
from workbench.bots.vocabulary import card_parts
from workbench.engine.definition import MOST_ADVISERS
from workbench.engine.game import Game
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.card_types import code_of
from workbench.engine.state.features import Features
from workbench.engine.state.layout import MOVES, Array, struct_of
from workbench.engine.state.packing import pack
from workbench.engine.variants.entries import entry_points

TERMS_PER_STEP = MOST_TERMS_EACH * MOVES.size + 2 * MOST_ADVISERS


def prepare_mind(
    context: Context, game: Game, backend: Backend, *, steps: int = 0, room: int = 0
) -> None:
    """Make space for one decision, and for `steps` more to learn from, which list `room` things."""
    state, mind = struct_of(game._logic.state), context.mind
    leaves, leaves_in = leaves_of(state)
    mind.word_count = words = len(leaves_in) // 2
    mind.most_advisers = max(seat.network.adviser_count for seat in context.seats)
    slots, memory = MAX_SEATS + game.seats, struct_of(game._definition.memory)
    memories = [backend.space(memory) for _ in range(slots * mind.most_advisers)]

    def encode(target: Any, view: Any) -> int:
        target.cast("B")[: state.dtype.itemsize] = pack(state, view).tobytes()
        return 0

    is_compiled = isinstance(backend, Compiled)
    mind.encode = context.copy if is_compiled else encode
    mind.leaves = backend.share(leaves.packed) if is_compiled else leaves.records
    mind.memories = backend.share(np.array(memories, np.uint64)) if is_compiled else memories
    mind.leaves_in = backend.share(leaves_in)
    mind.kind_keys = backend.share(kind_keys(game.kinds))
    codes, parts = [*map(code_of, game.cards.numbers), 0], card_parts(game)
    mind.card_codes, mind.card_count = backend.share(np.array(codes, np.int64)), len(game.cards)
    mind.card_parts = backend.share(np.array([parts.get(n, 0) for n in range(len(game.kinds))]))
    mind.words = backend.share(np.zeros(words, np.int64))
    mind.blank = backend.share(blank_words(state))
    mind.seen = backend.share(np.zeros(words * slots, np.int64))
    mind.sums = backend.share(new_vectors(slots))
    mind.steps = backend.space(Array(struct_of(Step), steps + 2))
    mind.layers = backend.share(new_vectors(2 * (steps + 2)))
    mind.changes = backend.space(Array(struct_of(Change), room + MOST_CHANGES))
    mind.terms = backend.space(Array(struct_of(Term), room + TERMS_PER_STEP))
    mind.chances = backend.share(np.empty(room + MOVES.size))
    mind.log_chances = backend.share(np.empty(room + MOVES.size))
    mind.wanted = backend.share(np.zeros(1, np.int64))
    mind.most_steps, mind.room = steps, room
    mind.found = backend.space(struct_of(Features))
    mind.has_features = game._definition.features is not None
    context.scratch = backend.space(state)


def advise(network: Network, game: Game, names: Sequence[str], backend: Backend) -> None:
    entries = entry_points(game._logic)
    for adviser, name in zip(network.advisers, names, strict=False):
        adviser.key = adviser_key(name)
        adviser.script = backend.function(entries[f"bot {name}"])
    network.adviser_count = len(names)
