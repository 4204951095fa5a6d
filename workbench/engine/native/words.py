"""`rules.mode in ("a", "b")`, rewritten as comparisons: only those see a word while compiling."""

import operator
from collections.abc import Iterator
from typing import Any

from numba.core import ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass


@register_pass(mutates_CFG=False, analysis_only=False)
class SpellOutWords(FunctionPass):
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
