"""Records as plain Python objects: what interpreted rules work on."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from workbench.engine.layout import (
    Array,
    Bool,
    Float,
    Int,
    MoveShape,
    Pile,
    Shape,
    Struct,
    per_class,
    struct_of,
)
from workbench.engine.moves import Move


class Record:  # noqa: PLW1641 (records change, so they have no hash)
    """A group of annotated fields of fixed size. Each starts at its default, or at zero."""

    _is_record: ClassVar[bool] = True

    def __init__(self, **values: Any) -> None:
        struct = struct_of(type(self))
        for field in struct.fields:
            setattr(self, field.name, blank_value(field.shape, field.default))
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
        twin = type(self)()
        copier(type(self))(twin, self)
        return twin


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
        case Array(Array() | Pile() | Struct() as item, size):
            return [blank_value(item, default) for _ in range(size)]
        case Array(item, size):
            return [blank_value(item, default)] * size
        case Pile():
            return []
        case Struct():
            return shape.cls()
    return None


@per_class
def copier(cls: type) -> Callable[[Any, Any], None]:
    """A function that copies one record of this class into another, field by field."""
    # Written out as source because search copies states constantly; a generic walk is far slower.
    lines = ["def copy(to, source):", "    pass", *_copy_lines(struct_of(cls), "to", "source", 1)]
    namespace: dict[str, Any] = {}
    exec("\n".join(lines), namespace)
    function: Callable[[Any, Any], None] = namespace["copy"]
    return function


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
        case Array(Array() | Pile() | Struct() as item):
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
        case Array(item) | Pile(item):
            return [plain_data(item, each) for each in value]
        case Int(enum=enum) if enum and value in list(enum):
            return enum(value).name.lower()
        case Int():
            return int(value)
        case Bool():
            return bool(value)
        case MoveShape():
            return [int(part) for part in value]
    return value
