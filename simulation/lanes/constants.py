"""The constants of a kernel: named numbers that it reads, and a spec that it is compiled for.

Both read as `physics.name`. The spec is part of the argument's type, so numba compiles one kernel for each spec
from the same source, and a branch that the spec rules out is never typed, compiled or run.
"""

import hashlib
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import ir
from numba.core.boxing import unbox_record
from numba.core.rewrites import Rewrite, register_rewrite
from numba.extending import NativeValue, models, register_model, unbox
from numba.np.numpy_support import from_dtype

Spec = tuple[tuple[str, int], ...]


class Constants:
    def __init__(self, spec: Mapping[str, int], **values: Any) -> None:
        """`values` are numbers and lists, which a kernel gets as float32 and int32."""
        arrays = {name: np.asarray(value) for name, value in values.items()}
        fields = tuple(
            (name, "f4" if array.dtype.kind == "f" else "i4", array.shape) for name, array in arrays.items()
        )
        self._numba_type_ = _type_of(fields, tuple(spec.items()))
        self.record: np.void = np.array([tuple(arrays.values())], self._numba_type_.dtype)[0]


def content_name(text: str) -> str:
    """For a type's symbols. numba would number it in order of use, which cached kernels don't agree on."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class _ConstantsType(types.Record):
    def __init__(self, record: types.Record, spec: Spec) -> None:
        fields = [
            (name, {"type": field.type, "offset": field.offset}) for name, field in record.fields.items()
        ]
        super().__init__(fields, record.size, record.aligned)
        self.spec = dict(spec)
        self.name = f"Constants({content_name(f'{record.name} {spec}')})"

    def __repr__(self) -> str:
        return self.name  # cached kernels are filed under it, and a record's own leaves out the spec

    def can_convert_to(self, context: Any, other: types.Type) -> None:
        """numba lets a record stand in for another with the same fields, which would run another spec's code."""

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.name, ()


register_model(_ConstantsType)(models.RecordModel)


@cache
def _type_of(fields: tuple[tuple[str, str, tuple[int, ...]], ...], spec: Spec) -> _ConstantsType:
    return _ConstantsType(from_dtype(np.dtype(list(fields))), spec)


@unbox(_ConstantsType)
def _unbox(constants_type: _ConstantsType, constants: Any, context: Any) -> NativeValue:
    record = context.pyapi.object_getattr_string(constants, "record")
    native = unbox_record(constants_type, record, context)
    context.pyapi.decref(record)  # its owner is an argument of the call
    return native


@register_rewrite("before-inference")
class _FoldSpec(Rewrite):
    """Turns each `physics.name` of the spec into its value, in time for numba to prune dead branches."""

    def __init__(self, state: Any) -> None:
        arguments = zip(state.func_ir.arg_names, state.args or (), strict=False)
        self._specs = {name: kind.spec for name, kind in arguments if isinstance(kind, _ConstantsType)}

    def match(self, function: Any, block: Any, *types_known: Any) -> bool:
        self._block = block
        self._reads = [
            statement
            for statement in block.find_insts(ir.Assign)
            if getattr(statement.value, "op", "") == "getattr"
            and statement.value.attr in self._specs.get(statement.value.value.name, ())
        ]
        return bool(self._reads)

    def apply(self) -> Any:
        for statement in self._reads:
            read = statement.value
            statement.value = ir.Const(self._specs[read.value.name][read.attr], read.loc)
        return self._block


def is_compiled_for(kernel: Any, constants: Constants) -> bool:
    """Whether this process has compiled or loaded the kernel for these constants' spec."""
    return any(constants._numba_type_ in signature for signature in list(kernel.overloads))
