"""Many episodes at once, one in each SIMD lane, written as if there were only one.

Inside a kernel, `row(table, i)` is a row of a `lane_table` whose fields each hold one value per lane.
Arithmetic and comparisons work lane by lane, in float32 or in wrapping int32, and `where` takes the place of
`if`. Each operation is exactly rounded and none is fused, so results don't depend on the CPU or the width.
"""

from simulation.lanes.constants import Constants, is_compiled_for
from simulation.lanes.jit import inline, kernel
from simulation.lanes.operations import any_lane, lane_bits, lookup, sqrt, to_float, where
from simulation.lanes.tables import LaneField, lane_table, lane_type, row
from simulation.lanes.values import LANES, Lanes

__all__ = [
    "LANES",
    "Constants",
    "LaneField",
    "Lanes",
    "any_lane",
    "inline",
    "is_compiled_for",
    "kernel",
    "lane_bits",
    "lane_table",
    "lane_type",
    "lookup",
    "row",
    "sqrt",
    "to_float",
    "where",
]
