"""The compiled form of `state.vectors`."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.typing import signature

from workbench.engine.native import memory
from workbench.engine.native.operations import Plan, compiles, defines
from workbench.engine.native.types import LLVM_VECTOR, VECTOR, VectorType, widened
from workbench.engine.state import vectors

_I32, _ZEROS = ir.IntType(32), ir.Constant(LLVM_VECTOR, None)


def _picked(builder: Any, vector: Any, lanes: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_I32, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, mask)


def _arithmetic(operation: Any, instruction: str) -> None:
    @defines(operation, VectorType, types.Type)
    def _plan(_left: Any, given: Any) -> Plan | None:
        def emit(_context: Any, builder: Any, left: Any, right: Any) -> Any:
            if given != VECTOR:
                single = builder.fptrunc(right, ir.FloatType())
                first = builder.insert_element(_ZEROS, single, _I32(0))
                right = _picked(builder, first, [0] * vectors.LANES)
            return getattr(builder, instruction)(left, right)

        call = signature(VECTOR, VECTOR, VECTOR if given == VECTOR else types.float64)
        return (call, emit) if widened(given) in (VECTOR, types.float64, types.int64) else None


for _operation in (operator.add, operator.iadd):
    _arithmetic(_operation, "fadd")
for _operation in (operator.sub, operator.isub):
    _arithmetic(_operation, "fsub")
_arithmetic(operator.mul, "fmul")


@compiles(vectors.zeros)
def _zeros() -> Plan:
    return signature(VECTOR), lambda _context, _builder: _ZEROS


@compiles(vectors.lane)
def _lane(items: Any, _row: Any, _index: Any) -> Plan:
    def emit(_context: Any, builder: Any, base: Any, row: Any, index: Any) -> Any:
        address = memory.item_address(builder, items, base, row)
        numbers = builder.bitcast(address, ir.FloatType().as_pointer())
        return builder.fpext(builder.load(builder.gep(numbers, [index])), ir.DoubleType())

    return signature(types.float64, items, types.int64, types.int64), emit


@compiles(vectors.total)
def _total(_vector: Any) -> Plan:
    def emit(_context: Any, builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            low, high = (_picked(builder, vector, range(at, at + half)) for at in (0, half))
            vector = builder.fadd(low, high)
        return builder.fpext(builder.extract_element(vector, _I32(0)), ir.DoubleType())

    return signature(types.float64, VECTOR), emit


@compiles(vectors.where_positive)
def _where_positive(_test: Any, _vector: Any) -> Plan:
    def emit(_context: Any, builder: Any, test: Any, vector: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", test, _ZEROS), vector, _ZEROS)

    return signature(VECTOR, VECTOR, VECTOR), emit
