"""Arithmetic on `Vec`, `Wide`, `WideVec` and `Reals`, as LLVM vectors."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_getattr_generic

from pliant._compiler.lang.values import (
    REALS,
    VEC,
    WIDE,
    WIDE_VEC,
    SimdType,
    primitive,
)
from pliant._layout.rows import WIDTH, Reals, Vec, Wide, WideVec

INT = ir.IntType(32)
W = TypeVar("W", Vec, Wide, WideVec, Reals)


def shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    """Choose lanes from two vectors laid end to end."""
    mask = list(lanes)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT, len(mask)), mask))


def spread(builder: Any, value: Any, kind: SimdType) -> Any:
    """A value as a vector of this kind: a float in every lane, or a `Vec` or `Wide` repeated."""
    if value.type == kind.llvm:
        return value
    if value.type == VEC.llvm:
        return shuffle(builder, value, value, [0] * WIDTH + [1] * WIDTH)
    if value.type == WIDE.llvm:
        return shuffle(builder, value, value, range(2 * WIDTH))
    if kind == REALS:
        value = builder.fptrunc(value, REALS.llvm.element)
    first = builder.insert_element(kind.llvm(None), value, INT(0))
    return shuffle(builder, first, first, [0] * kind.llvm.count)


def _widest(kinds: Any) -> Any:
    return next((kind for kind in (WIDE_VEC, WIDE, VEC, REALS) if kind in kinds), None)


def operand_types(kinds: Any) -> list[Any]:
    return [kind if isinstance(kind, SimdType) else types.float64 for kind in kinds]


def _define_operator(function: Any, instruction: str) -> None:
    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, kwargs: Any) -> Any:
            return _widest(args) and _widest(args)(*operand_types(args))

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = [spread(builder, value, signature.return_type) for value in args]
        return getattr(builder, instruction)(*operands)

    templates.infer_global(function)(Template)
    mixes = [(SimdType, SimdType), (SimdType, types.Float), (types.Float, SimdType)]
    for operands in [(SimdType,)] if function is operator.neg else mixes:
        lower_builtin(function, *operands)(codegen)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, "i" + _name), _instruction)
_define_operator(operator.neg, "fneg")


@templates.infer_getattr
class _Components(templates.AttributeTemplate):  # type: ignore[misc]
    key = SimdType

    def generic_resolve(self, kind: SimdType, name: str) -> Any:
        return {VEC: types.float64, WIDE_VEC: WIDE}.get(kind) if name in ("x", "y") else None


def _component(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    axis = "xy".index(name)
    if kind == VEC:
        return builder.extract_element(value, INT(axis))
    return shuffle(builder, value, value, range(axis * WIDTH, (axis + 1) * WIDTH))


lower_getattr_generic(SimdType)(_component)


@primitive(lambda x, y: VEC(types.float64, types.float64), types.Float, types.Float)
def _vec(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.insert_element(spread(builder, args[0], VEC), args[1], INT(1))


@primitive(lambda value: WIDE, SimdType)
def _sqrt(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    shape = ir.FunctionType(WIDE.llvm, [WIDE.llvm])
    sqrt = cgutils.get_or_insert_function(builder.module, shape, f"llvm.sqrt.v{WIDTH}f64")
    return builder.call(sqrt, args)


@primitive(lambda x, y: WIDE_VEC(*operand_types((x, y))), types.Any, types.Any)
def _wide_vec(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    x, y = (spread(builder, value, WIDE) for value in args)
    return shuffle(builder, x, y, range(2 * WIDTH))


@primitive(lambda value: WIDE(types.float64), types.Float)
def _wide(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return spread(builder, args[0], WIDE)


@primitive(lambda bits, *two: _widest(two)(types.int64, *operand_types(two)), *[types.Any] * 3)
def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    flags = ir.VectorType(ir.IntType(1), WIDTH)
    mask = builder.bitcast(builder.trunc(args[0], ir.IntType(WIDTH)), flags)
    if signature.return_type == WIDE_VEC:
        mask = shuffle(builder, mask, mask, range(2 * WIDTH))
    return builder.select(mask, *(spread(builder, v, signature.return_type) for v in args[1:]))


def _extreme(symbol: str) -> Any:
    @primitive(lambda *two: _widest(two)(*operand_types(two)), SimdType, types.Any)
    def choose(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, second = (spread(builder, value, signature.return_type) for value in args)
        return builder.select(builder.fcmp_ordered(symbol, second, first), second, first)

    return choose


vec: Callable[[float, float], Vec] = _vec
wide: Callable[[float], Wide] = _wide
wide_vec: Callable[[Wide | float, Wide | float], WideVec] = _wide_vec
sqrt_wide: Callable[[Wide], Wide] = _sqrt

if TYPE_CHECKING:

    def where(bits: int, first: W, second: W | float) -> W:
        """Lane by lane: the first where the bit is set, else the second."""

    def maximum(first: W, second: W | float) -> W: ...
    def minimum(first: W, second: W | float) -> W: ...

else:
    where, maximum, minimum = _where, _extreme(">"), _extreme("<")
