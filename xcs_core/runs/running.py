"""`run`: a learner, a maze and a schedule in, a result out."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from .. import checks, limits
from ..results.result import Result
from ..results.rules import rules_from_table
from ..settings import LearnerSettings, Schedule
from ..variants.base import Variant
from .checking import job_for, runner_of
from .keeping import run_or_load, shared_folder


def run(
    learner: LearnerSettings | Variant,
    maze: Any,
    schedule: Schedule | None = None,
    runs: int = 30,
    seed: int = 0,
    n_jobs: int | None = None,
    *,
    rules: Any = None,
    record_steps: int = 0,
    snapshots: Iterable[int] = (),
    progress: bool = True,
) -> Result:
    """Let a learner learn, in several independent runs.

    If XCS_CORE_CACHE names a folder, the engine's runs in a maze from no rules are kept
    there, and are not run again.

    Args:
        learner: an `XCS`, a `QLearning`, or a variant.
        maze: a `Maze`, a `Task`, or what a `Task` is made of.
        schedule: how many problems a run has. By default `Schedule()`.
        runs: how many runs.
        seed: run k depends on (seed, k) alone, whatever `runs` and the workers are.
        n_jobs: how many workers. By default joblib's setting, or else one for each
            core.
        rules: classifiers to start from, in a table like that of `Result.population`.
        record_steps: keep every step of this many final problems.
        snapshots: keep the population after each of these numbers of problems.
        progress: show a bar, in a terminal or a live notebook.

    Returns:
        The result, with every run's log and final classifiers.
    """
    job = job_for(learner, maze, schedule, seed)
    moments = _moments(snapshots, job.problems)
    job = replace(job, record_steps=record_steps, snapshots=moments)
    if rules is not None:
        given = rules_from_table(
            rules, job.maze, job.learner, runner_of(job).rule_type()
        )
        if len(given):
            job.place.check_conditions(given, job.learner.memory_bits)
        job = replace(job, rules=given)
    must_run = rules is not None or runner_of(job).runs_python
    folder = None if must_run else shared_folder()
    return run_or_load(job, runs, folder, n_jobs, progress)


def _moments(snapshots: Iterable[int], problems: int) -> tuple[int, ...]:
    if isinstance(snapshots, str) or not isinstance(snapshots, Iterable):
        raise ValueError(
            "snapshots must list numbers of problems, as in [10, 100], "
            f"not {snapshots!r:.80}."
        )
    asked = list(islice(snapshots, limits.SNAPSHOTS + 1))
    if len(asked) > limits.SNAPSHOTS:
        raise ValueError(
            f"There are more snapshots than the limit of {limits.SNAPSHOTS:,}."
        )
    moments = {
        checks.whole_number("Each of snapshots", moment, 1, problems)
        for moment in asked
    }
    return tuple(sorted(moments))
