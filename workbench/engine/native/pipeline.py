"""Numba's pipeline, stopped short of machine code.

Numba optimises and assembles each function together with all that it calls. Here a function only
becomes a draft in LLVM's language, and an entry point is optimised once, whole.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target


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


STEPS: list[Callable[[Any], None]] = []
"""Each adjusts Numba's passes. They are added from `lowering`, which itself calls for drafts."""


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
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
