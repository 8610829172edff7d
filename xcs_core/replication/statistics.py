"""Bootstrap intervals over runs, and the rule that turns an interval into a verdict."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ..engine.chance import new_stream
from ..engine.entry import fill_below
from ..results import Floats

RESAMPLES = 4000
FEWEST_RUNS = 5
REPLICATED, INCONCLUSIVE, NOT_REPLICATED = "replicated", "inconclusive", "not replicated"
NOT_TESTABLE, NOT_APPLICABLE = "not testable", "not applicable"


@dataclass(frozen=True)
class Rule:
    """The values that bear a claim out: above `low` and at most `high`."""

    text: str
    low: float = -math.inf
    high: float = math.inf

    def holds(self, values: Floats) -> Floats:
        return np.asarray((self.low < values) & (values <= self.high), float)


def above(limit: float) -> Rule:
    return Rule(f"> {limit:g}", low=limit)


def below(limit: float) -> Rule:
    return Rule(f"< {limit:g}", high=math.nextafter(limit, -math.inf))


def within(low: float, high: float) -> Rule:
    return Rule(f"{low:g} to {high:g}", math.nextafter(low, -math.inf), high)


OPTIMAL = Rule("≤ 1.05", high=1.05)
NEAR_OPTIMAL = Rule("≤ 1.15", high=1.15)
DOES_NOT_FAIL = Rule("≤ 1.25", high=1.25)
SUBOPTIMAL = above(1.05)
FAILS = above(1.25)
EQUALS = within(0.95, 1.05)
BEATS = below(1)
MOST = above(0.5)


@dataclass(frozen=True)
class Part:
    """One measurement that a claim rests on."""

    text: str
    rule: Rule
    value: float
    low: float
    high: float
    runs: int
    runs_meeting: float
    to_optimum: float = math.nan
    capped: float = math.nan

    @property
    def verdict(self) -> str:
        if self.runs < FEWEST_RUNS:
            return INCONCLUSIVE
        if self.rule.low < self.low and self.high <= self.rule.high:
            return REPLICATED
        return NOT_REPLICATED if self.high <= self.rule.low or self.rule.high < self.low else INCONCLUSIVE


def worst(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=(REPLICATED, INCONCLUSIVE, NOT_REPLICATED).index)


def resample(runs: int, seed: int, sample: int, resamples: int = RESAMPLES) -> np.ndarray:
    """[resample, run]: run numbers drawn with replacement, by the engine's generator."""
    drawn = np.empty(resamples * runs, np.int64)
    fill_below(new_stream("bootstrap", seed, sample), runs, drawn)
    return drawn.reshape(resamples, runs)


def measure(
    text: str,
    rule: Rule,
    statistic: Callable[..., Floats],
    *samples: Floats,
    seed: int,
    paired: bool = False,
) -> Part:
    """A statistic of the samples' means, with its 95% percentile interval over runs.

    Paired samples come from the same runs, and are resampled together.
    """
    with np.errstate(all="ignore"):
        value = statistic(*(sample.mean() for sample in samples))
        means = [s[resample(len(s), seed, 0 if paired else i)].mean(axis=1) for i, s in enumerate(samples)]
        low, high = np.quantile(statistic(*means), [0.025, 0.975])
        per_run = statistic(samples[0], *(sample if paired else sample.mean() for sample in samples[1:]))
    meeting = float(rule.holds(per_run).mean())
    return Part(text, rule, float(value), float(low), float(high), len(samples[0]), meeting)


def mean_and_interval(values: Floats, resamples: int = RESAMPLES) -> tuple[Floats, Floats, Floats]:
    """The mean over runs (the first axis), and the ends of its 95% bootstrap interval."""
    runs = len(values)
    counts = np.zeros((resamples, runs))
    np.add.at(counts, (np.arange(resamples)[:, None], resample(runs, 0, 0, resamples)), 1)
    low, high = np.quantile(np.einsum("ij,j...->i...", counts, values) / runs, [0.025, 0.975], axis=0)
    return values.mean(axis=0), low, high
