"""Vectors of sixteen numbers for kernels. LLVM maps them onto whatever registers the processor has.

Lanes take +, -, *, > and &. Their arrays must be contiguous, and no index is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.datamodel import models

WIDTH = 16

_intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic
_extending: Any = extending


class _Lanes(types.Type):
    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"lanes({dtype})")


@_extending.register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        vector = ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), WIDTH)
        super().__init__(manager, lanes, vector)  # type: ignore[no-untyped-call]


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    first = builder.gep(context.make_array(array_type)(context, builder, array).data, [index])
    return builder.bitcast(first, context.get_value_type(_Lanes(array_type.dtype)).as_pointer())


@_intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The elements from this flat index on."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return _Lanes(array.dtype)(array, types.intp), emit


@_intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=1)

    return types.void(array, types.intp, _Lanes(array.dtype)), emit


@_intrinsic
def spread(_: Any, number: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        blank = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
        first = builder.insert_element(blank, values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))

    return _Lanes(number)(number), emit


@_intrinsic
def where(_: Any, marks: Any, marked: Any, unmarked: Any) -> Any:
    return marked(marks, marked, marked), lambda _, builder, __, values: builder.select(*values)


@_intrinsic
def bits(_: Any, marks: Any) -> Any:
    """Marks as an integer, in which lane 0 is the lowest bit on every processor that numba runs on."""
    return types.uint16(marks), lambda _, builder, __, values: builder.bitcast(values[0], ir.IntType(WIDTH))


def _define(symbol: Callable[..., Any], on_integers: Any, on_floats: Any = None) -> None:
    @_intrinsic
    def apply(_: Any, first: Any, second: Any) -> Any:
        instruction = on_floats if isinstance(first.dtype, types.Float) else on_integers
        result = _Lanes(types.boolean) if symbol is operator.gt else first
        return result(first, first), lambda _, builder, __, values: instruction(builder, *values)

    _extending.overload(symbol)(
        lambda first, second: (lambda first, second: apply(first, second)) if isinstance(first, _Lanes) else None
    )


_Builder = ir.IRBuilder
_define(operator.add, _Builder.add, lambda builder, *pair: builder.fadd(*pair, flags=["contract"]))
_define(operator.sub, _Builder.sub, _Builder.fsub)
_define(operator.mul, _Builder.mul, lambda builder, *pair: builder.fmul(*pair, flags=["contract"]))
_define(operator.and_, _Builder.and_)
_define(
    operator.gt,
    lambda builder, *pair: builder.icmp_signed(">", *pair),
    lambda builder, *pair: builder.fcmp_ordered(">", *pair),
)
