"""`run`: a learner, a maze and a schedule in, a result out."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

from .. import checks, limits
from ..mazes import Maze
from ..plain.xcs import PlainXCS
from ..settings import Learner, Schedule
from .jobs import Job, check_types
from .keeping import run_or_load, shared_folder
from .results import Result
from .rules import rules_from_table


def run(
    learner: Learner | PlainXCS,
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
    schedule = Schedule() if schedule is None else schedule
    settings, plain = (learner.settings, learner) if isinstance(learner, PlainXCS) else (learner, None)
    check_types(settings, maze, schedule)
    given = None if rules is None else rules_from_table(rules, maze.input_bits, settings.memory_bits)
    job = Job(
        settings,
        maze,
        schedule,
        seed,
        record_steps,
        given,
        snapshots=_moments(snapshots, schedule),
        plain=plain,
    )
    return run_or_load(
        job, runs, shared_folder() if given is None and plain is None else None, n_jobs, progress
    )


def _moments(snapshots: Iterable[int], schedule: Schedule) -> tuple[int, ...]:
    if isinstance(snapshots, str) or not isinstance(snapshots, Iterable):
        raise ValueError(
            f"snapshots must list numbers of problems, such as [10, 100], not {snapshots!r:.80}."
        )
    moments = list(islice(snapshots, limits.SNAPSHOTS + 1))
    if len(moments) > limits.SNAPSHOTS:
        raise ValueError(f"There are more snapshots than the limit of {limits.SNAPSHOTS:,}.")
    last = schedule.problems + schedule.final_tests
    return tuple(sorted({checks.whole_number("Each of snapshots", each, 1, last) for each in moments}))
