"""The Numba types behind `Vec`, `Wide`, `WideVec`, `Reals`, `Row`, `Rows` and `Lanes`."""

from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model

from pliant._layout.rows import WIDTH, ColumnRow, Lanes, Reals, Row, Rows, Vec, Wide, WideVec

POINTER = ir.IntType(8).as_pointer()
Codegen = Callable[[Any, Any, Any, Any], Any]
"""Numba's lowering hook: (context, builder, signature, arguments) to an LLVM value."""


class SimdType(types.Type):  # type: ignore[misc]
    """LLVM's `<lanes x double>`, or `<lanes x float>`."""

    def __init__(self, name: str, lanes: int, item: Any = ir.DoubleType) -> None:
        super().__init__(name)
        self.llvm = ir.VectorType(item(), lanes)


class PointerType(types.Type):  # type: ignore[misc]
    """The address of a row, of a `Rows` header or of `Lanes`; `hint` says what lies there."""

    def __init__(self, hint: Any) -> None:
        super().__init__(f"{type(self).__name__}({getattr(hint, '__qualname__', hint)})")
        self.hint = hint

    @property
    def key(self) -> Any:
        return self.hint


class RowType(PointerType):
    pass


class ColumnRowType(RowType):
    """The array's address, the number of rows allocated, and the row's index."""

    llvm = ir.LiteralStructType([POINTER, ir.IntType(64), ir.IntType(64)])


class LanesType(PointerType):
    pass


class RowsType(LanesType):
    pass


VEC = SimdType("Vec", 2)
WIDE = SimdType("Wide", WIDTH)
WIDE_VEC = SimdType("WideVec", 2 * WIDTH)
REALS = SimdType("Reals", WIDTH, ir.FloatType)

for _value in (SimdType, ColumnRowType):
    register_model(_value)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))
for _pointer in (RowType, LanesType, RowsType):
    register_model(_pointer)(lambda manager, kind: models.PrimitiveModel(manager, kind, POINTER))


def type_of(hint: Any) -> Any:
    """The Numba type that an annotation stands for."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return type_of(arguments[0])
    if origin is tuple:
        return types.Tuple([type_of(part) for part in arguments])
    if origin in (Rows, Lanes):
        return (RowsType if origin is Rows else LanesType)(arguments[0])
    if issubclass(hint, Row):
        return (ColumnRowType if issubclass(hint, ColumnRow) else RowType)(hint)
    if hasattr(hint, "numba_type"):
        return hint.numba_type
    plain = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}
    return {
        **plain,
        Vec: VEC,
        Wide: WIDE,
        WideVec: WIDE_VEC,
        Reals: REALS,
        range: types.range_state64_type,
    }[hint]


def primitive(result: Callable[..., Any], *accepts: Any) -> Callable[[Codegen], Any]:
    """Declare a function that kernels can call and whose body is LLVM code.

    `accepts` are the classes of its arguments' types; `result` maps those types to its own,
    or to a whole signature.
    """

    def declare(codegen: Codegen) -> Any:
        def symbol(*arguments: Any) -> None:
            raise TypeError(f"{codegen.__name__} can be called from kernels only")

        class Template(templates.AbstractTemplate):  # type: ignore[misc]
            key = symbol

            def generic(self, args: Any, kwargs: Any) -> Any:
                answer = result(*args)
                return answer if isinstance(answer, templates.Signature) else answer(*args)

        templates.infer_global(symbol, types.Function(Template))
        lower_builtin(symbol, *accepts)(codegen)
        return symbol

    return declare
