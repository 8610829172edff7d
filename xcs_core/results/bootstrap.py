"""95% percentile bootstrap intervals over runs, drawn by the engine's generator so that they never change."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..engine.chance import new_stream
from ..engine.entry import fill_below

Floats = NDArray[np.float64]

RESAMPLES = 4000
FEWEST_RUNS = 5  # below this an interval is far too narrow, so there is none


@lru_cache(maxsize=16)
def resample(
    runs: int, seed: int, sample: int, resamples: int = RESAMPLES
) -> NDArray[np.int64]:
    """[resample, run]: run numbers drawn with replacement."""
    drawn = np.empty(resamples * runs, np.int64)
    fill_below(new_stream("bootstrap", seed, sample), runs, drawn)
    return drawn.reshape(resamples, runs)


def draws(
    statistic: Callable[..., Floats],
    samples: Sequence[Floats],
    seed: int,
    paired: bool = False,
) -> Floats:
    """A statistic of the samples' means, once per resample. Paired samples are resampled together."""
    if min(map(len, samples)) < FEWEST_RUNS:
        return np.full(RESAMPLES, np.nan)
    means = [
        s[resample(len(s), seed, 0 if paired else i)].mean(axis=1)
        for i, s in enumerate(samples)
    ]
    with np.errstate(all="ignore"):
        return statistic(*means)


def interval(drawn: Floats) -> tuple[float, float]:
    with np.errstate(all="ignore"):
        low, high = np.quantile(drawn, [0.025, 0.975])
    return float(low), float(high)


def mean_and_interval(
    values: Floats, seed: int = 0, resamples: int = RESAMPLES
) -> tuple[Floats, Floats, Floats]:
    """The mean over runs (the first axis), and the ends of its interval."""
    runs, mean = len(values), values.mean(axis=0)
    if runs < FEWEST_RUNS:
        return mean, mean * np.nan, mean * np.nan
    counts = np.zeros((resamples, runs))
    np.add.at(
        counts, (np.arange(resamples)[:, None], resample(runs, seed, 0, resamples)), 1
    )
    low, high = np.quantile(
        np.einsum("ij,j...->i...", counts, values) / runs, [0.025, 0.975], axis=0
    )
    return mean, low, high
