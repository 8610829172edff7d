"""How the engine's functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# The engine never allocates, so Numba's costly reference counting (_nrt) can go. There is no
# fastmath: it would let the same seed give different bits on different processors.
OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
HOOK_ARGUMENTS = (
    types.float64,
    types.float64,
    types.float64,
    types.int64,
)  # after the learner


def inlined(function: Function) -> Function:
    """Plain Python when called from Python; machine code inside its caller when called from the engine."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def outlined(function: Function) -> Function:
    """Like `inlined`, but one copy serves all callers, which keeps compilation short."""
    return register_jitable(**OPTIONS)(function)


def merged(function: Function) -> Function:
    """For a large function with one caller: compiled only as a part of it, which saves compiling it twice."""
    return cast(Function, numba.njit(inline="always", **OPTIONS)(function))


def native(function: Function) -> Function:
    """Compiled even when called from Python, whose integers do not wrap at 64 bits."""
    return cast(Function, numba.njit(forceinline=True, **OPTIONS)(function))


@intrinsic
def _call(
    _context: Any, address: Any, learner: Any, x: Any, y: Any, z: Any, count: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, taken = (
            context.call_conv,
            signature.args[1:],
        )  # unlike C's, it carries exceptions
        kind = convention.get_function_type(types.float64, taken).as_pointer()
        function = builder.inttoptr(arguments[0], kind)
        status, value = convention.call_function(
            builder, function, types.float64, taken, arguments[1:]
        )
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return value

    return types.float64(address, learner, *HOOK_ARGUMENTS), generate


# A variant's methods are called by their address, so that the engine need not compile again.
call_variant: Any = _call
