"""Turning an entry point into machine code, and calling it from Python without the GIL."""

import ctypes
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from workbench.engine.native import dicts, disk_cache, intrinsics, lowering, operators, vectors  # noqa: F401
from workbench.engine.native.functions import draft_key, draft_of
from workbench.engine.native.types import type_of
from workbench.engine.state.layout import Shape
from workbench.engine.state.rules import Rules

_SUCCESS = (0, -2)  # Numba's statuses for "returned a value" and "returned None"
_loaded: dict[str, tuple[int, Any]] = {}
assembled: list[str] = []
"""The name of every entry point that this process had to compile."""


def _argument_types(shapes: tuple[Shape, ...]) -> tuple[Any, ...]:
    return tuple(type_of(s, frozen=issubclass(getattr(s, "cls", object), Rules)) for s in shapes)


def address_of(function: FunctionType, shapes: tuple[Shape, ...]) -> int:
    """The address of the function's machine code: from memory, from disk, or compiled now."""
    arguments = _argument_types(shapes)
    key = draft_key(function, arguments)
    if key not in _loaded:
        with global_compiler_lock:
            if key not in _loaded:
                library = _library(function, arguments, f"entry_{key}")
                _loaded[key] = library.get_pointer_to_function(f"entry_{key}"), library
    return _loaded[key][0]


def _library(function: FunctionType, arguments: tuple[Any, ...], symbol: str) -> Any:
    context = cpu_target.target_context
    if stored := disk_cache.load(symbol):
        if b"NRT_" in stored[2][0]:
            rtsys.initialize(context)
        return context.codegen().unserialize_library(stored)
    context.refresh()
    draft = draft_of(function, arguments)
    if types.unliteral(draft.gives) not in (types.int64, types.float64):
        raise TypeError(f"the entry point {function.__name__} gives a {draft.gives}")
    module = llvm.parse_bitcode(draft.library.bitcode())
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != draft.symbol:
            each.linkage = "internal"  # so that LLVM may inline it and drop what is left
    module.get_function(draft.symbol).name = symbol
    library = JITCodeLibrary(context.codegen(), symbol)
    library.enable_object_caching()
    library._final_module.link_in(module)
    library.finalize()
    assembled.append(function.__name__)
    if not draft.library.has_dynamic_globals:
        disk_cache.store(symbol, library.serialize_using_object_code())
    return library


def run(address: int, *arguments: int) -> int | None:
    """Call an entry point on addresses and whole numbers. None means that it raised."""
    result, exception = ctypes.c_int64(), ctypes.c_void_p()
    intrinsics.share_marks()
    kind = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * (2 + len(arguments)))
    status = kind(address)(ctypes.addressof(result), ctypes.addressof(exception), *arguments)
    return result.value if status in _SUCCESS else None
