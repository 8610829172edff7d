"""A run's final rules, and the questions that they can answer. Nothing changes them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from .. import checks, limits
from ..engine.layout import NONE, Array
from ..mazes import Cell, Maze
from ..settings import LearnerSettings, Schedule
from ..variants.base import Variant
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

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_variant": None}  # a pickle opens without the class

    def test(
        self,
        maze: Maze | None = None,
        *,
        problems: int = 500,
        max_steps: int = 500,
        seed: int = 0,
        record_steps: int = 0,
    ) -> Result:
        """Tests without learning or covering. If no rule matches, a move is random."""
        most = limits.PROBLEMS_TIMES_RUNS
        problems = checks.whole_number("problems", problems, 1, most)
        schedule = Schedule(problems=0, final_tests=problems, max_steps=max_steps)
        job = self._job(WALKING, maze, schedule, seed, record_steps=record_steps)
        tested: Result = _acting().run_agent(job)
        return replace(
            tested,
            implementation=self.implementation,
            source=self.source,
            _variant=self._variant,
        )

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
                f"These rules were learned by {self.implementation}, and train would "
                "go on with the engine. Give run that learner, with "
                "rules=result.population()."
            )
        job = replace(self._job((), maze, schedule, seed), frozen=False)
        result: Result = _acting().run_agent(job, runs, n_jobs)
        return result

    def match_set(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The rules that match a cell, or a string of sensor bits."""
        (view,) = self._views([where], register, MATCHING)
        return rules_to_frame(view.match_set, self.maze, self.learner)

    def predictions(self, where: Cell | str, register: int = 0) -> pd.DataFrame:
        """The prediction array for a cell or for sensor bits, the best action first."""
        (view,) = self._views([where], register, PREDICTING)
        ranked = sorted(view.predictions.items(), key=lambda item: -item[1])
        rows = [
            (*action_symbols(action, self.learner), prediction)
            for action, prediction in ranked
        ]
        columns = ["action", "internal_action", "prediction"]
        return self._tidy(pd.DataFrame(rows, columns=columns))

    def policy(self, register: int = 0) -> pd.DataFrame:
        """The action that a test takes, in each cell that some rule matches."""
        cells = self.maze.cells
        rows = []
        for cell, view in zip(cells, self._views(cells, register), strict=True):
            if view.predictions:
                symbols = action_symbols(view.action, self.learner)
                rows.append((*cell, *symbols, view.predictions.get(view.action)))
        columns = ["row", "column", "action", "internal_action", "prediction"]
        return self._tidy(pd.DataFrame(rows, columns=columns))

    def walk(self, start: Cell, *, seed: int = 0, max_steps: int = 50) -> pd.DataFrame:
        """One walk from a cell towards food, without learning: a row per step."""
        schedule = Schedule(problems=0, final_tests=1, max_steps=max_steps)
        cell = self.maze.index(start)
        job = self._job(WALKING, None, schedule, seed, record_steps=1, start=cell)
        (log,) = _acting().run_agent(job)._logs
        return self._tidy(steps_to_frame(log.steps, self.maze, self.learner))

    @property
    def _is_plain(self) -> bool:
        return "own_origin" in self._rules.dtype.names

    def _changes(self, methods: Sequence[str]) -> bool:
        """Whether the variant has one of these methods. Its class is needed then."""
        if not self._is_plain:  # other names are those of a CompiledXCS's helpers
            methods = [name for name in methods if name == "choose_action"]
        for name in methods:
            if re.search(rf"(?m)^\s*def {name}\(|^# .* text of {name}\.", self.source):
                if self._variant is None:
                    raise ValueError(
                        f"{self.implementation} has its own {name}, and a loaded "
                        "result does not have the class. Run that learner again with "
                        "the result's settings and seed, which gives the same rules."
                    )
                return True
        return False

    def _job(
        self,
        methods: Sequence[str],
        maze: Maze | None = None,
        schedule: Schedule | None = None,
        seed: int = 0,
        **options: int,
    ) -> Any:
        """A test of these rules, by the variant if it has one of these methods."""
        if maze is None:
            maze = self.maze
        elif isinstance(maze, Maze) and _inputs(maze) != _inputs(self.maze):
            raise ValueError(
                f"The inputs differ. These rules read {_inputs(self.maze)}; "
                f"{maze.name} has {_inputs(maze)}."
            )
        job = _acting().Job(self.learner, maze, schedule, seed, frozen=True, **options)
        variant = self._variant if self._changes(methods) else None
        return replace(job, rules=self._rules, variant=variant)

    def _views(
        self,
        places: Sequence[Cell | str],
        register: int,
        methods: Sequence[str] = CHOOSING,
    ) -> list[View]:
        situations = [self._situation(where, register) for where in places]
        if not self._changes(methods):
            return [self._usual_view(situation) for situation in situations]

        job = self._job(methods, schedule=Schedule())
        if self._is_plain:
            return [View(*view) for view in _acting().plain_views(job, situations)]
        views = []
        for number, situation in enumerate(situations):
            view = self._usual_view(situation)
            action = _acting().compiled_choice(job, view.match_set, number)
            views.append(view._replace(action=action))
        return views

    def _usual_view(self, situation: str) -> View:
        rules = self._rules
        match_set = rules[int(situation, 2) & rules["care"] == rules["value"]]
        if len(match_set) == 0:
            return View(match_set, {}, NONE)
        actions, which = np.unique(match_set["action"], return_inverse=True)
        fitness = match_set["fitness"]
        weighted = np.bincount(which, match_set["prediction"] * fitness)
        means = weighted / np.bincount(which, fitness)
        predictions = dict(zip(actions, means, strict=True))
        return View(match_set, predictions, actions[means.argmax()])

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


def _inputs(maze: Maze) -> str:
    irrelevant = maze.noise.irrelevant_bits
    sensors = f"{maze.input_bits - irrelevant} sensor bits"
    return f"{sensors} and {irrelevant} irrelevant ones" if irrelevant else sensors


def _acting() -> ModuleType:
    """Imported late, so that loading and measuring need none of the code that runs."""
    from ..runs import acting

    return acting
