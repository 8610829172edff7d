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


def mean_of(text: str, rule: Rule, values: Floats, result: Result) -> Part:
    """The mean over runs of any number that each run of `result` has."""
    return _in_context(measure(text, rule, lambda mean: mean, values, seed=result.seed), result)


def ratio(text: str, rule: Rule, result: Result, other: Result, window: slice = LAST_500) -> Part:
    """One learner's mean steps over another's, in the same window."""
    steps = window_mean(result, window)
    part = measure(text, rule, np.divide, steps, window_mean(other, window), seed=result.seed)
    return _in_context(part, result, window, steps=steps)


def ratio_to_optimum(text: str, rule: Rule, result: Result, before: int = 0) -> Part:
    steps = window_mean(result, before=before)
    part = measure(text, rule, lambda mean: mean / optimal_steps(result.maze), steps, seed=result.seed)
    return _in_context(part, result, before=before, steps=steps)


def paired_ratio(text: str, rule: Rule, top: Floats, bottom: Floats, result: Result) -> Part:
    """The ratio of two numbers that each run of `result` has."""
    return _in_context(measure(text, rule, np.divide, top, bottom, seed=result.seed, paired=True), result)


def _in_context(
    part: Part, result: Result, window: slice = LAST_500, before: int = 0, steps: Floats | None = None
) -> Part:
    return replace(
        part,
        capped=float(window_mean(result, window, "capped", before).mean()),
        to_optimum=np.nan if steps is None else float(steps.mean() / optimal_steps(result.maze)),
    )
