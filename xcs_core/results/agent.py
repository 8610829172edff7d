"""A run's final rules, and the questions that they can answer. Nothing here changes them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .. import checks, limits
from ..engine.layout import Array
from ..mazes import Cell, Maze
from ..settings import LearnerSettings, Schedule
from ..variants.base import Variant
from .rules import action_symbols, rules_to_frame, steps_to_frame, ternary

if TYPE_CHECKING:
    from .result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Agent:
    """A learner's settings and rules, and the maze in which it learned them."""

    learner: LearnerSettings
    maze: Maze
    _rules: Array
    implementation: str = ""
    source: str = ""
    _variant: Variant | None = None

    def __repr__(self) -> str:
        return f"<Agent: {len(self._rules)} rules learned in {self.maze.name}>"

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
        problems = checks.whole_number(
            "problems", problems, 1, limits.PROBLEMS_TIMES_RUNS
        )
        schedule = Schedule(problems=0, final_tests=problems, max_steps=max_steps)
        result = self._run(
            self._fit(maze), schedule, seed, record_steps=record_steps, frozen=True
        )
        return replace(result, implementation=self.implementation)

    def train(
        self,
        schedule: Schedule,
        maze: Maze | None = None,
        *,
        runs: int = 1,
        seed: int = 0,
        n_jobs: Any = -1,
    ) -> Result:
        """New runs that each start from these rules."""
        if self.implementation:
            raise ValueError(
                f"These rules were learned by {self.implementation}, and train would go on with the engine. "
                "Give run that learner, with rules=result.population()."
            )
        return self._run(self._fit(maze), schedule, seed, runs, n_jobs)

    def _run(
        self,
        maze: Maze,
        schedule: Schedule,
        seed: int,
        runs: int = 1,
        n_jobs: Any = -1,
        **options: Any,
    ) -> Result:
        # Imported here, so that loading and measuring a result needs none of the code that runs.
        from ..runs.parallel import Job, run_job

        return run_job(
            Job(self.learner, maze, schedule, seed, rules=self._rules, **options),
            runs,
            n_jobs,
        )

    def _fit(self, maze: Maze | None) -> Maze:
        if isinstance(maze, Maze) and maze.input_bits != (bits := self.maze.input_bits):
            raise ValueError(
                f"These rules read {bits} sensor bits; {maze.name} has {maze.input_bits}."
            )
        return self.maze if maze is None else maze

    def match_set(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The rules that match a cell, or a string of sensor bits."""
        return rules_to_frame(self._matching(where, register), self.maze, self.learner)

    def predictions(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The prediction array for a cell, or a string of sensor bits: a row per action, the best first."""
        actions, predictions = _prediction_array(self._matching(where, register))
        order = np.argsort(-predictions, kind="stable")
        rows = [
            (*action_symbols(actions[i], self.learner), predictions[i]) for i in order
        ]
        return self._tidy(
            pd.DataFrame(rows, columns=["action", "internal_action", "prediction"])
        )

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
        (log,) = self._run(
            self.maze,
            schedule,
            seed,
            record_steps=1,
            frozen=True,
            start=self.maze.index(start),
        )._logs
        return self._tidy(steps_to_frame(log.steps, self.maze, self.learner))

    def _matching(self, where: Cell | str, register: int) -> Array:
        bits = self.learner.memory_bits
        sensors = where if isinstance(where, str) else self.maze.sensors(where)
        situation = (
            int(ternary("The input", sensors, self.maze.input_bits, "01"), 2) << bits
        )
        situation |= checks.whole_number("register", register, 0, 2**bits - 1)
        return self._rules[situation & self._rules["care"] == self._rules["value"]]

    def _tidy(self, frame: pd.DataFrame) -> pd.DataFrame:
        unused = [] if self.learner.memory_bits else ["register", "internal_action"]
        return frame.drop(columns=unused, errors="ignore")


def _prediction_array(match_set: Array) -> tuple[Array, Array]:
    actions, which = np.unique(match_set["action"], return_inverse=True)
    fitness = match_set["fitness"]
    return actions, np.bincount(which, match_set["prediction"] * fitness) / np.bincount(
        which, fitness
    )
