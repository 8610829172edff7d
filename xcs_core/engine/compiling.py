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


def native(function: Function) -> Function:
    """Compiled even when called from Python, whose integers do not wrap at 64 bits."""
    return cast(Function, numba.njit(forceinline=True, **OPTIONS)(function))


def entry_point(function: Callable[..., Any]) -> Any:
    """A compiled door into the engine, cached on disk, that lets other threads run.

    Numba's cache misses edits to other files but does look at what a closure holds, so each
    entry point closes over a hash of every engine file.
    """
    version = f"{SOURCE_HASH} {numba.config.BOUNDSCHECK}"  # type: ignore[attr-defined]

    def entry(*arguments: Any) -> Any:
        version  # noqa: B018
        return function(*arguments)

    entry.__qualname__ = function.__name__
    return numba.njit(cache=True, nogil=True, **OPTIONS)(entry)
