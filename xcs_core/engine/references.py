"""Handing a named tuple from one compiled function to the next by its address.

Numba would hand over each field of each array in it: for a learner, some 300 arguments
at every call, which are slow to compile and slow to pass.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
)


class Reference(types.Type):
    """Reads like the tuple. A tuple inside it is read as a reference too."""

    _code: int  # Numba numbers every type

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target})")

    @property
    def mangling_args(self) -> Any:
        """Or else each function's name would spell out all the fields."""
        return "Reference", (self._code,)


def _as_a_pointer(manager: Any, reference: Reference) -> Any:
    target = manager.lookup(reference.target).get_value_type()
    return models.PrimitiveModel(manager, reference, target.as_pointer())


def _field_type(reference: Reference, name: str) -> Any:
    target = reference.target
    field = target[target.fields.index(name)]
    return Reference(field) if isinstance(field, types.BaseNamedTuple) else field


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:  # type: ignore[override]
        return _field_type(reference, name)


def _read_field(
    context: Any, builder: Any, reference: Reference, pointer: Any, name: str
) -> Any:
    place = reference.target.fields.index(name)
    address = cgutils.gep_inbounds(builder, pointer, 0, place)
    field = _field_type(reference, name)
    if isinstance(field, Reference):
        return address
    return impl_ret_borrowed(context, builder, field, builder.load(address))


register_model(Reference)(_as_a_pointer)
lower_getattr_generic(Reference)(_read_field)


@intrinsic
def _refer(_context: Any, target: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])

    return Reference(target)(target), generate


# The reference lasts until the function that made it returns.
reference_to: Any = _refer
