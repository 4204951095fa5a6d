"""Every position of a variant, in arrays that grow up to a limit of memory."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.bots import compiling
from workbench.bots.backends import Backend, Compiled, CompiledFailure, Interpreted, held
from workbench.engine.blame import failure
from workbench.engine.errors import WorkbenchError
from workbench.engine.game import Game
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import MOVES, struct_of
from workbench.engine.state.packing import pack, unpack
from workbench.engine.state.primitives import copy_into
from workbench.engine.variants.entries import EntryPoint, entry_points
from workbench.study.solving import values, walk
from workbench.study.solving.dice import ListedDice
from workbench.study.solving.sameness import layout_of
from workbench.study.solving.size import UNLISTABLE, TooLarge
from workbench.study.solving.values import Settling
from workbench.study.solving.walk import KIND_IS_TOLD, MOST_ITEMS, Walk

Column = NDArray[Any]
Watch = Callable[[int, str], None]
"""Told of the positions so far, and of what is being done."""

EXPLORE = EntryPoint(walk.explore, (struct_of(Walk),))  # type: ignore[arg-type]
KEY_AFTER = EntryPoint(walk.key_after, (struct_of(Walk),))  # type: ignore[arg-type]
SETTLE = EntryPoint(values.settle, (struct_of(Walk), struct_of(Settling)))  # type: ignore[arg-type]
MEGABYTE, FIRST_ROOM = 1 << 20, 1 << 12
WORK_A_MEGABYTE, SWEEPS_A_MEGABYTE = 2_000_000, 2_000_000
WORK_A_CALL, SWEEPS_A_CALL = 20_000_000, 5_000_000
INTERPRETED_COST = 200
WORKING = {"positions": 40, "options": 10, "outcomes": 22}
WORKING_WITH_SECRETS = {"positions": 100, "options": 100}
"""The bytes for each of those that valuing a game, or a bot, takes beside the arrays."""

_listed: WeakKeyDictionary[EntryPoint, EntryPoint] = WeakKeyDictionary()


def with_listed_dice(entry: EntryPoint) -> EntryPoint:
    if struct_of(Dice) not in entry.arguments:
        return entry
    if entry not in _listed:
        shapes = (struct_of(ListedDice) if s is struct_of(Dice) else s for s in entry.arguments)
        _listed[entry] = EntryPoint(entry.function, tuple(shapes))
    return _listed[entry]


class Graph:
    """`graph["odds"]` is one of the arrays of a `Walk`. `start` is a state to begin from."""

    def __init__(self, game: Game, megabytes: int, watch: Watch, start: Any = None) -> None:
        self.game, self.megabytes, self._start = game, megabytes, start
        self._state, self._lock = struct_of(game._logic.state), threading.Lock()
        self.sign = {"highest": 1.0, "lowest": -1.0}[game.best_score or "highest"]
        self.is_scored = game.played_for == "score"
        self.sign = self.sign if self.is_scored else 1.0
        is_against_the_rules = game.seats == 1 or game.outcome == "won-lost"
        self.endless = 0.0 if self.is_scored or is_against_the_rules else 0.5
        self._width = -(-self._state.dtype.itemsize // 8)
        self._layout = layout_of(game, self._width)
        watch(0, "compiling")
        needed = [*self._entries.values(), EXPLORE, KEY_AFTER]
        if reason := compiling.obstacles_to(needed):
            compiling.warn_once(game, reason)
        try:
            self._explore(watch, is_compiled=not reason)
        except CompiledFailure:  # Python says what is wrong; or else it can play these moves
            self._explore(watch, is_compiled=False)

    def __getitem__(self, name: str) -> Column:
        return self._arrays[name]

    @cached_property
    def _entries(self) -> dict[str, EntryPoint]:
        names = ["setup", "legal_moves", "apply", "copy", *["score"] * self.is_scored]
        names += ["conceal", "is_secret"] * self.game.has_secrets
        return {name: with_listed_dice(entry_points(self.game._logic)[name]) for name in names}

    @cached_property
    def _columns(self) -> dict[str, tuple[str, str, int]]:
        """Each array's type, what it has entries for, and how many for each of those."""
        secret = int(self.game.has_secrets)
        by_position = {
            "states": ("i8", self._width),
            "values": ("f8", self.game.seats),
            "keys": ("i8", 1),
            **dict.fromkeys(("players", "declined"), ("i1", 1)),
            **dict.fromkeys(("latest", "first_option", "choices"), ("i4", 1)),
            **dict.fromkeys(("marks", "situations"), ("i8", secret)),
            **dict.fromkeys(("recalls", "lasts"), ("i8", 2 * secret)),
            "reach": ("f8", secret),
            "table": ("i4", 2),
        }
        by_option = {"codes": ("i8", 1), "first_outcome": ("i4", 1), "weights": ("f8", 1)}
        groups = {
            "position": by_position,
            "option": by_option | {"sequences": ("i8", secret)},
            "outcome": {"targets": ("i4", 1), "odds": ("f8", 1)},
        }
        return {
            n: (of, per, each) for per, them in groups.items() for n, (of, each) in them.items()
        }

    def _explore(self, watch: Watch, *, is_compiled: bool) -> None:
        self.is_compiled, self._arrays = is_compiled, dict[str, Column]()
        self._rooms = dict.fromkeys(("position", "option", "outcome"), FIRST_ROOM)
        self._counts = {"positions": 1, "options": 0, "outcomes": 0, "done": 0, "work": 0}
        cost = 1 if is_compiled else INTERPRETED_COST
        self._most_work = self.megabytes * WORK_A_MEGABYTE // cost
        self._make_room()
        self["reach"][0] = 1
        while (now := self._walk).done < now.positions:
            now.pause_at = now.work + WORK_A_CALL // cost
            has_room = self.invoke(self._backend, EXPLORE, self._held)
            self._counts = {name: int(getattr(now, name)) for name in self._counts}
            watch(self.positions, "")
            if now.dice._is_unlistable:
                raise TooLarge(UNLISTABLE)
            if now.work > self._most_work:
                raise TooLarge("its moves have too many outcomes to list")
            if not has_room:
                del now  # it holds the old arrays
                self._make_room()
        self._sizes()

    def _make_room(self) -> None:
        for per, room in self._rooms.items():
            spare = MOVES.size if per == "option" else 2
            self._rooms[per] *= 2 if self._counts[f"{per}s"] + spare >= room else 1
        sizes = self._sizes()
        self._walk: Any = None
        self._backend = Compiled() if self.is_compiled else Interpreted(checked=True)
        for name, size in sizes.items():
            if len(old := self._arrays.get(name, np.zeros(0))) != size:
                self._arrays[name] = np.zeros(size, self._columns[name][0])
                if name != "table":
                    self._arrays[name][: len(old)] = old
        self._held = self.walk_for(self._backend)
        self._walk = self._backend.fields(self._held)

    def _sizes(self) -> dict[str, int]:
        """Of the arrays, if they fit with the space to copy one of them, or to value the game."""
        sizes = {n: self._rooms[per] * each or 1 for n, (_, per, each) in self._columns.items()}
        held = [np.dtype(self._columns[n][0]).itemsize * size for n, size in sizes.items()]
        working = WORKING_WITH_SECRETS if self.game.has_secrets else WORKING
        valuing = sum(self._counts[name] * each for name, each in working.items())
        valuing += 2 * 8 * self.game.seats * self.positions
        needed = sum(held) + max(valuing, max(held) // 2)
        if needed > self.megabytes * MEGABYTE or max(sizes.values()) > MOST_ITEMS:
            raise TooLarge(f"it has over {self.positions:,} positions")
        return sizes

    def walk_for(self, backend: Backend, *, has_rules: bool = True) -> Any:
        """A held `Walk` over these arrays."""
        game, state, share = self.game, self._state, backend.share
        words = np.zeros(self._width, np.int64)
        mask, piles = self._layout
        new = Walk(
            **{name: share(array) for name, array in self._arrays.items()},
            **{f"{per}_room": room for per, room in self._rooms.items()},
            **self._counts,
            seats=game.seats,
            has_secrets=game.has_secrets,
            has_start=self._start is not None,
            score_weight=self.sign * self.is_scored,
            draw_value=self.endless,
            told=share(np.array([_told(game, kind) for kind in range(len(game.kinds))], np.int64)),
            width=self._width,
            words=share(words),
            letters=share(words.view(np.int8)),
            mask=share(mask),
            piles=share(np.append(piles, 0).astype(np.int64)),
            pile_count=len(piles),
            table_mask=len(self["table"]) - 1,
            most_work=self._most_work,
        )
        if not has_rules:
            return held(backend, new)
        for name, entry in self._entries.items():
            setattr(new, name, backend.function(entry))
        new.rules, new.moves = backend.rules(game), backend.space(MOVES)
        new.before, new.view = backend.space(state), backend.space(state)
        new.after = backend.holding(state, self._start or state.cls())
        packed = words.view(np.uint8)[: state.dtype.itemsize].view(state.dtype)

        def encode(_words: Any, s: Any) -> int:
            packed[:] = pack(state, s)
            return 0

        def decode(s: Any, _words: Any) -> int:
            copy_into(s, unpack(state, packed[0]))
            return 0

        new.encode, new.decode = (
            [new.copy] * 2 if isinstance(backend, Compiled) else (encode, decode)
        )
        if backend is self._backend:
            self._after: Any = new.after
        return held(backend, new)

    def invoke(self, backend: Backend, entry: EntryPoint, *arguments: Any) -> int:
        try:
            return backend.invoke(entry, *arguments)
        except (CompiledFailure, WorkbenchError):
            raise
        except Exception as error:
            raise failure(error, self.game, "while it was being solved") from error

    @property
    def positions(self) -> int:
        return self._counts["positions"]

    @cached_property
    def first_option(self) -> Column:
        return self["first_option"][: self.positions + 1]

    @cached_property
    def option_counts(self) -> Column:
        return np.diff(self.first_option)

    @cached_property
    def values(self) -> Column:
        return self["values"][: self.positions * self.game.seats].reshape(self.positions, -1)

    def options(self, position: int) -> slice:
        return slice(*self.first_option[position : position + 2])

    def outcomes(self, option: int) -> slice:
        return slice(*self["first_outcome"][option : option + 2])

    def key_of(self, state: Any) -> int:
        with self._lock:
            self._backend.write(self._state, self._after, state)
            return self._backend.invoke(KEY_AFTER, self._held)

    def find(self, state: Any) -> int:
        """In a game with no secrets, its position; or 0."""
        table, key = self["table"], self.key_of(state)
        slot = key % len(table)
        while table[slot] and self["keys"][table[slot]] != key:
            slot = (slot + 1) % len(table)
        return int(table[slot])

    @cached_property
    def _groups(self) -> tuple[Column, Column]:
        """SciPy numbers strongly connected groups so that none leads to a higher number."""
        count, outcomes = self.positions, self._counts["outcomes"]
        starts = self["first_outcome"][self.first_option]
        links = np.ones(outcomes), self["targets"][:outcomes].copy(), starts
        matrix = scipy.sparse.csr_array(links, (count, count))
        matrix.sum_duplicates()
        _, groups = scipy.sparse.csgraph.connected_components(matrix, connection="strong")
        assert (np.repeat(groups, np.diff(matrix.indptr)) >= groups[matrix.indices]).all()
        order = count - 1 - np.argsort(groups[::-1], kind="stable")
        return order.astype(np.int32), np.append(0, np.bincount(groups).cumsum()).astype(np.int32)

    def settle(self, watch: Watch, by_weights: int = 0) -> Column:
        """Each seat's value at the start. Those that are not `by_weights` choose their best."""
        is_compiled = not compiling.obstacles_to([SETTLE])
        backend: Backend = Compiled() if is_compiled else Interpreted()
        order, bounds = self._groups
        most = self.megabytes * SWEEPS_A_MEGABYTE // (1 if is_compiled else INTERPRETED_COST)
        scale = max(1.0, float(np.abs(self.values).max()))
        arrays = self.walk_for(backend, has_rules=False)
        for may_choose in (True, False)[by_weights == (1 << self.game.seats) - 1 :]:
            how = Settling(groups=len(bounds) - 1, by_weights=by_weights, may_choose=may_choose)
            how.order, how.bounds = backend.share(order), backend.share(bounds)
            how.discount = values.DISCOUNT if may_choose else 1.0
            how.endless, how.scale, how.most_work = self.endless, scale, most
            now = backend.fields(settling := held(backend, how))
            while now.done < now.groups:
                now.pause_at = now.work + SWEEPS_A_CALL
                backend.invoke(SETTLE, arrays, settling)
                watch(self.positions, f"valuing them: {now.done / now.groups:.0%}")
                if now.work >= most:
                    raise TooLarge("the values of its repeating positions do not settle")
        return np.array(self.values[0])


def _told(game: Game, kind: int) -> int:
    described = game._logic.described(kind)
    if not (described and described.has_secret_part) or described.is_wholly_secret:
        return 0
    return KIND_IS_TOLD + sum(
        2 << n for n, part in enumerate(described.parts) if not part.is_secret
    )
