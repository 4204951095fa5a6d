"""The Numba type of each shape."""

import inspect
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.core.typing import signature
from numba.extending import lower_builtin, models, register_model

from workbench.engine.code.digest import shape_digest
from workbench.engine.state import layout
from workbench.engine.state.layout import Shape
from workbench.engine.state.moves import Move

MOVE = types.NamedUniTuple(types.int64, 4, Move)
_by_name: dict[str, Any] = {}


def _named(name: str) -> Any:
    return _by_name[name]


class Place(types.Type):
    """A pointer to data of a known shape. A frozen one belongs to the rules, and is only read."""

    def __init__(self, shape: Any, frozen: bool) -> None:
        self.shape, self.frozen = shape, frozen
        label = type(self).__name__.removesuffix("Type").lower()
        super().__init__(f"{'fixed_' * frozen}{label}_{shape_digest(shape)}")
        _by_name[self.name] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)


class RecordType(Place):
    pass


class ListType(Place, types.IterableType):
    mutable = True  # or Numba would carry out `+=` as `+`

    @property
    def grows(self) -> bool:
        return isinstance(self.shape, layout.Pile)

    @property
    def item_type(self) -> Any:
        return type_of(self.shape.item, self.frozen)

    @property
    def iterator_type(self) -> Any:
        return ListIterator(self)


class ListIterator(types.SimpleIteratorType):
    def __init__(self, items: ListType) -> None:
        self.items = items
        super().__init__(f"iter({items})", items.item_type)


class AnySet(types.IterableType):
    shape: layout.Flags

    @property
    def iterator_type(self) -> Any:
        return SetIterator(self.shape.item)


class SetType(Place, AnySet):
    mutable = True


class Bits(AnySet):
    """A set that is worked out from a state's. It is a number, so it cannot be changed."""

    def __init__(self, item: Shape) -> None:
        item = item if isinstance(item, layout.Choice) else layout.Int()
        self.shape = layout.Flags(item, getattr(item, "words", (*range(layout.MOST_MEMBERS),)))
        super().__init__(f"set({type_of(item)})")


class SetIterator(types.SimpleIteratorType):
    def __init__(self, item: Shape) -> None:
        super().__init__(f"iter(set({type_of(item)}))", type_of(item))


class DictType(Place, types.IterableType):
    """A state's dict or Counter; or with the shape of a record, a Counter that a rule has made."""

    @property
    def key_type(self) -> Any:
        return type_of(getattr(self.shape, "key", layout.Int()))

    @property
    def iterator_type(self) -> Any:
        return types.List(self.key_type).iterator_type


class ChoiceType(types.Type):
    """One of a few words. Where it meets other text, it becomes Numba's own."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        super().__init__(f"choice{words}")

    def unify(self, _context: Any, other: Any) -> Any:
        if getattr(other, "literal_value", None) in self.words:
            return self
        return types.unicode_type if is_text(other) else None


def is_text(given: Any) -> bool:
    return isinstance(given, ChoiceType | types.StringLiteral | types.UnicodeType)


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("vector")


VECTOR = VectorType()
LLVM_VECTOR = ir.VectorType(ir.FloatType(), layout.VectorShape.lanes)


class Native(types.Callable):
    """Something that compiled code can call, which types and emits its own calls."""

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """The signature of a call with these types."""
        raise NotImplementedError

    def emit(self, context: Any, builder: Any, call: Any, this: Any, values: list[Any]) -> Any:
        """Write the call. `this` is the callable's own value, such as a method's record."""
        raise NotImplementedError

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        # As the receiver, this type comes back to `_emit_native` with the arguments.
        return self.resolve(tuple(args), dict(kws)).replace(recvr=self)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        return _emit_native


def _emit_native(context: Any, builder: Any, call: Any, values: Any) -> Any:
    own = signature(call.return_type, *call.args[1:])
    return call.args[0].emit(context, builder, own, values[0], list(values[1:]))


lower_builtin(_emit_native, Native, types.VarArg(types.Any))(_emit_native)


class EntryType(Native):
    """The address of another compiled function, such as a game's `apply`, seen from the search."""

    def __init__(self, gives: Any) -> None:
        self.gives = gives
        super().__init__(f"entry({gives})")

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return signature(self.gives, *map(widened, arguments))

    def emit(self, context: Any, builder: Any, call: Any, this: Any, values: list[Any]) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(call.return_type, call.args)
        callee = builder.bitcast(this, kind.as_pointer())
        status, result = convention.call_function(
            builder, callee, call.return_type, call.args, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_exc(builder)
        return result


class Silent(Native):
    """A call that compiled code leaves out: `log`, `print` and narration."""

    def __init__(self) -> None:
        super().__init__("narration")

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        names = [*(f"_{position}" for position in range(len(arguments))), *keywords]
        parameters = [inspect.Parameter(n, inspect.Parameter.POSITIONAL_OR_KEYWORD) for n in names]
        call = signature(types.none, *arguments, *keywords.values())
        return call.replace(pysig=inspect.Signature(parameters))

    def emit(self, context: Any, builder: Any, call: Any, this: Any, values: list[Any]) -> Any:
        return context.get_dummy_value()


class MoveMaker(Native):
    """`Move(...)`, which gives one type whatever mix of constants and enums it is given."""

    def __init__(self) -> None:
        super().__init__("Move")

    def resolve(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        given = [widened(unless_none(each)) for each in (*arguments, *keywords.values())]
        if not 1 <= len(given) <= len(MOVE) or set(given) - {types.int64, types.boolean}:
            raise TypingError("a move is a kind and up to three whole numbers")
        return signature(MOVE, *MOVE).replace(pysig=inspect.signature(Move))

    def emit(self, context: Any, builder: Any, call: Any, this: Any, values: list[Any]) -> Any:
        return context.make_tuple(builder, MOVE, values)


class Constant:
    """A global of compiled code that stands for a `Native`."""

    def __init__(self, native: Native) -> None:
        self._numba_type_ = native


def as_pointer(cls: type) -> Any:
    """Register a type whose values are a single pointer, which is null for a constant."""
    register_model(cls)(models.OpaqueModel)
    lower_constant(cls)(lambda context, *_: context.get_dummy_value())
    return cls


for _cls in (RecordType, SetType, DictType, EntryType, Silent, MoveMaker):
    as_pointer(_cls)
register_model(ListType)(models.OpaqueModel)


@register_model(ChoiceType)
class _ChoiceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, choice: ChoiceType) -> None:
        super().__init__(manager, choice, cgutils.int32_t)


@register_model(Bits)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, bits: Bits) -> None:
        super().__init__(manager, bits, ir.IntType(64))


@register_model(SetIterator)
class _SetIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: SetIterator) -> None:
        super().__init__(manager, iterator, [("left", types.EphemeralPointer(types.int64))])


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, LLVM_VECTOR)


@register_model(ListIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: ListIterator) -> None:
        members = [("items", iterator.items), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


def type_of(shape: Shape, frozen: bool = False) -> Any:
    """The type of a value read from a field: every integer is 64 bits wide once it is loaded."""
    match shape:
        case layout.Struct():
            return RecordType(shape, frozen)
        case layout.Keyed():
            return DictType(shape, frozen)
        case layout.Array() | layout.Pile():
            return ListType(shape, frozen)
        case layout.Flags():
            return SetType(shape, frozen)
        case layout.Maybe(item):
            return types.Optional(type_of(item))
        case layout.Pointer(target):
            return type_of(target)
        case layout.Entry(gives_float):
            return EntryType(types.float64 if gives_float else types.int64)
        case layout.Choice(words):
            return ChoiceType(words)
        case layout.Int():
            return types.int64
        case layout.Bool():
            return types.boolean
        case layout.Float():
            return types.float64
        case layout.MoveShape():
            return MOVE
        case layout.VectorShape():
            return VECTOR
    raise TypingError(f"no compiled form for {shape}")


def unless_none(given: Any) -> Any:
    """The type of a variable that began as None. Using it while it is still None is an error."""
    return given.type if isinstance(given, types.Optional) else given


def widened(given: Any) -> Any:
    """One type for all whole numbers, so that a function is compiled once and not per constant."""
    if isinstance(given, types.StringLiteral):
        return given  # a word is only cheap while it is known
    plain = types.unliteral(given)
    return types.int64 if isinstance(plain, types.Integer | types.IntEnumMember) else plain
