"""An experiment as a value, and the checks that it passes before anything is computed."""

from dataclasses import dataclass

from .. import checks, limits
from ..engine.layout import MOVES, Array
from ..mazes import Maze
from ..mazes.sampling import table_inputs
from ..settings import XCS, LearnerSettings, QLearning, Schedule, action_counts
from ..variants.base import Variant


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


def job_for(
    learner: LearnerSettings | Variant, maze: Maze, schedule: Schedule | None, seed: int
) -> Job:
    settings, variant = (
        (learner.settings, learner) if isinstance(learner, Variant) else (learner, None)
    )
    job = Job(
        settings,
        maze,
        Schedule() if schedule is None else schedule,
        seed,
        variant=variant,
    )
    check_types(job.learner, job.maze, job.schedule)
    return job


def check_job(job: Job, runs: int, n_jobs: int | None = -1) -> None:
    check_types(job.learner, job.maze, job.schedule)
    checks.whole_number("runs", runs, 1, limits.RUNS)
    checks.whole_number("seed", job.seed, 0, limits.SEED)
    checks.whole_number("record_steps", job.record_steps, 0, limits.PROBLEMS_TIMES_RUNS)
    if (
        n_jobs is not None
        and checks.whole_number("n_jobs", n_jobs, -limits.RUNS, limits.RUNS) == 0
    ):
        raise ValueError("n_jobs cannot be 0. Use -1 for every core.")
    _check_size(job, int(runs))
    if isinstance(job.learner, XCS) and job.rules is not None:
        if not all(
            0 <= action < action_counts(job.learner)[1]
            for action in job.rules["action"]
        ):
            raise ValueError(
                "These rules have null moves or internal actions, which this learner has not."
            )
        given, room = int(job.rules["numerosity"].sum()), job.learner.population_size
        if given > room and not job.frozen:
            raise ValueError(
                f"The rules' numerosities add up to {given:,}, but population_size is {room:,}."
            )


def check_types(learner: object, maze: object, schedule: object) -> None:
    for name, value, kinds, example in (
        ("learner", learner, (XCS, QLearning), 'XCS.preset("lanzi1999_v2")'),
        ("maze", maze, Maze, 'load_maze("maze4")'),
        ("schedule", schedule, Schedule, "Schedule(problems=4000)"),
    ):
        if not isinstance(value, kinds):
            raise TypeError(f"{name} must be something like {example}, not {value!r}.")


def _check_size(job: Job, runs: int) -> None:
    """Refuse what would not fit in memory, before any of it is allocated."""
    learner, problems = job.learner, job.schedule.problems + job.schedule.final_tests
    rules = (
        learner.population_size
        if isinstance(learner, XCS)
        else len(table_inputs(job.maze)) * MOVES
    )
    recorded = min(int(job.record_steps), problems) * job.schedule.max_steps
    kept, per = (
        rules * runs * max(len(job.snapshots), 1),
        " × snapshots" * bool(job.snapshots),
    )
    for what, size, limit in (
        ("problems × runs", problems * runs, limits.PROBLEMS_TIMES_RUNS),
        (f"rules × runs{per}", kept, limits.RULES_TIMES_RUNS),
        ("record_steps × max_steps × runs", recorded * runs, limits.RECORDED_STEPS),
    ):
        if size > limit:
            raise ValueError(f"{what} is {size:,}, past the limit of {limit:,}.")
