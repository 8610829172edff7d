"""Powers and bit counts that, unlike libm's, are the same on every processor."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from .compiling import inlined, native

LN2 = 0.6931471805599453
MOST_HALVINGS = 500
HALVES = np.ldexp(1.0, -np.arange(MOST_HALVINGS + 1))
TINY = float(HALVES[-1])
# Numba compiles a function once for each type of integer that it is handed.
widened: Any = np.int64


def log2(x: float) -> float:
    """The base-2 logarithm of a positive number, by the series for artanh."""
    mantissa, exponent = np.frexp(x)
    doubled = 2 * float(mantissa)
    z = (doubled - 1) / (doubled + 1)
    total = 0.0
    term = z
    for k in range(1, 41, 2):
        total += term / k
        term *= z * z
    return int(exponent) - 1 + 2 * total / LN2


def _exp(x: float) -> float:
    total = 1.0
    for k in range(20, 0, -1):
        total = 1 + total * x / k
    return total


FRACTIONAL_HALVES = np.array([_exp(-LN2 * k / 64) for k in range(64)])


@inlined
def half_to_the(x: float) -> float:
    """2 ** -x for x ≥ 0, to 13 digits. It stops at TINY, so no fitness reaches 0."""
    scaled = min(x, MOST_HALVINGS) * 64.0
    whole = int(scaled)
    rest = (whole - scaled) * (LN2 / 64)
    higher_terms = 1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120)))
    series = 1 + rest * (1 + rest * higher_terms)
    return float(HALVES[np.uint64(whole >> 6)] * FRACTIONAL_HALVES[whole & 63] * series)


@inlined
def power(base: float, exponent: int) -> float:
    result = 1.0
    while exponent > 0:
        result *= base if exponent & 1 else 1.0
        base *= base
        exponent >>= 1
    return result


@intrinsic
def _count_trailing_zeros(_context: Any, _word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@intrinsic
def _count_ones(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@native
def lowest_bit(word: int) -> int:
    """The position of the lowest 1, or 64 if there is none."""
    return _count_trailing_zeros(word)  # type: ignore


@native
def count_ones(word: int) -> int:
    return _count_ones(word)  # type: ignore


@native
def without_lowest_bit(word: int) -> int:
    return word & (word - 1)


@native
def bit(position: int) -> int:
    return 1 << position


@native
def scramble(key: int) -> int:
    """A multiplicative hash: 31 well-mixed bits."""
    product = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    return int(product >> np.uint64(33))
