"""Numba's pipeline, stopped short of machine code.

Numba optimises and assembles each function together with all that it calls. Here a function only
becomes a draft in LLVM's language, and is copied into its callers. Once that has made a draft
large, it becomes a unit: it is optimised and assembled alone, and its callers only name it. So
entry points share their code, and a changed rule redoes only the units on the way to it.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

LARGEST_COPIED = 30_000
"""Bytes of LLVM's bitcode."""
_NOT_NEEDED = (
    *(untyped_passes.WithLifting, untyped_passes.InlineInlinables, untyped_passes.LiteralUnroll),
    *(untyped_passes.FindLiterallyCalls, untyped_passes.LiteralPropagationSubPipelinePass),
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,  # it refuses any field named `view`
)


class DraftLibrary(JITCodeLibrary):
    units: dict[str, bytes]
    """The bitcode of each unit that it comes to, by its symbol."""

    def _optimize_functions(self, module: Any) -> None:
        """As Numba's, which spends most of its time on functions that are only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        linked = (getattr(library, "units", {}) for library in self._linking_libraries)
        self.units = {symbol: code for units in linked for symbol, code in units.items()}
        self._finalized = True

    @classmethod
    def holding(cls, bitcode: bytes, units: dict[str, bytes]) -> "DraftLibrary":
        library = cls(cpu_target.target_context.codegen(), "draft")
        if bitcode:
            library._final_module = llvm.parse_bitcode(bitcode)
        else:
            library._shared_module = library._final_module
        library._finalize_final_module()
        library.units = units
        return library

    def bitcode(self) -> bytes:
        bitcode: bytes = self._final_module.as_bitcode()
        return bitcode


STEPS: list[Callable[[Any], None]] = []
"""Each adjusts Numba's passes. They are added from `lowering`, which itself calls for drafts."""


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [each for each in passes.passes if each[0] not in _NOT_NEEDED]
        for adjust in STEPS:
            adjust(passes)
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
        pipeline_class=Pipeline,
    )
    library._ensure_finalized()
    return result
