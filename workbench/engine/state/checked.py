"""Records that refuse what their fields cannot hold, so that the traceback names the line.

Boards use them, and so does the rerun of a game that failed in compiled code.
"""

from functools import partial
from typing import Any

from workbench.engine.errors import unknown
from workbench.engine.state.containers import CheckedList, Keeper
from workbench.engine.state.layout import CONTAINERS, MOVES, per_class, struct_of
from workbench.engine.state.moves import Moves


@per_class
def _checked_class(cls: type) -> type:
    """A subclass of a record class whose instances check every assignment."""
    fields = struct_of(cls).by_name

    def assign(self: Any, name: str, value: Any) -> None:
        if name not in fields:
            raise AttributeError(str(unknown(f"field of {cls.__name__}", name, fields)))
        CHECKED.assign(vars(self), fields[name], value)

    def start(self: Any) -> None:
        vars(self).update(vars(checked_copy(cls, cls())))

    def copy(self: Any) -> Any:
        return checked_copy(cls, self)

    return type(cls.__name__, (cls,), {"__init__": start, "__setattr__": assign, "__copy__": copy})


@per_class
def _copiers(cls: type) -> list[tuple[str, Any]]:
    fields = (each for each in struct_of(cls).fields if isinstance(each.shape, CONTAINERS))
    return [(each.name, CHECKED.copier(each.shape, each.name)) for each in fields]


def checked_copy(cls: type, source: Any) -> Any:
    """A copy of a record whose values are known to fit, which checks every later change."""
    twin: Any = object.__new__(_checked_class(cls))
    values = vars(twin)
    values.update(vars(source))
    for name, copy in _copiers(cls):
        values[name] = copy(values[name])
    return twin


def _checker(cls: type) -> Any:
    return partial(checked_copy, cls)


CHECKED = Keeper(_checker, is_checking=True)


class CheckedMoves(CheckedList, Moves):
    shape, place, keeper = MOVES, "the list of legal moves", CHECKED
