"""How the engine is compiled, and why its disk cache is never stale."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# The engine never allocates, so Numba's costly reference counting (_nrt) can go. There is no
# fastmath: it would let the same seed give different bits on different processors.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

SOURCE_HASH = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()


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


def entry_point(function: Callable[..., Any]) -> Any:
    """A compiled door into the engine, cached on disk, that lets other threads run.

    Numba's cache misses edits to other files. It names its files after the function, so the name
    gets a hash of every engine file.
    """
    checked = "_checked" if numba.config.BOUNDSCHECK else ""  # type: ignore[attr-defined]
    function.__qualname__ = f"{function.__name__}_{SOURCE_HASH[:16]}{checked}"
    return numba.njit(cache=True, nogil=True, **OPTIONS)(function)
