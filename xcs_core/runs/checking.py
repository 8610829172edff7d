"""From a user's arguments to a job and its runner, with every check before the work."""

from typing import Any

from .. import checks, limits
from ..settings import XCS, LearnerSettings, QLearning, Schedule
from ..tasks.places import maze_or_task
from ..variants.base import Variant
from ..variants.compiled.xcs import CompiledXCS
from ..variants.plain.xcs import PlainXCS
from .jobs import Job, Runner
from .plain_runs import PlainRunner
from .simulation import CompiledRunner, TableRunner, XCSRunner

RUNNERS: dict[type, type[Runner]] = {
    XCS: XCSRunner,
    QLearning: TableRunner,
    CompiledXCS: CompiledRunner,
    PlainXCS: PlainRunner,
}


def runner_of(job: Job) -> Runner:
    for kind in type(job.variant or job.learner).__mro__:
        if kind in RUNNERS:
            return RUNNERS[kind](job)
    raise TypeError(
        'learner must be something like XCS.preset("lanzi1999_v3"), '
        f"not {job.learner!r}."
    )


def job_for(
    learner: LearnerSettings | Variant, maze: Any, schedule: Schedule | None, seed: int
) -> Job:
    maze = maze_or_task(maze)
    if schedule is None:
        schedule = Schedule()
    if isinstance(learner, Variant):
        job = Job(learner.settings, maze, schedule, seed, variant=learner)
    else:
        job = Job(learner, maze, schedule, seed)
    check_job(job, 1)
    return job


def check_job(job: Job, runs: int, n_jobs: int | None = None) -> None:
    checks.of_kind("schedule", job.schedule, Schedule, "Schedule(problems=4000)")
    runs = checks.whole_number("runs", runs, 1, limits.RUNS)
    checks.whole_number("seed", job.seed, 0, limits.SEED)
    checks.whole_number("record_steps", job.record_steps, 0, limits.PROBLEMS_TIMES_RUNS)
    if n_jobs is not None:
        checks.whole_number("n_jobs", n_jobs, -limits.RUNS, limits.RUNS)
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0. Use -1 for every core.")
    rules = runner_of(job).check()
    bits = job.maze.input_bits + job.learner.memory_bits
    checks.at_most("The number of input and memory bits", bits, limits.CONDITION_BITS)

    # What would not fit in memory is refused before any of it is allocated.
    checks.at_most("problems × runs", job.problems * runs, limits.PROBLEMS_TIMES_RUNS)
    checks.at_most("rules × runs", rules * runs, limits.RULES_TIMES_RUNS)
    in_snapshots = rules * runs * len(job.snapshots)
    checks.at_most("rules × runs × snapshots", in_snapshots, limits.RULES_TIMES_RUNS)
    recorded_problems = min(int(job.record_steps), job.problems)
    steps = recorded_problems * job.max_steps * runs
    checks.at_most("record_steps × max_steps × runs", steps, limits.RECORDED_STEPS)
