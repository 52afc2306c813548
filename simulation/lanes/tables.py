"""A kernel's state, which is an ordinary structured array outside it."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)

from simulation.lanes.constants import content_name
from simulation.lanes.values import FLOATS, INTEGERS, LANES, LanesType

# (name, "f4" or "i4") or, for a list of such values, (name, type, length)
LaneField = tuple[str, str] | tuple[str, str, int]

_CACHE_LINE = 64


def lane_type(fields: Sequence[LaneField]) -> np.dtype:
    """The type of a row in which each field has a last axis of lanes."""
    return np.dtype([(name, kind, (*length, LANES)) for name, kind, *length in fields])


def lane_table(row_type: np.dtype, rows: int) -> np.ndarray:
    """Rows of zeros, placed so that no vector straddles two cache lines."""
    memory = np.zeros(rows * row_type.itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(rows, row_type, memory, offset=-memory.ctypes.data % _CACHE_LINE)


class _RowType(types.Type):
    """The address of a table's row, whose fields read and write as lanes."""

    def __init__(self, record: types.Record) -> None:
        self.record = record
        super().__init__(f"LaneRow({record})")

    @property
    def mangling_args(self) -> tuple[str, tuple[str]]:
        return "LaneRow", (content_name(self.name),)

    def field(self, name: str) -> types.Type:
        array = self.record.typeof(name)
        lanes = FLOATS if array.dtype == types.float32 else INTEGERS
        return lanes if array.ndim == 1 else _ListType(lanes)


class _ListType(types.Type):
    """The address of a field that lists several lane values."""

    def __init__(self, item: LanesType) -> None:
        self.item = item
        super().__init__(f"LaneList({item})")


register_model(_RowType)(models.OpaqueModel)
register_model(_ListType)(models.OpaqueModel)


@intrinsic
def row(context: Any, table: Any, index: Any) -> Any:
    """`table[index]`, with all its lanes at once. (Plain indexing reaches single lanes.)"""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        data = context.make_array(table)(context, builder, operands[0]).data
        return builder.bitcast(builder.gep(data, [operands[1]], inbounds=True), cgutils.voidptr_t)

    return _RowType(table.dtype)(table, types.intp), emit


def _slot(builder: Any, address: Any, lanes: LanesType, index: Any = None) -> Any:
    first = builder.bitcast(address, lanes.vector.as_pointer())
    return first if index is None else builder.gep(first, [index], inbounds=True)


def _field_address(builder: Any, address: Any, row_type: _RowType, name: str) -> Any:
    return builder.gep(address, [ir.IntType(64)(row_type.record.offset(name))], inbounds=True)


@infer_getattr
class _RowFields(AttributeTemplate):
    key = _RowType

    def generic_resolve(self, row_type: _RowType, name: str) -> types.Type | None:
        return row_type.field(name) if name in row_type.record.fields else None


@lower_getattr_generic(_RowType)
def _read_field(context: Any, builder: Any, row_type: _RowType, address: Any, name: str) -> Any:
    field, address = row_type.field(name), _field_address(builder, address, row_type, name)
    return builder.load(_slot(builder, address, field), align=4) if isinstance(field, LanesType) else address


@lower_setattr_generic(_RowType)
def _write_field(context: Any, builder: Any, signature: Any, operands: Any, name: str) -> None:
    row_type, given = signature.args
    lanes, address = row_type.field(name), _field_address(builder, operands[0], row_type, name)
    builder.store(context.cast(builder, operands[1], given, lanes), _slot(builder, address, lanes), align=4)


@type_callable(operator.getitem)
def _type_read_item(context: Any) -> Any:
    return lambda items, index: items.item(items, types.intp) if isinstance(items, _ListType) else None


@lower_builtin(operator.getitem, _ListType, types.intp)
def _read_item(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return builder.load(_slot(builder, operands[0], signature.return_type, operands[1]), align=4)


@type_callable(operator.setitem)
def _type_write_item(context: Any) -> Any:
    def typer(items: types.Type, index: types.Type, value: types.Type) -> Any:
        fits = isinstance(items, _ListType) and items.item.takes(value)
        return types.none(items, types.intp, items.item) if fits else None

    return typer


@lower_builtin(operator.setitem, _ListType, types.intp, LanesType)
def _write_item(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    builder.store(operands[2], _slot(builder, operands[0], signature.args[2], operands[1]), align=4)
    return context.get_dummy_value()
