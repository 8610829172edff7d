"""A reading of a paper: its preset, and the learners and schedules of its experiments."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..mazes import Maze
from ..mazes.maze import slippery_cells
from ..runs.jobs import Job
from ..settings import XCS, QLearning, Schedule

PUBLISHED_SEED, PUBLISHED_RUNS = 0, 30
# For each paper: the preset that keeps all that it states, and the one that departs from its text.
PRESETS = {
    1999: ("lanzi1999_v2", "lanzi1999_departure_v2"),
    1998: ("lanzi1998", "lanzi1998_departure"),
}
AS_STATED, WITH_THE_DEPARTURE = "as stated", "with the departure"
PROBLEMS = {"Woods102": 15_000}
HIGH_SLIP = 0.5

# Settings that do nothing until a feature is on.
NEEDS = {
    "estimate_noise": ("noise_start", "noise_update", "inherited_noise"),
    "specify": ("specify_in_tests", "specify_experience", "specify_rate"),
    "memory_bits": ("internal_wildcards", "internal_action_wildcards", "crossover"),
}


@dataclass(frozen=True)
class Experiment:
    """One of a paper's experiments. `changes` to the preset are None for Q-learning."""

    maze: Maze
    changes: Mapping[str, Any] | None = field(default_factory=dict)
    half_population: bool = False
    only_tests: bool = False
    record_steps: int = 0


@dataclass(frozen=True)
class Reading:
    """`choices` change the preset's open choices, and `requests` are a reader's parameters, or None."""

    preset: str
    seed: int = PUBLISHED_SEED
    runs: int = PUBLISHED_RUNS
    requests: Mapping[str, Any] = field(default_factory=dict)
    choices: Mapping[str, Any] = field(default_factory=dict)

    def varied(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def given(self, name: str, papers_value: Any) -> Any:
        """The reader's value for a parameter, or else the paper's."""
        return papers_value if self.requests.get(name) is None else self.requests[name]

    def learner(self, maze: Maze, **changes: Any) -> XCS:
        base = XCS.preset(self.preset)
        idle = {
            name
            for feature, names in NEEDS.items()
            if not changes.get(feature)
            for name in names
        }
        settings = {
            name: value for name, value in self.choices.items() if name not in idle
        }
        size = maze_settings(self.preset, maze.name).get(
            "population_size", base.population_size
        )
        settings["population_size"] = self.given("population_size", size)
        settings["exploration_rate"] = self.given(
            "exploration_rate", base.exploration_rate
        )
        return base.replace(**settings | changes)

    def schedule(self, maze: Maze) -> Schedule:
        base = Schedule.preset(self.preset.partition("_")[0])
        return base.replace(
            problems=self.given("problems", PROBLEMS.get(maze.name, base.problems)),
            max_steps=self.given("max_steps", base.max_steps),
            final_tests=self.given("final_tests", base.final_tests),
        )

    def job(self, experiment: Experiment) -> Job:
        maze, schedule = experiment.maze, self.schedule(experiment.maze)
        if max(maze.slips) == HIGH_SLIP:
            maze = maze.with_slip(self.given("slip", HIGH_SLIP), slippery_cells(maze))
        if experiment.only_tests:
            schedule = exploitation_only(schedule)
        if experiment.changes is None:
            return Job(QLearning(), maze, schedule, self.seed)
        changes = dict(experiment.changes)
        if "memory_bits" in changes:
            changes["memory_bits"] = self.given("memory_bits", changes["memory_bits"])
        learner = self.learner(maze, **changes)
        if experiment.half_population:
            learner = learner.replace(population_size=learner.population_size // 2)
        return Job(learner, maze, schedule, self.seed, experiment.record_steps)

    def runs_of(self, experiment: Experiment) -> int:
        return exploitation_runs(self.runs) if experiment.only_tests else self.runs


def role(preset: str) -> str:
    return WITH_THE_DEPARTURE if "departure" in preset else AS_STATED


def maze_settings(preset: str, maze_name: str) -> dict[str, Any]:
    """What a paper itself changes in one of its mazes."""
    return (
        {"population_size": 400}
        if preset.startswith("lanzi1999") and maze_name == "Woods1"
        else {}
    )


def exploitation_only(schedule: Schedule) -> Schedule:
    """The final tests alone or, if the reader has asked for none, as many tests as there were problems."""
    return schedule.replace(
        problems=0, final_tests=schedule.final_tests or schedule.problems
    )


def exploitation_runs(runs: int) -> int:
    """Exploitation alone varies more from run to run, so a full study gives it 100."""
    return max(runs, 100) if runs >= PUBLISHED_RUNS else runs
