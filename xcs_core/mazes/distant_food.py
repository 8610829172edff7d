"""The check that a maze is short enough for its payoffs to stand out from the error threshold."""

from xcs_core.mazes import grid
from xcs_core.mazes.bundled import GRIDS
from xcs_core.mazes.maze import Maze
from xcs_core.mazes.notices import DistantFoodWarning, warn_user


def warn_if_food_is_far(maze: Maze, discount: float, error_threshold: float, reward: float = 1000) -> None:
    """Warn if some cell pays less than ε0 even by the shortest path. Slip only lowers payoffs further."""
    if _is_the_long_path_benchmark(maze, discount, error_threshold, reward):
        return
    distances = grid.distances(maze.next_cell)
    payoffs = [reward * discount ** (steps - 1) for steps in distances]
    too_far = sum(payoff < error_threshold for payoff in payoffs)
    if too_far:
        warn_user(
            f"Food is up to {max(distances)} steps away in {maze.name}. In {too_far} of {len(payoffs)} cells "
            f"the best payoff (down to {min(payoffs):.2g}) is below the error threshold ε0 = "
            f"{error_threshold:g}, so XCS may not tell good moves from bad there. "
            "Raise the discount, or lower the error threshold.",
            DistantFoodWarning,
        )


def _is_the_long_path_benchmark(maze: Maze, discount: float, error_threshold: float, reward: float) -> bool:
    """Woods14 is there to pose this very difficulty, so at the usual settings it is no mistake."""
    usual_or_easier = discount >= 0.71 and error_threshold <= reward / 100
    return usual_or_easier and list(maze.rows) == GRIDS["Woods14"].split()
