"""One step of a match. Frames never change, so copies of a match share them."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.engine.errors import Misplay
from workbench.engine.game import Game
from workbench.engine.language.script import carry_over
from workbench.engine.state.base import MAX_SEATS, NO_SUCH_WINNER, SPECTATOR, State
from workbench.engine.state.card_types import is_card
from workbench.engine.state.checked import CheckedMoves, checked_copy
from workbench.engine.state.layout import Struct, struct_of
from workbench.engine.state.moves import Move
from workbench.engine.state.narration import Told, listening
from workbench.engine.state.records import cloned, plain_data
from workbench.engine.table_dice import TableDice
from workbench.engine.variants.additions import NewMove
from workbench.engine.variants.entries import entry_points

ENGINES_FIELDS = ("_script", "_memory", "_quiet")
"""What the engine adds to a state. Its form is private, so no view or stored file has it."""


@dataclass(frozen=True)
class Frame:
    state: Any
    """After the move, with every secret."""
    rolls: tuple[int, ...]
    told: tuple[Told, ...]
    drawn: int = 0
    """How far along its stream the dice are."""
    move: Move | None = None
    name: str = ""
    mover: int = -1
    secret_line: str | None = None
    """For a secret move, what the other seats are told; empty if nothing."""
    steps: tuple[int, ...] = (0,) * (MAX_SEATS + 1)
    """How many moves each seat has seen made, and last a spectator. See `next_frame`."""
    runs: tuple[tuple[int, str] | None, ...] = (None,) * (MAX_SEATS + 1)
    """For each of those, the secret move that it heard of last, if it has heard nothing since."""
    log_line: str = ""
    """What the log says of the move, to those who see it."""

    def is_seen_by(self, seat: int | None) -> bool:
        return self.secret_line is None or self.mover == seat


def run(game: Game, entry: str, *arguments: Any) -> Any:
    return entry_points(game._logic)[entry].interpreted(*arguments)


def blank_state(game: Game) -> State:
    return game._logic.state()


def changed_state(
    game: Game, before: State | None, change: Callable[[Any], object]
) -> tuple[Any, tuple[Told, ...]]:
    """A new state, and what was said as `change` made it. `before` may be another variant's."""
    cls = game._logic.state
    working = checked_copy(cls, before if type(before) is cls else cls())
    if before is not None and type(before) is not cls:
        _carry_over(working, before, cls)
    with listening() as told:
        change(working)
    if not working.over and not 0 <= working.player < game.seats:
        raise Misplay(f"s.player is {working.player}, but the seats are 0 to {game.seats - 1}.")
    if any(working.winners[game.seats :]):
        raise Misplay(f"{NO_SUCH_WINNER} The seats are 0 to {game.seats - 1}.")
    if working.over and not 0 <= working.ending < len(game.endings):
        raise Misplay(f"The ending {working.ending} is not one of the game's `endings`.")
    return cloned(cls, working), tuple(told)


def _carry_over(working: Any, before: Any, cls: type) -> None:
    fields = struct_of(cls).by_name
    if "_script" in vars(before) and "_script" not in fields:
        carry_over(None, before._script)
    for name in fields.keys() & vars(before).keys():
        value = getattr(before, name)
        if name == "_script":
            carry_over(working._script, value)
        else:
            setattr(working, name, value)


def concealed(game: Game, state: Any, seat: int | None) -> Any:
    view = copy.copy(state)
    run(game, "conceal", view, game.rules, SPECTATOR if seat is None else seat)
    return view


def as_data(game: Game, state: Any) -> dict[str, Any]:
    fields = (f for f in struct_of(game._logic.state).fields if f.name not in ENGINES_FIELDS)
    data = {each.name: plain_data(each.shape, getattr(state, each.name)) for each in fields}
    if game.cards:
        data = _with_names(struct_of(game._logic.state), data, game.cards.names)
    if not state.over:
        return data | {"winners": [], "ending": None}
    winners = [seat for seat in range(game.seats) if state.winners[seat]]
    return data | {"player": None, "winners": winners, "ending": game.endings[state.ending]}


def _with_names(shape: Any, data: Any, cards: Sequence[str]) -> Any:
    if isinstance(shape, Struct):
        return {k: _with_names(shape.by_name[k].shape, v, cards) for k, v in data.items()}
    if isinstance(data, dict):
        return {key: _with_names(shape.item, each, cards) for key, each in data.items()}
    if isinstance(data, list) and hasattr(shape, "item"):
        return [_with_names(shape.item, each, cards) for each in data]
    return cards[data] if is_card(shape) and 0 <= data < len(cards) else data


def named_moves(game: Game, state: Any) -> dict[Move, str]:
    """The legal moves with their names, which are worded from the mover's view alone."""
    moves = CheckedMoves()
    run(game, "legal_moves", copy.copy(state), game.rules, moves)
    view = concealed(game, state, state.player)
    named = {move: name_of(game, view, move, moves) for move in moves}
    if len(named) < len(moves):
        twice = next(move for move in moves if moves.count(move) > 1)
        raise Misplay(f"legal_moves offers {named[twice]!r} twice.")
    if len(set(named.values())) < len(named):
        names = list(named.values())
        twice_named = next(name for name in names if names.count(name) > 1)
        raise Misplay(f"Two legal moves are both called {twice_named!r}. Change move_name.")
    return named


def _added_move(game: Game, move: Move) -> NewMove | None:
    if not 0 <= move.kind < len(game.kinds):
        raise Misplay(f"A move has the kind {move.kind}, which is not one of the game's `kinds`.")
    return game._logic.added(NewMove).get(game.kinds[move.kind]) if game._logic.changes else None


def _wording(game: Game, hook: str, move: Move) -> Any:
    """One of the game's functions for words, which knows nothing of a variant's added moves."""
    return game._logic.hooks[hook] if move.kind < len(game._logic.own_kinds) else None


def own_seat_names(game: Game) -> Sequence[str]:
    return game.seat_names if game._definition.seat_names else ()


def name_of(game: Game, view: Any, move: Move, moves: list[Move]) -> str:
    logic, added = game._logic, _added_move(game, move)
    kind = logic.described(move.kind)
    namer = logic.link(added.name) if added else _wording(game, "move_name", move)
    if kind and (kind.wording or not namer):
        return kind.name_in(view, game.rules, move, own_seat_names(game), game.cards.names)
    if namer:
        return str(namer(view, game.rules, move))
    alike = [other for other in moves if other.kind == move.kind]
    parts = max((n for n in (1, 2, 3) if any(other[n] for other in alike)), default=0)
    return " ".join([game.kinds[move.kind].replace("_", " "), *map(str, move[1 : 1 + parts])])


def _log_line(game: Game, before: Frame, move: Move) -> str:
    wording = _wording(game, "log_line", move)
    if wording is None:
        return ""
    return str(wording(concealed(game, before.state, None), game.rules, move) or "")


def next_frame(game: Game, before: Frame, move: Move, name: str, dice: TableDice) -> Frame:
    secret_line = None
    if run(game, "is_secret", before.state, game.rules, move):
        kind, secret_line = game._logic.described(move.kind), "makes a secret choice"
        if wording := _wording(game, "secret_line", move):
            secret_line = wording(concealed(game, before.state, None), game.rules, move)
        elif kind and kind.has_secret_part and not kind.is_wholly_secret:
            secret_line = kind.words(move, own_seat_names(game), game.cards.names, hiding=True)
    state, told = changed_state(
        game, before.state, lambda s: run(game, "apply", s, game.rules, move, dice)
    )
    dice.check_all_used()
    mover = before.state.player
    steps, runs = [], []
    for seat, step, last in zip((*range(MAX_SEATS), None), before.steps, before.runs, strict=True):
        # A run of another's secret moves counts as one, and a silent move as none.
        hidden = None if secret_line is None or seat == mover else (mover, secret_line)
        is_silent = hidden is not None and not secret_line
        steps.append(step + (hidden is None or not (is_silent or hidden == last)))
        hears_more = any(line.is_heard_by(seat) for line in told)
        runs.append(None if hears_more else last if is_silent else hidden)
    made = (
        move,
        name,
        mover,
        secret_line,
        tuple(steps),
        tuple(runs),
        _log_line(game, before, move) or name,
    )
    return Frame(state, tuple(dice.results), told, dice._drawn, *made)
