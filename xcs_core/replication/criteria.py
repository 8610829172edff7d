"""What the papers' words mean in numbers, and how an interval becomes a verdict."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..results.bootstrap import Floats

REPLICATED = "replicated"
INCONCLUSIVE = "inconclusive"
NOT_REPLICATED = "not replicated"
NOT_TESTABLE = "not testable"
NOT_APPLICABLE = "not applicable"
SIGNS = {"≤": "at most", "≥": "at least", "≈": "about", "<": "under", ">": "over"}


@dataclass(frozen=True)
class Criterion:
    """The values that bear a claim out: above `low` and at most `high`."""

    text: str
    low: float = -math.inf
    high: float = math.inf
    word: str = ""  # the papers' own, if they have one

    @property
    def in_words(self) -> str:
        """Such as "near optimal is at most 1.15"."""
        limit = " ".join(SIGNS.get(each, each) for each in self.text.split())
        return f"{self.word} is {limit}" if self.word else f"the claim needs {limit}"

    def holds(self, values: Floats) -> Floats:
        return np.asarray((self.low < values) & (values <= self.high), float)

    def verdict(self, low: float, high: float) -> str:
        """The verdict of an interval. Without one (NaN) it is inconclusive."""
        if self.low < low and high <= self.high:
            return REPLICATED
        return NOT_REPLICATED if high <= self.low or self.high < low else INCONCLUSIVE

    def distance(self, values: Floats, runs: int) -> Floats:
        """|log(value ÷ limit)| where a value misses, and 0 where it does not.

        So that there is a logarithm, a share of 0 counts as half a run, and a miss of
        the limit 0 by d as log(1 + d).
        """
        nearest = np.clip(values, self.low, self.high)
        if self.low == 0:
            return np.log1p(nearest - values)
        least = 0.5 / runs if self == MOST else np.finfo(float).tiny
        return np.abs(np.log(np.maximum(values, least) / np.maximum(nearest, least)))


def above(limit: float) -> Criterion:
    return Criterion(f"> {limit:g}", low=limit)


def below(limit: float) -> Criterion:
    return Criterion(f"< {limit:g}", high=math.nextafter(limit, -math.inf))


def at_most(limit: float) -> Criterion:
    return Criterion(f"≤ {limit:g}", high=limit)


def within(low: float, high: float) -> Criterion:
    return Criterion(f"{low:g} to {high:g}", math.nextafter(low, -math.inf), high)


OPTIMAL = replace(at_most(1.05), word="optimal")
NEAR_OPTIMAL = replace(at_most(1.15), word="near optimal")
DOES_NOT_FAIL = replace(at_most(1.25), word="not failing")
SUBOPTIMAL = replace(above(OPTIMAL.high), word="suboptimal")
FAILS = replace(above(DOES_NOT_FAIL.high), word="failing")
EQUALS = replace(within(0.95, OPTIMAL.high), word="equal")
COLLAPSES = replace(above(3), word="a collapse")  # of a run, beside the exact optimum
BEATS = below(1)
MOST = above(0.5)


def worst(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=(REPLICATED, INCONCLUSIVE, NOT_REPLICATED).index)
