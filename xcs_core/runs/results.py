"""What `run` returns: every run's data, and the ways to look at it."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import checks, limits
from ..mazes import Maze
from ..mazes.maze import describe_chance
from ..settings import LearnerSettings, Schedule, learner_name
from ..variants import parameters_of, source_of
from ..version import __version__
from .bootstrap import Floats
from .jobs import Job
from .parallel import run_logs
from .rulebook import Rulebook
from .rules import rules_to_frame, steps_to_frame
from .simulation import RunLog
from .storage import read_archive, write_archive


@dataclass(frozen=True, repr=False)
class Result:
    """Runs of one learner in one maze.

    `kind` is "fresh", "continued" for runs that began with rules, or "frozen" for tests without learning.
    `implementation` names a variant's class, and is empty for the engine's own learners. `parameters` are
    a variant's own, and `source` is the text of its methods.
    """

    learner: LearnerSettings
    maze: Maze
    schedule: Schedule
    seed: int
    _logs: tuple[RunLog, ...]
    kind: str = "fresh"
    version: str = __version__
    implementation: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    source: str = ""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"parameters": {}} | state)  # an older release's pickle has none

    def __repr__(self) -> str:
        steps = self.final_steps().mean()
        score = "no tests" if np.isnan(steps) else f"{steps:.2f} steps to food"
        return (
            f"<Result: {self.name} in {self.maze.name}, {describe_chance(self.maze)}: "
            f"{score} ({self.runs} run{'s' * (self.runs > 1)}, seed {self.seed})>"
        )

    @property
    def name(self) -> str:
        """Such as "XCSμ", or "XCSμ (PlainXCS)"."""
        return learner_name(self.learner) + f" ({self.implementation})" * bool(self.implementation)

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
        rows = np.concatenate([log.problems for log in self._logs])
        run, problem = np.divmod(np.arange(len(rows)), len(self._logs[0].problems))
        start = np.array(self.maze.cells)[rows["start"]]
        return pd.DataFrame(
            {
                "run": run,
                "problem": problem,
                "phase": _phases(rows["learning"]),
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
        rows = np.concatenate([log.steps for log in self._logs])
        if not len(rows):
            raise ValueError("No steps were recorded. Pass record_steps=n to keep the last n problems'.")
        learning = np.concatenate([log.problems["learning"][log.steps["problem"]] for log in self._logs])
        return pd.DataFrame(
            {
                "run": np.repeat(np.arange(self.runs), [len(log.steps) for log in self._logs]),
                "problem": rows["problem"],
                "phase": _phases(learning),
                **steps_to_frame(rows, self.maze, self.learner).to_dict("series"),
                "least_error": rows["least_error"].astype(float),
                "fittest_error": rows["fittest_error"].astype(float),
            }
        )

    def population(self, run: int = 0) -> pd.DataFrame:
        """A row per rule that a run ended with, the most numerous first."""
        frame = rules_to_frame(self._log(run).rules, self.maze, self.learner)
        return frame.sort_values("numerosity", ascending=False, kind="stable", ignore_index=True)

    def snapshots(self, run: int = 0) -> pd.DataFrame:
        """The populations that `run(..., snapshots=[...])` kept. `problems` says after how many."""
        rules = self._log(run).snapshots
        if not len(rules):
            raise ValueError("There are no snapshots. Ask run for them, as in snapshots=[10, 100].")
        frame = rules_to_frame(rules, self.maze, self.learner)
        frame.insert(0, "problems", rules["problems"])
        return frame.sort_values(["problems", "numerosity"], ascending=[True, False], ignore_index=True)

    def agent(self, run: int = 0) -> Agent:
        """What a run has learned, to question, test or train further."""
        return Agent(self.learner, self.maze, self._log(run).rules, self.implementation)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result to one file, atomically. `load_result` reads it back."""
        write_archive(path, {each.name: getattr(self, each.name) for each in fields(self)})

    def _log(self, run: int) -> RunLog:
        return self._logs[checks.whole_number("run", run, 0, self.runs - 1)]


class Agent(Rulebook):
    """What a run has learned. Testing or training it gives a new result. See `Result.agent`."""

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
        problems = checks.whole_number("problems", problems, 1, limits.PROBLEMS_TIMES_RUNS)
        schedule = Schedule(problems=0, final_tests=problems, max_steps=max_steps)
        job = Job(self.learner, self._fit(maze), schedule, seed, record_steps, self._rules, frozen=True)
        return replace(run_job(job, 1), implementation=self.implementation)

    def train(
        self, schedule: Schedule, maze: Maze | None = None, *, runs: int = 1, seed: int = 0, n_jobs: Any = -1
    ) -> Result:
        """New runs that each start from these rules."""
        if self.implementation:
            raise ValueError(
                f"These rules were learned by {self.implementation}, and train would go on with the engine. "
                "Give run that learner, with rules=result.population()."
            )
        return run_job(Job(self.learner, self._fit(maze), schedule, seed, 0, self._rules), runs, n_jobs)

    def _fit(self, maze: Maze | None) -> Maze:
        if isinstance(maze, Maze) and maze.input_bits != (bits := self.maze.input_bits):
            raise ValueError(f"These rules read {bits} sensor bits; {maze.name} has {maze.input_bits}.")
        return self.maze if maze is None else maze


def run_job(job: Job, runs: int, n_jobs: int | None = -1, progress: bool = True) -> Result:
    logs = run_logs(job, runs, n_jobs, progress)
    kind = "frozen" if job.frozen else "fresh" if job.rules is None else "continued"
    variant = job.variant
    own = (type(variant).__name__, parameters_of(variant), source_of(variant)) if variant else ()
    return Result(job.learner, job.maze, job.schedule, int(job.seed), logs, kind, __version__, *own)


def load_result(path: str | os.PathLike[str]) -> Result:
    """Read what `Result.save` wrote."""
    return Result(**read_archive(path))


def _phases(learning: Any) -> Any:
    return pd.Categorical.from_codes(learning.astype(int), pd.Index(["test", "learning"]))


def mean_or_nan(values: Any) -> float:
    return float(np.mean(values)) if len(values) else float("nan")
