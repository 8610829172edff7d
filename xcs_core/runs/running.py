"""`run`: a learner, a maze and a schedule in, a result out."""

from __future__ import annotations

from typing import Any

from ..mazes import Maze
from ..settings import Learner, Schedule
from .jobs import Job, check_types
from .keeping import run_or_load, shared_folder
from .results import Result, run_job
from .rules import rules_from_table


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
    If XCS_CORE_CACHE names a folder, runs that start without rules are kept there and not run again.
    """
    schedule = Schedule() if schedule is None else schedule
    check_types(learner, maze, schedule)
    if rules is None:
        return run_or_load(
            Job(learner, maze, schedule, seed, record_steps), runs, shared_folder(), n_jobs, progress
        )
    rules = rules_from_table(rules, maze.input_bits, learner.memory_bits)
    return run_job(Job(learner, maze, schedule, seed, record_steps, rules), runs, n_jobs, progress)
