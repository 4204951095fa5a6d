"""A game's functions in the one form that the game loop and the search call. All of it compiles.

Each gives a number, because compiled callers know them only by their address.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from workbench.engine.code.endless import guarded
from workbench.engine.definition import Hook, has_memory
from workbench.engine.errors import Misplay
from workbench.engine.state.base import State
from workbench.engine.state.dice import Dice
from workbench.engine.state.features import Features
from workbench.engine.state.layout import MOVES, Int, Int64, MoveShape, Shape, struct_of
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.primitives import copy_into, copy_of, reset
from workbench.engine.state.records import Record
from workbench.engine.state.rules import rules_struct
from workbench.engine.variants.logic import Logic
from workbench.engine.variants.move_count import with_quiet_moves

NO_MOVE = "The player to move has no legal move, but the game is not over. Offer a pass, or end it."
ILLEGAL_CHOICE = "A scripted bot chose a move that is not in `moves`."
NO_SCORE = "`score` must give a finite number."


class Playout(Record):
    """How an imagined game is played on."""

    chance: Dice
    choices: Dice
    horizon: int
    searcher: int
    banned: Int64
    """A bit for each kind of move that the searcher may not use."""
    is_eager: bool
    """Whether the searcher makes the moves that a variant added, whenever it can."""


def without_kinds(moves: Moves, banned: int) -> None:
    """Drop the banned kinds of move, unless that would leave none."""
    kept = 0
    for move in moves:
        if not banned >> move.kind & 1:
            moves[kept] = move
            kept += 1
    while 0 < kept < len(moves):
        moves.pop()


def position_of(move: Move, moves: Moves) -> int:
    for index in range(len(moves)):
        if moves[index] == move:
            return index
    raise Misplay(ILLEGAL_CHOICE)


def _pick_at_random(s: State, rules: Any, moves: Moves, dice: Dice) -> Move:
    return moves[dice.below(len(moves))]


def _copy(target: State, source: State) -> int:
    copy_into(target, source)
    return 0


def _forget(memory: Record) -> int:
    reset(memory)
    return 0


def _rule_entries(hooks: dict[str, Any], counts_moves: bool) -> dict[str, Hook]:
    own_setup, own_moves, own_apply = hooks["setup"], hooks["legal_moves"], hooks["apply"]
    own_observe = hooks["observe"]

    def setup(s: State, rules: Any, dice: Dice) -> int:
        reset(s)
        own_setup(s, rules, dice)
        return 0

    def legal_moves(s: State, rules: Any, moves: Moves) -> int:
        moves.clear()
        own_moves(s, rules, moves)
        if len(moves) == 0:
            raise Misplay(NO_MOVE)
        return 0

    def apply(s: State, rules: Any, move: Move, dice: Dice) -> int:
        if counts_moves:
            s.length += 1
        own_apply(s, rules, move, dice)
        return 0

    def observe(s: State, rules: Any, move: Move, metrics: Record) -> int:
        own_observe(s, rules, move, metrics)
        return 0

    return {"setup": setup, "legal_moves": legal_moves, "apply": apply, "observe": observe}


def _secret_entries(hooks: dict[str, Any]) -> dict[str, Hook]:
    own_conceal, own_imagine, own_is_secret = hooks["conceal"], hooks["imagine"], hooks["is_secret"]

    def conceal(s: State, rules: Any, seat: int) -> int:
        own_conceal(s, rules, seat)
        return 0

    def imagine(s: State, rules: Any, seat: int, dice: Dice) -> int:
        own_imagine(s, rules, seat, dice)
        return 0

    def is_secret(s: State, rules: Any, move: Move) -> int:
        return 1 if own_is_secret(s, rules, move) else 0

    return {"conceal": conceal, "imagine": imagine, "is_secret": is_secret}


def _score_entry(own_score: Hook) -> Hook:
    def score(s: State, rules: Any, seat: int) -> float:
        value = own_score(s, rules, seat) + 0.0
        if not -math.inf < value < math.inf:
            raise Misplay(NO_SCORE)
        return value  # type: ignore[no-any-return]

    return score


def _grant_entry(own_grant: Hook) -> Hook:
    def grant(s: State, rules: Any, seat: int, card: int) -> int:
        own_grant(s, rules, seat, card)
        return 0

    return grant


def _standing_entry(own_standing: Hook | None) -> Hook:
    def no_standing(s: State, rules: Any, seat: int) -> float:
        return -1.0

    def standing(s: State, rules: Any, seat: int) -> float:
        return min(1.0, max(0.0, float(own_standing(s, rules, seat))))  # type: ignore[misc]

    return standing if own_standing else no_standing


def _features_entry(own_features: Hook, kinds: int) -> Hook:
    def features(s: State, rules: Any, move: Move, found: Features) -> int:
        found._count = 0
        if move.kind < kinds:  # it would misread a move that a variant has added
            own_features(s, rules, move, found)
        return 0

    return features


def _bot_entry(bot: Hook) -> Hook:
    def forgetful(s: State, rules: Any, moves: Moves, dice: Dice, memory: Record) -> int:
        return position_of(bot(s, rules, moves, dice), moves)

    def remembering(s: State, rules: Any, moves: Moves, dice: Dice, memory: Record) -> int:
        return position_of(bot(s, rules, moves, dice, memory), moves)

    return remembering if has_memory(bot) else forgetful


def _knowing_only(kinds: int, bot: Hook) -> Hook:
    """A script would misread the kinds of move that were added after it was written."""
    unknown = -1 << kinds

    def forgetful(s: State, rules: Any, moves: Moves, dice: Dice) -> Any:
        known = copy_of(moves)
        without_kinds(known, unknown)
        return bot(s, rules, known, dice) if known[0].kind < kinds else dice.choice(known)

    def remembering(s: State, rules: Any, moves: Moves, dice: Dice, memory: Record) -> Any:
        known = copy_of(moves)
        without_kinds(known, unknown)
        return bot(s, rules, known, dice, memory) if known[0].kind < kinds else dice.choice(known)

    return remembering if has_memory(bot) else forgetful


def _script(logic: Logic, bot: Hook) -> Hook:
    """As this variant runs it. One that the variant gives may know of its moves."""
    own = logic.definition.playout, *logic.definition.bots.values()
    replaced = [logic.public.functions[name] for name in logic.added(FunctionType)]
    is_unaware = bot in own and bot not in replaced and logic.kinds != logic.own_kinds
    return _knowing_only(len(logic.own_kinds), logic.link(bot)) if is_unaware else logic.link(bot)


def _playout_entry(legal_moves: Hook, apply: Hook, bot: Hook, trusted: bool) -> Hook:
    def playout(s: State, rules: Any, moves: Moves, how: Playout) -> int:
        """Play on until the game ends or the horizon is reached; give the number of moves."""
        for made in range(how.horizon):
            if s.over:
                return made
            legal_moves(s, rules, moves)
            if how.banned and s.player == how.searcher:
                without_kinds(moves, how.banned)
            move = moves[0] if len(moves) == 1 else bot(s, rules, moves, how.choices)
            if not trusted:
                position_of(move, moves)
            apply(s, rules, move, how.chance)
        return how.horizon

    return playout


def _eager(playout: Hook, legal_moves: Hook, apply: Hook, bot: Hook, own_kinds: int) -> Hook:
    """A script never follows up an added move, so the search also tries playing on with them."""
    usual = (1 << own_kinds) - 1

    def playout_eagerly(s: State, rules: Any, moves: Moves, how: Playout) -> int:
        if not how.is_eager:
            return playout(s, rules, moves, how)  # type: ignore[no-any-return]
        for made in range(how.horizon):
            if s.over:
                return made
            legal_moves(s, rules, moves)
            if s.player == how.searcher:
                without_kinds(moves, how.banned)
                without_kinds(moves, usual)
            move = how.choices.choice(moves)
            if len(moves) > 1 and (s.player != how.searcher or move.kind < own_kinds):
                move = moves[position_of(bot(s, rules, moves, how.choices), moves)]
            apply(s, rules, move, how.chance)
        return how.horizon

    return playout_eagerly


def _unwatched(playout: Hook) -> Hook:
    """Random moves owe nothing to what a seat has seen, so the cards are not followed."""

    def playout_unwatched(s: Any, rules: Any, moves: Moves, how: Playout) -> int:
        s._memory.is_view = True
        return playout(s, rules, moves, how)  # type: ignore[no-any-return]

    return playout_unwatched


@dataclass(frozen=True, eq=False)
class EntryPoint:
    """A function that the loop calls, with the shapes of its arguments."""

    function: FunctionType
    arguments: tuple[Shape, ...]

    @cached_property
    def interpreted(self) -> Callable[..., Any]:
        return guarded(self.function)


_made: WeakKeyDictionary[Logic, dict[str, EntryPoint]] = WeakKeyDictionary()


def entry_points(logic: Logic) -> dict[str, EntryPoint]:
    """A variant's entry points by name. A scripted bot's is "bot <name>"."""
    if logic not in _made:
        _made[logic] = _entry_points(logic)
    return _made[logic]


def _entry_points(logic: Logic) -> dict[str, EntryPoint]:
    game, hooks = logic.extended, logic.hooks
    # A count that the rules go by is public, and no world could be imagined without it.
    if logic.counts_secret_moves and not logic.reads_length:
        hooks = with_quiet_moves(hooks)
    quick: Hook = _script(logic, game.playout) if game.playout else _pick_at_random
    functions: dict[str, Any] = {
        **_rule_entries(hooks, counts_moves=game.length_unit == "moves"),
        **_secret_entries(hooks),
        **{f"bot {name}": _bot_entry(_script(logic, bot)) for name, bot in game.bots.items()},
        "score": _score_entry(hooks["score"]),
        "standing": _standing_entry(hooks["standing"]),
        "features": _features_entry(hooks["features"], len(logic.own_kinds)),
        "grant": _grant_entry(hooks["grant"]),
        "suggest": _bot_entry(quick),
        "copy": _copy,
        "forget": _forget,
    }
    trusted = quick is _pick_at_random
    functions["playout"] = _playout_entry(
        functions["legal_moves"], functions["apply"], quick, trusted
    )
    if not trusted and logic.kinds != logic.own_kinds:
        rules = functions["legal_moves"], functions["apply"]
        functions["playout"] = _eager(functions["playout"], *rules, quick, len(logic.own_kinds))
    if trusted and logic.secrets.fields:
        functions["playout"] = _unwatched(functions["playout"])
    shapes: dict[str, Shape] = {
        **dict.fromkeys(("s", "target", "source"), struct_of(logic.state)),
        "rules": rules_struct(logic.rules),
        "dice": struct_of(Dice),
        "how": struct_of(Playout),
        "memory": struct_of(game.memory),
        "metrics": struct_of(game.metrics),
        "found": struct_of(Features),
        "moves": MOVES,
        "move": MoveShape(),
        **dict.fromkeys(("seat", "card"), Int(64)),
    }
    return {
        name: EntryPoint(function, tuple(shapes[each] for each in _parameters(function)))
        for name, function in functions.items()
    }


def _parameters(function: FunctionType) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]
