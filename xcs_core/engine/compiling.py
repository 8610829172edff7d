"""How the engine's functions are compiled.

Numba optimises a function again inside each of its callers, and compiles it anew for
each type of integer. So compiling stays short while calls nest shallowly, and a large
function has few callers or is `outlined`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core.compiler import Compiler
from numba.core.typing.templates import infer_global
from numba.extending import intrinsic, models, register_model

from .loops import WithPlainLoops

Function = TypeVar("Function", bound=Callable[..., Any])

# The engine never allocates, so Numba's costly reference counting (_nrt) can go. There
# is no fastmath: it would let one seed give different bits on different processors.
OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": WithPlainLoops,
}
# What a variant's hook takes after the learner.
HOOK_ARGUMENTS = (types.float64, types.float64, types.float64, types.int64)


class _Callee(types.Dispatcher):
    """Compiled for exactly its arguments' types, but not again for each constant."""

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        argument_types = tuple(map(types.unliteral, args))
        function: Any = self.dispatcher
        function.compile(argument_types)
        return function.overloads[argument_types].signature


register_model(_Callee)(models.OpaqueModel)


def _also_compiled(function: Function, **options: Any) -> Function:
    """Like Numba's `register_jitable`, which compiles anew for each kind of caller."""
    options = OPTIONS | {"no_cpython_wrapper": True, "forceinline": False} | options
    compiled = numba.njit(**options)(function)
    vars(function)["compiled"] = compiled  # Numba holds it only weakly
    infer_global(function, _Callee(compiled))
    return function


def inlined(function: Function) -> Function:
    """Plain Python when Python calls it; in the engine, copied into each caller."""
    return _also_compiled(function, forceinline=True)


def outlined(function: Function) -> Function:
    """Like `inlined`, but one copy serves all. It suits rare work."""
    return _also_compiled(function)


def vectorised(function: Function) -> Function:
    """Like `outlined`, for a long loop that gains by unrolling or vectorising."""
    return _also_compiled(function, pipeline_class=Compiler)


def unrolled(function: Function) -> Function:
    """Like `inlined`, for a loop whose length is a constant in each caller."""
    return _also_compiled(function, forceinline=True, pipeline_class=Compiler)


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
