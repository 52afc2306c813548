"""The numba type of a value with one entry per lane, which is an LLVM vector."""

from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core.codegen import get_host_cpu_features
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model

# Such values exist only in compiled code, where mypy cannot follow.
Lanes = Any


def _register_width() -> int:
    """The float32s in a vector register of the CPU that numba compiles for."""
    features = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
    return 16 if "+avx512f" in features else 8 if "+avx" in features else 4


REGISTER_WIDTH = _register_width()
# Two registers to a value: the CPU works on one while the other waits for a division or a square root.
LANES = 2 * REGISTER_WIDTH
INT32 = ir.IntType(32)


class LanesType(types.Type):
    def __init__(self, scalar: types.Type, element: ir.Type) -> None:
        self.scalar = scalar
        self.vector = ir.VectorType(element, LANES)
        super().__init__(f"Lanes({scalar})")

    def takes(self, other: types.Type) -> bool:
        """Whether `other` can stand for lanes of this type, a scalar being the same in each."""
        scalars = {
            types.float32: (types.Float, types.Integer),
            types.int32: types.Integer,
            types.boolean: types.Boolean,
        }
        return other == self or isinstance(other, scalars[self.scalar])

    def unify(self, context: Any, other: types.Type) -> types.Type | None:
        return self if self.takes(other) else None

    def can_convert_from(self, context: Any, other: types.Type) -> Conversion | None:
        return Conversion.safe if self.takes(other) else None


FLOATS = LanesType(types.float32, ir.FloatType())
INTEGERS = LanesType(types.int32, INT32)
MASK = LanesType(types.boolean, ir.IntType(1))


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


@lower_cast(types.Number, LanesType)
@lower_cast(types.Boolean, LanesType)
@lower_cast(types.IntegerLiteral, LanesType)
@lower_cast(types.BooleanLiteral, LanesType)
def _broadcast(context: Any, builder: Any, source: types.Type, lanes: LanesType, value: Any) -> Any:
    scalar = context.cast(builder, value, source, lanes.scalar)
    first = builder.insert_element(lanes.vector(ir.Undefined), scalar, INT32(0))
    return builder.shuffle_vector(first, first, INTEGERS.vector(None))
