"""The one instruction that differs by target: that which tells a processor that a thread waits."""

from typing import Any

from llvmlite import ir

PAUSE = "spin_wait_pause"
_YIELD = ir.IntType(32)(1)


def define_pause(module: Any, triple: str) -> Any:
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), []), PAUSE)
    builder = ir.IRBuilder(function.append_basic_block())
    if triple.startswith("x86_64"):
        builder.call(ir.Function(module, function.ftype, "llvm.x86.sse2.pause"), [])
    elif triple.startswith(("aarch64", "arm64")):
        shape = ir.FunctionType(ir.VoidType(), [_YIELD.type])
        builder.call(ir.Function(module, shape, "llvm.aarch64.hint"), [_YIELD])
    builder.ret_void()
    return function
