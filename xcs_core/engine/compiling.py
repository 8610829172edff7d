"""How the engine's functions are compiled.

Numba optimises a function again inside each of its callers, and compiles it anew for
each kind of caller and each type of integer. So compiling stays short while calls nest
shallowly, and a large function has one caller or is `outlined`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# The engine never allocates, so Numba's costly reference counting (_nrt) can go. There
# is no fastmath: it would let one seed give different bits on different processors.
OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
# What a variant's hook takes after the learner.
HOOK_ARGUMENTS = (types.float64, types.float64, types.float64, types.int64)


def inlined(function: Function) -> Function:
    """Plain Python when Python calls it; in the engine, copied into each caller."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def outlined(function: Function) -> Function:
    """Like `inlined`, but one copy serves all. Calls are slow: it suits rare work."""
    return register_jitable(**OPTIONS)(function)


def merged(function: Function) -> Function:
    """For the main loop: compiled only as a part of its caller, and never alone."""
    return cast(Function, numba.njit(inline="always", **OPTIONS)(function))


def native(function: Function) -> Function:
    """Compiled even when called from Python, whose integers do not wrap at 64 bits."""
    return cast(Function, numba.njit(forceinline=True, **OPTIONS)(function))


@intrinsic
def _call(
    _context: Any, address: Any, learner: Any, x: Any, y: Any, z: Any, count: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention = context.call_conv  # unlike C's, it carries exceptions
        argument_types = signature.args[1:]
        function_type = convention.get_function_type(types.float64, argument_types)
        function = builder.inttoptr(arguments[0], function_type.as_pointer())
        status, value = convention.call_function(
            builder, function, types.float64, argument_types, arguments[1:]
        )
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return value

    return types.float64(address, learner, *HOOK_ARGUMENTS), generate


# A variant's methods are called by address, so that the engine need not compile again.
call_variant: Any = _call
