"""Turning Numba's typed steps into LLVM's, with our checks and Python's meaning."""

import operator
from functools import cached_property, partial
from typing import Any

from numba.core import cgutils, ir, lowering, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass
from numba.core.errors import TypingError
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import IRProcessing

from workbench.engine.code.endless import MOST_REPEATS
from workbench.engine.code.linking import is_shipped
from workbench.engine.native import exact, memory, pipeline, storing
from workbench.engine.native.functions import draft_of, emit_call
from workbench.engine.native.memory import I64
from workbench.engine.native.refusals import operation_of, plain_type, refuse_what_differs
from workbench.engine.native.types import Place, RecordType
from workbench.engine.native.words import SpellOutWords

_OF_NONE = {operator.eq: False, operator.ne: True, operator.not_: True}
"""What these give for a variable that is None. Numba would raise an error."""


def _are_places(kinds: list[Any]) -> bool:
    return all(isinstance(each, Place) for each in kinds)


class _CheckedLower(lowering.Lower):
    """Checks what is stored in a record, and gives up on a loop that never ends."""

    def pre_lower(self) -> None:
        super().pre_lower()
        module = self.func_ir.func_id.func.__module__
        is_users = not is_shipped(self.func_ir.func_id.func)
        # Our games' numbers are known to be small, so they do without the checks of arithmetic.
        self._is_exact = is_users or module.startswith(__package__)
        if is_users:
            refuse_what_differs(self.func_ir, self.fndesc.typemap, self.fndesc.calltypes)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        operation, operands = operation_of(expr, self.fndesc.typemap)
        usual = partial(super().lower_expr, resty, expr)
        if not operands or (expr.op == "call" and expr.vararg):
            return usual()
        made = self._as_python_does(operation, operands, usual)
        return usual() if made is None else self.context.cast(self.builder, *made, resty)

    def _as_python_does(self, operation: Any, operands: list[Any], usual: Any) -> Any:
        """The result and its type; or None if Numba's usual code gives what Python gives."""
        context, builder = self.context, self.builder
        actual = [self.typeof(each.name) for each in operands]
        given = tuple(map(plain_type, actual))

        def loaded(kinds: Any = given) -> list[Any]:
            values = zip(operands, actual, kinds, strict=True)
            return [context.cast(builder, self.loadvar(v.name), old, new) for v, old, new in values]

        if operation in (operator.is_, operator.is_not) and _are_places(actual):
            symbol = "==" if operation is operator.is_ else "!="
            answer = builder.icmp_unsigned(symbol, *loaded())
            return answer if given[0] == given[1] else answer.type(symbol == "!="), types.boolean
        if not (self._is_exact or operation is sum):
            return None
        maybe = [
            pair for pair in zip(operands, actual, strict=True) if type(pair[1]) is types.Optional
        ]
        if operation in _OF_NONE and len(maybe) == 1 and types.none not in given:
            answer = cgutils.alloca_once_value(
                builder, context.get_constant(types.boolean, _OF_NONE[operation])
            )
            ((variable, kind),) = maybe
            with builder.if_then(
                context.make_helper(builder, kind, self.loadvar(variable.name)).valid
            ):
                builder.store(usual(), answer)
            return builder.load(answer), types.boolean
        if found := exact.written_in_python(operation, given):
            return emit_call(context, builder, *found, loaded(found[1])), draft_of(*found).gives
        return exact.emit_exactly(context, builder, operation, given, loaded, usual)

    def lower_inst(self, inst: Any) -> None:
        record = self.typeof(inst.target.name) if isinstance(inst, ir.SetAttr) else None
        if not isinstance(record, RecordType):
            super().lower_inst(inst)
            return
        shape, given = record.shape.by_name[inst.attr].shape, self.typeof(inst.value.name)
        try:
            store = storing.plan(shape, given, record.frozen, inst.attr)
        except TypingError as error:
            raise TypingError(error.msg, loc=inst.loc) from None
        base, value = self.loadvar(inst.target.name), self.loadvar(inst.value.name)
        address = memory.field_address(self.builder, record, base, inst.attr)
        store(self.context, self.builder, address, value)

    @cached_property
    def _while_headers(self) -> list[Any]:
        graph = compute_cfg_from_blocks(self.blocks)
        headers = [self.blocks[label] for label in {to for _, to in graph._find_back_edges()}]
        return [block for block in headers if not any(block.find_exprs("iternext"))]

    @cached_property
    def _repeats(self) -> Any:
        with self.builder.goto_entry_block():
            counter = self.builder.alloca(I64)
            self.builder.store(I64(0), counter)
        return counter

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if any(block is header for header in self._while_headers):
            builder = self.builder
            count = cgutils.increment_index(builder, builder.load(self._repeats))
            builder.store(count, self._repeats)
            # Twice the interpreted limit, so that the rerun is sure to stop at the same loop.
            too_many = builder.icmp_signed(">", count, I64(2 * MOST_REPEATS))
            memory.fail_if(self.context, builder, too_many)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):
    _name = "workbench_lowering"
    lowering_class = _CheckedLower


@pipeline.STEPS.append
def _use_our_passes(passes: Any) -> None:
    passes.passes = [
        (_CheckedLowering if step is NativeLowering else step, purpose)
        for step, purpose in passes.passes
    ]
    passes.add_pass_after(SpellOutWords, IRProcessing)
