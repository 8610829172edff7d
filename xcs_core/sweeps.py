"""Sweeps: a grid of settings in, one tidy table out."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import checks, limits
from .keeping import run_or_load
from .mazes import Maze, OptimumUnavailable, load_maze, lower_bound, optimal_steps
from .mazes.maze import slippery_cells
from .progress import progress_bar
from .results import Result, mean_or_nan
from .running import check_job
from .settings import Learner, Schedule
from .simulation import Job

if TYPE_CHECKING:
    import pandas as pd


def sweep(
    learner: Learner,
    maze: Maze,
    schedule: Schedule | None = None,
    *,
    grid: Mapping[str, Iterable[Any]],
    runs: int = 30,
    seed: int = 0,
    n_jobs: int = -1,
    last: int = 500,
    folder: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run every combination in `grid`, and return a row per combination and run.

    The grid's names are settings of the learner or the schedule, `maze` or `slip`. Every combination
    uses the same seed. Given a `folder`, finished combinations are kept there and not run again.
    """
    import pandas as pd

    base = Job(learner, maze, Schedule() if schedule is None else schedule, seed)
    check_job(base, 1, n_jobs)
    checks.whole_number("last", last, 1, limits.PROBLEMS_TIMES_RUNS)
    cells = _combinations(base, grid)
    jobs = [_job(base, cell) for cell in cells]
    for job in jobs:
        check_job(job, runs)
    runs = int(runs)
    if len(jobs) * runs > limits.SWEEP_ROWS:
        raise ValueError(f"The sweep has {len(jobs) * runs:,} runs, past the limit of {limits.SWEEP_ROWS:,}.")

    rows = []
    with progress_bar(len(jobs), "combinations", progress) as bar:
        for cell, job in zip(cells, jobs, strict=True):
            result = run_or_load(job, runs, None if folder is None else Path(folder), n_jobs, progress)
            label = {name: job.maze.name if name == "maze" else value for name, value in cell.items()}
            rows += [label | row for row in _summarise(result, last)]
            if bar is not None:
                bar.update()
    return pd.DataFrame(rows)


def _combinations(base: Job, grid: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    known = ["maze", "slip", *(each.name for each in (*fields(base.learner), *fields(base.schedule)))]
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must map names to lists, such as {{'slip': [0, 0.5]}}, not {grid!r}.")
    axes = {}
    for name, values in grid.items():
        if name not in known:
            raise TypeError(f"The grid has an unknown setting {name!r}. {checks.suggestion(name, known)}")
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        axes[name] = list(islice(values, limits.SWEEP_CELLS + 1)) if is_list else []
        if not axes[name]:
            raise ValueError(f"The grid needs a list of values for {name}, not {values!r}.")
    if math.prod(map(len, axes.values())) > limits.SWEEP_CELLS:
        raise ValueError(f"The grid has more combinations than the limit of {limits.SWEEP_CELLS:,}.")
    if "maze" in axes:
        if any(base.maze.slips) and "slip" not in axes and not all(isinstance(m, Maze) for m in axes["maze"]):
            raise ValueError("Mazes named in the grid have no slip. Put slip in the grid too, or give Mazes.")
        axes["maze"] = _named_apart([m if isinstance(m, Maze) else load_maze(m) for m in axes["maze"]])
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _named_apart(mazes: list[Maze]) -> list[Maze]:
    """Mazes that share a name get their place in the list, so that the table does not pool them."""
    names = Counter(maze.name for maze in mazes)
    return [m if names[m.name] == 1 else replace(m, name=f"{m.name} [{i}]") for i, m in enumerate(mazes)]


def _job(base: Job, cell: dict[str, Any]) -> Job:
    def changed(settings: Any) -> Any:
        return settings.replace(**{name: cell[name] for name in cell.keys() & vars(settings).keys()})

    maze = cell.get("maze", base.maze)
    if "slip" in cell:
        maze = maze.with_slip(cell["slip"], cells=slippery_cells(maze) or None)
    return replace(base, learner=changed(base.learner), maze=maze, schedule=changed(base.schedule))


def _summarise(result: Result, last: int) -> list[dict[str, Any]]:
    try:
        optimum = optimal_steps(result.maze)
    except OptimumUnavailable:
        optimum = math.nan
    return [
        {
            "run": run,
            "final_steps": steps,
            "capped": mean_or_nan(log.problems["capped"][~log.problems["learning"]][-last:]),
            "macroclassifiers": len(log.rules),
            "optimum": optimum,
            "lower_bound": lower_bound(result.maze),
        }
        for run, (steps, log) in enumerate(zip(result.final_steps(last), result._logs, strict=True))
    ]
