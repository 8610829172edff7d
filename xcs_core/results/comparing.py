"""Comparing results: the ratios and intervals on which verdicts rest."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..checks import one_of, suggestion
from ..mazes import lower_bound, optimum_or_nan
from . import bootstrap
from .bootstrap import Floats, interval
from .result import Result

MEASURED = (
    "run",
    "final_steps",
    "capped",
    "macroclassifiers",
    "optimum",
    "lower_bound",
)  # in a sweep
COLUMNS = [name + end for name in ("steps", "ratio") for end in ("", "_low", "_high")]
Samples = dict[
    Any, tuple[Floats, int, float, float]
]  # each run's steps, the seed, the optimum and the bound


def compare(
    results: Mapping[str, Result] | pd.DataFrame,
    baseline: Any = None,
    *,
    last: int = 500,
) -> pd.DataFrame:
    """A row per label, or per combination of a sweep: the mean final steps, a ratio, and their 95% intervals.

    The ratio is to the result labelled `baseline`, or without one to the exact optimum of each maze. In a
    sweep's table, `baseline` is a learner's label or a dict such as {"strength": 0}, and each row meets the
    one that differs only in that. A baseline adds `p_value`: Mann-Whitney's two-sided test, with Holm's
    correction for all the table's comparisons. Intervals need five runs, and are NaN with fewer.
    """
    read: Any = _of_sweep if isinstance(results, pd.DataFrame) else _of_results
    axes, samples = read(results, last)
    rows, p_values = [], pd.Series(np.nan, range(len(samples)))
    for row, (key, (steps, seed, optimum, bound)) in enumerate(samples.items()):
        means = bootstrap.draws(np.asarray, [steps], seed)
        ratio, ratios = steps.mean() / optimum, means / optimum
        if baseline is not None:
            other = samples[_baseline(key, axes, baseline, samples)][0]
            ratio, ratios = steps.mean() / other.mean(), means / means
            if other is not steps:
                from scipy.stats import (
                    mannwhitneyu,  # slow to import, and no slider needs it
                )

                ratios = bootstrap.draws(np.divide, [steps, other], seed)
                p_values[row] = mannwhitneyu(steps, other).pvalue
        rows.append(
            (
                steps.mean(),
                *interval(means),
                ratio,
                *interval(ratios),
                optimum,
                bound,
                len(steps),
            )
        )
    index = pd.Index([key[0] for key in samples], name=axes[0], tupleize_cols=False)
    index = pd.MultiIndex.from_tuples(samples, names=axes) if axes[1:] else index
    table = pd.DataFrame(rows, index, [*COLUMNS, "optimum", "lower_bound", "runs"])
    return (
        table if baseline is None else table.assign(p_value=_holm(p_values).to_numpy())
    )


def _of_results(results: Mapping[str, Result], last: int) -> tuple[list[str], Samples]:
    check_results(results)
    return ["label"], {
        (label,): (
            each.final_steps(last),
            each.seed,
            optimum_or_nan(each.maze),
            lower_bound(each.maze),
        )
        for label, each in results.items()
    }


def _of_sweep(table: pd.DataFrame, last: int) -> tuple[list[str], Samples]:
    if table.empty or not set(MEASURED) <= set(table) or last != 500:
        raise ValueError(
            "compare takes rows of the table that sweep gives. For that, `last` goes to sweep."
        )
    axes, samples = (
        [str(name) for name in table if name not in MEASURED] or ["learner"],
        Samples(),
    )
    for key, rows in table.reindex(columns=[*axes, *MEASURED]).groupby(
        axes, sort=False, dropna=False
    ):
        if rows["lower_bound"].nunique() > 1 or len(rows) < min(
            table["run"].nunique(), 2
        ):
            raise ValueError(
                f"The columns {axes} do not tell the experiments apart. Keep the sweep's own."
            )
        seed, optimum, bound = (
            rows.iloc[0].get(name, 0) for name in ("seed", "optimum", "lower_bound")
        )
        samples[key] = rows["final_steps"].to_numpy(float), int(seed), optimum, bound
    return axes, samples


def _baseline(key: Any, axes: list[str], baseline: Any, samples: Samples) -> Any:
    wanted = baseline if isinstance(baseline, Mapping) else {axes[0]: baseline}
    places = {
        axes.index(one_of("column", axis, axes)): value
        for axis, value in wanted.items()
    }
    if (
        other := tuple(places.get(place, value) for place, value in enumerate(key))
    ) not in samples:
        known = dict.fromkeys(str(each[place]) for each in samples for place in places)
        raise ValueError(
            f"Unknown baseline {baseline!r} for {key}. {suggestion(baseline, known)}"
        )
    return other


def _holm(p_values: pd.Series) -> pd.Series:
    """The least is multiplied by their number, the next by one fewer, and so on, keeping their order."""
    tested = p_values.dropna().sort_values()
    return (
        (tested * np.arange(len(tested), 0, -1))
        .cummax()
        .clip(upper=1)
        .reindex(p_values.index)
    )


def check_results(results: object) -> None:
    example = "{'XCS': xc.run(...), 'XCSμ': xc.run(...)}"
    if not isinstance(results, Mapping):
        raise TypeError(
            f"results must map labels to results, as in {example}, not {results!r:.100}."
        )
    if not results:
        raise ValueError(f"There are no results. Give at least one, as in {example}.")
    for label, result in results.items():
        if not isinstance(result, Result):
            raise TypeError(
                f"{label!r} must label a result, as xc.run gives it, not {result!r:.100}."
            )
