"""Running a paper's experiments, each of them once."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from ..keeping import key, run_or_load
from ..mazes import Maze
from ..presets import maze_settings
from ..results import Result
from ..settings import XCS, Learner, QLearning, Schedule
from ..simulation import Job
from .papers import Paper

Value = TypeVar("Value")
AS_STATED, DEPARTURE = "as stated", "all actions covered"

# Settings that do nothing until a feature is on.
NEEDS = {
    "estimate_noise": ("noise_start", "noise_update", "inherited_noise"),
    "specify": ("specify_experience", "specify_rate"),
    "memory_bits": ("internal_wildcards", "internal_action_wildcards", "crossover"),
}


@dataclass
class Experiments:
    """A paper's preset, schedule, seed and runs, with whatever the reader has asked for instead.

    `choices` change the preset's open choices; a key such as "Woods1 wildcards" applies in one maze.
    """

    paper: Paper
    preset: str
    seed: int = 0
    runs: int = 30
    requests: Mapping[str, Any] = field(default_factory=dict)
    choices: Mapping[str, Any] = field(default_factory=dict)
    finished: dict[str, Result] = field(default_factory=dict)
    altered: set[str] = field(default_factory=set)

    def varied(self, **changes: Any) -> Experiments:
        """A copy that shares the finished runs, and the record of what the reader altered."""
        return Experiments(**{each.name: getattr(self, each.name) for each in fields(Experiments)} | changes)

    def readings(self) -> dict[str, Experiments]:
        """These experiments as the paper states them and, if it has one, with our departure from its text."""
        departure = {DEPARTURE: self.varied(preset=self.paper.departure)} if self.paper.departure else {}
        return {AS_STATED: self, **departure}

    def given(self, name: str, papers_value: Value) -> Value:
        """The reader's value for a notebook parameter, or else the paper's."""
        value: Value | None = self.requests.get(name)
        if value is None or value == papers_value:
            return papers_value
        self.altered.add(name)
        return value

    def learner(self, maze: Maze, **changes: Any) -> XCS:
        """The paper's learner for this maze."""
        base = XCS.preset(self.preset, **maze_settings(self.preset, maze.name))
        idle = {name for feature, names in NEEDS.items() if not changes.get(feature) for name in names}
        choices = {name.removeprefix(f"{maze.name} "): value for name, value in self.choices.items()}
        settings = {name: value for name, value in choices.items() if " " not in name and name not in idle}
        for name in ("population_size", "exploration_rate"):
            settings[name] = self.given(name, getattr(base, name))
        return base.replace(**settings | changes)

    def schedule(self, maze: Maze) -> Schedule:
        base = Schedule.preset(self.paper.preset)
        return base.replace(
            problems=self.given("problems", self.paper.problems.get(maze.name, base.problems)),
            max_steps=self.given("max_steps", base.max_steps),
            final_tests=self.given("final_tests", base.final_tests),
        )

    def run(
        self,
        maze: Maze,
        *,
        schedule: Schedule | None = None,
        runs: int | None = None,
        record_steps: int = 0,
        **changes: Any,
    ) -> Result:
        """Run the paper's learner, with any changes to its settings."""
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
        name = key(job, runs or self.runs)
        if name not in self.finished:
            folder = os.environ.get("XCS_CORE_CACHE")
            self.finished[name] = run_or_load(job, runs or self.runs, Path(folder) if folder else None)
        return self.finished[name]
