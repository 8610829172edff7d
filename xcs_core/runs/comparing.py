"""Comparing results: the ratios and intervals on which verdicts rest."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..checks import one_of
from ..mazes import optimum_or_nan
from ..mazes.solvers import lower_bound
from . import bootstrap
from .results import Result

if TYPE_CHECKING:
    import pandas as pd


def compare(results: Mapping[str, Result], baseline: str | None = None, *, last: int = 500) -> pd.DataFrame:
    """A row per label: the mean steps over the last tests, their ratio, and a 95% interval for each.

    The ratio is to the result labelled `baseline`, or without one to the exact optimum of each result's
    maze. Intervals need five runs, and are NaN with fewer.
    """
    import pandas as pd

    check_results(results)
    if baseline is not None and baseline not in results:
        one_of("baseline", baseline, map(str, results))
        raise ValueError(f"Unknown baseline {baseline!r}: the labels are {list(results)}.")
    rows = []
    for label, result in results.items():
        steps, optimum = result.final_steps(last), optimum_or_nan(result.maze)
        means = bootstrap.draws(np.asarray, [steps], result.seed)
        if baseline is None:
            ratio, ratios = steps.mean() / optimum, means / optimum
        elif label == baseline:
            ratio, ratios = steps.mean() / steps.mean(), means / means
        else:
            other = results[baseline].final_steps(last)
            ratio, ratios = (
                steps.mean() / other.mean(),
                bootstrap.draws(np.divide, [steps, other], result.seed),
            )
        steps_and_ratio = (steps.mean(), *bootstrap.interval(means), ratio, *bootstrap.interval(ratios))
        rows.append((*steps_and_ratio, optimum, lower_bound(result.maze), result.runs))
    columns = ["steps", "steps_low", "steps_high", "ratio", "ratio_low", "ratio_high"]
    index = pd.Index(list(results), name="label", tupleize_cols=False)
    return pd.DataFrame(rows, index, [*columns, "optimum", "lower_bound", "runs"])


def check_results(results: object) -> None:
    example = "{'XCS': xc.run(...), 'XCSμ': xc.run(...)}"
    if not isinstance(results, Mapping):
        raise TypeError(f"results must map labels to results, as in {example}, not {results!r:.100}.")
    if not results:
        raise ValueError(f"There are no results. Give at least one, as in {example}.")
    for label, result in results.items():
        if not isinstance(result, Result):
            raise TypeError(f"{label!r} must label a result, as xc.run gives it, not {result!r:.100}.")
