"""Comparing results: the ratios and intervals on which verdicts rest."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..checks import of_kind, one_of, suggestion
from . import bootstrap
from .bootstrap import Floats
from .capping import percent
from .result import Result

# The columns of a sweep that differ from run to run. All others name an experiment.
MEASURED = (
    "run",
    "final_steps",
    "final_return",
    "capped",
    "macroclassifiers",
    "optimum",
    "lower_bound",
    "run_id",
)

# For each score, a column that only its sweeps have.
MARKS = {"steps": "lower_bound", "return": "final_return"}
SIGNIFICANT = 0.05
TOO_FEW = "; too few runs for p to show a difference"

Key = tuple[Any, ...]


@dataclass(frozen=True)
class _Sample:
    """The runs of one experiment."""

    scores: Floats
    capped: float
    seed: int
    score: str  # "steps", or in a task "return"
    optimum: float = math.nan
    lower_bound: float = math.nan


def compare(
    results: Mapping[str, Result] | pd.DataFrame,
    baseline: Any = None,
    *,
    last: int | None = None,
) -> pd.DataFrame:
    """Compare final scores, with 95% intervals, which need five runs.

    Args:
        results: results by label, or the table of a sweep.
        baseline: a label, or for a sweep a dict such as {"strength": 0}. Each row meets
            the one that differs only in that. By default, the best that the maze
            allows.
        last: how many tests to score, as in `Result.final_steps`.

    Returns:
        A row per label or combination. In a maze it has the steps and their ratio to
        the baseline's, and in a task the return and its difference. A baseline adds
        `p_value`: Mann-Whitney's two-sided test, with Holm's correction.
    """
    if isinstance(results, pd.DataFrame):
        axes, samples = _of_sweep(results, last)
    else:
        axes, samples = ["label"], _of_results(results, last)

    row = ROWS[one_score(sample.score for sample in samples.values())]
    rows = []
    for key, sample in samples.items():
        other = None if baseline is None else _baseline(key, axes, baseline, samples)
        rows.append(row(sample, other))
    table = pd.DataFrame(rows)
    table["p_value"] = _holm(table["p_value"])
    best_case = _holm(table.pop("least_p_value"))
    too_few = (best_case > SIGNIFICANT) & (table["p_value"] > SIGNIFICANT)
    table.loc[too_few, "note"] = (table["note"] + TOO_FEW).str.removeprefix("; ")
    if baseline is None:
        table = table.drop(columns="p_value")

    if len(axes) > 1:
        return table.set_axis(pd.MultiIndex.from_tuples(samples, names=axes))
    labels = [label for (label,) in samples]
    return table.set_axis(pd.Index(labels, name=axes[0], tupleize_cols=False))


def one_score(scores: Iterable[str]) -> str:
    first, *others = set(scores)
    if others:
        raise ValueError(
            "Mazes are scored by steps, and tasks by return. Take one kind."
        )
    return first


def check_results(results: Any) -> None:
    example = "{'XCS': xc.run(...), 'XCSμ': xc.run(...)}"
    of_kind("results", results, Mapping, example)
    if not results:
        raise ValueError(f"There are no results. Give at least one, as in {example}.")
    for label, result in results.items():
        of_kind(f"The value for {label!r}", result, Result, "xc.run(...)")


def _maze_row(sample: _Sample, baseline: _Sample | None) -> dict[str, Any]:
    steps = _estimate("steps", sample)
    if baseline is None:
        exact = not math.isnan(sample.optimum)
        ratio_to = "exact optimum" if exact else "lower bound"
        yardstick = sample.optimum if exact else sample.lower_bound
        ratio = {
            name.replace("steps", "ratio"): steps[name] / yardstick for name in steps
        }
    else:
        ratio_to = "baseline"
        ratio = _estimate("ratio", sample, np.divide, baseline)
    return {
        **steps,
        **ratio,
        "optimum": sample.optimum,
        "lower_bound": sample.lower_bound,
        **_significance(sample, baseline),
        "ratio_to": ratio_to,
        "capped": sample.capped,
        "note": _note(sample, baseline),
    }


def _task_row(sample: _Sample, baseline: _Sample | None) -> dict[str, Any]:
    """A return may be 0 or negative, so a ratio would mean nothing."""
    row = _estimate("return", sample)
    if baseline:
        row |= _estimate("difference", sample, np.subtract, baseline)
    note = f"{percent(sample.capped)} capped" if sample.capped > 0 else ""
    return (
        row | _significance(sample, baseline) | {"capped": sample.capped, "note": note}
    )


ROWS = {"steps": _maze_row, "return": _task_row}


def _estimate(
    name: str,
    sample: _Sample,
    relation: Any = None,
    baseline: _Sample | None = None,
) -> dict[str, Any]:
    """The mean score, or its relation to the baseline's, with its interval."""
    value = sample.scores.mean()
    draws = bootstrap.plausible_means(sample.scores, sample.seed)
    if baseline:
        # The baseline's own row meets its own resamples.
        place = int(baseline is not sample)
        others = bootstrap.plausible_means(baseline.scores, sample.seed, place)
        value = relation(value, baseline.scores.mean())
        draws = relation(draws, others)
    low, high = bootstrap.interval(draws)
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _significance(sample: _Sample, baseline: _Sample | None) -> dict[str, Any]:
    runs = len(sample.scores)
    p_value = least = math.nan
    if baseline and baseline is not sample:
        from scipy.stats import mannwhitneyu  # slow to import

        p_value = float(mannwhitneyu(sample.scores, baseline.scores).pvalue)
        # If the two do not overlap: two of all the orders that their runs can be in.
        least = 2 / math.comb(runs + len(baseline.scores), runs)
    return {"runs": runs, "p_value": p_value, "least_p_value": least}


def _note(sample: _Sample, baseline: _Sample | None) -> str:
    """Which of a row's numbers are only bounds."""
    own = f"{percent(sample.capped)} capped"
    if baseline is None or not baseline.capped > 0:
        return f"lower bounds: {own}" if sample.capped > 0 else ""
    if baseline is sample:
        return f"steps are a lower bound: {own}"
    other = f"baseline {percent(baseline.capped)} capped"
    if sample.capped > 0:
        return f"steps are a lower bound, ratio is no bound: {own}, {other}"
    return f"ratio is an upper bound: {other}"


def _of_results(results: Mapping[str, Result], last: int | None) -> dict[Key, _Sample]:
    check_results(results)
    samples: dict[Key, _Sample] = {}
    for label, result in results.items():
        capped = result._final_mean("capped", last).mean()
        place = result._place
        scores = result._final_mean(place.score, last)
        samples[label,] = _Sample(
            scores, capped, result.seed, place.score, **place.yardsticks()
        )
    return samples


def _of_sweep(
    table: pd.DataFrame, last: int | None
) -> tuple[list[str], dict[Key, _Sample]]:
    # Rows picked from a table of both kinds still have the other kind's columns.
    filled = table.dropna(axis=1, how="all")
    scores = [score for score, column in MARKS.items() if column in filled]
    missing = {"run", "final_steps", "capped"} - set(table)
    if not scores or missing or last is not None:
        raise ValueError(
            "compare takes rows of the table that sweep gives. "
            "For that, `last` goes to sweep."
        )
    score = one_score(scores)
    table = table.filter(regex=r"^(?!Unnamed: \d)")  # the index, after to_csv
    axes = [str(name) for name in table if name not in MEASURED] or ["learner"]
    table = table.reindex(columns=[*axes, *MEASURED])
    rounded = table.map(as_label)
    table[axes] = rounded[axes]
    table = table[~rounded.duplicated().to_numpy()]  # a run counts once
    fewest_rows = min(table["run"].nunique(), 2)

    samples = {}
    for key, rows in table.groupby(axes, sort=False, dropna=False):
        # An id names the experiment, the seed and the run. Older tables have less.
        experiments = {str(name).partition("seed")[0] for name in rows["run_id"]}
        pooled = len(experiments) > 1 or rows["lower_bound"].nunique() > 1
        pooled |= any(rows.duplicated(["run_id", "run"]))
        if pooled or len(rows) < fewest_rows:
            raise ValueError(
                f"The columns {axes} do not tell the experiments apart. "
                "Keep the sweep's own, and add one where you join different sweeps."
            )
        first = rows.iloc[0]
        samples[key] = _Sample(
            scores=rows[f"final_{score}"].to_numpy(float),
            capped=rows["capped"].mean(),
            seed=int(first.get("seed", 0)),
            score=score,
            optimum=first["optimum"],
            lower_bound=first["lower_bound"],
        )
    return axes, samples


def _baseline(
    key: Key, axes: list[str], baseline: Any, samples: Mapping[Key, _Sample]
) -> _Sample:
    """The sample that differs from this one only in what `baseline` names."""
    wanted = baseline if isinstance(baseline, Mapping) else {axes[0]: baseline}
    places = [axes.index(one_of("column", axis, axes)) for axis in wanted]
    other = tuple(
        as_label(wanted[axis]) if axis in wanted else value
        for axis, value in zip(axes, key, strict=True)
    )
    if other not in samples:
        known = dict.fromkeys(str(each[place]) for each in samples for place in places)
        advice = suggestion(baseline, known)
        raise ValueError(f"Unknown baseline {baseline!r} for {key}. {advice}")
    return samples[other]


def as_label(value: Any) -> Any:
    """np.arange, read_csv and float32 all leave wrong last digits."""
    is_float = isinstance(value, float | np.floating)
    return float(f"{float(str(value)):.12g}") if is_float else value


def _holm(p_values: pd.Series) -> pd.Series:
    """The least is multiplied by their number, the next by one fewer, and so on."""
    tested = p_values.dropna().sort_values()
    corrected = tested * np.arange(len(tested), 0, -1)
    return corrected.cummax().clip(upper=1).reindex(p_values.index)
