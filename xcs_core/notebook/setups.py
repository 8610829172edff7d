"""What a panel's controls ask for: something to run, and the code that runs the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..mazes import BUNDLED, Cell, Maze, load_maze
from ..results.result import Result
from ..runs.running import run
from ..settings import XCS, LearnerSettings, QLearning, Schedule, changes, keywords

Q_LEARNING = "q_learning"
PREVIEW_SHARE = 0.15


@dataclass(frozen=True)
class Setup:
    """`learners` maps a label to a preset's name (or Q_LEARNING) and the changes to it."""

    maze_source: str  # a bundled name, or a grid
    slip: float
    slippery_cells: tuple[Cell, ...] | None
    learners: Mapping[str, tuple[str, Mapping[str, Any]]]
    schedule: Schedule
    runs: int
    seed: int
    noise: Mapping[str, float]

    def maze(self) -> Maze:
        source = self.maze_source
        maze = load_maze(source) if source in BUNDLED else Maze.from_text(source)
        return maze.with_slip(self.slip, cells=self.slippery_cells).with_noise(
            **self.noise
        )  # type: ignore[arg-type]

    def learner(self, label: str) -> LearnerSettings:
        preset, changed = self.learners[label]
        return QLearning() if preset == Q_LEARNING else XCS.preset(preset, **changed)

    def total_problems(self) -> int:
        return (
            len(self.learners)
            * self.runs
            * (self.schedule.problems + self.schedule.final_tests)
        )

    def run(self, preview: bool = False) -> dict[str, Result]:
        """A preview is the beginning of the first two runs, so the full curves only add to it."""
        maze, schedule, runs = self.maze(), self.schedule, self.runs
        if preview:
            problems = min(
                schedule.problems, 1 + int(PREVIEW_SHARE * schedule.problems), 1000
            )
            tests = 0 if problems else min(schedule.final_tests, 300)
            schedule, runs = (
                schedule.replace(problems=problems, final_tests=tests),
                min(runs, 2),
            )
        return {
            label: run(
                self.learner(label), maze, schedule, runs, self.seed, progress=False
            )
            for label in self.learners
        }

    def code(self) -> str:
        source = self.maze_source
        maze = (
            f"xc.load_maze({source!r})"
            if source in BUNDLED
            else f"xc.Maze.from_text({source!r})"
        )
        if self.slip:
            cells = (
                f", cells={list(self.slippery_cells)}" if self.slippery_cells else ""
            )
            maze += f".with_slip({self.slip!r}{cells})"
        maze += f".with_noise({', '.join(keywords(self.noise))})" * bool(self.noise)
        lines = [
            "import xcs_core as xc",
            "",
            f"my_maze = {maze}",
        ]  # maze is a notebook's parameter
        lines += [
            f"schedule = xc.Schedule({', '.join(keywords(changes(self.schedule)))})",
            "learners = {",
        ]
        for label, (preset, _) in self.learners.items():
            changed = (
                {}
                if preset == Q_LEARNING
                else changes(self.learner(label), XCS.preset(preset))
            )
            arguments = ", ".join([repr(preset), *keywords(changed)])
            call = (
                "xc.QLearning()"
                if preset == Q_LEARNING
                else f"xc.XCS.preset({arguments})"
            )
            lines.append(f"    {label!r}: {call},")
        call = f"xc.run(learner, my_maze, schedule, runs={self.runs}, seed={self.seed})"
        lines += [
            "}",
            f"results = {{name: {call} for name, learner in learners.items()}}",
        ]
        return "\n".join([*lines, "xc.compare(results)"])
