"""Sweeps: a grid of settings in, one tidy table out."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from .. import checks, limits
from ..results.comparing import as_label
from ..settings import LearnerSettings, Schedule
from ..variants.base import Variant
from .checking import job_for
from .grids import Combination, checked_axes, combinations, job_at
from .jobs import Job
from .keeping import experiment_id, run_or_load
from .progress import with_progress

# Its labels, its number of runs, and what makes and measures them.
Experiment = tuple[dict[Any, Any], int, Callable[[], dict[str, Any]]]


def sweep(
    learner: LearnerSettings | Variant | Mapping[str, LearnerSettings | Variant],
    maze: Any,
    schedule: Schedule | None = None,
    *,
    grid: Mapping[str, Iterable[Any]] | None = None,
    runs: int = 30,
    seed: int | Iterable[int] = 0,
    n_jobs: int | None = None,
    last: int | None = None,
    folder: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run every combination of some settings.

    Args:
        learner: as in `run`, or several by label.
        maze, schedule, runs, n_jobs, progress: as in `run`.
        grid: lists of values, by name: a setting of the learner or the schedule, a
            variant's parameter, an argument of `with_noise`, "maze", "slip" or "seed".
        seed: as in `run`, or a list of seeds.
        last: how many tests to score, as in `Result.final_steps`.
        folder: finished combinations are kept there, and not run again.

    Returns:
        A row per combination and run, which `compare` takes.
    """
    learners = dict(learner) if isinstance(learner, Mapping) else {"": learner}
    if not learners:
        raise ValueError("There is no learner to sweep. Give one, or several by label.")
    if last is not None:
        checks.whole_number("last", last, 1, limits.PROBLEMS_TIMES_RUNS)
    runs = checks.whole_number("runs", runs, 1, limits.RUNS)
    grid, seed = _seeds_in_the_grid(grid, seed)
    bases = {
        label: job_for(each, maze, schedule, seed) for label, each in learners.items()
    }
    axes = checked_axes(grid, list(bases.values()), runs)
    kept_in = None if folder is None else Path(folder)

    def measure(base: Job, combination: Combination) -> dict[str, Any]:
        job = job_at(base, combination)
        name = f"{experiment_id(job, last)[:8]} seed {job.seed}"
        result = run_or_load(job, runs, kept_in, n_jobs, progress)
        score = job.place.score
        return {
            "final_steps": result.final_steps(last),
            "capped": result._final_mean("capped", last),
            "macroclassifiers": [len(log.rules) for log in result._logs],
            f"final_{score}": result._final_mean(score, last),
            **job.place.yardsticks(),
            "run_id": [f"{name} run {run}" for run in range(runs)],
        }

    experiments = []
    for label, combination in product(bases, combinations(axes)):
        labels = {"learner": label} if isinstance(learner, Mapping) else {}
        labels |= {name: as_label(value) for name, value in combination.items()}
        if "maze" in labels:
            labels["maze"] = combination["maze"].name
        experiments.append((labels, runs, partial(measure, bases[label], combination)))
    return tabulate(experiments, progress)


def tabulate(
    experiments: Sequence[Experiment],
    progress: bool = True,
) -> pd.DataFrame:
    """A row per experiment and run: its labels, its number, and what was measured."""
    tables = []
    for labels, runs, measure in with_progress(experiments, "experiments", progress):
        table = pd.DataFrame([labels | {"run": run} for run in range(runs)])
        tables.append(table.assign(**measure()))
    return pd.concat(tables, ignore_index=True)


def _seeds_in_the_grid(
    grid: Mapping[str, Iterable[Any]] | None, seed: int | Iterable[int]
) -> tuple[Mapping[str, Iterable[Any]], int]:
    """A list of seeds becomes a part of the grid, and a single one stays apart."""
    if grid is None:
        grid = {}
    if not isinstance(grid, Mapping):
        raise TypeError(
            f"grid must map names to lists, such as {{'slip': [0, 0.5]}}, not {grid!r}."
        )
    if not isinstance(seed, Iterable):
        return grid, seed
    if "seed" in grid:
        raise ValueError(
            "There are two lists of seeds. Give one, as seed= or in the grid."
        )
    return {**grid, "seed": seed}, 0
