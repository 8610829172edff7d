from .aliasing import (
    OptimumUnavailable as OptimumUnavailable,
    aliased_cells as aliased_cells,
    look_alikes as look_alikes,
    optimal_steps as optimal_steps,
    optimum_or_nan as optimum_or_nan,
    yardstick as yardstick,
)
from .grid import FOOD as FOOD, MOVES as MOVES, OFFSETS as OFFSETS, Cell as Cell
from .loading import (
    BUNDLED as BUNDLED,
    load_maze as load_maze,
    warn_if_food_is_far as warn_if_food_is_far,
)
from .maze import Maze as Maze
from .notices import (
    DistantFoodWarning as DistantFoodWarning,
    SkippedLinesWarning as SkippedLinesWarning,
)
from .solvers import (
    action_values as action_values,
    lower_bound as lower_bound,
    optimal_moves as optimal_moves,
    payoff_noise as payoff_noise,
    steps_to_food as steps_to_food,
)
