"""95% intervals over runs, by the studentised bootstrap.

The engine's generator draws the resamples, so that they never change.
docs/scorecard.md gives the measured coverage.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..engine.chance import new_stream
from ..engine.entry import fill_below

Floats = NDArray[np.float64]

RESAMPLES = 4000
FEWEST_RUNS = 5  # below this there is no interval
# A resample of nearly equal runs has hardly any spread, and would stretch without end.
MOST_STRETCH = 3.0


@lru_cache(maxsize=16)
def _weights(runs: int, seed: int, sample: int, resamples: int) -> Floats:
    """[resample, run]: each run's share of a resample."""
    drawn = np.empty(resamples * runs, np.int64)
    fill_below(new_stream("bootstrap", seed, sample), runs, drawn)
    resample = np.repeat(np.arange(resamples), runs)
    counts = np.bincount(resample * runs + drawn, minlength=len(drawn))
    return counts.reshape(resamples, runs) / runs


def plausible_means(
    values: Floats, seed: int, sample: int = 0, resamples: int = RESAMPLES
) -> Floats:
    """For each resample of the runs (the first axis), where the true mean may lie.

    A resample that is two of its own standard errors below the sample stands for a
    truth that is two of the sample's above it. So the interval is wide for few runs,
    and reaches far on the side of a run that collapsed. But it stays between the lowest
    run and the highest, and so among the scores that a run can have.
    """
    if len(values) < FEWEST_RUNS:
        return np.full((resamples, *values.shape[1:]), np.nan)
    weights = _weights(len(values), seed, sample, resamples)
    mean = values.mean(axis=0)
    deviations = values - mean
    # Unlike @, einsum adds in the same order on every processor.
    shift = np.einsum("ij,j...->i...", weights, deviations)
    squares = np.einsum("ij,j...->i...", weights, deviations**2)
    resampled_spread = np.sqrt(np.maximum(squares - shift**2, 0))
    with np.errstate(all="ignore"):
        stretch = np.fmin(values.std(axis=0) / resampled_spread, MOST_STRETCH)
    plausible = np.asarray(mean - stretch * shift)
    return plausible.clip(values.min(axis=0), values.max(axis=0))


def interval(drawn: Floats) -> tuple[float, float]:
    low, high = _ends(drawn)
    return float(low), float(high)


def mean_and_interval(
    values: Floats, resamples: int = RESAMPLES
) -> tuple[Floats, Floats, Floats]:
    """The mean over runs (the first axis), and the ends of its interval."""
    low, high = _ends(plausible_means(values, seed=0, resamples=resamples))
    return values.mean(axis=0), low, high


def _ends(drawn: Floats) -> Floats:
    # Interpolating would make a NaN of an infinite ratio.
    return np.quantile(drawn, [0.025, 0.975], axis=0, method="nearest")
