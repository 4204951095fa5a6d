"""What Numba would compile with another meaning than Python's. Such a rule runs interpreted."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from numba.core import analysis, ir, types
from numba.core.errors import TypingError

from workbench.engine.code.linking import nested_code
from workbench.engine.native.functions import PRIMITIVES, STACK_USERS
from workbench.engine.native.storing import RecordMaker
from workbench.engine.native.types import AnySet, Native, Place, unless_none
from workbench.engine.state import layout

_LOSES_A_FRACTION = "a fraction goes where only whole numbers fit; start that list with 0.0"
_LOSES_A_NUMBER = "a number goes into a list of True and False; start that list with 0"
_NUMPYS_TRUTHS = "NumPy adds True and True to make True; put int(...) round each"
_IN_NO_ORDER = "a set has no order of its own; loop over sorted(...) of it"
_KEPT = (
    "this scratch list or new record is kept for the next pass; make it before the loop, or "
    "append each record to its pile"
)
_BY_ANY_ORDER = (len, bool, min, max, sum, set, operator.contains, operator.not_)
_TAKING_AN_ITEM = ("append", "extend", "insert", "count", "index", "remove", "add", "discard")


def operation_of(expr: Any, typemap: Any) -> tuple[Any, list[Any]]:
    """What an expression does, if it is an operator or a library's function, and its operands."""
    match expr.op:
        case "binop":
            return expr.fn, [expr.lhs, expr.rhs]
        case "inplace_binop":
            return expr.immutable_fn, [expr.lhs, expr.rhs]
        case "unary":
            return expr.fn, [expr.value]
        case "call" if isinstance(callee := typemap[expr.func.name], types.Function):
            return callee.typing_key, [*expr.args, *dict(expr.kws).values()]
    return None, []


def refuse_what_differs(code: Any, typemap: Any, calltypes: Any) -> None:
    own = set(nested_code(code.func_id.func.__code__))
    for block in code.blocks.values():
        for step in block.body:
            for reason in _reasons(step, typemap, calltypes, own):
                raise TypingError(reason, loc=step.loc)
    _refuse_kept_scratch(code, typemap)


def _reasons(step: Any, typemap: Any, calltypes: Any, own: set[Any]) -> Iterator[str]:
    def kind(variable: Any) -> Any:
        return plain_type(typemap[variable.name])

    if isinstance(step, ir.SetItem | ir.StaticSetItem):
        index = step.index if isinstance(step, ir.SetItem) else step.index_var
        yield from _storing(kind(step.target), kind(step.value), index and kind(index))
        yield from _passing([index and kind(index)], calltypes[step], 1)
    if not isinstance(step, ir.Assign):
        return
    result, expr = kind(step.target), step.value
    number = result.dtype if isinstance(result, types.Array) else result
    if isinstance(number, types.Number) and number not in (types.int64, types.float64):
        yield f"{number} arithmetic differs from Python's; use plain whole numbers and fractions"
    if isinstance(result, types.Dispatcher) and result.dispatcher.py_func.__code__ in own:
        yield "an inner function or lambda can only be called, or be a `key=`; define it outside"
    if not isinstance(expr, ir.Expr):
        return
    if expr.op in ("getiter", "exhaust_iter") and isinstance(kind(expr.value), types.Set):
        yield _IN_NO_ORDER
    elif expr.op == "build_map":
        for key, value in expr.items:
            yield from _storing(result, kind(value), kind(key))
    elif expr.op == "getitem":
        yield from _passing([kind(expr.index)], calltypes.get(expr), 1)
        yield from _storing(kind(expr.value), None, kind(expr.index))
    elif expr.op == "call" and isinstance(callee := kind(expr.func), types.BoundFunction):
        yield from _calling(callee, [kind(each) for each in expr.args])
    elif expr.op == "call" and isinstance(callee := kind(expr.func), Native):
        yield from _passing([kind(each) for each in expr.args], calltypes[expr], 0)
    operation, operands = operation_of(expr, typemap)
    if operation is not None:
        given = [kind(each) for each in operands]
        yield from _operating(operation, given, expr.op == "inplace_binop")
        yield from _passing(given, calltypes.get(expr), 0)
        if operation in (operator.add, operator.sub) and set(given) == {types.boolean}:
            arrays = (each for each in typemap.values() if isinstance(each, types.Array))
            yield from (_NUMPYS_TRUTHS for each in arrays if _rank(each) == 0)


def plain_type(given: Any) -> Any:
    """A variable's type, without a constant's value or the chance of None."""
    return types.unliteral(unless_none(given))


def _rank(given: Any) -> int:
    """0 for True and False, 1 for whole numbers, 2 for fractions: the most that is in it."""
    if isinstance(given, types.BaseTuple):
        return max(map(_rank, given), default=-1)
    inner = getattr(given, "item_type", None) or getattr(given, "dtype", None)
    if isinstance(given, types.IterableType) and inner is None:
        inner = given.iterator_type.yield_type
    if inner is not None and inner != given:
        return _rank(plain_type(inner))
    classes = types.Boolean, types.Integer, types.Float
    return next((n for n, cls in enumerate(classes) if isinstance(given, cls)), -1)


def _narrowing(given: Any, wanted: Any) -> Iterator[str]:
    given, wanted = plain_type(given), plain_type(wanted)
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        for pair in zip(given, wanted, strict=False):
            yield from _narrowing(*pair)
    elif _rank(given) > _rank(wanted) >= 0:
        yield _LOSES_A_FRACTION if _rank(wanted) else _LOSES_A_NUMBER


def _passing(given: list[Any], call: Any, skipped: int) -> Iterator[str]:
    for each, wanted in zip(given, call.args[skipped:] if call else (), strict=False):
        if each is not None and any(_narrowing(each, wanted)):
            yield "this takes a whole number, and may be given a fraction; use // or int()"


def _storing(container: Any, value: Any, key: Any = None) -> Iterator[str]:
    if isinstance(container, types.DictType):
        for given, wanted in ((key, container.key_type), (value, container.value_type)):
            yield from _narrowing(given, wanted) if given else ()
    elif isinstance(container, types.Array) and value and _rank(container) == 1:
        yield from _narrowing(value, container.dtype)
    elif isinstance(container, types.List | types.Set) and value:
        is_many = isinstance(value, types.BaseTuple) and isinstance(key, types.SliceType)
        for each in value if is_many else [value]:
            yield from _narrowing(each, container.dtype)


def _calling(method: Any, given: list[Any]) -> Iterator[str]:
    owner, key = method.this, method.typing_key
    name = key[1] if isinstance(key, tuple) else str(key).rpartition(".")[2]
    if isinstance(owner, types.DictType) and given:
        yield from _storing(owner, given[1] if len(given) > 1 else None, given[0])
    elif given and (name in _TAKING_AN_ITEM or isinstance(owner, types.Set)):
        yield from _storing(owner, given[name == "insert"])
    if name in ("pop", "insert") and given and _rank(given[0]) == 2:
        yield _LOSES_A_FRACTION
    is_from_a_set = isinstance(owner, types.List) and any(isinstance(t, types.Set) for t in given)
    if is_from_a_set or (name == "pop" and isinstance(owner, types.Set)):
        yield _IN_NO_ORDER


def _operating(operation: Any, given: list[Any], in_place: bool) -> Iterator[str]:
    if any(isinstance(each, AnySet) for each in given) and operation is not operator.is_:
        return
    sets = [each for each in given if isinstance(each, types.Set)]
    if sets and (len(sets) < max(2, len(given)) and operation not in _BY_ANY_ORDER):
        yield _IN_NO_ORDER
    if sets and operation is sum and _rank(sets[0]) == 2:
        yield _IN_NO_ORDER
    if operation is operator.contains and isinstance(given[0], types.DictType):
        yield from _storing(given[0], None, given[1])
    elif operation is operator.contains or (in_place and operation is not operator.mul):
        yield from _storing(given[0], given[1])
    if operation in (operator.is_, operator.is_not):
        are_alike = all(isinstance(each, Place) for each in given) or set(given) == {types.boolean}
        if not (are_alike or types.none in given):
            yield "`is` compares records, True, False and None; for numbers and enums, use =="
    if operation in (operator.invert, operator.neg, operator.pos) and given == [types.boolean]:
        yield "this takes a number; use `not`, or int()"
    if operation is round and len(given) == 2 and given[0] != types.float64:
        yield "round with digits takes a fraction; use // for a whole number"
    if operation in (math.gamma, math.lgamma):
        yield f"`{operation.__name__}` cannot be used in compiled rules"


def _refuse_kept_scratch(code: Any, typemap: Any) -> None:
    """Every pass of a loop gets the same scratch space, where Python would make a new list."""
    makers = [PRIMITIVES[primitive] for primitive in STACK_USERS]
    graph, uses = (
        analysis.compute_cfg_from_blocks(code.blocks),
        analysis.compute_use_defs(code.blocks),
    )
    live_in = analysis.compute_live_map(graph, code.blocks, uses.usemap, uses.defmap)
    steps = [step for block in code.blocks.values() for step in block.body]
    for label, block in code.blocks.items():
        if not graph.in_loops(label):
            continue
        live = set().union(*(live_in[after] for after, _ in graph.successors(label)))
        for step in reversed([each for each in block.body if not isinstance(each, ir.Del)]):
            made = step.target.name if isinstance(step, ir.Assign) else ""
            live.discard(made)
            callee = _callee(step, typemap)
            is_new = callee in makers or isinstance(callee, RecordMaker)
            if is_new and _is_kept(made, live, steps, typemap):
                raise TypingError(_KEPT, loc=step.loc)
            live |= {variable.name for variable in step.list_vars()} - {made}


def _callee(step: Any, typemap: Any) -> Any:
    expr = step.value if isinstance(step, ir.Assign) else None
    return typemap[expr.func.name] if isinstance(expr, ir.Expr) and expr.op == "call" else None


def _is_kept(scratch: str, live: set[str], steps: list[Any], typemap: Any) -> bool:
    shapes, aliases, count = list(_shapes_in(typemap[scratch].shape)), {scratch}, 0
    while count < (count := len(aliases)):
        for step in steps:
            names = {variable.name for variable in step.list_vars()}
            callee = _callee(step, typemap)
            if not names & aliases:
                continue
            if isinstance(callee, types.BoundFunction) and _may_hold(callee.this, shapes):
                return True
            if isinstance(step, ir.Assign) and _may_hold(typemap[step.target.name], shapes):
                aliases.add(step.target.name)
            is_stored = (
                isinstance(step, ir.SetItem | ir.StaticSetItem) and step.value.name in aliases
            )
            if is_stored and isinstance(typemap[step.target.name], types.List):
                return True
    return bool(aliases & live)


def _shapes_in(shape: layout.Shape) -> Iterator[layout.Shape]:
    yield shape
    if isinstance(shape, layout.Struct):
        for field in shape.fields:
            yield from _shapes_in(field.shape)
    elif isinstance(shape, layout.Array):
        yield from _shapes_in(shape.item)


def _may_hold(given: Any, shapes: list[layout.Shape]) -> bool:
    if isinstance(given, Place):
        return given.shape in shapes
    if isinstance(given, types.BaseTuple):
        return any(_may_hold(part, shapes) for part in given)
    inner = (getattr(given, name, None) for name in ("type", "dtype", "yield_type", "first_type"))
    return any(_may_hold(each, shapes) for each in inner if isinstance(each, types.Type))
