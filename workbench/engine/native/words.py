"""Words in compiled code. One of a Literal's is its position, and other text is Numba's own."""

import operator
from collections.abc import Iterator
from typing import Any

from numba.core import cgutils, ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.imputils import lower_cast

from workbench.engine.native import list_methods, memory
from workbench.engine.native.functions import emit_call
from workbench.engine.native.operations import defines
from workbench.engine.native.types import ChoiceType, is_text, unless_none, widened

_POSITION = cgutils.int32_t


def position_in(context: Any, builder: Any, words: tuple[str, ...], given: Any, text: Any) -> Any:
    """Where some text stands among these words, or -1."""
    places = {word: _POSITION(at) for at, word in enumerate(words)}
    if isinstance(given, types.StringLiteral):
        return places.get(given.literal_value, _POSITION(-1))
    if isinstance(given, ChoiceType):
        among = [places.get(word, _POSITION(-1)) for word in given.words]
        return text if given.words == words else _picked(builder, text, among)
    listed = types.UniTuple(types.unicode_type, len(words))
    values = context.get_constant_generic(builder, listed, words), text
    found = emit_call(context, builder, list_methods.find, (listed, given), values)
    return builder.trunc(found, _POSITION)


def is_key(keys: tuple[Any, ...], given: Any) -> bool:
    """Whether a value of this type is of the same kind as the keys of a set or a dict."""
    if isinstance(keys[0], str):
        memory.check_word(keys, given)
        return is_text(unless_none(given))
    return widened(unless_none(given)) in (types.int64, types.boolean)


def slot_of(context: Any, builder: Any, keys: tuple[Any, ...], given: Any, key: Any) -> Any:
    """Where a key stands among those. For one that is not there, it is outside them."""
    key, given = context.cast(builder, key, given, unless_none(given)), unless_none(given)
    if isinstance(keys[0], str):
        return builder.sext(position_in(context, builder, keys, given, key), memory.I64)
    return builder.sub(context.cast(builder, key, given, types.int64), memory.I64(keys[0]))


def key_in(builder: Any, keys: tuple[Any, ...], slot: Any) -> Any:
    is_word = isinstance(keys[0], str)
    return builder.trunc(slot, _POSITION) if is_word else builder.add(slot, memory.I64(keys[0]))


def _picked(builder: Any, position: Any, among: list[Any]) -> Any:
    picked = among[0]
    for at, each in enumerate(among):
        picked = builder.select(builder.icmp_signed("==", position, _POSITION(at)), each, picked)
    return picked


@lower_cast(types.StringLiteral, ChoiceType)
@lower_cast(types.UnicodeType, ChoiceType)
@lower_cast(ChoiceType, ChoiceType)
def _as_choice(context: Any, builder: Any, given: Any, choice: ChoiceType, text: Any) -> Any:
    position = position_in(context, builder, choice.words, given, text)
    memory.fail_if(context, builder, builder.icmp_signed("<", position, _POSITION(0)))
    return position


@lower_cast(ChoiceType, types.UnicodeType)
def _as_text(context: Any, builder: Any, choice: ChoiceType, text: Any, position: Any) -> Any:
    among = [context.get_constant_generic(builder, text, word) for word in choice.words]
    return _picked(builder, position, among)


def _comparing(operation: Any, symbol: str) -> None:
    @defines(operation, ChoiceType, types.Type)
    @defines(operation, types.StringLiteral, ChoiceType)
    @defines(operation, types.UnicodeType, ChoiceType)
    def _plan(*given: Any) -> Any:
        own = int(not isinstance(given[0], ChoiceType))
        words, other = given[own].words, given[1 - own]
        memory.check_word(words, other)

        def emit(context: Any, builder: Any, *values: Any) -> Any:
            position = position_in(context, builder, words, other, values[1 - own])
            return builder.icmp_signed(symbol, values[own], position)

        return (types.boolean(*given), emit) if is_text(other) else None


_comparing(operator.eq, "==")
_comparing(operator.ne, "!=")


@register_pass(mutates_CFG=False, analysis_only=False)
class SpellOutWords(FunctionPass):
    """`mode in ("a", "b")` becomes comparisons, since only those see a word while compiling."""

    _name = "workbench_spell_out_words"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        for block in code.blocks.values():
            block.body = [new for step in block.body for new in _rewritten(code, block, step)]
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True


def _words(code: Any, step: Any) -> list[str]:
    test = getattr(step, "value", None)
    if not (isinstance(test, ir.Expr) and test.op == "binop" and test.fn is operator.contains):
        return []
    found = ir_utils.guard(ir_utils.find_const, code, test.lhs)
    made = ir_utils.guard(ir_utils.get_definition, code, test.lhs)
    if isinstance(made, ir.Expr) and made.op == "build_tuple":
        found = tuple(ir_utils.guard(ir_utils.find_const, code, item) for item in made.items)
    are_words = isinstance(found, tuple | frozenset) and all(type(each) is str for each in found)
    return sorted(found) if are_words else []


def _rewritten(code: Any, block: Any, step: Any) -> Iterator[Any]:
    if words := _words(code, step):
        place, found = step.loc, ir.Const(False, step.loc)
        for word in words:
            so_far, text, equal = (block.scope.make_temp(place) for _ in range(3))
            yield ir.Assign(found, so_far, place)
            yield ir.Assign(ir.Const(word, place), text, place)
            yield ir.Assign(ir.Expr.binop(operator.eq, step.value.rhs, text, place), equal, place)
            found = ir.Expr.binop(operator.or_, so_far, equal, place)
        step.value = found
    yield step
