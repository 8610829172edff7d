"""A reading of a paper: its preset, and its experiments' learners and schedules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..mazes import Maze
from ..mazes.maze import slippery_cells
from ..runs.jobs import Job
from ..settings import XCS, QLearning, Schedule
from ..variants.base import Variant

PUBLISHED_SEED = 0
PUBLISHED_RUNS = 1000
USUAL_RUNS = 30
# Exploitation alone varies more from run to run, so a full study gives it more.
EXPLOITATION_RUNS = 100
PRESETS = {1999: "lanzi1999_v3", 1998: "lanzi1998"}
PROBLEMS = {"Woods102": 15_000}
HIGH_SLIP = 0.5
# What a reader may ask for in place of the paper's value.
REQUESTS = (
    "slip",
    "memory_bits",
    "population_size",
    "exploration_rate",
    "problems",
    "final_tests",
    "max_steps",
)


@dataclass(frozen=True)
class Experiment:
    """One of a paper's experiments. `changes` to the preset are None for Q-learning."""

    maze: Maze
    changes: Mapping[str, Any] | None = field(default_factory=dict)
    half_population: bool = False
    only_tests: bool = False
    record_steps: int = 0
    most_problems: int | None = None
    variant: type[Variant] | None = None


@dataclass(frozen=True)
class Reading:
    """`changes` are requests, where None keeps the paper's value, or other settings."""

    preset: str
    seed: int = PUBLISHED_SEED
    runs: int = USUAL_RUNS
    changes: Mapping[str, Any] = field(default_factory=dict)

    def given(self, name: str, papers_value: Any) -> Any:
        requested = self.changes.get(name)
        return papers_value if requested is None else requested

    def learner(self, maze: Maze, **own: Any) -> XCS:
        """An experiment's `own` settings come before the reader's."""
        usual = XCS.preset(self.preset, **maze_settings(self.preset, maze.name))
        settings = {
            name: value for name, value in self.changes.items() if name not in REQUESTS
        }
        for name in ("population_size", "exploration_rate"):
            settings[name] = self.given(name, getattr(usual, name))
        return usual.replace(**settings | own)

    def schedule(self, maze: Maze) -> Schedule:
        schedule = Schedule.preset(self.preset)
        return schedule.replace(
            problems=self.given("problems", PROBLEMS.get(maze.name, schedule.problems)),
            max_steps=self.given("max_steps", schedule.max_steps),
            final_tests=self.given("final_tests", schedule.final_tests),
        )

    def job(self, experiment: Experiment) -> Job:
        maze = experiment.maze
        if max(maze.slips) == HIGH_SLIP:
            maze = maze.with_slip(self.given("slip", HIGH_SLIP), slippery_cells(maze))

        schedule = self.schedule(maze)
        if experiment.only_tests:
            tests = schedule.final_tests or schedule.problems
            schedule = schedule.replace(problems=0, final_tests=tests)
        if experiment.most_problems:
            problems = min(schedule.problems, experiment.most_problems)
            schedule = schedule.replace(problems=problems)
        if experiment.changes is None:
            return Job(QLearning(), maze, schedule, self.seed)

        changes = dict(experiment.changes)
        if "memory_bits" in changes:
            changes["memory_bits"] = self.given("memory_bits", changes["memory_bits"])
        learner = self.learner(maze, **changes)
        if experiment.half_population:
            learner = learner.replace(population_size=learner.population_size // 2)
        variant = experiment.variant(learner) if experiment.variant else None
        return Job(
            learner, maze, schedule, self.seed, experiment.record_steps, variant=variant
        )

    def runs_of(self, experiment: Experiment) -> int:
        if experiment.only_tests and self.runs >= USUAL_RUNS:
            return max(self.runs, EXPLOITATION_RUNS)
        return self.runs


def maze_settings(preset: str, maze_name: str) -> dict[str, Any]:
    """What a paper itself changes in one of its mazes."""
    if preset.startswith("lanzi1999") and maze_name == "Woods1":
        return {"population_size": 400}
    return {}
