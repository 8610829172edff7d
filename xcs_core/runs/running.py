"""`run`: a learner, a maze and a schedule in, a result out."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from .. import checks, limits
from ..engine.layout import Array
from ..mazes import Maze
from ..mazes.notices import warn_user
from ..results.result import Result
from ..results.rules import rule_type, rules_from_table, sensor_part
from ..settings import LearnerSettings, Schedule
from ..variants.base import Variant
from .jobs import job_for
from .keeping import run_or_load, shared_folder


def run(
    learner: LearnerSettings | Variant,
    maze: Maze,
    schedule: Schedule | None = None,
    runs: int = 30,
    seed: int = 0,
    n_jobs: int | None = -1,
    *,
    rules: Any = None,
    record_steps: int = 0,
    snapshots: Iterable[int] = (),
    progress: bool = True,
) -> Result:
    """Let a learner loose in a maze, `runs` times over.

    Run k depends on (seed, k) alone, whatever `runs`, `n_jobs` or joblib's backend are.
    `rules` is a table of rules to start from, in the form that `Result.population` gives.
    `record_steps` keeps every step of that many final problems, for `Result.recorded_steps`.
    `snapshots` keeps the population after each of these numbers of problems, for `Result.snapshots`.
    If XCS_CORE_CACHE names a folder, the engine's runs from no rules are kept there and not run again.
    """
    job = job_for(learner, maze, schedule, seed)
    if rules is not None:
        job = replace(
            job,
            rules=rules_from_table(rules, maze, job.learner, rule_type(job.variant)),
        )
        _warn_of_strangers(job.rules, maze, job.learner.memory_bits)
    job = replace(
        job, record_steps=record_steps, snapshots=_moments(snapshots, job.schedule)
    )
    return run_or_load(
        job, runs, shared_folder() if rules is None else None, n_jobs, progress
    )


def _warn_of_strangers(rules: Array, maze: Maze, memory_bits: int) -> None:
    if maze.noise.sensors or not len(
        rules
    ):  # noisy sensors give inputs that no cell has
        return
    care, value = sensor_part(rules, maze, memory_bits)
    if not any(np.any(each & care == value) for each in set(maze.inputs)):
        advice = "Sensors read 00 for empty, 10 for an obstacle and 11 for food, clockwise from north."
        warn_user(
            f"None of these {len(rules):,} rules matches any cell of {maze.name}.",
            UserWarning,
            advice,
        )


def _moments(snapshots: Iterable[int], schedule: Schedule) -> tuple[int, ...]:
    if isinstance(snapshots, str) or not isinstance(snapshots, Iterable):
        raise ValueError(
            f"snapshots must list numbers of problems, as in [10, 100], not {snapshots!r:.80}."
        )
    moments = list(islice(snapshots, limits.SNAPSHOTS + 1))
    if len(moments) > limits.SNAPSHOTS:
        raise ValueError(
            f"There are more snapshots than the limit of {limits.SNAPSHOTS:,}."
        )
    last = schedule.problems + schedule.final_tests
    return tuple(
        sorted(
            {
                checks.whole_number("Each of snapshots", each, 1, last)
                for each in moments
            }
        )
    )
