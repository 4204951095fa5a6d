"""The two ways to run the game loop: on Python objects, or as machine code on bytes."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots import loop
from workbench.bots.context import OUTCOMES, Context, Flag, Outcome, Request
from workbench.engine.game import Game
from workbench.engine.state.checked import CheckedMoves, checked_copy
from workbench.engine.state.layout import MOVES, Array, Shape, Struct, struct_of
from workbench.engine.state.moves import Moves
from workbench.engine.state.packing import pack, pack_rules, unpack
from workbench.engine.state.primitives import copy_into
from workbench.engine.state.records import Record
from workbench.engine.variants.entries import EntryPoint

_LOOP_ARGUMENTS = struct_of(Context), struct_of(Request)
PLAY = EntryPoint(loop.play_request, _LOOP_ARGUMENTS)  # type: ignore[arg-type]
CHOOSE = EntryPoint(loop.choose_once, _LOOP_ARGUMENTS)  # type: ignore[arg-type]

DISAGREEMENT = (
    "machine code gave up where Python does not. Look for a scratch list that overflows, a number "
    "beyond 64 bits, or a whole number to a negative power."
)


class Stop:
    """A flag that any thread may set, to make running games give up within a move."""

    def __init__(self) -> None:
        self.flag, self.byte = Flag(), np.zeros(1, bool)

    def set(self) -> None:
        self.flag.is_set = self.byte[0] = True

    def is_set(self) -> bool:
        return self.flag.is_set


class CompiledFailure(Exception):
    """Machine code met an error. It cannot say which."""


class Interpreted:
    """The backend that runs the loop as Python. With `checked`, every store is checked."""

    def __init__(self, checked: bool = False) -> None:
        self.checked = checked

    def function(self, entry: EntryPoint) -> Any:
        return entry.interpreted

    def rules(self, game: Game) -> Any:
        return game.rules

    def stop(self, stop: Stop) -> Any:
        return stop.flag

    def space(self, shape: Shape) -> Any:
        if isinstance(shape, Array) and isinstance(shape.item, Struct):
            return defaultdict(shape.item.cls)
        if isinstance(shape, Struct):
            return checked_copy(shape.cls, shape.cls()) if self.checked else shape.cls()
        return CheckedMoves() if self.checked and shape is MOVES else Moves()

    def holding(self, struct: Struct, record: Record) -> Any:
        twin = self.space(struct)
        copy_into(twin, record)
        return twin

    def share(self, array: NDArray[Any]) -> Any:
        """A list of numbers or vectors that works on the array's own memory."""
        return array.data if array.ndim == 1 else array

    def fields(self, held: Any) -> Any:
        """A held record, as an object whose plain fields can be read and set."""
        return held

    def read(self, _shape: Shape, held: Any) -> Any:
        return held

    def write(self, _struct: Struct, held: Any, record: Record) -> None:
        copy_into(held, record)

    def results(self, request: Request, metrics: Record) -> Callable[[], tuple[Any, Any]]:
        """Make room in the request; give a function that reads the finished games as arrays."""
        struct = struct_of(type(metrics))
        request.outcomes = [Outcome() for _ in range(request.count)]
        request.metrics = [self.holding(struct, metrics) for _ in range(request.count)]

        def packed(shape: Struct, records: list[Any]) -> NDArray[Any]:
            rows = [pack(shape, record) for record in records[: request.finished]]
            return np.array([row[0] for row in rows], shape.dtype)

        return lambda: (
            packed(struct_of(Outcome), request.outcomes),
            packed(struct, request.metrics),
        )

    def invoke(self, entry: EntryPoint, *held: Any) -> int:
        result: int = entry.interpreted(*held)
        return result

    def call(self, entry: EntryPoint, context: Context, request: Request) -> int:
        return self.invoke(entry, context, request)


class _Fields:
    """A packed record, with its fields as attributes."""

    def __init__(self, packed: Any) -> None:
        vars(self)["_packed"] = packed

    def __getattr__(self, name: str) -> Any:
        value = self._packed[name]
        if value.dtype.names is None:
            return value
        return [_Fields(each) for each in value] if value.ndim else _Fields(value)

    def __setattr__(self, name: str, value: Any) -> None:
        self._packed[name] = value


class Compiled:
    """The backend that runs the loop as machine code. It passes records by their addresses."""

    def __init__(self) -> None:
        # Importing Numba takes a second, which a board or an interpreted run need not wait for.
        from workbench.engine.native import machine_code

        self._machine_code = machine_code
        self._addresses_of: dict[EntryPoint, int] = {}
        self._held: dict[int, NDArray[Any]] = {}

    def _hold(self, array: NDArray[Any]) -> int:
        self._held[array.ctypes.data] = array
        return array.ctypes.data

    def function(self, entry: EntryPoint) -> Any:
        if entry not in self._addresses_of:
            self._addresses_of[entry] = self._machine_code.address_of(
                entry.function, entry.arguments
            )
        return self._addresses_of[entry]

    def rules(self, game: Game) -> Any:
        known = vars(game)
        if "_packed_rules" not in known:
            known["_packed_rules"] = pack_rules(game.rules)
        return self._hold(known["_packed_rules"])

    def stop(self, stop: Stop) -> Any:
        return self._hold(stop.byte)

    def space(self, shape: Shape) -> Any:
        if isinstance(shape, Struct):
            return self.holding(shape, shape.cls())
        space = np.empty(shape.dtype.itemsize, np.uint8)  # untouched pages cost nothing
        space[:64] = 0
        return self._hold(space)

    def holding(self, struct: Struct, record: Record) -> Any:
        return self._hold(pack(struct, record))

    def share(self, array: NDArray[Any]) -> Any:
        return self._hold(array)

    def fields(self, held: Any) -> Any:
        return _Fields(self._held[held][0])

    def read(self, shape: Shape, held: Any) -> Any:
        return unpack(shape, self._held[held].view(shape.dtype)[0])

    def write(self, struct: Struct, held: Any, record: Record) -> None:
        self._held[held][:] = pack(struct, record)

    def results(self, request: Request, metrics: Record) -> Callable[[], tuple[Any, Any]]:
        outcomes = np.zeros(request.count, OUTCOMES.item.dtype)
        figures = np.repeat(pack(struct_of(type(metrics)), metrics), request.count)
        starts = np.arange(request.count, dtype=np.uint64) * np.uint64(figures.itemsize)
        self._addresses = starts + np.uint64(figures.ctypes.data)
        vars(request).update(outcomes=outcomes.ctypes.data, metrics=self._addresses.ctypes.data)
        return lambda: (outcomes[: request.finished], figures[: request.finished])

    def invoke(self, entry: EntryPoint, *held: Any) -> int:
        result = self._machine_code.run(self.function(entry), *held)
        if result is None:
            raise CompiledFailure
        return result

    def call(self, entry: EntryPoint, context: Context, request: Request) -> int:
        packed = pack(struct_of(Context), context), pack(struct_of(Request), request)
        try:
            return self.invoke(entry, *(each.ctypes.data for each in packed))
        finally:
            request.finished = int(packed[1]["finished"][0])
            context.search.simulations = int(packed[0]["search"]["simulations"][0])


Backend = Interpreted | Compiled


def held(backend: Backend, record: Record) -> Any:
    """The record as an entry point takes it. Interpreted, that is the record itself."""
    is_compiled = isinstance(backend, Compiled)
    return backend.holding(struct_of(type(record)), record) if is_compiled else record
