"""The compiled functions that the rest of the package calls. Only they are cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from . import chance, qlearning, xcs
from .compiling import OPTIONS
from .layout import Array, Learner, Record, World
from .references import reference_to

_FILES = sorted(Path(__file__).parent.glob("*.py"))
SOURCE_HASH = hashlib.sha256(b"".join(map(Path.read_bytes, _FILES))).hexdigest()


def _cached(function: Callable[..., None]) -> Any:
    """Compiled or loaded at its first call. Other threads run while it does."""
    try:
        return numba.njit(cache=True, nogil=True, **OPTIONS)(function)
    except RuntimeError:  # there is no folder to write in
        return numba.njit(nogil=True, **OPTIONS)(function)


def _entry_points(version: str) -> tuple[Any, Any, Any]:
    """Numba's cache misses an edit to another file, but sees what a closure holds."""

    def run_xcs(learner: Learner, world: World, steps: int) -> None:
        _ = version
        xcs.run_xcs(reference_to(learner), reference_to(world), steps)

    def run_q_learning(
        settings: Record,
        stream: chance.Stream,
        inputs: Array,
        table: Array,
        world: World,
        steps: int,
    ) -> None:
        _ = version
        reference = reference_to(world)
        qlearning.run_q_learning(settings, stream, inputs, table, reference, steps)

    def fill_below(stream: chance.Stream, count: int, out: Array) -> None:
        _ = version
        for i in range(len(out)):
            out[i] = chance.below(stream, count)

    return _cached(run_xcs), _cached(run_q_learning), _cached(fill_below)


# Nor does the cache notice NUMBA_BOUNDSCHECK.
_CHECKS_BOUNDS = numba.config.BOUNDSCHECK  # type: ignore[attr-defined]
run_xcs, run_q_learning, fill_below = _entry_points(f"{SOURCE_HASH} {_CHECKS_BOUNDS}")
