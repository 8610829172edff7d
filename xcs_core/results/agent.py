"""A run's final rules, and the questions that they can answer. Nothing changes them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from .. import checks, limits
from ..engine.layout import NONE, Array
from ..mazes import Cell, Maze
from ..mazes.maze import REWARD
from ..settings import LearnerSettings, Schedule
from ..tasks.places import Placed, maze_or_task, place_of
from ..tasks.task import Task
from .rules import action_symbols, rules_to_frame, steps_to_frame, ternary

if TYPE_CHECKING:
    from .result import Result

# The methods of a variant on which each answer depends.
MATCHING = ("match",)
PREDICTING = (*MATCHING, "prediction_array")
CHOOSING = (*PREDICTING, "choose_action")
WALKING = (*CHOOSING, "solve")


class View(NamedTuple):
    """What an agent makes of one situation."""

    match_set: Array
    predictions: dict[int, float]
    action: int


def usual_view(rules: Array, situation: str) -> View:
    match_set = rules[int(situation, 2) & rules["care"] == rules["value"]]
    if len(match_set) == 0:
        return View(match_set, {}, NONE)
    actions, which = np.unique(match_set["action"], return_inverse=True)
    fitness = match_set["fitness"]
    weighted = np.bincount(which, match_set["prediction"] * fitness)
    means = weighted / np.bincount(which, fitness)
    predictions = dict(zip(actions, means, strict=True))
    return View(match_set, predictions, actions[means.argmax()])


class Acts(Protocol):
    """Whoever makes or loads a result gives it this, to make its agents' runs."""

    def run(self, agent: Agent, methods: Sequence[str], **options: Any) -> Result: ...

    def views(
        self, agent: Agent, methods: Sequence[str], situations: list[str]
    ) -> list[View]: ...


@dataclass(frozen=True, eq=False, repr=False)
class Agent(Placed):
    """A learner's settings and rules, and the maze in which it learned them."""

    learner: LearnerSettings
    maze: Maze | Task
    _rules: Array
    _max_steps: int  # in training
    implementation: str
    source: str
    _own_methods: tuple[str, ...]
    _actor: Acts

    def __repr__(self) -> str:
        return f"<Agent: {len(self._rules)} classifiers learned in {self.maze.name}>"

    def test(
        self,
        maze: Any = None,
        *,
        problems: int = 500,
        max_steps: int | None = None,
        seed: int = 0,
        record_steps: int = 0,
    ) -> Result:
        """Test without learning or covering. Where nothing matches, moves are random.

        Args:
            maze: another maze, task or environment with the same input. By default its
                own.
            problems: how many tests.
            max_steps: the cap. By default 500 in a maze, and in a task that of its
                training.
            seed, record_steps: as in `run`.

        Returns:
            A result of one run.
        """
        most = limits.PROBLEMS_TIMES_RUNS
        problems = checks.whole_number("problems", problems, 1, most)
        maze = self._elsewhere(maze)
        if max_steps is None:
            max_steps = self._place.max_test_steps(
                self._max_steps, place_of(maze).max_steps
            )
        schedule = Schedule(problems=0, final_tests=problems, max_steps=max_steps)
        tested = self._actor.run(
            self,
            WALKING,
            maze=maze,
            schedule=schedule,
            seed=seed,
            record_steps=record_steps,
        )
        return replace(
            tested,
            implementation=self.implementation,
            source=self.source,
            _own_methods=self._own_methods,
            _actor=self._actor,
        )

    def train(
        self,
        schedule: Schedule,
        maze: Any = None,
        *,
        runs: int = 1,
        seed: int = 0,
        n_jobs: int | None = None,
    ) -> Result:
        """Make new runs that each start from these classifiers.

        Args:
            schedule, runs, seed, n_jobs: as in `run`.
            maze: another maze, task or environment with the same input. By default its
                own.

        Returns:
            The result.
        """
        if self.implementation:
            raise ValueError(
                f"These rules were learned by {self.implementation}, and train would "
                "go on with the engine. Give run that learner, with "
                "rules=result.population()."
            )
        return self._actor.run(
            self,
            (),
            maze=self._elsewhere(maze),
            schedule=schedule,
            seed=seed,
            runs=runs,
            n_jobs=n_jobs,
            frozen=False,
        )

    def match_set(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """Find the classifiers that match an input.

        Args:
            where: a maze's cell, a task's observation, or the input's bits as text.
            register: what the register holds, as a number.

        Returns:
            A row for each, as in `Result.population`.
        """
        (view,) = self._views([where], register, MATCHING)
        return rules_to_frame(view.match_set, self.maze, self.learner)

    def predictions(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """Work out the prediction array for an input.

        Args:
            where: a maze's cell, a task's observation, or the input's bits as text.
            register: what the register holds, as a number.

        Returns:
            A row for each action, the best first.
        """
        (view,) = self._views([where], register, PREDICTING)
        scale = self._place.unit / REWARD
        ranked = sorted(view.predictions.items(), key=lambda item: -item[1])
        rows = [
            (*action_symbols(action, self.maze, self.learner), prediction * scale)
            for action, prediction in ranked
        ]
        columns = ["action", "internal_action", "prediction"]
        return self._tidy(pd.DataFrame(rows, columns=columns))

    def policy(self, register: int = 0) -> pd.DataFrame:
        """Find the action that a test takes in each cell of the maze.

        Args:
            register: what the register holds, as a number.

        Returns:
            A row for each cell that some classifier matches.
        """
        cells = self._grid.cells
        rows = []
        for cell, view in zip(cells, self._views(cells, register), strict=True):
            if view.predictions:
                symbols = action_symbols(view.action, self.maze, self.learner)
                rows.append((*cell, *symbols, view.predictions.get(view.action)))
        columns = ["row", "column", "action", "internal_action", "prediction"]
        return self._tidy(pd.DataFrame(rows, columns=columns))

    def walk(self, start: Cell, *, seed: int = 0, max_steps: int = 50) -> pd.DataFrame:
        """Walk once towards the food, without learning.

        Args:
            start: the first cell's row and column.
            seed: decides the slips and the ties.
            max_steps: the cap.

        Returns:
            A row for each step.
        """
        schedule = Schedule(problems=0, final_tests=1, max_steps=max_steps)
        cell = self._grid.index(start)
        (log,) = self._actor.run(
            self, WALKING, schedule=schedule, seed=seed, record_steps=1, start=cell
        )._logs
        return self._tidy(
            steps_to_frame(log.steps, log.observed, self.maze, self.learner)
        )

    def _elsewhere(self, given: Any) -> Maze | Task:
        """Another maze or task, if these rules can read it."""
        if given is None:
            return self.maze
        other = maze_or_task(given, **self._place.task_options())
        own, others = self._place.senses(), place_of(other).senses()
        if own != others:
            raise ValueError(
                f"The inputs differ. These rules read {own}; {other.name} has {others}."
            )
        return self._place.read_alike(other)

    def _views(
        self,
        places: Sequence[Cell | str],
        register: int,
        methods: Sequence[str] = CHOOSING,
    ) -> list[View]:
        situations = [self._situation(where, register) for where in places]
        return self._actor.views(self, methods, situations)

    def _situation(self, where: Cell | str, register: int) -> str:
        """The sensors' bits, followed by the register's."""
        sensors = where if isinstance(where, str) else self.maze.sensors(where)
        sensors = ternary("The input", sensors, self.maze.input_bits, "01")
        bits = self.learner.memory_bits
        register = checks.whole_number("register", register, 0, 2**bits - 1)
        return f"{sensors}{register:0{bits}b}" if bits else sensors

    def _tidy(self, frame: pd.DataFrame) -> pd.DataFrame:
        unused = [] if self.learner.memory_bits else ["register", "internal_action"]
        return frame.drop(columns=unused, errors="ignore")
