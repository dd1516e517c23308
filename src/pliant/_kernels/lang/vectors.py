"""Arithmetic on `Vec` and `Wide`, as explicit LLVM vectors. LLVM picks the host's instructions."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_getattr_generic

from pliant._kernels.lang.memory import LONG, element
from pliant._kernels.lang.values import VEC, WIDE, LanesType, RowsType, SimdType, Wide, primitive
from pliant._kernels.layout.rows import WIDTH, Lanes, Rows, Vec

INT = ir.IntType(32)


def _pick(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    """Choose lanes from two vectors laid end to end."""
    mask = list(lanes)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT, len(mask)), mask))


def _spread(builder: Any, value: Any, kind: SimdType) -> Any:
    if value.type == kind.llvm:
        return value
    first = builder.insert_element(kind.llvm(None), value, INT(0))
    return _pick(builder, first, first, [0] * kind.llvm.count)


def _define_operator(function: Any, instruction: str) -> None:
    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, kwargs: Any) -> Any:
            vectors = [kind for kind in args if isinstance(kind, SimdType)]
            operands = [kind if kind in vectors else types.float64 for kind in args]
            return vectors[0](*operands) if vectors else None

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = [_spread(builder, value, signature.return_type) for value in args]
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
    key = VEC

    def generic_resolve(self, kind: SimdType, name: str) -> Any:
        return types.float64 if name in ("x", "y") else None


def _component(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return builder.extract_element(value, INT("xy".index(name)))


lower_getattr_generic(SimdType)(_component)


@primitive(lambda x, y: VEC(types.float64, types.float64), types.Float, types.Float)
def _vec(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.insert_element(_spread(builder, args[0], VEC), args[1], INT(1))


@primitive(lambda value: WIDE, SimdType)
def _root(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    shape = ir.FunctionType(WIDE.llvm, [WIDE.llvm])
    sqrt = cgutils.get_or_insert_function(builder.module, shape, f"llvm.sqrt.v{WIDTH}f64")
    return builder.call(sqrt, args)


@primitive(lambda *operands: WIDE, SimdType, SimdType, SimdType, SimdType)
def _if_less(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", args[0], args[1]), args[2], args[3])


def _comparison(symbol: str) -> Any:
    @primitive(lambda lanes, bound: types.int64, SimdType, types.Any)
    def compare(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        holds = builder.fcmp_ordered(symbol, args[0], _spread(builder, args[1], WIDE))
        return builder.zext(builder.bitcast(holds, ir.IntType(WIDTH)), LONG)

    return compare


@primitive(lambda bits: types.int64(types.int64), types.Integer)
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(0))


@primitive(lambda lanes: WIDE, LanesType)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(builder.bitcast(args[0], WIDE.llvm.as_pointer()), align=8)


@primitive(lambda lanes, value: types.none, LanesType, SimdType)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> None:
    builder.store(args[1], builder.bitcast(args[0], WIDE.llvm.as_pointer()), align=8)


def _slots(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The addresses of the vectors that a set of lanes indexes."""
    indices = builder.bitcast(args[1], INT.as_pointer())
    loaded = [builder.load(builder.gep(indices, [INT(lane)])) for lane in range(WIDTH)]
    addresses = [
        element(context, builder, signature.args[0], args[0], builder.sext(index, LONG))
        for index in loaded
    ]
    return [builder.bitcast(address, VEC.llvm.as_pointer()) for address in addresses]


@primitive(lambda rows, lanes: types.UniTuple(WIDE, 2), RowsType, LanesType)
def _gather(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    parts = [builder.load(slot, align=8) for slot in _slots(context, builder, signature, args)]
    while len(parts) > 2:
        joined = range(2 * parts[0].type.count)
        parts = [_pick(builder, parts[i], parts[i + 1], joined) for i in range(0, len(parts), 2)]
    axes = [_pick(builder, parts[0], parts[1], range(axis, 2 * WIDTH, 2)) for axis in (0, 1)]
    return context.make_tuple(builder, signature.return_type, axes)


@primitive(lambda rows, lanes, x, y: types.none, RowsType, LanesType, SimdType, SimdType)
def _scatter(context: Any, builder: Any, signature: Any, args: Any) -> None:
    for lane, slot in enumerate(_slots(context, builder, signature, args)):
        builder.store(_pick(builder, args[2], args[3], [lane, WIDTH + lane]), slot, align=8)


vec: Callable[[float, float], Vec] = _vec
root: Callable[[Wide], Wide] = _root
if_less: Callable[[Wide, Wide, Wide, Wide], Wide] = _if_less
"""Lane by lane: the third where the first is less than the second, else the fourth."""
load: Callable[[Lanes[float]], Wide] = _load
store: Callable[[Lanes[float], Wide], None] = _store
gather: Callable[[Rows[Vec], Lanes[int]], tuple[Wide, Wide]] = _gather
scatter: Callable[[Rows[Vec], Lanes[int], Wide, Wide], None] = _scatter
at_most: Callable[[Wide, Wide | float], int] = _comparison("<=")
"""A bit for each lane of the first that is no greater than the second."""
at_least: Callable[[Wide, Wide | float], int] = _comparison(">=")
lowest_bit: Callable[[int], int] = _lowest_bit
"""The position of the lowest bit that is set."""
