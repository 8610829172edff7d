"""What `run` returns: every run's data, and the ways to look at it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import checks, limits
from .mazes import Maze
from .rules import action_symbols, rules_to_frame
from .settings import Learner, Schedule
from .simulation import RunLog
from .version import __version__

if TYPE_CHECKING:
    import pandas as pd

    from .agent import Agent

Floats = NDArray[np.float64]


@dataclass(frozen=True, repr=False)
class Result:
    """Runs of one learner in one maze.

    `kind` is "fresh", "continued" for runs that began with rules, or "frozen" for tests without learning.
    """

    learner: Learner
    maze: Maze
    schedule: Schedule
    seed: int
    _logs: tuple[RunLog, ...]
    kind: str = "fresh"
    version: str = __version__

    def __repr__(self) -> str:
        return f"<Result: {self.runs} runs of {type(self.learner).__name__} in {self.maze.name}>"

    @property
    def runs(self) -> int:
        return len(self._logs)

    def test_steps(self) -> list[NDArray[np.int32]]:
        """For each run, the steps that each of its test problems took."""
        return [log.problems["steps"][~log.problems["learning"]] for log in self._logs]

    def final_steps(self, last: int = 500) -> Floats:
        """Each run's mean steps over its last test problems; NaN for a run that had none."""
        last = checks.whole_number("last", last, 1, limits.PROBLEMS_TIMES_RUNS)
        return np.array([mean_or_nan(steps[-last:]) for steps in self.test_steps()])

    def curves(self, window: int = 50) -> Floats:
        """[run, test]: the mean steps over the last `window` tests, as far as the shortest run goes."""
        window = checks.whole_number("window", window, 1, limits.PROBLEMS_TIMES_RUNS)
        steps = self.test_steps()
        length = min(map(len, steps))
        sums = np.cumsum([each[:length] for each in steps], axis=1, dtype=np.int64)
        sums[:, window:] = sums[:, window:] - sums[:, :-window]
        return np.asarray(sums / np.minimum(np.arange(1, length + 1), window))

    def to_frame(self) -> pd.DataFrame:
        """A row per problem."""
        import pandas as pd

        rows = np.concatenate([log.problems for log in self._logs])
        run, problem = np.divmod(np.arange(len(rows)), len(self._logs[0].problems))
        start = np.array(self.maze.cells)[rows["start"]]
        return pd.DataFrame(
            {
                "run": run,
                "problem": problem,
                "phase": pd.Categorical.from_codes(
                    rows["learning"].astype(int), pd.Index(["test", "learning"])
                ),
                "steps": rows["steps"],
                "capped": rows["capped"],
                "start_row": start[:, 0],
                "start_column": start[:, 1],
                "macroclassifiers": rows["macroclassifiers"],
                "mean_error": rows["mean_error"].astype(float),
            }
        )

    def recorded_steps(self) -> pd.DataFrame:
        """A row per step of the problems that `run(..., record_steps=n)` recorded."""
        import pandas as pd

        rows = np.concatenate([log.steps for log in self._logs])
        if not len(rows):
            raise ValueError(
                "No steps were recorded. Pass record_steps=n to keep the last n problems' steps."
            )
        cells = np.array(self.maze.cells)[rows["cell"]]
        actions, which = np.unique(rows["action"], return_inverse=True)
        symbols = np.array([action_symbols(action, self.learner.memory_bits) for action in actions], object)
        learning = np.concatenate([log.problems["learning"][log.steps["problem"]] for log in self._logs])
        return pd.DataFrame(
            {
                "run": np.repeat(np.arange(self.runs), [len(log.steps) for log in self._logs]),
                "problem": rows["problem"],
                "phase": pd.Categorical.from_codes(learning.astype(int), pd.Index(["test", "learning"])),
                "row": cells[:, 0],
                "column": cells[:, 1],
                "register": rows["register"].astype(int),
                "action": symbols[which, 0],
                "internal_action": symbols[which, 1],
                "least_error": rows["least_error"].astype(float),
                "fittest_error": rows["fittest_error"].astype(float),
            }
        )

    def population(self, run: int = 0) -> pd.DataFrame:
        """A row per rule that a run ended with, the most numerous first."""
        frame = rules_to_frame(self._log(run).rules, self.maze.input_bits, self.learner.memory_bits)
        return frame.sort_values("numerosity", ascending=False, kind="stable", ignore_index=True)

    def agent(self, run: int = 0) -> Agent:
        """What a run has learned, to question, test or train further."""
        from .agent import Agent

        return Agent(self.learner, self.maze, self._log(run).rules)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result to one file, atomically. `load_result` reads it back."""
        from .storage import save_result

        save_result(self, path)

    def _log(self, run: int) -> RunLog:
        return self._logs[checks.whole_number("run", run, 0, self.runs - 1)]


def mean_or_nan(values: Any) -> float:
    return float(np.mean(values)) if len(values) else float("nan")
