"""A maze's answers to the questions in places.py."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from ..engine.layout import Array, record_type
from ..mazes import MOVES, Maze, lower_bound, optimum_or_nan, warn_if_food_is_far
from ..mazes.maze import REWARD, describe_chance
from ..mazes.sampling import table_inputs
from ..settings import USUAL_MAX_STEPS, ActionCounts, LearnerSettings, action_counts
from .visits import Visit

MOVE_NAMES = (*MOVES, "null")


@dataclass(frozen=True)
class InMaze:
    grid: Maze

    score = "steps"
    moves = MOVE_NAMES
    unit = REWARD
    least_payoff = 0.0
    max_steps = USUAL_MAX_STEPS
    runs_python = False
    observed_type = record_type(reward="f8")

    @property
    def tables(self) -> Maze:
        return self.grid

    @property
    def loose_bits(self) -> int:
        noise = self.grid.noise
        return self.grid.input_bits if noise.sensors else noise.irrelevant_bits

    def actions(self, learner: LearnerSettings) -> ActionCounts:
        return action_counts(learner)

    def table_inputs(self) -> Array:
        return table_inputs(self.grid)

    def warn(self, gamma: float, error_threshold: float) -> None:
        warn_if_food_is_far(self.grid, gamma, error_threshold)

    def check_conditions(self, rules: Array, memory_bits: int) -> None:
        maze = self.grid
        care, value = sensor_part(rules, maze, memory_bits)
        for cell in np.unique(maze.inputs, return_index=True)[1]:
            # A sensor that errs may read either way.
            unsure = maze._flips[cell].sum() if maze.noise.sensors else 0
            if np.any((maze.inputs[cell] ^ value) & care & ~unsure == 0):
                return
        raise ValueError(
            f"None of these {len(care):,} rules matches any cell of {maze.name}. "
            "Sensors read 00 for empty, 10 for an obstacle and 11 for food, "
            "clockwise from north."
        )

    def check_rewards(self, largest: float) -> None:
        pass

    def visit(self, *_: Any) -> AbstractContextManager[Visit]:
        return nullcontext(Visit())

    def kept(self) -> Maze:
        return self.grid

    def of_run(self, seed: int, run: int) -> Maze:
        return self.grid

    def task_options(self) -> dict[str, Any]:
        return {}

    def senses(self) -> str:
        irrelevant = self.grid.noise.irrelevant_bits
        sensors = f"{self.grid.input_bits - irrelevant} sensor bits"
        return f"{sensors} and {irrelevant} irrelevant ones" if irrelevant else sensors

    def read_alike(self, other: Any) -> Maze:
        return cast(Maze, other)

    def max_test_steps(self, trained: int, other: int) -> int:
        return USUAL_MAX_STEPS

    def identity(self) -> object:
        return astuple(replace(self.grid, name=""))

    def facts(self) -> dict[str, Any]:
        return {"maze": asdict(self.grid)}

    def yardsticks(self) -> dict[str, float]:
        maze = self.grid
        return {"optimum": optimum_or_nan(maze), "lower_bound": lower_bound(maze)}

    def summary(self, score: float, is_capped: bool) -> tuple[str, str]:
        where = f"{self.grid.name}, {describe_chance(self.grid)}"
        return where, "at least " * is_capped + f"{score:.2f} steps to food"

    def problem_columns(self, starts: Array, returns: Array) -> pd.DataFrame:
        return self.step_columns(starts, None).add_prefix("start_")

    def step_columns(self, cells: Array, observed: Array) -> pd.DataFrame:
        return pd.DataFrame(np.array(self.grid.cells)[cells], columns=["row", "column"])

    def explain(self, rules: pd.DataFrame, memory_bits: int) -> None:
        # This tells a sensor's third bit from irrelevant bits.
        rules.attrs["sensor_bits"] = self.grid._sensor_bits


def sensor_part(rules: Array, maze: Maze, memory_bits: int) -> tuple[Array, Array]:
    """`care` and `value` without register or irrelevant bits, as in `maze.inputs`."""
    relevant = -1 << maze.noise.irrelevant_bits
    care = (rules["care"] >> memory_bits) & relevant
    value = (rules["value"] >> memory_bits) & relevant
    return care, value
