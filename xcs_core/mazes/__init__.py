"""Mazes: the bundled ones, the reader of users' own, and their exact solutions."""

from xcs_core.mazes.aliasing import (
    OptimumUnavailable,
    aliased_cells,
    look_alikes,
    optimal_steps,
    optimum_or_nan,
    yardstick,
)
from xcs_core.mazes.bundled import BUNDLED
from xcs_core.mazes.distant_food import warn_if_food_is_far
from xcs_core.mazes.grid import FOOD, MOVES, OFFSETS, Cell
from xcs_core.mazes.loading import load_maze
from xcs_core.mazes.maze import Maze
from xcs_core.mazes.notices import DistantFoodWarning, SkippedLinesWarning
from xcs_core.mazes.solvers import action_values, lower_bound, optimal_moves, payoff_noise, steps_to_food

__all__ = [
    "BUNDLED",
    "FOOD",
    "MOVES",
    "OFFSETS",
    "Cell",
    "DistantFoodWarning",
    "Maze",
    "OptimumUnavailable",
    "SkippedLinesWarning",
    "action_values",
    "aliased_cells",
    "load_maze",
    "look_alikes",
    "lower_bound",
    "optimal_moves",
    "optimal_steps",
    "optimum_or_nan",
    "payoff_noise",
    "steps_to_food",
    "warn_if_food_is_far",
    "yardstick",
]
