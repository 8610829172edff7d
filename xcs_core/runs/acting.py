"""Making and loading results, each with the actor that makes its agents' runs."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..results.agent import Agent, View
from ..results.result import Result
from ..results.storage import read_archive
from ..settings import Schedule
from ..variants.base import parameters_of, source_of
from .checking import check_job, runner_of
from .jobs import Job
from .parallel import run_all


def run_job(
    job: Job, runs: int, n_jobs: int | None = None, progress: bool = True
) -> Result:
    check_job(job, runs, n_jobs)
    runner = runner_of(job)
    runner.prepare()
    kept = job.place.kept()
    logs = run_all(runner, int(runs), n_jobs, progress)
    if not job.frozen:
        job.place.check_rewards(max(log.largest_reward for log in logs))

    kind = "fresh"
    if job.rules is not None:
        kind = "frozen" if job.frozen else "continued"
    return Result(
        job.learner,
        kept,
        job.settled_schedule,
        int(job.seed),
        logs,
        actor_of(job),
        kind,
        implementation=type(job.variant).__name__ if job.variant else "",
        parameters=parameters_of(job.variant),
        source=source_of(job.variant),
        _own_methods=tuple(runner.own_methods()),
    )


def load_result(path: str | os.PathLike[str]) -> Result:
    """Read what `Result.save` wrote, in this release or an earlier one.

    Args:
        path: the file.

    Returns:
        The result.
    """
    return Result(**read_archive(path), _actor=Actor())


@dataclass(frozen=True)
class Actor:
    """Acts as an agent's learner would. `variant` is None once the class is gone."""

    variant: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Actor, ()  # a pickle opens without the class

    def __deepcopy__(self, _: object) -> "Actor":
        return self

    def run(
        self,
        agent: Agent,
        methods: Sequence[str],
        runs: int = 1,
        n_jobs: int | None = None,
        **experiment: Any,
    ) -> Result:
        return run_job(self._job(agent, methods, **experiment), runs, n_jobs)

    def views(
        self, agent: Agent, methods: Sequence[str], situations: list[str]
    ) -> list[View]:
        job = self._job(agent, methods)
        return runner_of(job).views(situations)

    def _job(self, agent: Agent, methods: Sequence[str], **experiment: Any) -> Job:
        """It is the variant's, if that has any of these methods."""
        own = [name for name in methods if name in agent._own_methods]
        if own and self.variant is None:
            raise ValueError(
                f"{agent.implementation} has its own {own[0]}, and a loaded result "
                "does not have the class. Run that learner again with the result's "
                "settings and seed, which gives the same rules."
            )
        job = Job(
            agent.learner, agent.maze, Schedule(), 0, rules=agent._rules, frozen=True
        )
        return replace(job, variant=self.variant if own else None, **experiment)


def actor_of(job: Job) -> Actor:
    variant = runner_of(job).copy_of_variant()
    if variant and not job.frozen:
        variant._problems_before = job.problems
    return Actor(variant)
