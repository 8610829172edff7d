"""What a claim is, and the comparisons that claims are built from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..mazes import optimal_steps
from ..results import Floats, Result
from .experiments import Experiments
from .measures import LAST_500, window_mean
from .statistics import NOT_APPLICABLE, NOT_REPLICATED, NOT_TESTABLE, Part, Rule, measure, worst

Parts = Iterator[Part]
Decide = Callable[[Experiments], Parts]


@dataclass(frozen=True)
class Claim:
    name: str
    where: str
    text: str
    decide: Decide
    reconstructed: bool

    def judge(self, experiments: Experiments) -> tuple[str, list[Part]]:
        """The verdict, which is that of the worst part, and the parts."""
        parts = list(self.decide(experiments))
        verdict = worst(part.verdict for part in parts)
        if experiments.altered:
            return NOT_APPLICABLE, parts
        return NOT_TESTABLE if self.reconstructed and verdict == NOT_REPLICATED else verdict, parts


class Claims(dict[str, Claim]):
    def add(self, where: str, text: str, reconstructed: bool = False) -> Callable[[Decide], Decide]:
        """Register a function as the claim of the same name."""

        def register(decide: Decide) -> Decide:
            name = decide.__name__.upper()
            note = " (reconstructed maze)" if reconstructed else ""
            self[name] = Claim(name, where, text + note, decide, reconstructed)
            return decide

        return register


def mean_of(text: str, rule: Rule, values: Floats, result: Result, before: int = 0) -> Part:
    """The mean over runs of any number that each run of `result` has."""
    part = measure(text, rule, lambda mean: mean, values, seed=result.seed)
    return in_context(part, result, before=before)


def ratio(text: str, rule: Rule, result: Result, other: Result, window: slice = LAST_500) -> Part:
    """One learner's mean steps over another's, in the same window."""
    steps = (window_mean(each, window) for each in (result, other))
    return in_context(measure(text, rule, np.divide, *steps, seed=result.seed), result, window)


def ratio_to_optimum(text: str, rule: Rule, result: Result, before: int = 0) -> Part:
    return mean_of(
        text, rule, window_mean(result, before=before) / optimal_steps(result.maze), result, before
    )


def paired_ratio(
    text: str,
    rule: Rule,
    top: Floats,
    bottom: Floats,
    result: Result,
    window: slice = LAST_500,
    before: int = 0,
) -> Part:
    """The ratio of two numbers that each run of `result` has. The window is that of the first."""
    part = measure(text, rule, np.divide, top, bottom, seed=result.seed, paired=True)
    return in_context(part, result, window, before)


def in_context(part: Part, result: Result, window: slice = LAST_500, before: int = 0) -> Part:
    """Add how the learner did in the window: its steps over the optimum, and how often it hit the cap."""
    return replace(
        part,
        capped=float(window_mean(result, window, "capped", before).mean()),
        to_optimum=float(window_mean(result, window, "steps", before).mean() / optimal_steps(result.maze)),
    )
