"""An experiment as a value, and the checks that it passes before any computing."""

import pickle
from dataclasses import dataclass
from typing import Any

from .. import checks, limits
from ..engine.layout import MOVES, Array
from ..mazes import Maze
from ..mazes.sampling import table_inputs
from ..settings import XCS, LearnerSettings, QLearning, Schedule, action_counts
from ..variants import by_value
from ..variants.base import Variant, check_names, modules_of
from ..variants.compiled.building import Compiled
from ..variants.plain.xcs import PlainXCS


@dataclass(frozen=True, eq=False)
class Job:
    """Everything that decides a run, apart from its number."""

    learner: LearnerSettings
    maze: Maze
    schedule: Schedule
    seed: int
    record_steps: int = 0
    rules: Array = None
    frozen: bool = False
    start: int = -1
    snapshots: tuple[int, ...] = ()
    variant: Variant | None = None  # `learner` is its settings

    @property
    def problems(self) -> int:
        return self.schedule.problems + self.schedule.final_tests

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the user's code itself: its own import may be out of date."""
        return _received, (by_value.dumps(vars(self), modules_of(self.variant)),)


def _received(pickled: bytes) -> Job:
    return Job(**pickle.loads(pickled))


def job_for(
    learner: LearnerSettings | Variant, maze: Maze, schedule: Schedule | None, seed: int
) -> Job:
    if schedule is None:
        schedule = Schedule()
    if isinstance(learner, Variant):
        job = Job(learner.settings, maze, schedule, seed, variant=as_it_is(learner))
    else:
        job = Job(learner, maze, schedule, seed)
    _check_types(job)
    return job


def as_it_is(variant: Variant) -> Variant:
    """What runs in a variant's name. A CompiledXCS's code is taken at this moment."""
    check_names(variant)
    return variant if isinstance(variant, PlainXCS | Compiled) else Compiled(variant)


def check_job(job: Job, runs: int, n_jobs: int | None = -1) -> None:
    _check_types(job)
    checks.whole_number("runs", runs, 1, limits.RUNS)
    checks.whole_number("seed", job.seed, 0, limits.SEED)
    checks.whole_number("record_steps", job.record_steps, 0, limits.PROBLEMS_TIMES_RUNS)
    if n_jobs is not None:
        checks.whole_number("n_jobs", n_jobs, -limits.RUNS, limits.RUNS)
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0. Use -1 for every core.")
    _check_size(job, int(runs))
    if isinstance(job.learner, XCS) and job.rules is not None:
        may_overflow = job.frozen or isinstance(job.variant, PlainXCS)
        _check_rules(job.rules, job.learner, may_overflow)


def _check_types(job: Job) -> None:
    for name, kinds, example in (
        ("learner", (XCS, QLearning), 'XCS.preset("lanzi1999_v2")'),
        ("maze", Maze, 'load_maze("maze4")'),
        ("schedule", Schedule, "Schedule(problems=4000)"),
    ):
        value = getattr(job, name)
        if not isinstance(value, kinds):
            raise TypeError(f"{name} must be something like {example}, not {value!r}.")


def _check_rules(rules: Array, learner: XCS, may_overflow: bool) -> None:
    actions = action_counts(learner)[1]
    if not all(0 <= action < actions for action in rules["action"]):
        raise ValueError(
            "These rules have null moves or internal actions, "
            "which this learner has not."
        )
    copies = int(rules["numerosity"].sum())
    if copies > learner.population_size and not may_overflow:
        raise ValueError(
            f"The rules' numerosities add up to {copies:,}, "
            f"but population_size is {learner.population_size:,}."
        )


def _check_size(job: Job, runs: int) -> None:
    """Refuse what would not fit in memory, before any of it is allocated."""
    _at_most("problems × runs", job.problems * runs, limits.PROBLEMS_TIMES_RUNS)

    if isinstance(job.learner, XCS):
        rules = job.learner.population_size
    else:
        rules = len(table_inputs(job.maze)) * MOVES
    _at_most("rules × runs", rules * runs, limits.RULES_TIMES_RUNS)
    in_snapshots = rules * runs * len(job.snapshots)
    _at_most("rules × runs × snapshots", in_snapshots, limits.RULES_TIMES_RUNS)

    recorded_problems = min(int(job.record_steps), job.problems)
    steps = recorded_problems * job.schedule.max_steps * runs
    _at_most("record_steps × max_steps × runs", steps, limits.RECORDED_STEPS)


def _at_most(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"{what} is {size:,}, past the limit of {limit:,}.")
