"""Numba's pipeline, stopped short of machine code.

Numba optimises and assembles each function together with all that it calls. Here a function only
becomes a draft in LLVM's language, and an entry point is optimised once, whole.
"""

from functools import cached_property
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, compiler, ir, lowering
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typed_passes import NativeLowering, NoPythonSupportedFeatureValidation
from numba.core.untyped_passes import IRProcessing

from workbench.engine.endless import MOST_REPEATS
from workbench.engine.native import memory
from workbench.engine.native.memory import I64
from workbench.engine.native.types import RecordType
from workbench.engine.native.words import SpellOutWords


class DraftLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    @classmethod
    def from_bitcode(cls, bitcode: bytes) -> "DraftLibrary":
        library = cls(cpu_target.target_context.codegen(), "draft")
        library._final_module = llvm.parse_bitcode(bitcode)
        library._finalize_final_module()
        return library

    def bitcode(self) -> bytes:
        bitcode: bytes = self._final_module.as_bitcode()
        return bitcode


class _CheckedLower(lowering.Lower):
    """Checks what is stored in a record, and gives up on a loop that never ends."""

    def lower_inst(self, inst: Any) -> None:
        record = self.typeof(inst.target.name) if isinstance(inst, ir.SetAttr) else None
        if not isinstance(record, RecordType):
            super().lower_inst(inst)
            return
        shape, given = record.shape.by_name[inst.attr].shape, self.typeof(inst.value.name)
        try:
            memory.check_storable(shape, given, record.frozen)
        except TypingError as error:
            raise TypingError(error.msg, loc=inst.loc) from None
        base, value = self.loadvar(inst.target.name), self.loadvar(inst.value.name)
        address = memory.field_address(self.builder, record, base, inst.attr)
        memory.store(self.context, self.builder, shape, address, value, given)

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


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [
            (_CheckedLowering if step is NativeLowering else step, purpose)
            for step, purpose in passes.passes
            if step is not NoPythonSupportedFeatureValidation  # it refuses any field named `view`
        ]
        passes.add_pass_after(SpellOutWords, IRProcessing)
        passes.finalize()
        return [passes]


def draft(function: Any, arguments: tuple[Any, ...]) -> Any:
    """Numba's compile result for one function, with a finished `DraftLibrary`."""
    flags = compiler.Flags()
    flags.nrt = flags.boundscheck = True
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    library = DraftLibrary(cpu_target.target_context.codegen(), function.__name__)
    result = compiler.compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        function,
        arguments,
        None,
        flags,
        {},
        library=library,
        pipeline_class=_Pipeline,
    )
    library._ensure_finalized()
    return result
