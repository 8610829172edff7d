"""What `run` returns: every run's data, and the ways to look at it."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import checks, limits
from ..mazes import Maze
from ..mazes.maze import REWARD
from ..settings import LearnerSettings, Schedule
from ..tasks.places import Placed
from ..tasks.task import Task
from ..version import __version__
from .agent import Acts, Agent
from .bootstrap import Floats
from .capping import percent
from .log import RunLog
from .rules import rules_to_frame, steps_to_frame
from .storage import write_archive

SCORED_TESTS = 500


@dataclass(frozen=True, repr=False)
class Result(Placed):
    """Runs of one learner in one maze or task.

    `kind` is "fresh", "continued" for runs that began with rules, or "frozen" for tests
    without learning. `implementation` names a variant's class, and is empty for the
    engine's own learners. `parameters` are a variant's own, and `source` is the text of
    its methods.
    """

    learner: LearnerSettings
    maze: Maze | Task
    schedule: Schedule
    seed: int
    _logs: tuple[RunLog, ...]
    _actor: Acts = field(compare=False)
    kind: str = "fresh"
    version: str = __version__
    implementation: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    source: str = ""
    _own_methods: tuple[str, ...] = ()

    def __repr__(self) -> str:
        mean = self._final_mean(self._place.score).mean()
        capped = self._final_mean("capped").mean()
        place, score = self._place.summary(mean, bool(capped > 0))
        if np.isnan(mean):
            score = "no tests"
        if capped > 0:
            score += f", with {percent(capped)} of tests capped"
        runs = checks.counted(self.runs, "run")
        return f"<Result: {self.name} in {place}: {score} ({runs}, seed {self.seed})>"

    @property
    def name(self) -> str:
        """Such as "XCSμ", or "XCSμ (PlainXCS)"."""
        name = self.learner._name
        return f"{name} ({self.implementation})" if self.implementation else name

    @property
    def runs(self) -> int:
        return len(self._logs)

    def test_steps(self) -> list[NDArray[np.int32]]:
        """List the steps that each test took.

        Returns:
            An array for each run.
        """
        return [log.of_tests("steps") for log in self._logs]

    def final_steps(self, last: int | None = None) -> Floats:
        """Score the runs by their last tests.

        Args:
            last: how many tests. By default 500, or the later half of fewer than 1000,
                and none from before exploration stopped. Of an agent's test, all.

        Returns:
            Each run's mean steps; NaN for a run that had no test.
        """
        return self._final_mean("steps", last)

    def final_returns(self, last: int | None = None) -> Floats:
        """Score the runs in a task.

        Args:
            last: how many tests to score, as in `Result.final_steps`.

        Returns:
            Each run's mean return.
        """
        return self._final_mean("return", last)

    def curves(self, window: int = 50) -> Floats:
        """Work out the learning curves.

        Args:
            window: each point is the mean over this many tests.

        Returns:
            The array [run, test] of steps, or in a task of returns.
        """
        return self._moving_mean(self._place.score, window)

    def to_frame(self) -> pd.DataFrame:
        """List the problems of all runs.

        Returns:
            A row for each, with its run, its phase and its steps.
        """
        rows = np.concatenate([log.problems for log in self._logs])
        scale = self._place.unit / REWARD
        run, problem = np.divmod(np.arange(len(rows)), len(self._logs[0].problems))
        returns = np.concatenate([log.returns for log in self._logs])
        own = self._place.problem_columns(rows["start"], returns)
        return pd.DataFrame(
            {
                "run": run,
                "problem": problem,
                "phase": _phases(rows["learning"]),
                "steps": rows["steps"],
                "capped": rows["capped"],
                **own.to_dict("series"),
                "macroclassifiers": rows["macroclassifiers"],
                "mean_error": rows["mean_error"].astype(float) * scale,
            }
        )

    def recorded_steps(self) -> pd.DataFrame:
        """List the steps that `run(..., record_steps=n)` recorded.

        Returns:
            A row for each: its cell, or in a task its parts and its reward; the
            register; the action; and the least and the fittest error in [A].
        """
        rows = np.concatenate([log.steps for log in self._logs])
        if not len(rows):
            raise ValueError(
                "No steps were recorded. "
                "Pass record_steps=n to keep the last n problems'."
            )
        lengths = [len(log.steps) for log in self._logs]
        observed = np.concatenate([log.observed for log in self._logs])
        steps = steps_to_frame(rows, observed, self.maze, self.learner)
        scale = self._place.unit / REWARD
        problems = [log.problems[log.steps["problem"]] for log in self._logs]
        return pd.DataFrame(
            {
                "run": np.repeat(np.arange(self.runs), lengths),
                "problem": rows["problem"],
                "phase": _phases(np.concatenate(problems)["learning"]),
                **steps.to_dict("series"),
                "least_error": rows["least_error"].astype(float) * scale,
                "fittest_error": rows["fittest_error"].astype(float) * scale,
            }
        )

    def population(self, run: int = 0) -> pd.DataFrame:
        """List the classifiers that a run ended with.

        Args:
            run: the run's number, from 0.

        Returns:
            A row for each, the most numerous first. In a task, `meaning` has its
            condition in words.
        """
        frame = rules_to_frame(self._log(run).rules, self.maze, self.learner)
        return frame.sort_values(
            "numerosity", ascending=False, kind="stable", ignore_index=True
        )

    def snapshots(self, run: int = 0) -> pd.DataFrame:
        """List the populations that `run(..., snapshots=[...])` kept.

        Args:
            run: the run's number, from 0.

        Returns:
            As `population`, with the column `problems`.
        """
        rules = self._log(run).snapshots
        if not len(rules):
            raise ValueError(
                "There are no snapshots. Ask run for them, as in snapshots=[10, 100]."
            )
        frame = rules_to_frame(rules, self.maze, self.learner)
        frame.insert(0, "problems", rules["problems"])
        return frame.sort_values(
            ["problems", "numerosity"], ascending=[True, False], ignore_index=True
        )

    def agent(self, run: int = 0) -> Agent:
        """Take out what a run has learned.

        Args:
            run: the run's number, from 0.

        Returns:
            An agent to question, test or train further.
        """
        rules = self._log(run).rules
        return Agent(
            self.learner,
            self._place.of_run(self.seed, int(run)),
            rules,
            self.schedule.max_steps or self._place.max_steps,
            self.implementation,
            self.source,
            self._own_methods,
            self._actor,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result to one file, atomically. `load_result` reads it back.

        Args:
            path: the file, in a folder that exists.
        """
        write_archive(path, vars(self))

    def _final_mean(self, column: str, last: int | None = None) -> Floats:
        scored = [self._scored(log.of_tests(column), last) for log in self._logs]
        return np.array([mean_or_nan(tests) for tests in scored])

    def _scored(
        self, rows: Any, last: int | None, before: int = 0, most: int = SCORED_TESTS
    ) -> Any:
        """The last of a run's tests or problems, which lack its `before` final ones."""
        if last is not None:
            count = checks.whole_number("last", last, 1, limits.PROBLEMS_TIMES_RUNS)
        elif self.kind == "frozen":
            count = len(rows)
        else:
            count = min(math.ceil(len(rows) / 2), most)  # without the untrained start
            if self.schedule.final_tests > before:
                count = min(count, self.schedule.final_tests - before)
        return rows[-count:]

    def _moving_mean(self, column: str, window: int) -> Floats:
        """As far as the shortest run goes."""
        window = checks.whole_number("window", window, 1, limits.PROBLEMS_TIMES_RUNS)
        runs = [log.of_tests(column) for log in self._logs]
        length = min(map(len, runs))
        sums = np.cumsum([run[:length] for run in runs], axis=1, dtype=float)
        sums[:, window:] = sums[:, window:] - sums[:, :-window]
        counts = np.minimum(np.arange(1, length + 1), window)
        return np.asarray(sums / counts)

    def _log(self, run: int) -> RunLog:
        return self._logs[checks.whole_number("run", run, 0, self.runs - 1)]


def _phases(learning: Any) -> Any:
    names = pd.Index(["test", "learning"])
    return pd.Categorical.from_codes(learning.astype(int), names)


def mean_or_nan(values: Any) -> float:
    return float(np.mean(values)) if len(values) else float("nan")
