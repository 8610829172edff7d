"""How the engine's functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# The engine never allocates, so Numba's costly reference counting (_nrt) can go. There is no
# fastmath: it would let the same seed give different bits on different processors.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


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
