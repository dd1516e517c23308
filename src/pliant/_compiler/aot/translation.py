"""Translates an entry point into LLVM bitcode that refers to neither Python nor Numba.

It is not optimised, so it suits any target. `numba.pycc` would make an extension module instead,
which is tied to one Python, needs its headers, and is on its way out of Numba.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import codegen, compiler, cpu
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from pliant._compiler.aot.library import CODE, PREFIX
from pliant._compiler.lang.declare import ENTRY_OPTIONS

LONG = ir.IntType(64)


class _Library(codegen.AOTCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass


def translate(name: str, function: Callable[[int], int]) -> bytes:
    """It defines `int64_t pliant_NAME(int64_t address)` and `int64_t pliant_NAME_code(void)`."""
    library = _Library(codegen.AOTCPUCodegen("pliant"), "pliant")
    exports = library.create_ir_module("exports")
    with global_compiler_lock:
        cpu_target.target_context.refresh()
        _export(exports, PREFIX + name, _translate(function, library))
        library.add_ir_module(exports)
        library.finalize()
    return bytes(library.emit_bitcode())


def _translate(function: Callable[[int], int], library: _Library) -> Any:
    flags = compiler.Flags()
    cpu.CPUTargetOptions.parse_as_flags(flags, {**ENTRY_OPTIONS, "no_cpython_wrapper": True})
    flags.no_compile = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    return compiler.compile_extra(
        *contexts, function, (types.int64,), types.int64, flags, locals={}, library=library
    )


def _export(module: Any, symbol: str, translated: Any) -> None:
    """Wrap Numba's calling convention in C's. No kernel raises without bounds checks."""
    context = cpu_target.target_context
    wrapper = ir.Function(module, ir.FunctionType(LONG, [LONG]), symbol)
    builder = ir.IRBuilder(wrapper.append_basic_block())
    inner = context.declare_function(module, translated.fndesc)
    _, result = context.call_conv.call_function(
        builder, inner, types.int64, (types.int64,), wrapper.args
    )
    builder.ret(result)
    locator = ir.Function(module, ir.FunctionType(LONG, []), symbol + CODE)
    builder = ir.IRBuilder(locator.append_basic_block())
    builder.ret(builder.ptrtoint(inner, LONG))
