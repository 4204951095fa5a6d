"""Records as plain Python objects: what interpreted rules work on."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, ClassVar, Self

from workbench.engine.state.containers import Keeper
from workbench.engine.state.layout import (
    CONTAINERS,
    Array,
    Bool,
    Choice,
    Declared,
    Flags,
    Float,
    Int,
    Keyed,
    Maybe,
    MoveShape,
    Pile,
    Shape,
    Struct,
    declared_in,
    per_class,
    struct_of,
)
from workbench.engine.state.moves import Move


class Record:  # noqa: PLW1641 (records change, so they have no hash)
    """A group of annotated fields of fixed size. Each starts at its default, or at zero."""

    _is_record: ClassVar[bool] = True

    def __init__(self, **values: Any) -> None:
        struct = struct_of(type(self))
        _filler(type(self))(self, _blank(type(self)))
        for name, value in values.items():
            if name not in struct.by_name:
                raise TypeError(f"{type(self).__name__} has no field {name!r}")
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and vars(self) == vars(other)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    def __copy__(self) -> Self:
        twin: Self = cloned(type(self), self)
        return twin


def cloned(cls: type, source: Any) -> Any:
    """A plain record of this class, with copies of the source's fields."""
    return _filler(cls)(object.__new__(cls), source)


def _cloner(cls: type) -> Callable[[Any], Any]:
    fill, new = _filler(cls), object.__new__
    return lambda source: fill(new(cls), source)


PLAIN = Keeper(_cloner, is_checking=False)


class _Copying:
    """Stands for a field that holds a list or a record, so that assigning to it makes a copy.

    With no `__get__`, reading the field costs nothing more.
    """

    def __init__(self, name: str, declared: Declared) -> None:
        self.name, self.declared = name, declared

    def __set__(self, record: Record, value: Any) -> None:
        PLAIN.assign(vars(record), struct_of(type(record)).by_name[self.name], value)


@per_class
def _blank(cls: type) -> Any:
    fields = struct_of(cls).fields
    return SimpleNamespace(**{each.name: blank_value(each.shape, each.default) for each in fields})


def _defined(lines: list[str], namespace: dict[str, Any]) -> Callable[[Any, Any], Any]:
    # Written out as source because states are copied constantly; a generic walk is far slower.
    source = "\n    ".join(["def copy(to, source):", *lines, "return to"])
    exec(compile(source, __file__ + " (generated)", "exec"), namespace)
    function: Callable[[Any, Any], Any] = namespace["copy"]
    return function


@per_class
def _filler(cls: type) -> Callable[[Any, Any], Any]:
    """A function that gives an empty record copies of another's fields."""
    lines, copiers = [], {}
    for name, field in struct_of(cls).by_name.items():
        if isinstance(field.shape, CONTAINERS):
            setattr(cls, name, _Copying(name, declared_in(cls, name)))
            copiers[f"copy_{name}"] = PLAIN.copier(field.shape, name)
            lines.append(f"to.__dict__[{name!r}] = copy_{name}(source.{name})")
        else:
            lines.append(f"to.{name} = source.{name}")
    return _defined(lines, copiers)


def blank_value(shape: Shape, default: Any = 0) -> Any:
    match shape:
        case Int():
            return int(default)
        case Bool():
            return bool(default)
        case Float():
            return float(default)
        case MoveShape():
            return default or Move(0)
        case Choice(words):
            return default or words[0]
        case Maybe():
            return default
        case Keyed(item, keys=keys):
            return {key: blank_value(item, default) for key in keys}
        case Array(item, size) if isinstance(item, CONTAINERS):
            return [blank_value(item, default) for _ in range(size)]
        case Array(item, size):
            return [blank_value(item, default)] * size
        case Pile() | Flags():
            return []
        case Struct():
            return shape.cls()
    return None


@per_class
def copier(cls: type) -> Callable[[Any, Any], None]:
    """A function that copies one record of this class into another, field by field."""
    return _defined(_copy_lines(struct_of(cls), "to", "source", 0), {})


def _copy_lines(shape: Shape, to: str, source: str, depth: int) -> list[str]:
    indent = "    " * depth
    match shape:
        case Struct():
            return [
                line
                for each in shape.fields
                for line in _copy_lines(
                    each.shape, f"{to}.{each.name}", f"{source}.{each.name}", depth
                )
            ]
        case Flags():
            return [f"{indent}{to}.refill({source})"]
        case Keyed(item) if not isinstance(item, CONTAINERS):
            return [f"{indent}{to}.refill({source})"]
        case Array(item) if isinstance(item, CONTAINERS):
            if isinstance(shape, Keyed):
                to, source = f"{to}.values()", f"{source}.values()"
            loop = f"{indent}for a{depth}, b{depth} in zip({to}, {source}):"
            return [loop, *_copy_lines(item, f"a{depth}", f"b{depth}", depth + 1)]
        case Array() | Pile():
            return [f"{indent}{to}[:] = {source}"]
    return [f"{indent}{to} = {source}"]


def plain_data(shape: Shape, value: Any) -> Any:
    """Dicts, lists, numbers and words: an enum becomes its member's name in lower case."""
    match shape:
        case Struct():
            return {f.name: plain_data(f.shape, getattr(value, f.name)) for f in shape.fields}
        case Keyed(item, key=key):
            return {plain_data(key, each): plain_data(item, value[each]) for each in value}
        case Array(item) | Pile(item) | Flags(item):
            return [plain_data(item, each) for each in value]
        case Maybe(item):
            return None if value is None else plain_data(item, value)
        case Int(enum=enum) if enum and value in list(enum):
            return enum(value).name.lower()
        case Int():
            return int(value)
        case Bool():
            return bool(value)
        case MoveShape():
            return [int(part) for part in value]
    return value


def first_difference(one: Any, other: Any, path: str = "s") -> str:
    """Where two records differ, as in 's.sides[1].number (2, then 3)'; or ""."""
    if hasattr(one, "_is_record") and hasattr(other, "_is_record"):
        parts = [
            (f"{path}.{name}", value, getattr(other, name)) for name, value in vars(one).items()
        ]
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        parts = [(f"{path}[{n}]", a, b) for n, (a, b) in enumerate(zip(one, other, strict=True))]
    elif isinstance(one, dict) and isinstance(other, dict) and list(one) == list(other):
        parts = [(f"{path}[{key!r}]", value, other[key]) for key, value in one.items()]
    else:
        is_same = one == other or (one != one and other != other)
        return "" if is_same else f"{path} ({one!r}, then {other!r})"
    return next(filter(None, (first_difference(a, b, place) for place, a, b in parts)), "")
