"""An observation as the bits that a rule's condition is held against."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, groupby
from math import isnan
from operator import getitem
from typing import Any

import numpy as np

from .parts import Part, flat

Encode = Callable[[Any], int]
BYTE = np.dtype(np.int8)
# For bytes.translate: 0 and 1 become digits, and all else what `int` refuses.
BINARY_DIGITS = b"01".ljust(256, b"?")


def encoder(parts: Sequence[Part]) -> Encode:
    """The first part gets the highest bits."""
    groups = groupby(parts, lambda part: part.path)
    arrays = [(path, *_array_encoding(list(group))) for path, group in groups]

    length = len({part.path[0] for part in parts if part.path})
    first = parts[0]
    is_discrete = len(parts) == 1 and not (first.path or first.cuts)
    usual = range(first.low, first.low + first.values * is_discrete)

    def encode(observation: Any) -> int:
        if type(observation) is int and observation in usual:  # the quickest case
            return observation - usual.start
        bits = 0
        try:
            if (
                length
                and len(observation) > length
                and not isinstance(observation, dict)
            ):
                raise ValueError(f"it has more than {length} parts")
            for path, width, encode_array in arrays:
                array = reduce(getitem, path, observation) if path else observation
                bits = bits << width | encode_array(array)
        except (TypeError, ValueError, LookupError) as error:
            raise ValueError(
                f"The observation {observation!r:.80} is not in the environment's "
                f"space: {error}."
            ) from None
        return bits

    return encode


def numbers_of(parts: Sequence[Part], observation: Any) -> list[float]:
    """The value of each part."""
    paths = dict.fromkeys(part.path for part in parts)
    arrays = [reduce(getitem, path, observation) for path in paths]
    return [number for array in arrays for number in flat(array)]


def _array_encoding(parts: list[Part]) -> tuple[int, Encode]:
    size = len(parts)
    is_binary = all((part.low, part.values, part.cuts) == (0, 2, ()) for part in parts)
    are_cut = all(part.cuts for part in parts)
    edges = [part.edges for part in parts]
    width, *shifts = list(
        accumulate((part.bits for part in reversed(parts)), initial=0)
    )[::-1]
    # Each part's codes, at its place among the bits.
    placed = [
        [code << shift for code in part.codes] if part.cuts else []
        for part, shift in zip(parts, shifts, strict=True)
    ]

    def encode(array: Any) -> int:
        # Bytes, MultiBinary's own form, are read in one go.
        if is_binary and getattr(array, "dtype", None) is BYTE and array.size == size:
            return int(array.tobytes().translate(BINARY_DIGITS), 2)
        numbers = flat(array)
        if len(numbers) != size:
            raise ValueError(f"it has {len(numbers)} numbers where {size} belong")
        # So are real numbers, with no call of Python for each.
        if are_cut and not isnan(sum(numbers)):
            return sum(map(getitem, placed, map(bisect_right, edges, numbers)))
        return sum(map(_code, parts, numbers, shifts, edges, placed))

    return width, encode


def _code(
    part: Part, number: float, shift: int, edges: list[float], placed: list[int]
) -> int:
    name, _, _, low, values, cuts, _ = part
    if number != number:
        raise ValueError(f"{name} is NaN")
    if cuts:
        return placed[bisect_right(edges, number)]
    if not low <= number < low + values or number % 1:
        raise ValueError(
            f"{name} must be a whole number from {low} to {low + values - 1}"
        )
    return int(number) - low << shift
