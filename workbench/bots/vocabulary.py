"""The names of a game's moves, apart from any position."""

import copy
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from workbench.engine import frames
from workbench.engine.blame import blaming
from workbench.engine.game import Game
from workbench.engine.state.card_types import CardNumber
from workbench.engine.state.dice import Dice
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.questions import Part, Words

MOST_LISTED = 20_000
POSITIONS = 6_000


def card_parts(game: Game) -> dict[int, int]:
    """For each kind of move that names a card of the table, which of its parts does, from 1."""
    described = (game._logic.described(kind) for kind in range(len(game.kinds)))
    types = [[part.of for part in kind.parts] if kind else [] for kind in described]
    return {kind: 1 + of.index(CardNumber) for kind, of in enumerate(types) if CardNumber in of}


def taking_kinds(game: Game) -> list[int]:
    """The kinds of move by which a player comes by a card; where none does, all that use one."""
    named = [game.kinds.index(kind) for kind in game._definition.taken_by if kind in game.kinds]
    return named or list(card_parts(game))


def _values(game: Game, part: Part) -> Sequence[int]:
    if part.of is CardNumber:
        return range(len(game.cards))
    if part.is_enum:
        return [int(member) for member in part.of]
    if isinstance(part.of, Words):
        return range(len(part.of))
    return range({"seat": game.seats, bool: 2}.get(part.of, 0))


@lru_cache(maxsize=16)
def listed_moves(game: Game) -> dict[Move, str]:
    """Those that the types of a named move's parts spell out."""
    found, names = dict[Move, str](), (frames.own_seat_names(game), game.cards.names)
    for number in range(len(game.kinds) * (game._definition.move_name is None)):
        if kind := game._logic.described(number):
            values = [_values(game, part) for part in kind.parts]
            if math.prod(map(len, values)) <= MOST_LISTED:
                moves = (Move(number, *parts) for parts in product(*values))
                found |= {move: kind.words(move, *names) for move in moves}
    return found


@lru_cache(maxsize=16)
def met_moves(game: Game) -> dict[Move, str]:
    """Those that are offered in some games, and that had one name wherever they were."""
    names: dict[Move, set[str]] = {}
    with blaming(game, 0, 0):
        for view, moves in _positions(game):
            for move in moves:
                if len(seen := names.setdefault(Move(*map(int, move)), set())) < 2:
                    seen.add(frames.name_of(game, view, move, moves))
    return {move: min(seen) for move, seen in sorted(names.items()) if len(seen) == 1}


def _positions(game: Game) -> Iterator[tuple[object, Moves]]:
    """The scripts take turns to play a game, since random moves may never get far."""
    s, moves, dice, bots = game._logic.state(), Moves(), Dice(), [*game.scripts, "random"]
    s.over, games, memories = True, -1, list[object]()
    for _ in range(POSITIONS):
        if s.over:
            frames.run(game, "setup", s, game.rules, dice)
            games, memories = games + 1, [game._definition.memory() for _ in range(game.seats)]
            continue
        frames.run(game, "legal_moves", s, game.rules, moves)
        view, bot = frames.concealed(game, s, s.player), bots[games % len(bots)]
        yield view, moves
        position = dice.below(len(moves))
        if bot != "random" and len(moves) > 1:
            asked = copy.copy(view), game.rules, moves, dice, memories[s.player]
            position = frames.run(game, f"bot {bot}", *asked)
        frames.run(game, "apply", s, game.rules, moves[position], dice)
