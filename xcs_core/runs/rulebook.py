"""A run's final rules, and the questions that they can answer. Nothing here changes them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import checks
from ..engine.layout import Array
from ..mazes import Cell, Maze
from ..settings import LearnerSettings, Schedule
from .jobs import Job
from .parallel import run_logs
from .rules import action_symbols, rules_to_frame, steps_to_frame, ternary


@dataclass(frozen=True, eq=False, repr=False)
class Rulebook:
    """A learner's settings and rules, and the maze in which it learned them."""

    learner: LearnerSettings
    maze: Maze
    _rules: Array
    implementation: str = ""

    def match_set(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The rules that match a cell, or a string of sensor bits."""
        return rules_to_frame(self._matching(where, register), self.maze, self.learner)

    def predictions(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The prediction array for a cell, or a string of sensor bits: a row per action, the best first."""
        actions, predictions = _prediction_array(self._matching(where, register))
        order = np.argsort(-predictions, kind="stable")
        rows = [(*action_symbols(actions[i], self.learner), predictions[i]) for i in order]
        return self._tidy(pd.DataFrame(rows, columns=["action", "internal_action", "prediction"]))

    def policy(self, register: int = 0) -> pd.DataFrame:
        """The best action in each cell that some rule matches."""
        rows = []
        for cell in self.maze.cells:
            actions, predictions = _prediction_array(self._matching(cell, register))
            if len(actions):
                best = action_symbols(actions[predictions.argmax()], self.learner)
                rows.append((*cell, *best, predictions.max()))
        columns = ["row", "column", "action", "internal_action", "prediction"]
        return self._tidy(pd.DataFrame(rows, columns=columns))

    def walk(self, start: Cell, *, seed: int = 0, max_steps: int = 50) -> pd.DataFrame:
        """One walk from a cell towards food, without learning: a row per step."""
        schedule = Schedule(problems=0, final_tests=1, max_steps=max_steps)
        job = Job(self.learner, self.maze, schedule, seed, 1, self._rules, True, self.maze.index(start))
        (log,) = run_logs(job, runs=1, progress=False)
        return self._tidy(steps_to_frame(log.steps, self.maze, self.learner))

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
