"""Exact values for an agent that always knows which cell it is in."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..checks import number
from . import grid
from .grid import FOOD, MOVES
from .maze import REWARD, Maze, read_only
from .slipping import outcome_chances, outcome_moves

Values = NDArray[np.float64]
Policy = NDArray[np.int64]

# Values this close, relative to their size, differ by rounding alone.
TIE = 1e-11
SWEEPS_PER_SOLVE = 30
LARGEST_REWARD = 1e100


@lru_cache(maxsize=64)
def steps_to_food(maze: Maze) -> Values:
    """The expected steps to food from each cell, under the best policy."""
    if not any(maze.slips):
        return read_only(np.array(grid.distances(maze.next_cell), np.float64))
    gains = np.full(maze.next_cell.shape, -1.0)
    return read_only(-_best_values(maze, gains, discount=1.0))


def lower_bound(maze: Maze) -> float:
    """Work out the mean steps to food of an agent that knows where it is.

    Args:
        maze: with its slip.

    Returns:
        Steps from a random cell. No agent does better, and none may do as well.
    """
    return float(steps_to_food(maze).mean())


@lru_cache(maxsize=64)
def optimal_moves(maze: Maze) -> NDArray[np.bool_]:
    """[cell, move]: whether the move leads to food in the fewest expected steps."""
    steps = 1 + _expected(maze, _on_arrival(maze, steps_to_food(maze), at_food=0))
    fewest = steps.min(axis=1, keepdims=True)
    return read_only(steps <= fewest * (1 + TIE))


def action_values(maze: Maze, discount: float = 0.71, reward: float = REWARD) -> Values:
    """Work out what each move is worth, if the best moves follow it.

    Args:
        maze: with its slip.
        discount: γ.
        reward: what the food pays.

    Returns:
        The array [cell, move] of exact Q-values, in the order of `maze.cells`.
    """
    return _expected(maze, _targets(maze, discount, reward))


def payoff_noise(maze: Maze, discount: float = 0.71, reward: float = REWARD) -> Values:
    """[cell, move]: E|P − Q|, the error that slip and noisy rewards leave in Q itself.

    The noise on the reward keeps its proportion to `reward`.
    """
    if maze.noise.sensors:
        raise ValueError(
            f"No exact payoff noise for {maze.name}: its sensors are noisy, so the "
            "payoffs depend on where the learner goes. Use with_noise(sensors=0)."
        )
    targets = _targets(maze, discount, reward)
    misses = np.abs(targets - _expected(maze, targets)[..., None])
    # For U uniform on ±w, E|d + U| is |d| + (w − |d|)² / 2w while |d| < w.
    spread = maze.noise.reward / REWARD * reward
    if spread:
        overlap = np.maximum(spread - misses, 0)
        misses += _is_fed(maze) * overlap**2 / (2 * spread)
    return _expected(maze, misses)


def mean_miss(
    maze: Maze, discount: float, moves: Policy, predictions: Values
) -> Values:
    """[cell, rule]: E|P − p| under slip, for rules with these moves and predictions."""
    targets = _targets(maze, discount, REWARD)[:, moves]
    return _expected(maze, np.abs(targets - predictions[..., None]))


def _targets(maze: Maze, discount: float, reward: float) -> Values:
    """[cell, move, outcome]: the mean of Q-learning's target P, once Q is exact."""
    discount = number("discount", discount, 0, 1)
    reward = number("reward", reward, 0, LARGEST_REWARD)
    discounted = discount * _unit_payoffs(maze, discount)
    return reward * _on_arrival(maze, discounted, at_food=1)


@lru_cache(maxsize=64)
def _unit_payoffs(maze: Maze, discount: float) -> Values:
    """The value of each cell if food pays 1."""
    if not any(maze.slips) or discount == 1:
        return discount ** (steps_to_food(maze) - 1)
    chance_of_food = _expected(maze, _is_fed(maze))
    return _best_values(maze, gains=chance_of_food, discount=discount)


def _is_fed(maze: Maze) -> Values:
    """[cell, move, outcome]: 1 if food is reached, and else 0."""
    return _on_arrival(maze, np.zeros(len(maze.cells)), at_food=1)


def _on_arrival(maze: Maze, values: Values, at_food: float) -> Values:
    """[cell, move, outcome]: the value of the place reached."""
    with_food = np.append(values, at_food)  # FOOD is -1, the last entry
    return with_food[maze.next_cell][:, outcome_moves(maze.slip_model)]


@lru_cache(maxsize=8)
def _chances(maze: Maze) -> Values:
    """[cell, outcome]: its probability."""
    return outcome_chances(np.array(maze.slips), maze.slip_model)


def _expected(maze: Maze, by_outcome: Values) -> Values:
    weighted = by_outcome * _chances(maze)[:, None]
    straight, *slipped = np.moveaxis(weighted, -1, 0)
    # Slips are added first, so that a move ties exactly with its mirror image.
    return np.asarray(straight + sum(slipped))


def _best_values(maze: Maze, gains: Values, discount: float) -> Values:
    """Policy iteration: each cell's greatest discounted sum of `gains[cell, move]`."""

    def look_ahead(values: Values) -> Values:
        return gains + discount * _expected(maze, _on_arrival(maze, values, at_food=0))

    values = _policy_values(maze, _head_for_food(maze), gains, discount)
    while True:
        by_move = look_ahead(values)
        improvement = by_move.max(axis=1) - values
        if improvement.max() <= TIE / 100 * np.abs(values).max():
            return values
        # An improvement spreads one cell per sweep, and sweeps cost less than solving.
        for _ in range(SWEEPS_PER_SOLVE):
            by_move = look_ahead(by_move.max(axis=1))
        improved = _policy_values(maze, by_move.argmax(axis=1), gains, discount)
        if improved.sum() <= values.sum():  # Only rounding was left to gain.
            return values
        values = improved


def _head_for_food(maze: Maze) -> Policy:
    """A policy sure to reach food, which undiscounted iteration must start from."""
    distance = np.append(grid.distances(maze.next_cell), 0)
    shortest: Policy = distance[maze.next_cell].argmin(axis=1)
    # A move that nearly always slips gets there sooner when aimed 45° off.
    aimed_off = (shortest + 1) % len(MOVES)
    return np.where(np.array(maze.slips) > 0.9, aimed_off, shortest)


def _policy_values(
    maze: Maze, policy: Policy, gains: Values, discount: float
) -> Values:
    """Solve v = gain + discount · P v, where P holds the policy's transitions."""
    from scipy import sparse  # Slow to import, and needed only under slip.
    from scipy.sparse.linalg import spsolve

    cells = np.arange(len(maze.cells))
    reached = maze.next_cell[cells[:, None], outcome_moves(maze.slip_model)[policy]]
    goes_on = reached != FOOD
    origins, _ = goes_on.nonzero()
    entries = (_chances(maze)[goes_on], (origins, reached[goes_on]))
    transitions = sparse.csc_matrix(entries, shape=(len(cells), len(cells)))
    system = sparse.identity(len(cells), format="csc") - discount * transitions
    return np.atleast_1d(spsolve(system, gains[cells, policy]))
