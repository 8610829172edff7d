"""The parts of a claim: a number from each run, a statistic of their means, and a criterion for it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..mazes import optimal_steps
from ..results import bootstrap
from ..results.bootstrap import Floats
from ..results.measures import LAST_500, window_mean
from ..results.result import Result
from .criteria import Criterion


@dataclass(frozen=True)
class Measure:
    """A number for each run of a result. Stored studies know it by its name."""

    name: str
    of: Callable[[Result], Floats] = field(compare=False)


@dataclass(frozen=True)
class Window:
    """Some of a run's tests. They may be counted from where exploration stops, on either side."""

    name: str
    tests: slice
    side: str = ""

    def mean(self, result: Result, column: str = "steps") -> Floats:
        final_tests = result.schedule.final_tests
        if self.side == "after":
            kept = min(self.tests.stop, final_tests)
            return window_mean(
                result, slice(-kept, None), column, before=final_tests - kept
            )
        return window_mean(
            result,
            self.tests,
            column,
            before=final_tests if self.side == "before" else 0,
        )

    @property
    def steps(self) -> Measure:
        return Measure(f"steps, {self.name}", self.mean)

    @property
    def to_optimum(self) -> Measure:
        return Measure(
            f"steps ÷ optimum, {self.name}",
            lambda one: self.mean(one) / optimal_steps(one.maze),
        )


SCORED = Window("last 500 tests", LAST_500)


@dataclass(frozen=True)
class Part:
    """`samples` pairs an experiment's label with a measure. The first one's `window` gives the context."""

    text: str
    criterion: Criterion
    samples: Sequence[tuple[str, Measure]]
    statistic: Callable[..., Floats] = np.asarray
    window: Window = SCORED

    def measure(self, values: Sequence[Floats], seed: int) -> Measurement:
        """Samples of one experiment come from the same runs, and are resampled together."""
        paired = len({label for label, _ in self.samples}) == 1
        with np.errstate(all="ignore"):
            value = self.statistic(*(each.mean() for each in values))
            per_run = self.statistic(
                values[0], *(each if paired else each.mean() for each in values[1:])
            )
        draws = bootstrap.draws(self.statistic, values, seed, paired)
        meeting = float(self.criterion.holds(per_run).mean())
        low, high = bootstrap.interval(draws)
        runs = len(values[0])
        return Measurement(
            self.text,
            self.criterion,
            float(value),
            low,
            high,
            runs,
            meeting,
            draws,
            self,
        )


@dataclass(frozen=True)
class Measurement:
    """A part's value with its 95% interval, and how the learner did in the part's window."""

    text: str
    criterion: Criterion
    value: float
    low: float
    high: float
    runs: int
    runs_meeting: float
    draws: Floats = field(repr=False, compare=False)
    part: Part = field(repr=False, compare=False)
    to_optimum: float = math.nan
    capped: float = math.nan

    @property
    def verdict(self) -> str:
        return self.criterion.verdict(self.low, self.high)

    @property
    def distance(self) -> float:
        return float(self.criterion.distance(np.asarray(self.value), self.runs))


def ratio(
    text: str, criterion: Criterion, label: str, other: str, window: Window = SCORED
) -> Part:
    """One experiment's mean steps over another's, in the same window."""
    return Part(
        text,
        criterion,
        [(label, window.steps), (other, window.steps)],
        np.divide,
        window,
    )


def ratio_to_optimum(
    text: str, criterion: Criterion, label: str, window: Window = SCORED
) -> Part:
    return Part(text, criterion, [(label, window.to_optimum)], window=window)


def ratio_of_windows(
    text: str, criterion: Criterion, label: str, window: Window, other: Window
) -> Part:
    return Part(
        text,
        criterion,
        [(label, window.steps), (label, other.steps)],
        np.divide,
        window,
    )
