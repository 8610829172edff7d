"""A sweep's grid: checking it before anything runs, and each combination's job."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from itertools import islice, product
from typing import Any

from .. import checks, limits
from ..mazes import Maze, load_maze
from ..mazes.maze import Noise, slippery_cells
from ..results.comparing import MEASURED
from ..tasks.places import Place, maze_or_task, place_of
from ..tasks.task import Task
from ..variants.base import parameters_of, varied
from .checking import check_job
from .jobs import Job

Axes = dict[str, list[Any]]
Combination = dict[str, Any]


def checked_axes(grid: Mapping[str, Any], bases: list[Job], runs: int) -> Axes:
    """The grid's lists, if every combination can be run with every learner's job."""
    _check_names(grid, bases)
    axes = {name: _listed(name, values) for name, values in grid.items()}
    count = len(bases) * math.prod(map(len, axes.values()))
    if count > limits.SWEEP_CELLS:
        raise ValueError(
            f"The grid has more combinations than the limit of {limits.SWEEP_CELLS:,}."
        )
    if count * runs > limits.SWEEP_ROWS:
        raise ValueError(
            f"The sweep has {count * runs:,} runs, "
            f"past the limit of {limits.SWEEP_ROWS:,}."
        )
    if "maze" in axes:
        axes["maze"] = _mazes(axes["maze"], bases[0].place, "slip" in axes)
    for slip in axes.get("slip", ()):
        checks.number("slip", slip, 0, 1)
    # No limit depends on the slip, and a large maze is slow to copy for each.
    others = {name: axes[name] for name in axes if name != "slip"}
    for base, combination in product(bases, combinations(others)):
        check_job(job_at(base, combination), runs)
    for name, values in axes.items():
        _refuse_repeats(name, values)
    return axes


def combinations(axes: Axes) -> Iterator[Combination]:
    for values in product(*axes.values()):
        yield dict(zip(axes, values, strict=True))


def job_at(base: Job, combination: Combination) -> Job:
    def changed(settings: Any) -> Any:
        return settings.replace(**_among(combination, vars(settings)))

    learner = changed(base.learner)
    variant = base.variant
    if variant is not None:
        variant = varied(variant, learner, _among(combination, parameters_of(variant)))
    maze = _changed_maze(combination.get("maze", base.maze), combination)
    seed = combination.get("seed", base.seed)
    return Job(learner, maze, changed(base.schedule), seed, variant=variant)


def _among(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: values[name] for name in names if name in values}


def _changed_maze(given: Maze | Task, combination: Combination) -> Maze | Task:
    noise = _among(combination, Noise._fields)
    if not noise and "slip" not in combination:
        return given
    maze = place_of(given).grid
    if "slip" in combination:
        maze = maze.with_slip(combination["slip"], cells=slippery_cells(maze) or None)
    return maze.with_noise(*maze.noise._replace(**noise)) if noise else maze


def _check_names(grid: Mapping[str, Any], bases: list[Job]) -> None:
    ours = dict.fromkeys(["maze", "seed", "slip", *Noise._fields])
    parameters: dict[str, Any] = {}
    for base in bases:
        ours |= vars(base.learner) | vars(base.schedule)
        parameters |= parameters_of(base.variant)
    for name in grid:
        if name in parameters and name in (*ours, "learner", *MEASURED):
            raise ValueError(
                f"The parameter {name!r} has the name of a setting or a column. "
                "Rename it."
            )
        if name not in ours | parameters:
            advice = checks.suggestion(name, ours | parameters)
            raise TypeError(f"The grid has an unknown setting {name!r}. {advice}")


def _listed(name: str, values: Any) -> list[Any]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str)
    listed = list(islice(values, limits.SWEEP_CELLS + 1)) if is_list else []
    if not listed:
        raise ValueError(f"The grid needs a list of values for {name}, not {values!r}.")
    return listed


def _refuse_repeats(name: str, values: list[Any]) -> None:
    value, count = Counter(values).most_common(1)[0]
    if count > 1:
        raise ValueError(
            f"The sweep has {name}={value!r} {count} times. That would give copies "
            "of the same runs, so give each value once."
        )


def _mazes(given: list[Any], base: Place, has_slips: bool) -> list[Any]:
    """What a name or a bare environment does not say, it gets from the sweep's own."""
    mazes = []
    for maze in given:
        if isinstance(maze, str | os.PathLike):
            first = base.grid
            if any(first.slips) and not has_slips:
                raise ValueError(
                    "Mazes named in the grid have no slip. "
                    "Put slip in the grid too, or give Mazes."
                )
            maze = load_maze(maze)
            maze = replace(maze, slip_model=first.slip_model, noise=first.noise)
        mazes.append(copy(maze_or_task(maze, **base.task_options())))

    # Mazes that share a name are numbered, so that the table does not pool them.
    names = Counter(maze.name for maze in mazes)
    for place, maze in enumerate(mazes):
        if names[maze.name] > 1:
            vars(maze)["name"] += f" [{place}]"
    return mazes
