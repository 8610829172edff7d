"""The compiled functions that the rest of the package calls, and why their disk cache is never stale."""

import hashlib
import pickle
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import intrinsic

from . import chance, qlearning, xcs
from .compiling import OPTIONS

FOLDER = Path(__file__).parent
SOURCE_HASH = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.py")))
).hexdigest()
PATCHED = "patched"
TOOLS = (
    NamedTuple,
    intrinsic,
)  # the only functions that the engine takes from elsewhere


class EntryPoint:
    """A compiled door into the engine that lets other threads run. Its first call compiles it, or loads it.

    Numba's cache sees neither edits to other files nor patches in memory. It names its files after the
    function, so the name gets a hash of the whole engine as it is at that call.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.compiled: Any = None
        self._identity = ""

    @property
    def identity(self) -> str:
        """Names the code that a call runs."""
        return self._identity or _engine_in_memory()

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled is None:
            self._compile(tuple(map(numba.typeof, arguments)))
        return self.compiled(*arguments)

    def _compile(self, signature: tuple[Any, ...]) -> None:
        identity = _engine_in_memory()
        self.function.__qualname__ = f"{self.function.__name__}_{identity}"
        jit = numba.njit(nogil=True, **OPTIONS)
        compiled: Any = jit(self.function)
        # No folder to write in, a full disk, or another user's files: then each process compiles for itself.
        with suppress(RuntimeError, OSError):
            if not identity.startswith(PATCHED):
                compiled.enable_caching()
            try:
                compiled.compile(signature)
            except (EOFError, pickle.UnpicklingError):
                compiled.recompile()  # empties the damaged cache
                compiled.compile(signature)
        if not compiled.signatures:
            compiled = jit(self.function)
            compiled.compile(signature)
        self.compiled, self._identity = compiled, identity


def _engine_in_memory() -> str:
    """A hash of the source and of what it has become. A function from outside makes it unrepeatable."""
    digest = hashlib.sha256(f"{SOURCE_HASH} {numba.config.BOUNDSCHECK}".encode())  # type: ignore[attr-defined]
    for name, value in _engine_names():
        value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType) and value not in TOOLS:
            if Path(value.__code__.co_filename).parent != FOLDER:
                return f"{PATCHED}_{uuid.uuid4().hex}"
            digest.update(
                f"{name} {meaning(value.__code__)} {value.__defaults__}".encode()
            )
        elif isinstance(value, int | float | np.ndarray):
            digest.update(f"{name} {np.asarray(value).tolist()}".encode())
    return digest.hexdigest()[:16]


def _engine_names() -> Iterator[tuple[str, Any]]:
    for file in sorted(
        {path.stem for path in FOLDER.glob("*.py")} - {"__init__", "compiling", "entry"}
    ):
        names = vars(import_module(f"{__package__}.{file}"))
        yield from ((f"{file}.{name}", value) for name, value in names.items())


def meaning(code: CodeType) -> tuple[Any, ...]:
    constants = [
        meaning(each) if isinstance(each, CodeType) else each for each in code.co_consts
    ]
    return code.co_code, code.co_names, constants


run_xcs = EntryPoint(xcs.run_xcs)
run_q_learning = EntryPoint(qlearning.run_q_learning)
fill_below = EntryPoint(chance.fill_below)
