"""Independent runs, in parallel, that an interrupt stops at once."""

from __future__ import annotations

import threading
import uuid
from functools import cache
from typing import Any

from joblib import Parallel, delayed

from . import checks, limits
from .engine.layout import REWARD
from .mazes import Maze, warn_if_food_is_far
from .progress import notice_if_slow, progress_bar
from .results import Result
from .rules import rules_from_table
from .settings import XCS, Learner, QLearning, Schedule, action_counts
from .simulation import Job, RunLog, check_size, simulate

COMPILING = "Compiling the learner. This takes about half a minute, and only the first time."


def run(
    learner: Learner,
    maze: Maze,
    schedule: Schedule | None = None,
    runs: int = 30,
    seed: int = 0,
    n_jobs: int = -1,
    *,
    rules: Any = None,
    record_steps: int = 0,
    progress: bool = True,
) -> Result:
    """Let a learner loose in a maze, `runs` times over.

    Run k depends on (seed, k) alone, whatever `runs`, `n_jobs` or joblib's backend are.
    `rules` is a table of rules to start from, in the form that `Result.population` gives.
    `record_steps` keeps every step of that many final problems, for `Result.recorded_steps`.
    """
    schedule = Schedule() if schedule is None else schedule
    if rules is not None:
        _check_types(learner, maze, schedule)
        rules = rules_from_table(rules, maze.input_bits, learner.memory_bits)
    job = Job(learner, maze, schedule, seed, record_steps, rules)
    return run_job(job, runs, n_jobs, progress)


def check_job(job: Job, runs: int, n_jobs: int = -1) -> None:
    _check_types(job.learner, job.maze, job.schedule)
    checks.whole_number("runs", runs, 1, limits.RUNS)
    checks.whole_number("seed", job.seed, 0, limits.SEED)
    checks.whole_number("record_steps", job.record_steps, 0, limits.PROBLEMS_TIMES_RUNS)
    if checks.whole_number("n_jobs", n_jobs, -limits.RUNS, limits.RUNS) == 0:
        raise ValueError("n_jobs cannot be 0. Use -1 for every core.")
    check_size(job.learner, job.maze, job.schedule, int(runs), int(job.record_steps))
    if isinstance(job.learner, XCS) and job.rules is not None:
        if not all(0 <= action < action_counts(job.learner)[1] for action in job.rules["action"]):
            raise ValueError("These rules have null moves or internal actions, which this learner has not.")
        given, room = int(job.rules["numerosity"].sum()), job.learner.population_size
        if given > room:
            raise ValueError(f"The rules' numerosities add up to {given:,}, but population_size is {room:,}.")


def run_job(job: Job, runs: int, n_jobs: int = -1, progress: bool = True) -> Result:
    check_job(job, runs, n_jobs)
    runs, n_jobs = int(runs), int(n_jobs)
    if isinstance(job.learner, XCS) and not job.frozen:
        warn_if_food_is_far(job.maze, job.learner.gamma, job.learner.error_threshold, REWARD)
    _compile(XCS() if isinstance(job.learner, XCS) else QLearning())
    problems, token, logs = job.schedule.problems + job.schedule.final_tests, uuid.uuid4().hex, []
    with progress_bar(runs * problems, "problems", progress) as bar:
        watch = _WATCHES[token] = _Watch(runs, bar)
        try:
            parallel = Parallel(n_jobs=n_jobs if runs > 1 else 1, prefer="threads", return_as="generator")
            for index, log in enumerate(parallel(delayed(_work)(job, k, token) for k in range(runs))):
                logs.append(log)
                watch.report(index, problems)
        finally:
            watch.stopped = True
            del _WATCHES[token]
    kind = "frozen" if job.frozen else "fresh" if job.rules is None else "continued"
    return Result(job.learner, job.maze, job.schedule, int(job.seed), tuple(logs), kind)


class _Watch:
    """The link between a call of `run` and its workers in the same process."""

    def __init__(self, runs: int, bar: Any) -> None:
        self.done, self.bar, self.stopped, self.lock = [0] * runs, bar, False, threading.Lock()

    def report(self, run: int, problems: int) -> bool:
        with self.lock:
            if self.bar is not None and not self.stopped:
                self.bar.update(problems - self.done[run])
            self.done[run] = problems
        return not self.stopped


# Tasks carry a token instead of the watch, so that they can be pickled and sent to another machine.
_WATCHES: dict[str, _Watch] = {}


def _work(job: Job, run: int, token: str) -> RunLog:
    watch = _WATCHES.get(token)
    return simulate(job, run, lambda problems: watch is None or watch.report(run, problems))


@cache
def _compile(learner: Learner) -> None:
    """Compile on the calling thread, where an interrupt can reach it."""
    with notice_if_slow(COMPILING):
        simulate(Job(learner, Maze((".F",)), Schedule(problems=1), 0), 0)


def is_compiled() -> bool:
    return _compile.cache_info().currsize > 0


def _check_types(learner: object, maze: object, schedule: object) -> None:
    for name, value, kinds, example in (
        ("learner", learner, (XCS, QLearning), 'XCS.preset("lanzi1999")'),
        ("maze", maze, Maze, 'load_maze("maze4")'),
        ("schedule", schedule, Schedule, "Schedule(problems=4000)"),
    ):
        if not isinstance(value, kinds):
            raise TypeError(f"{name} must be something like {example}, not {value!r}.")
