"""Turning an entry point into machine code, and calling it from Python without the GIL."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from workbench.engine.native import dicts, disk_cache, intrinsics, lowering, operators, vectors  # noqa: F401
from workbench.engine.native.functions import CannotCompile, draft_key, draft_of, obstacles
from workbench.engine.native.types import type_of
from workbench.engine.state.layout import Shape
from workbench.engine.state.rules import Rules

_SUCCESS = (0, -2)  # Numba's statuses for "returned a value" and "returned None"
Objects = dict[str, bytes]
"""Object files, by the function that each offers."""
_objects: Objects = {}
_loaded: dict[str, int] = {}
assembled: list[str] = []
"""The name of every entry point that this process had to compile."""


def _argument_types(shapes: tuple[Shape, ...]) -> tuple[Any, ...]:
    return tuple(type_of(s, frozen=issubclass(getattr(s, "cls", object), Rules)) for s in shapes)


def address_of(function: FunctionType, shapes: tuple[Shape, ...]) -> int:
    """The address of the function's machine code: from memory, from disk, or compiled now."""
    arguments = _argument_types(shapes)
    key = f"entry_{draft_key(function, arguments)}"
    if key not in _loaded:
        with global_compiler_lock, _without_collecting():
            if key not in _loaded:
                _loaded[key] = _load(*disk_cache.load(key) or _compiled(function, arguments, key))
    return _loaded[key]


def obstacles_in(function: FunctionType, shapes: tuple[Shape, ...]) -> list[CannotCompile]:
    with global_compiler_lock:
        return obstacles(function, _argument_types(shapes))


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Numba makes so many objects that looking for garbage among them takes much of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _compiled(function: FunctionType, arguments: tuple[Any, ...], key: str) -> tuple[str, Objects]:
    cpu_target.target_context.refresh()
    draft = draft_of(function, arguments)
    if types.unliteral(draft.gives) not in (types.int64, types.float64):
        raise TypeError(f"the entry point {function.__name__} gives a {draft.gives}")
    objects = {}
    for symbol, bitcode in draft.library.units.items():
        if not (stored := _objects.get(symbol) or disk_cache.load(symbol)):
            disk_cache.store(symbol, stored := _assembled(bitcode, symbol, symbol))
        objects[symbol] = stored
    name = draft.symbol if draft.symbol in objects else key
    if name not in objects:
        objects[name] = _assembled(draft.library.bitcode(), draft.symbol, name)
    assembled.append(function.__name__)
    if not draft.library.has_dynamic_globals:
        disk_cache.store(key, (name, objects))
    return name, objects


def _assembled(bitcode: bytes, symbol: str, name: str) -> bytes:
    """An object file that offers this one function, under this name."""
    codegen, module = cpu_target.target_context.codegen(), llvm.parse_bitcode(bitcode)
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration:  # so that LLVM may inline the others, and drop what is left
            each.linkage = "external" if each.name == symbol else "internal"
    module.get_function(symbol).name = name
    passes, builder = codegen._module_pass_manager()
    passes.run(module, builder)
    machine_code: bytes = codegen._tm.emit_object(module)
    return machine_code


def _load(name: str, objects: Objects) -> int:
    context = cpu_target.target_context
    engine = context.codegen()._engine._ee
    for symbol in [each for each in objects if each not in _objects]:  # each after its callees
        if b"NRT_" in objects[symbol]:
            rtsys.initialize(context)
        _objects[symbol] = objects[symbol]
        engine.add_object_file(llvm.ObjectFileRef.from_data(objects[symbol]))
    engine.finalize_object()
    address: int = engine.get_function_address(name)
    return address


def run(address: int, *arguments: int) -> int | None:
    """Call an entry point on addresses and whole numbers. None means that it raised."""
    result, exception = ctypes.c_int64(), ctypes.c_void_p()
    intrinsics.share_marks()
    kind = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * (2 + len(arguments)))
    status = kind(address)(ctypes.addressof(result), ctypes.addressof(exception), *arguments)
    return result.value if status in _SUCCESS else None
