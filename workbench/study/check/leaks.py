"""Finding a secret that a rule shows while `conceal` still hides it.

A move is made twice, in worlds that differ in one hidden value or one roll. A seat that hears the
difference, or sees a copy of it, has been shown something that its view says it cannot know.
"""

import copy
import dataclasses
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from workbench.engine import frames
from workbench.engine.errors import shorten
from workbench.engine.frames import Frame
from workbench.engine.match import Match
from workbench.engine.state.dice import PLAY_STREAM, SETUP_STREAM
from workbench.engine.state.moves import Moves
from workbench.engine.state.records import Record
from workbench.engine.table_dice import TableDice
from workbench.engine.variants.additions import StateField
from workbench.study.check.sample import Fault, Sample, hiding, twin_of, where
from workbench.study.text import listed

STEPS, STEPS_OF_A_SORT, CHANGES, WORLDS, LOOK_AHEAD = 40, 3, 64, 8, 60
_ON_PURPOSE = "If it is shown on purpose, say so in that move: wb.log(..., reveal=True)."

Cell = tuple[Any, ...]
"""The way from the state to one value, such as ("hands", 1, 0)."""


class Twin(NamedTuple):
    frame: Frame
    before: Any = None
    """The state before the move, if a value in it was changed, and not a roll."""
    cause: Cell = ()


def nothing_hidden_is_shown(sample: Sample) -> None:
    """Neither the log nor a public field shows what conceal hides."""
    for whole, step in steps_of(sample):
        real = whole.at(step)
        twins = [twin for twin in twins_of(sample, real) if not twin.frame.state.over]
        for twin in twins:
            cells = _changed(real._state, twin.frame.state)
            for seat in (*range(sample.game.seats), None):
                if len(cells) > 1 or _heard(twin.frame, seat) != _heard(real._frames[-1], seat):
                    _judge(whole, real, seat, twin, cells, twins)


def steps_of(sample: Sample) -> list[tuple[Match, int]]:
    """A few of each sort of step, so that a rare move or a rare line of the log is not missed."""
    steps = [(match, step) for match in sample.matches for step in range(len(match.history))]
    sample.random.shuffle(steps)
    met: Counter[object] = Counter()
    ranked = []
    for match, step in steps:
        frame = match._frames[step]
        words = frozenset(re.sub(r"[^a-z]", "", line.text)[:12] for line in frame.told)
        met[sort := (frame.move and frame.move.kind, words)] += 1
        met[sort[0]] += 1
        ranked += [(met[sort], met[sort[0]], match, step)] * (met[sort] <= STEPS_OF_A_SORT)
    return [(match, step) for *_, match, step in sorted(ranked, key=lambda r: r[:2])[:STEPS]]


class _Nudged(TableDice):
    """The same dice, but for one result."""

    def __init__(self, key: int, drawn: int, which: int, shift: int) -> None:
        super().__init__(key, drawn)
        self._which, self._shift = which, shift

    def _next(self, sides: int, *, given: bool) -> int:
        result = super()._next(sides, given=given)
        if len(self.results) - 1 != self._which or sides == 1:
            return result
        return (result + self._shift % (sides - 1)) % sides + 1


def twins_of(sample: Sample, real: Match) -> Iterator[Twin]:
    """The last step again, each time with one roll or one hidden value changed."""
    game, last, chance = sample.game, real._frames[-1], sample.random
    before = real._frames[-2] if last.move else None
    rolls = chance.sample(range(len(last.rolls)), min(CHANGES, len(last.rolls)))
    key = real._stream(PLAY_STREAM if before else SETUP_STREAM)

    def made(frame: Frame | None, which: int) -> Iterator[Frame]:
        dice = _Nudged(key, frame.drawn if frame else 0, which, chance.getrandbits(40))
        with suppress(Exception):  # a world with one value changed need not be a legal one
            if frame:
                yield _after(real, frame, last, dice)
            else:
                state, told = frames.changed_state(
                    game, None, lambda s: frames.run(game, "setup", s, game.rules, dice)
                )
                yield Frame(state, (), told)

    for which in rolls * max(1, min(WORLDS, CHANGES // (len(rolls) or 1))):
        yield from map(Twin, made(before, which))
    for cell, values in _other_values(sample, real).items() if before else ():
        for value in values:
            state = copy.copy(real._frames[-2].state)
            holder = _at(state, cell[:-1])
            holder = vars(holder) if isinstance(holder, Record) else holder
            holder[cell[-1]] = value
            found = list(made(dataclasses.replace(real._frames[-2], state=state), -1))
            yield from (Twin(frame, state, cell) for frame in found)
            if not any(len(_changed(last.state, each.state)) > 1 for each in found):
                break  # it goes nowhere, so one value will do


def _after(match: Match, before: Frame, like: Frame, dice: TableDice) -> Frame:
    game, legal, move = match.game, Moves(), like.move
    frames.run(game, "legal_moves", copy.copy(before.state), game.rules, legal)
    assert move is not None
    legal.index(move)
    name = frames.name_of(game, frames.concealed(game, before.state, like.mover), move, legal)
    return frames.next_frame(game, before, move, name, dice)


def _other_values(sample: Sample, real: Match) -> dict[Cell, list[Any]]:
    """What some of the hidden values might have been before the last move."""
    before, seats = real.at(len(real.history) - 1), real.game.seats
    values: dict[Cell, list[Any]] = {}
    for world in range(WORLDS):
        imagined = twin_of(before, (real._frames[-1].mover + world) % seats, world)._state
        for cell in _changed(before._state, imagined):
            if _at(imagined, cell) not in values.setdefault(cell, []):
                values[cell].append(_at(imagined, cell))
    return dict(sample.random.sample(list(values.items()), min(CHANGES, len(values))))


def _changed(one: Any, other: Any) -> list[Cell]:
    """Less what the seats remember, which follows from the rest."""
    fields = (name for name in vars(one) if name not in ("_memory", "_quiet"))
    return [c for n in fields for c in _differing(getattr(one, n), getattr(other, n), (n,))]


def _differing(one: Any, other: Any, cell: Cell = ()) -> Iterator[Cell]:
    if isinstance(one, Record):
        for name, value in vars(one).items():
            if value != getattr(other, name):
                yield from _differing(value, getattr(other, name), (*cell, name))
    elif isinstance(one, list) and len(one) == len(other):
        for at, pair in enumerate(zip(one, other, strict=True)):
            if pair[0] != pair[1]:
                yield from _differing(*pair, (*cell, at))
    elif one == one and one != other:
        yield cell


def _at(state: Any, cell: Cell) -> Any:
    """None if a pile is too short to have it."""
    with suppress(IndexError):
        return reduce(lambda v, key: v[key] if type(key) is int else getattr(v, key), cell, state)
    return None


def _heard(frame: Frame, seat: int | None) -> list[str]:
    """Less what is shown on purpose, as a look is that only the mover takes."""
    lines = [
        line.text
        for line in frame.told
        if line.is_heard_by(seat)
        and not (line.reveals or line.audience == frozenset([frame.mover]))
    ]
    return [frame.log_line if frame.is_seen_by(seat) else frame.secret_line or "", *lines]


def _judge(
    whole: Match, real: Match, seat: int | None, twin: Twin, cells: list[Cell], twins: list[Twin]
) -> None:
    last, game = real._frames[-1], real.game
    worlds = [(s, frames.concealed(game, s, seat)) for s in (last.state, twin.frame.state)]
    seen = [c for c in cells if all(_at(s, c) == _at(view, c) for s, view in worlds)]
    hidden = [cell for cell in cells if cell not in seen]
    who = "A spectator" if seat is None else game.seat_names[seat]
    when = f"by {last.name!r} {where(real)}" if last.move else "in the set-up"

    def secret_among(suspects: list[Cell]) -> str:
        unknown = [_text(cell) for cell in suspects if _is_unknown(real, seat, cell)]
        return (
            listed(unknown, 3) if unknown and not _is_spent(whole, real, twin.frame, seat) else ""
        )

    def has_seen_it() -> bool:
        """A view may hold what it learns in another form, as a tally of secret votes."""
        earlier = (real._frames[-2].state, twin.before) if twin.cause else ()
        views = [frames.concealed(game, state, seat) for state in earlier]
        already = {cell[0] for cell in _differing(*views)} if views else set()
        return bool(seen or {cell[0] for cell in _differing(worlds[0][1], worlds[1][1])} - already)

    told, otherwise = _heard(last, seat), _heard(twin.frame, seat)
    if told != otherwise and not has_seen_it() and (secret := secret_among(hidden)):
        line = next(
            (text for text in (*told, *otherwise) if (text in told) != (text in otherwise)), ""
        )
        raise Fault(
            f"{who} is told “{shorten(line)}” {when}, which gives away {secret}. Give wb.log its "
            f"`to=`, and keep secrets out of a public move's name. {_ON_PURPOSE}"
        )
    if any(line.reveals and line.is_heard_by(seat) for line in last.told):
        return
    states = [last.state, *(each.frame.state for each in twins if each.cause == twin.cause)]
    for shown in seen:
        is_traced = bool(twin.cause) and all(
            _at(before, twin.cause) == _at(after, shown)
            for before, (after, _) in zip(
                (real._frames[-2].state, twin.before), worlds, strict=True
            )
        )
        copies = [
            cell
            for cell in hidden
            if _is_a_copy([(_at(s, cell), _at(s, shown)) for s in states], is_traced)
        ]
        if secret := secret_among(copies):
            raise Fault(
                f"{who} is shown {secret} {when}, since {_text(shown)} follows from it. "
                f"{hiding(game)}. {_ON_PURPOSE}"
            )


def _is_a_copy(points: list[tuple[Any, Any]], is_traced: bool) -> bool:
    """Whether each second value is the first, or on a straight line with it, and not by chance."""
    shown = {repr(y) for _, y in points}
    if shown <= {"0", "1", "False", "True"}:
        return False  # a yes or a no is an answer, such as a hit or a miss
    if all(x == y for x, y in points):
        return is_traced or len(shown) > 2
    if len(shown) < 4 or not all(isinstance(part, int) for point in points for part in point):
        return False
    (x0, y0), (x1, y1) = min(points), max(points)
    return x0 != x1 and all((y - y0) * (x1 - x0) == (y1 - y0) * (x - x0) for x, y in points)


def _is_unknown(real: Match, seat: int | None, cell: Cell) -> bool:
    """Whether `imagine` too takes it for a secret. A spectator knows what every seat knows."""
    if cell[0] in real.game._logic.added(StateField):
        return True
    for each in range(real.game.seats) if seat is None else [seat]:
        values = [_at(twin_of(real, each, world)._state, cell) for world in range(WORLDS)]
        if values.count(values[0]) < WORLDS:
            return True
    return False


def _is_spent(whole: Match, real: Match, twin: Frame, seat: int | None) -> bool:
    """Whether the value is overwritten before it matters again, as a bid is once it is settled."""
    step, key = len(real.history), real._stream(PLAY_STREAM)
    twin = dataclasses.replace(twin, drawn=real._frames[-1].drawn)
    with suppress(Exception):
        for frame in whole._frames[step + 1 : step + 1 + LOOK_AHEAD]:
            twin = _after(real, twin, frame, TableDice(key, twin.drawn))
            if twin.state == frame.state:
                return True
            views = (frames.concealed(real.game, each.state, seat) for each in (twin, frame))
            if next(views) != next(views):
                break
    return False


def _text(cell: Cell) -> str:
    return "s" + "".join(f"[{key}]" if type(key) is int else f".{key}" for key in cell)
