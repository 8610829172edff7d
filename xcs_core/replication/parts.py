"""The parts of a claim: a number from each run, a statistic of their means, a rule."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ..mazes import OptimumUnavailable, optimal_steps
from ..results import bootstrap, capping
from ..results.bootstrap import Floats
from ..results.measures import window_mean
from ..results.result import Result
from .criteria import SIGNS, Criterion

# From an experiment's label and a measure to a number for each run.
Values = Callable[[str, "Measure"], Floats]
NOTABLE_SHARE = 0.01  # fewer capped tests are marked in tables, and not in sentences


@dataclass(frozen=True)
class Measure:
    """A number for each run of a result. The published runs store it by its name."""

    name: str
    of: Callable[[Result], Floats] = field(compare=False)
    # The tests whose steps it is a mean of, if it is one.
    window: Window | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Window:
    """Some of a run's tests: by default its last, as in `Result.final_steps`.

    They may be counted on one `side` of where exploration stops: "before" or "after".
    """

    name: str
    tests: slice | None = None
    side: str = ""

    def mean(self, result: Result, column: str = "steps") -> Floats:
        final_tests = result.schedule.final_tests
        if self.side == "before":
            return window_mean(result, self.tests, column, before=final_tests)
        if self.side == "after" and self.tests:
            kept = min(self.tests.stop, final_tests)
            return window_mean(result, slice(-kept, None), column, final_tests - kept)
        return window_mean(result, self.tests, column)

    @property
    def steps(self) -> Measure:
        return Measure(f"steps, {self.name}", self.mean, self)

    @property
    def to_optimum(self) -> Measure:
        def ratios(result: Result) -> Floats:
            return self.mean(result) / optimal_steps(result._grid)

        return Measure(f"steps ÷ optimum, {self.name}", ratios, self)

    @property
    def capped(self) -> Measure:
        return Measure(f"capped, {self.name}", lambda one: self.mean(one, "capped"))


SCORED = Window("last 500 tests")


@dataclass(frozen=True)
class Part:
    """`samples` pairs an experiment's label with a measure.

    `says` is a sentence with a place for the value. How the first experiment did in
    `window` is shown beside it.
    """

    text: str
    says: str
    criterion: Criterion
    samples: Sequence[tuple[str, Measure]]
    statistic: Callable[..., Floats] = np.asarray
    window: Window = SCORED

    def measure(self, values: Sequence[Floats], seed: int) -> Measurement:
        """Samples of one experiment are of the same runs, and resampled together."""
        paired = len({label for label, _ in self.samples}) == 1
        means = [each.mean() for each in values]
        others = values[1:] if paired else means[1:]
        plausible = [
            bootstrap.plausible_means(values[k], seed, 0 if paired else k)
            for k in range(len(values))
        ]
        with np.errstate(all="ignore"):
            value = self.statistic(*means)
            by_run = self.statistic(values[0], *others)
            draws = self.statistic(*plausible)
        low, high = bootstrap.interval(draws)
        return Measurement(
            text=self.text,
            criterion=self.criterion,
            value=float(value),
            low=low,
            high=high,
            runs=len(values[0]),
            runs_meeting=float(self.criterion.holds(by_run).mean()),
            draws=draws,
            part=self,
        )

    def rises_with(self, sample: int) -> bool:
        """Whether a sample is above the line of the statistic, and not below it."""
        ones = np.ones(len(self.samples))
        raised = ones.copy()
        raised[sample] = 2
        return bool(self.statistic(*raised) > self.statistic(*ones))


@dataclass(frozen=True)
class Measurement:
    """A part's value with its 95% interval, and how the learner did in its window."""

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
    bound: str = ""  # a sign, where capped tests leave the value only a bound
    capped_shares: tuple[float, ...] = ()  # of the samples that have such tests

    @property
    def cause(self) -> str:
        shares = " and ".join(map(capping.percent, self.capped_shares))
        return shares and f"{shares} capped"

    @property
    def in_words(self) -> str:
        """Such as "1.01", or "at least 5.24"."""
        is_notable = max(self.capped_shares, default=0) >= NOTABLE_SHARE
        value = f"{self.value:z.2f}"
        return f"{SIGNS[self.bound]} {value}" if is_notable else value

    def sentence(self, aside: str = "") -> str:
        said = self.part.says.format(self.in_words)
        return f"{said}{aside}; {self.criterion.in_words}."

    @property
    def verdict(self) -> str:
        return self.criterion.verdict(self.low, self.high)

    @property
    def distance(self) -> float:
        return float(self.criterion.distance(np.asarray(self.value), self.runs))

    def shown(self, digits: int) -> str:
        return f"{self.bound} {self.value:.{digits}f}".strip()

    def in_context(self, values_of: Values) -> Measurement:
        """With the ratio to the optimum, and what the step cap did to the value."""
        part = self.part
        first, _ = part.samples[0]
        to_optimum = math.nan
        with suppress(OptimumUnavailable):
            to_optimum = float(values_of(first, part.window.to_optimum).mean())

        too_low = too_high = False
        shares = []
        for place, (label, measure) in enumerate(part.samples):
            if measure.window is None:
                continue
            share = values_of(label, measure.window.capped).mean()
            if share > 0:
                too_low |= part.rises_with(place)
                too_high |= not part.rises_with(place)
                shares.append(share)
        return replace(
            self,
            to_optimum=to_optimum,
            capped=float(values_of(first, part.window.capped).mean()),
            bound=capping.sign(too_low, too_high),
            capped_shares=tuple(shares),
        )


def ratio(
    text: str, criterion: Criterion, label: str, other: str, window: Window = SCORED
) -> Part:
    """One experiment's mean steps over another's, in the same window."""
    # Where both are in one place, as in "XCS in Maze4", that is said once.
    yardstick = "Q-learning" if other.startswith("Q-learning") else other
    says = _takes(label, f"{yardstick}'s steps", window)
    samples = [(label, window.steps), (other, window.steps)]
    return Part(text, says, criterion, samples, np.divide, window)


def ratio_to_optimum(
    text: str, criterion: Criterion, label: str, window: Window = SCORED
) -> Part:
    says = _takes(label, "the optimal steps", window)
    return Part(text, says, criterion, [(label, window.to_optimum)], window=window)


def ratio_of_windows(
    text: str, criterion: Criterion, label: str, window: Window, other: Window
) -> Part:
    says = _takes(label, f"the steps of its {other.name}", window)
    samples = [(label, window.steps), (label, other.steps)]
    return Part(text, says, criterion, samples, np.divide, window)


def _takes(label: str, yardstick: str, window: Window) -> str:
    subject = f"{label}," if "," in label else label
    when = "" if window is SCORED else f"Over {window.name}, "
    return f"{when}{subject} takes {{}} times {yardstick}"
