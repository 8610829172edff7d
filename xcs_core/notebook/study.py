"""`Study`, which the notebooks of version 1.0 are written with. Today's notebooks call `xc.run`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..mazes import Maze
from ..replication import wide
from ..replication.papers import claim
from ..replication.readings import PRESETS, Reading
from ..runs.jobs import Job
from ..runs.keeping import key, run_or_load, shared_folder
from ..runs.results import Result
from ..settings import Learner, QLearning, Schedule
from .parameters import read_parameters
from .studies import from_store
from .verdicts import report


def Study(year: int, **parameters: object) -> _Study:
    requests = read_parameters(parameters)
    return _Study(PRESETS[year][0], requests["seed"], requests["runs"], requests, year=year)


@dataclass(frozen=True)
class _Study(Reading):
    year: int = 1999
    finished: dict[str, Result] = field(default_factory=dict)

    def readings(self) -> dict[str, _Study]:
        labels = ("as stated", "all actions covered" if self.year == 1999 else "λ-returns")
        return {
            label: self.varied(preset=name) for label, name in zip(labels, PRESETS[self.year], strict=True)
        }

    def both(self, experiment: Callable[[_Study], Any]) -> dict[str, Any]:
        return {label: experiment(reading) for label, reading in self.readings().items()}

    def run(
        self,
        maze: Maze,
        *,
        schedule: Schedule | None = None,
        runs: int | None = None,
        record_steps: int = 0,
        **changes: Any,
    ) -> Result:
        return self.run_learner(self.learner(maze, **changes), maze, schedule, runs, record_steps)

    def q_learning(self, maze: Maze) -> Result:
        return self.run_learner(QLearning(), maze)

    def run_learner(
        self,
        learner: Learner,
        maze: Maze,
        schedule: Schedule | None = None,
        runs: int | None = None,
        record_steps: int = 0,
    ) -> Result:
        job = Job(learner, maze, schedule or self.schedule(maze), self.seed, record_steps)
        return self._once(job, runs or self.runs)

    def table(self, _name: str, cells: Iterable[wide.Scoring] | Reading) -> pd.DataFrame:
        recompute = self.given("recompute", False)
        if isinstance(cells, Reading):
            return from_store(lambda scores: wide.distance_table(scores, cells), recompute)
        return from_store(lambda scores: wide.score_table(scores, cells), recompute)

    def verdicts(self, *names: str) -> None:
        for each in map(claim, names):
            judgements = []
            for reading in self.readings().values():
                experiments = each.experiments.items()
                results = {label: self._once(reading.job(e), reading.runs_of(e)) for label, e in experiments}
                judgements.append(each.judge(results, preset=reading.preset))
            report(judgements, self.requests)

    def _once(self, job: Job, runs: int) -> Result:
        if (name := key(job, runs)) not in self.finished:
            self.finished[name] = run_or_load(job, runs, shared_folder())
        return self.finished[name]
