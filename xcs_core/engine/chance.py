"""Random numbers from an explicit state: Doty-Humphrey's SFC64 generator."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from .compiling import inlined, native

Stream = NDArray[np.uint64]


def new_stream(*key: int | str) -> Stream:
    """The stream for a key such as (seed, run). Other keys give unrelated streams."""
    digest = hashlib.sha256(repr(key).encode()).digest()
    return np.frombuffer(digest, "<u8").astype(np.uint64)


@native
def uniform(stream: Stream) -> float:
    """A number in [0, 1)."""
    a, b, c, counter = stream[0], stream[1], stream[2], stream[3]
    drawn = a + b + counter
    stream[0] = b ^ (b >> np.uint64(11))
    stream[1] = c + (c << np.uint64(3))
    stream[2] = (c << np.uint64(24) | c >> np.uint64(40)) + drawn
    stream[3] = counter + np.uint64(1)
    return float(np.int64(drawn >> np.uint64(11))) / 9007199254740992.0


@inlined
def happens(stream: Stream, probability: float) -> bool:
    """True with the given probability. A certainty draws nothing."""
    return probability >= 1 or (probability > 0 and uniform(stream) < probability)


@inlined
def below(stream: Stream, count: int) -> int:
    """One of 0 … count − 1."""
    return int(uniform(stream) * count)


@inlined
def other_than(stream: Stream, current: int, count: int) -> int:
    """One of 0 … count − 1 that is not `current`."""
    drawn = below(stream, count - 1)
    return drawn + (drawn >= current)
