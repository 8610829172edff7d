"""Sweeps: a grid of settings in, one tidy table out."""

import os
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from .. import checks, limits
from ..mazes import Maze, lower_bound, optimum_or_nan
from ..results.result import Result
from ..settings import LearnerSettings, Schedule
from ..variants.base import Variant
from .grids import checked_axes, combinations, job_at
from .jobs import check_job, job_for
from .keeping import run_or_load
from .progress import with_progress


def sweep(
    learner: LearnerSettings | Variant | Mapping[str, LearnerSettings | Variant],
    maze: Maze,
    schedule: Schedule | None = None,
    *,
    grid: Mapping[str, Iterable[Any]] | None = None,
    runs: int = 30,
    seed: int | Iterable[int] = 0,
    n_jobs: int | None = -1,
    last: int | None = None,
    folder: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run every combination in `grid`, and return a row per combination and run.

    The grid's names are settings of a learner or the schedule, a variant's parameters,
    the arguments of `with_noise`, `maze`, `slip` or `seed`. Learners by label, or a
    list of seeds, add a column of their own. `last` is that of `Result.final_steps`.
    Given a `folder`, finished combinations are kept there and not run again.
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
    for base in bases.values():
        check_job(base, 1, n_jobs)
    axes = checked_axes(grid, list(bases.values()), runs)
    kept_in = None if folder is None else Path(folder)

    rows = []
    experiments = list(product(bases, combinations(axes)))
    for label, combination in with_progress(experiments, "combinations", progress):
        job = job_at(bases[label], combination)
        result = run_or_load(job, runs, kept_in, n_jobs, progress)
        columns = {"learner": label} if isinstance(learner, Mapping) else {}
        columns |= combination
        if "maze" in columns:
            columns["maze"] = job.maze.name
        rows += [columns | row for row in _summary(result, last)]
    return pd.DataFrame(rows)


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


def _summary(result: Result, last: int | None) -> list[dict[str, Any]]:
    steps = result._final_mean("steps", last)
    capped = result._final_mean("capped", last)
    optimum = optimum_or_nan(result.maze)
    bound = lower_bound(result.maze)
    return [
        {
            "run": run,
            "final_steps": steps[run],
            "capped": capped[run],
            "macroclassifiers": len(log.rules),
            "optimum": optimum,
            "lower_bound": bound,
            "run_id": f"seed {result.seed} run {run}",
        }
        for run, log in enumerate(result._logs)
    ]
