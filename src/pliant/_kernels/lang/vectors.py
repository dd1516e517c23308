"""Arithmetic on `Vec`, `Wide` and `WideVec`, as LLVM vectors. LLVM picks the instructions."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_getattr_generic

from pliant._kernels.lang.memory import LONG, element
from pliant._kernels.lang.values import (
    VEC,
    WIDE,
    WIDE_VEC,
    LanesType,
    RowsType,
    SimdType,
    primitive,
)
from pliant._kernels.layout.rows import WIDTH, Lanes, Rows, Vec, Wide, WideVec

INT = ir.IntType(32)
W = TypeVar("W", Vec, Wide, WideVec)


def shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    """Choose lanes from two vectors laid end to end."""
    mask = list(lanes)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT, len(mask)), mask))


def _spread(builder: Any, value: Any, kind: SimdType) -> Any:
    """A value as a vector of this kind: a float in every lane, or a `Vec` or `Wide` repeated."""
    if value.type == kind.llvm:
        return value
    if value.type == VEC.llvm:
        return shuffle(builder, value, value, [0] * WIDTH + [1] * WIDTH)
    if value.type == WIDE.llvm:
        return shuffle(builder, value, value, range(2 * WIDTH))
    first = builder.insert_element(kind.llvm(None), value, INT(0))
    return shuffle(builder, first, first, [0] * kind.llvm.count)


def _widest(kinds: Any) -> Any:
    return next((kind for kind in (WIDE_VEC, WIDE, VEC) if kind in kinds), None)


def _operands(kinds: Any) -> list[Any]:
    return [kind if isinstance(kind, SimdType) else types.float64 for kind in kinds]


def _define_operator(function: Any, instruction: str) -> None:
    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, kwargs: Any) -> Any:
            return _widest(args) and _widest(args)(*_operands(args))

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
    return builder.insert_element(_spread(builder, args[0], VEC), args[1], INT(1))


@primitive(lambda value: WIDE, SimdType)
def _root(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    shape = ir.FunctionType(WIDE.llvm, [WIDE.llvm])
    sqrt = cgutils.get_or_insert_function(builder.module, shape, f"llvm.sqrt.v{WIDTH}f64")
    return builder.call(sqrt, args)


@primitive(lambda x, y: WIDE_VEC(*_operands((x, y))), types.Any, types.Any)
def _wide_vec(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    x, y = (_spread(builder, value, WIDE) for value in args)
    return shuffle(builder, x, y, range(2 * WIDTH))


@primitive(lambda value: WIDE(types.float64), types.Float)
def _wide(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _spread(builder, args[0], WIDE)


@primitive(lambda bits, *two: _widest(two)(types.int64, *_operands(two)), *[types.Any] * 3)
def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    flags = ir.VectorType(ir.IntType(1), WIDTH)
    mask = builder.bitcast(builder.trunc(args[0], ir.IntType(WIDTH)), flags)
    if signature.return_type == WIDE_VEC:
        mask = shuffle(builder, mask, mask, range(2 * WIDTH))
    return builder.select(mask, *(_spread(builder, v, signature.return_type) for v in args[1:]))


def _extreme(symbol: str) -> Any:
    @primitive(lambda *two: _widest(two)(*_operands(two)), SimdType, types.Any)
    def choose(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, second = (_spread(builder, value, signature.return_type) for value in args)
        return builder.select(builder.fcmp_ordered(symbol, second, first), second, first)

    return choose


def _comparison(symbol: str) -> Any:
    @primitive(lambda *two: types.int64(*_operands(two)), SimdType, types.Any)
    def compare(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        holds = builder.fcmp_ordered(symbol, args[0], _spread(builder, args[1], WIDE))
        return builder.zext(builder.bitcast(holds, ir.IntType(WIDTH)), LONG)

    return compare


@primitive(lambda bits: types.int64(types.int64), types.Integer)
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], ir.IntType(1)(0))


@primitive(lambda bits: types.int64(types.int64), types.Integer)
def _count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@primitive(lambda lanes: WIDE, LanesType)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(builder.bitcast(args[0], WIDE.llvm.as_pointer()), align=8)


@primitive(lambda lanes, value: types.none, LanesType, SimdType)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> None:
    builder.store(args[1], builder.bitcast(args[0], WIDE.llvm.as_pointer()), align=8)


def _slots(
    context: Any, builder: Any, signature: Any, args: Any, item: Any = VEC.llvm
) -> list[Any]:
    """The addresses of the items that a set of lanes indexes."""
    indices = builder.bitcast(args[1], INT.as_pointer())
    loaded = [builder.load(builder.gep(indices, [INT(lane)])) for lane in range(WIDTH)]
    addresses = [
        element(context, builder, signature.args[0], args[0], builder.sext(index, LONG))
        for index in loaded
    ]
    return [builder.bitcast(address, item.as_pointer()) for address in addresses]


@primitive(lambda rows, lanes: WIDE, RowsType, LanesType)
def _pick(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    picked = WIDE.llvm(None)
    for lane, slot in enumerate(_slots(context, builder, signature, args, ir.DoubleType())):
        picked = builder.insert_element(picked, builder.load(slot), INT(lane))
    return picked


@primitive(lambda rows, lanes: WIDE_VEC, RowsType, LanesType)
def _gather(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    parts = [builder.load(slot, align=8) for slot in _slots(context, builder, signature, args)]
    while len(parts) > 2:
        joined = range(2 * parts[0].type.count)
        parts = [shuffle(builder, parts[i], parts[i + 1], joined) for i in range(0, len(parts), 2)]
    x, y = (shuffle(builder, parts[0], parts[1], range(axis, 2 * WIDTH, 2)) for axis in (0, 1))
    return shuffle(builder, x, y, range(2 * WIDTH))


@primitive(lambda rows, lanes, points: types.none, RowsType, LanesType, SimdType)
def _scatter(context: Any, builder: Any, signature: Any, args: Any) -> None:
    for lane, slot in reversed(list(enumerate(_slots(context, builder, signature, args)))):
        builder.store(shuffle(builder, args[2], args[2], [lane, WIDTH + lane]), slot, align=8)


vec: Callable[[float, float], Vec] = _vec
wide: Callable[[float], Wide] = _wide
wide_vec: Callable[[Wide | float, Wide | float], WideVec] = _wide_vec
root: Callable[[Wide], Wide] = _root
load: Callable[[Lanes[float]], Wide] = _load
store: Callable[[Lanes[float], Wide], None] = _store
pick: Callable[[Rows[float], Lanes[int]], Wide] = _pick
gather: Callable[[Rows[Vec], Lanes[int]], WideVec] = _gather
scatter: Callable[[Rows[Vec], Lanes[int], WideVec], None] = _scatter
"""The first lane is written last, so an idle lane may repeat its indices and do no harm."""
at_most: Callable[[Wide, Wide | float], int] = _comparison("<=")
"""A bit for each lane of the first that is no greater than the second."""
at_least: Callable[[Wide, Wide | float], int] = _comparison(">=")
below: Callable[[Wide, Wide | float], int] = _comparison("<")
above: Callable[[Wide, Wide | float], int] = _comparison(">")
differs: Callable[[Wide, Wide | float], int] = _comparison("!=")
count_bits: Callable[[int], int] = _count_bits
lowest_bit: Callable[[int], int] = _lowest_bit
"""The position of the lowest bit that is set."""

if TYPE_CHECKING:

    def where(bits: int, first: W, second: W | float) -> W:
        """Lane by lane: the first where the bit is set, else the second."""

    def greater(first: W, second: W | float) -> W: ...
    def lesser(first: W, second: W | float) -> W: ...

else:
    where, greater, lesser = _where, _extreme(">"), _extreme("<")
