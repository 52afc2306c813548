"""What can be done with lanes: Python's operators, `abs`, `min` and `max`, and a few functions."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

from simulation.lanes.values import FLOATS, INT32, INTEGERS, LANES, MASK, REGISTER_WIDTH, LanesType

# (builder, *operands) -> result, in LLVM's terms
Emit = Callable[..., Any]


def _define(function: Any, emitters: dict[LanesType, Emit], result: LanesType | None = None) -> None:
    """Teach numba a function of two operands. Typing it directly compiles far faster than `overload`."""

    def typer(left: types.Type, right: types.Type) -> Any:
        lanes = left if isinstance(left, LanesType) else right
        if lanes in emitters and lanes.takes(left) and lanes.takes(right):
            return (result or lanes)(lanes, lanes)
        return None

    type_callable(function)(lambda context: typer)
    lower_builtin(function, LanesType, LanesType)(
        lambda context, builder, signature, operands: emitters[signature.args[0]](builder, *operands)
    )


def _define_unary(function: Any, emitters: dict[LanesType, Emit]) -> None:
    type_callable(function)(lambda context: lambda value: value if value in emitters else None)
    lower_builtin(function, LanesType)(
        lambda context, builder, signature, operands: emitters[signature.args[0]](builder, *operands)
    )


def _comparisons(symbol: str) -> dict[LanesType, Emit]:
    return {
        FLOATS: lambda builder, left, right: builder.fcmp_ordered(symbol, left, right),
        INTEGERS: lambda builder, left, right: builder.icmp_signed(symbol, left, right),
    }


def _choice_by(compare: Emit) -> Emit:
    return lambda builder, left, right: builder.select(compare(builder, left, right), left, right)


def _llvm(name: str) -> Emit:
    def emit(builder: Any, value: Any) -> Any:
        signature = ir.FunctionType(FLOATS.vector, [FLOATS.vector])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
        return builder.call(function, [value])

    return emit


def _define_operators() -> None:
    build = ir.IRBuilder
    arithmetic: dict[str, dict[LanesType, Emit]] = {
        "add": {FLOATS: build.fadd, INTEGERS: build.add},
        "sub": {FLOATS: build.fsub, INTEGERS: build.sub},
        "mul": {FLOATS: build.fmul, INTEGERS: build.mul},
        "truediv": {FLOATS: build.fdiv},
        "and": {INTEGERS: build.and_, MASK: build.and_},
        "or": {INTEGERS: build.or_, MASK: build.or_},
        "xor": {INTEGERS: build.xor, MASK: build.xor},
        "lshift": {INTEGERS: build.shl},
        "rshift": {INTEGERS: build.lshr},  # shifts in zeros, as hashes need
    }
    for name, emitters in arithmetic.items():
        _define(getattr(operator, f"__{name}__"), emitters)
        _define(getattr(operator, f"__i{name}__"), emitters)
    for name, symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
        _define(getattr(operator, name), _comparisons(symbol), result=MASK)
    for function, symbol in ((min, "<"), (max, ">")):
        _define(function, {lanes: _choice_by(compare) for lanes, compare in _comparisons(symbol).items()})
    _define_unary(operator.neg, {FLOATS: build.fneg, INTEGERS: build.neg})
    _define_unary(operator.invert, {MASK: build.not_})
    _define_unary(abs, {FLOATS: _llvm("fabs")})


_define_operators()


def _emitting(emit: Emit) -> Callable[..., Any]:
    return lambda context, builder, signature, operands: emit(builder, *operands)


@intrinsic
def where(context: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen` in the lanes where the mask is set, and `otherwise` in the rest."""
    for lanes in (MASK, INTEGERS, FLOATS):
        if lanes.takes(chosen) and lanes.takes(otherwise):
            return lanes(MASK, lanes, lanes), _emitting(ir.IRBuilder.select)
    return None


@intrinsic
def sqrt(context: Any, value: Any) -> Any:
    return FLOATS(FLOATS), _emitting(_llvm("sqrt"))


@intrinsic
def to_float(context: Any, value: Any) -> Any:
    return FLOATS(INTEGERS), _emitting(lambda builder, value: builder.sitofp(value, FLOATS.vector))


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


@intrinsic
def lane_bits(context: Any, mask: Any) -> Any:
    """A mask as one integer, with bit i for lane i."""
    return types.int64(MASK), _emitting(_bits)


@intrinsic
def any_lane(context: Any, mask: Any) -> Any:
    """Whether the mask is set anywhere. Use it only to skip work that would change nothing in any lane."""
    return types.boolean(MASK), _emitting(
        lambda builder, mask: cgutils.is_true(builder, _bits(builder, mask))
    )


@intrinsic
def lookup(context: Any, tables: Any, which: Any, index: Any) -> Any:
    """`tables[which, index]` in each lane, from the short rows of a float32 array among the constants.

    The table is read a register at a time, which LLVM turns into permutes: many times faster than a gather.
    """
    if not (
        isinstance(tables, types.NestedArray) and tables.dtype == types.float32 and tables.shape[1] % 16 == 0
    ):
        return None

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        register = ir.VectorType(ir.FloatType(), REGISTER_WIDTH)
        data = context.make_array(tables)(context, builder, operands[0]).data
        first = builder.gep(data, [builder.mul(operands[1], operands[1].type(tables.shape[1]))])
        parts = builder.bitcast(first, register.as_pointer())
        places = builder.and_(operands[2], INTEGERS.vector(REGISTER_WIDTH - 1))
        result = FLOATS.vector(None)
        for part in range(tables.shape[1] // REGISTER_WIDTH):
            entries = builder.load(builder.gep(parts, [INT32(part)]), align=4)
            picked = FLOATS.vector(ir.Undefined)
            for lane in map(INT32, range(LANES)):
                entry = builder.extract_element(entries, builder.extract_element(places, lane))
                picked = builder.insert_element(picked, entry, lane)
            reached = builder.icmp_signed(">=", operands[2], INTEGERS.vector(part * REGISTER_WIDTH))
            result = builder.select(reached, picked, result)
        return result

    return FLOATS(tables, types.intp, INTEGERS), emit
