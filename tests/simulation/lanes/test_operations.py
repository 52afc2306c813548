"""Every operation on lanes against NumPy, bit for bit. A new operation is one more row of `CASES`."""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest

from simulation import lanes
from simulation.lanes import LANES, Constants, geometry, inline, kernel, lane_table, lane_type, row, where

SAMPLES = 2048
FLOAT_EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-45, 1e-38, 3.4e38, -3.4e38, np.inf, -np.inf, np.nan]
INTEGER_EDGES = [0, 1, -1, 2, 0xFFFF, 2**24 + 1, 2**31 - 1, -(2**31)]
TABLE = np.sqrt(np.arange(48, dtype=np.float32))


def with_edges(values, edges, place):
    """The first two operands open with every pair of edge cases."""
    pairs = np.meshgrid(edges, edges)[place % 2].ravel()
    values[: len(pairs)] = pairs
    return values


def floats(random, place):
    values = random.normal(size=SAMPLES) * 10 ** random.uniform(-3, 3, SAMPLES)
    return with_edges(values.astype(np.float32), FLOAT_EDGES, place)


def integers(random, place):
    return with_edges(random.integers(-(2**31), 2**31, SAMPLES, np.int32), INTEGER_EDGES, place)


def below(count):
    return lambda random, place: random.integers(0, count, SAMPLES, np.int32)


def rare_bits(random, place):
    return (random.random(SAMPLES) < 1 / LANES).astype(np.int32)


class Case(NamedTuple):
    operands: tuple[Callable, ...]  # what draws each: a, b and c
    on_lanes: Callable  # of a, b, c and the constants. A mask is returned as 1 and 0.
    in_numpy: Callable  # of the operands alone


def binary(operation, *operands, in_numpy=None):
    return Case(operands, lambda a, b, c, given: operation(a, b), in_numpy or operation)


def unary(operation, operand, in_numpy=None):
    return Case((operand,), lambda a, b, c, given: operation(a), in_numpy or operation)


def comparison(operation, operand):
    # Unlike NumPy's, every comparison with NaN is false, even !=.
    return Case(
        (operand, operand),
        lambda a, b, c, given: where(operation(a, b), 1, 0),
        lambda a, b: operation(a, b) & ~np.isnan(a) & ~np.isnan(b),
    )


def of_masks(operation):
    return Case((below(2), below(2)), lambda a, b, c, given: where(operation(a > 0, b > 0), 1, 0), operation)


def shift_in_zeros(a, b):
    return (a.view(np.uint32) >> b.view(np.uint32)).view(np.int32)


def lesser(a, b):
    """`np.minimum`, but for ties and NaN, which give the second operand."""
    return np.where(a < b, a, b)


def greater(a, b):
    return np.where(a > b, a, b)


def in_every_lane(values):
    return np.repeat(values, LANES)


def operators(names):
    """Each with its form that assigns."""
    return [(name, getattr(operator, f"__{name}__")) for bare in names.split() for name in (bare, f"i{bare}")]


NUMBERS = {"floats": floats, "integers": integers}
CASES = {
    **{
        f"{name} {kind}": binary(operation, draw, draw)
        for name, operation in operators("add sub mul")
        for kind, draw in NUMBERS.items()
    },
    **{f"{name} floats": binary(operation, floats, floats) for name, operation in operators("truediv")},
    **{f"{name} integers": binary(how, integers, integers) for name, how in operators("and or xor")},
    **{f"{name} masks": of_masks(operation) for name, operation in operators("and or xor")},
    **{name: binary(operation, integers, below(32)) for name, operation in operators("lshift")},
    **{name: binary(how, integers, below(32), in_numpy=shift_in_zeros) for name, how in operators("rshift")},
    **{
        f"{name} {kind}": comparison(getattr(operator, name), draw)
        for name in ("lt", "le", "gt", "ge", "eq", "ne")
        for kind, draw in NUMBERS.items()
    },
    **{f"min {kind}": binary(min, draw, draw, in_numpy=lesser) for kind, draw in NUMBERS.items()},
    **{f"max {kind}": binary(max, draw, draw, in_numpy=greater) for kind, draw in NUMBERS.items()},
    **{f"neg {kind}": unary(operator.neg, draw) for kind, draw in NUMBERS.items()},
    **{
        f"where {kind}": Case(
            (draw, draw, below(2)),
            lambda a, b, c, given: where(c > 0, a, b),
            lambda a, b, c: np.where(c, a, b),
        )
        for kind, draw in NUMBERS.items()
    },
    "where masks": Case(
        (below(2),) * 3,
        lambda a, b, c, given: where(where(c > 0, a > 0, b > 0), 1, 0),
        lambda a, b, c: np.where(c, a, b),
    ),
    "invert masks": Case((below(2),), lambda a, b, c, given: where(~(a > 0), 1, 0), lambda a: a == 0),
    "abs": unary(abs, floats),
    "sqrt": Case((floats,), lambda a, b, c, given: lanes.sqrt(a), np.sqrt),
    "to_float": Case((integers,), lambda a, b, c, given: lanes.to_float(a), np.float32),
    "lookup": Case((below(len(TABLE)),), lambda a, b, c, given: lanes.lookup(given.table, 1, a), TABLE.take),
    "lane_bits": Case(
        (below(2),),
        lambda a, b, c, given: lanes.lane_bits(a > 0),
        lambda a: in_every_lane(a.reshape(-1, LANES) @ 2 ** np.arange(LANES)).astype(np.int32),
    ),
    "any_lane": Case(
        (rare_bits,),
        lambda a, b, c, given: 1 if lanes.any_lane(a > 0) else 0,
        lambda a: in_every_lane(a.reshape(-1, LANES).any(axis=1)),
    ),
    "scalars are float32": Case((floats,), lambda a, b, c, given: 0.1 - a * 3, lambda a: 0.1 - a * 3),
    "scalars wrap to int32": Case(
        (integers,), lambda a, b, c, given: a * 0x9E3779B9, lambda a: a * np.uint32(0x9E3779B9).view(np.int32)
    ),
    "nothing is fused": Case((floats,) * 3, lambda a, b, c, given: a * b + c, lambda a, b, c: a * b + c),
    "clip": Case(
        (floats,), lambda a, b, c, given: geometry.clip(a, -1, 2), lambda a: lesser(greater(a, -1), 2)
    ),
    "squared": Case((floats,) * 2, lambda a, b, c, given: geometry.squared(a, b), lambda a, b: a * a + b * b),
}


def on_lanes(operation, operands, result_type):
    columns = dict(zip("abc", operands * 3, strict=False))
    fields = [(name, column.dtype.str) for name, column in columns.items()]
    table = lane_table(lane_type([*fields, ("result", result_type)]), SAMPLES // LANES)
    for name, column in columns.items():
        table[name] = column.reshape(-1, LANES)
    apply = inline(operation)

    @kernel
    def apply_to_each(table, given):
        for index in range(len(table)):
            values = row(table, index)
            values.result = apply(values.a, values.b, values.c, given)

    apply_to_each(table, Constants({}, table=[-TABLE, TABLE]))
    return table["result"].ravel()


@pytest.mark.parametrize("name", CASES)
def test_it_gives_what_numpy_gives(name):
    case, random = CASES[name], np.random.default_rng(0)
    operands = [draw(random, place) for place, draw in enumerate(case.operands)]
    with np.errstate(all="ignore"):
        expected = case.in_numpy(*(operand.copy() for operand in operands))
    found = on_lanes(case.on_lanes, operands, "f4" if expected.dtype.kind == "f" else "i4")
    np.testing.assert_array_equal(found, expected)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(found[numbers]), np.signbit(expected[numbers]))  # of zeros too


def test_every_exported_operation_has_a_case():
    exported = {name for name in lanes.__all__ if hasattr(lanes.operations, name) and name.islower()}
    assert exported - {name.split()[0] for name in CASES} == set()


def test_a_list_in_a_row_reads_and_writes_as_lanes():
    table = lane_table(lane_type([("before", "i4"), ("items", "f4", 3), ("after", "i4")]), 2)
    table["items"] = np.arange(2 * 3 * LANES).reshape(2, 3, LANES)
    expected = table.copy()
    expected["items"][1, 2] = expected["items"][1, 0] + expected["items"][0, 1]

    @kernel
    def add(table):
        row(table, 1).items[2] = row(table, 1).items[0] + row(table, 0).items[1]

    add(table)
    assert table.tobytes() == expected.tobytes()
