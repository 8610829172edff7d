"""Sweeps: a grid of settings in, one tidy table out."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from typing import Any

import pandas as pd

from .. import checks, limits
from ..mazes import Maze, load_maze, lower_bound, optimum_or_nan
from ..mazes.maze import Noise, slippery_cells
from ..results.comparing import MEASURED
from ..results.result import Result, mean_or_nan
from ..settings import LearnerSettings, Schedule
from ..variants.base import Variant, parameters_of, varied
from .jobs import Job, check_job, job_for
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
    last: int = 500,
    folder: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run every combination in `grid`, and return a row per combination and run.

    The grid's names are settings of a learner or the schedule, a variant's parameters, the arguments of
    `with_noise`, `maze`, `slip` or `seed`. Learners by label, or a list of seeds, add a column of their
    own. Given a `folder`, finished combinations are kept there and not run again.
    """
    learners = dict(learner) if isinstance(learner, Mapping) else {"": learner}
    if not learners:
        raise ValueError("There is no learner to sweep. Give one, or several by label.")
    grid = {} if grid is None else grid
    if not isinstance(grid, Mapping):
        raise TypeError(
            f"grid must map names to lists, such as {{'slip': [0, 0.5]}}, not {grid!r}."
        )
    if isinstance(seed, Iterable):
        if "seed" in grid:
            raise ValueError(
                "There are two lists of seeds. Give one, as seed= or in the grid."
            )
        grid, seed = {**grid, "seed": seed}, 0
    bases = {
        name: job_for(each, maze, schedule, seed) for name, each in learners.items()
    }
    for base in bases.values():
        check_job(base, 1, n_jobs)
    checks.whole_number("last", last, 1, limits.PROBLEMS_TIMES_RUNS)
    cells = list(product(bases, _combinations(list(bases.values()), grid)))
    jobs = [_job(bases[name], cell) for name, cell in cells]
    for job in jobs:
        check_job(job, runs)
    runs = int(runs)
    if len(jobs) * runs > limits.SWEEP_ROWS:
        raise ValueError(
            f"The sweep has {len(jobs) * runs:,} runs, past the limit of {limits.SWEEP_ROWS:,}."
        )

    rows = []
    for (name, cell), job in with_progress(
        list(zip(cells, jobs, strict=True)), "combinations", progress
    ):
        result = run_or_load(
            job, runs, None if folder is None else Path(folder), n_jobs, progress
        )
        label = {"learner": name} if isinstance(learner, Mapping) else {}
        label |= {
            axis: job.maze.name if axis == "maze" else value
            for axis, value in cell.items()
        }
        rows += [label | row for row in _summarise(result, last)]
    return pd.DataFrame(rows)


def _combinations(
    bases: list[Job], grid: Mapping[str, Iterable[Any]]
) -> list[dict[str, Any]]:
    base = bases[0]
    settings = {
        name: None for job in bases for name in vars(job.learner) | vars(job.schedule)
    }
    own = {name: None for job in bases for name in parameters_of(job.variant)}
    known, axes = ["maze", "slip", "seed", *Noise._fields, *settings, *own], {}
    for name, values in grid.items():
        if known.count(name) > 1 or (name in ("learner", *MEASURED) and name in own):
            raise ValueError(
                f"The parameter {name!r} has the name of a setting or a column. Rename it."
            )
        if name not in known:
            raise TypeError(
                f"The grid has an unknown setting {name!r}. {checks.suggestion(name, known)}"
            )
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        axes[name] = list(islice(values, limits.SWEEP_CELLS + 1)) if is_list else []
        if not axes[name]:
            raise ValueError(
                f"The grid needs a list of values for {name}, not {values!r}."
            )
    if len(bases) * math.prod(map(len, axes.values())) > limits.SWEEP_CELLS:
        raise ValueError(
            f"The grid has more combinations than the limit of {limits.SWEEP_CELLS:,}."
        )
    if "maze" in axes:
        if (
            any(base.maze.slips)
            and "slip" not in axes
            and not all(isinstance(m, Maze) for m in axes["maze"])
        ):
            raise ValueError(
                "Mazes named in the grid have no slip. Put slip in the grid too, or give Mazes."
            )
        like_the_first: Any = {
            "slip_model": base.maze.slip_model,
            "noise": base.maze.noise,
        }
        mazes = [
            m if isinstance(m, Maze) else replace(load_maze(m), **like_the_first)
            for m in axes["maze"]
        ]
        axes["maze"] = _named_apart(mazes)
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _named_apart(mazes: list[Maze]) -> list[Maze]:
    """Mazes that share a name get their place in the list, so that the table does not pool them."""
    names = Counter(maze.name for maze in mazes)
    return [
        m if names[m.name] == 1 else replace(m, name=f"{m.name} [{i}]")
        for i, m in enumerate(mazes)
    ]


def _job(base: Job, cell: dict[str, Any]) -> Job:
    def changed(settings: Any) -> Any:
        return settings.replace(
            **{name: cell[name] for name in cell.keys() & vars(settings).keys()}
        )

    maze = cell.get("maze", base.maze)
    if "slip" in cell:
        maze = maze.with_slip(cell["slip"], cells=slippery_cells(maze) or None)
    maze = maze.with_noise(
        *(cell.get(name, value) for name, value in maze.noise._asdict().items())
    )
    learner, own = (
        changed(base.learner),
        cell.keys() & parameters_of(base.variant).keys(),
    )
    variant = base.variant and varied(
        base.variant, learner, {name: cell[name] for name in own}
    )
    return Job(
        learner,
        maze,
        changed(base.schedule),
        cell.get("seed", base.seed),
        variant=variant,
    )


def _summarise(result: Result, last: int) -> list[dict[str, Any]]:
    return [
        {
            "run": run,
            "final_steps": steps,
            "capped": mean_or_nan(
                log.problems["capped"][~log.problems["learning"]][-last:]
            ),
            "macroclassifiers": len(log.rules),
            "optimum": optimum_or_nan(result.maze),
            "lower_bound": lower_bound(result.maze),
        }
        for run, (steps, log) in enumerate(
            zip(result.final_steps(last), result._logs, strict=True)
        )
    ]
