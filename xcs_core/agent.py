"""A trained run as something to work with. Nothing here changes it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from . import checks, limits
from .engine.layout import Array
from .mazes import Cell, Maze
from .results import Result
from .rules import action_symbols, rules_to_frame, ternary
from .running import run_job
from .settings import Learner, Schedule
from .simulation import Job

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Agent:
    """A learner's settings and rules, and the maze in which it learned them. See `Result.agent`."""

    learner: Learner
    maze: Maze
    _rules: Array

    def __repr__(self) -> str:
        return f"<Agent: {len(self._rules)} rules learned in {self.maze.name}>"

    def match_set(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The rules that match a cell, or a string of sensor bits."""
        return rules_to_frame(self._matching(where, register), self.maze.input_bits, self.learner.memory_bits)

    def predictions(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The prediction array for a cell, or a string of sensor bits: a row per action, the best first."""
        import pandas as pd

        actions, predictions = _prediction_array(self._matching(where, register))
        rows = [
            (*action_symbols(actions[i], self.learner.memory_bits), predictions[i])
            for i in np.argsort(-predictions, kind="stable")
        ]
        return self._tidy(pd.DataFrame(rows, columns=["action", "internal_action", "prediction"]))

    def policy(self, register: int = 0) -> pd.DataFrame:
        """The best action in each cell that some rule matches."""
        import pandas as pd

        rows = []
        for cell in self.maze.cells:
            actions, predictions = _prediction_array(self._matching(cell, register))
            if len(actions):
                best = action_symbols(actions[predictions.argmax()], self.learner.memory_bits)
                rows.append((*cell, *best, predictions.max()))
        columns = ["row", "column", "action", "internal_action", "prediction"]
        return self._tidy(pd.DataFrame(rows, columns=columns))

    def walk(self, start: Cell, *, seed: int = 0, max_steps: int = 50) -> pd.DataFrame:
        """One walk from a cell towards food, without learning: a row per step."""
        schedule = Schedule(problems=0, final_tests=1, max_steps=max_steps)
        job = Job(self.learner, self.maze, schedule, seed, 1, self._rules, True, self.maze.index(start))
        steps = run_job(job, runs=1, progress=False).recorded_steps()
        return self._tidy(steps[["row", "column", "register", "action", "internal_action"]])

    def test(
        self,
        maze: Maze | None = None,
        *,
        problems: int = 500,
        max_steps: int = 500,
        seed: int = 0,
        record_steps: int = 0,
    ) -> Result:
        """Test problems without learning or covering. Where no rule matches, the move is random."""
        problems = checks.whole_number("problems", problems, 1, limits.PROBLEMS_TIMES_RUNS)
        schedule = Schedule(problems=0, final_tests=problems, max_steps=max_steps)
        return run_job(Job(self.learner, self._fit(maze), schedule, seed, record_steps, self._rules, True), 1)

    def train(self, schedule: Schedule, maze: Maze | None = None, *, runs: int = 1, seed: int = 0) -> Result:
        """New runs that each start from these rules."""
        return run_job(Job(self.learner, self._fit(maze), schedule, seed, 0, self._rules), runs)

    def _fit(self, maze: Maze | None) -> Maze:
        if isinstance(maze, Maze) and maze.input_bits != self.maze.input_bits:
            raise ValueError(
                f"These rules read {self.maze.input_bits} sensor bits; {maze.name} has {maze.input_bits}."
            )
        return self.maze if maze is None else maze

    def _matching(self, where: Cell | str, register: int) -> Array:
        bits = self.learner.memory_bits
        sensors = where if isinstance(where, str) else self.maze.sensors(where)
        situation = int(ternary("The input", sensors, self.maze.input_bits, "01"), 2) << bits
        situation |= checks.whole_number("register", register, 0, 2**bits - 1)
        return self._rules[situation & self._rules["care"] == self._rules["value"]]

    def _tidy(self, frame: pd.DataFrame) -> pd.DataFrame:
        unused = [] if self.learner.memory_bits else ["register", "internal_action"]
        return frame.drop(columns=unused, errors="ignore")


def _prediction_array(match_set: Array) -> tuple[Array, Array]:
    actions, which = np.unique(match_set["action"], return_inverse=True)
    fitness = match_set["fitness"]
    return actions, np.bincount(which, match_set["prediction"] * fitness) / np.bincount(which, fitness)
