"""Exact values for an agent that always knows which cell it is in."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..checks import number
from . import grid
from .grid import FOOD, MOVES
from .maze import Maze, read_only

Values = NDArray[np.float64]
Policy = NDArray[np.int64]

# For each slip model, the eighths of a circle by which a slip may turn a move. All are equally likely.
TURNS = {"turn": (-1, 1), "uniform": tuple(range(len(MOVES)))}
# Values this close, relative to their size, differ by rounding alone.
TIE = 1e-11
SWEEPS_PER_SOLVE = 30
LARGEST_REWARD = 1e100


@lru_cache(maxsize=64)
def steps_to_food(maze: Maze) -> Values:
    """The expected steps to food from each cell, under the best policy that sees the cell."""
    if not any(maze.slips):
        return read_only(np.array(grid.distances(maze.next_cell), np.float64))
    return read_only(
        -_best_values(maze, gains=np.full(maze.next_cell.shape, -1.0), discount=1.0)
    )


def lower_bound(maze: Maze) -> float:
    """The mean of `steps_to_food`. No agent does better, and in an aliased maze none may do as well."""
    return float(steps_to_food(maze).mean())


@lru_cache(maxsize=64)
def optimal_moves(maze: Maze) -> NDArray[np.bool_]:
    """For each cell and move, whether the move leads to food in the fewest expected steps."""
    steps = 1 + _expected(maze, _on_arrival(maze, steps_to_food(maze), at_food=0))
    return read_only(steps <= steps.min(axis=1, keepdims=True) * (1 + TIE))


def action_values(maze: Maze, discount: float = 0.71, reward: float = 1000) -> Values:
    """Q for each cell and move: the discounted payoff of the move, with the best moves after it."""
    return _expected(maze, _targets(maze, discount, reward))


def payoff_noise(maze: Maze, discount: float = 0.71, reward: float = 1000) -> Values:
    """E|P − Q| for each cell and move: the error that slip leaves in even a perfect prediction."""
    targets = _targets(maze, discount, reward)
    return _expected(maze, np.abs(targets - _expected(maze, targets)[..., None]))


def _targets(maze: Maze, discount: float, reward: float) -> Values:
    """Q-learning's target P for each cell, move and outcome, once the values are exact."""
    discount = number("discount", discount, 0, 1)
    reward = number("reward", reward, 0, LARGEST_REWARD)
    return reward * _on_arrival(
        maze, discount * _unit_payoffs(maze, discount), at_food=1
    )


@lru_cache(maxsize=64)
def _unit_payoffs(maze: Maze, discount: float) -> Values:
    """The value of each cell if food pays 1."""
    if not any(maze.slips) or discount == 1:
        return discount ** (steps_to_food(maze) - 1)
    chance_of_food = _expected(
        maze, _on_arrival(maze, np.zeros(len(maze.cells)), at_food=1)
    )
    return _best_values(maze, gains=chance_of_food, discount=discount)


def _on_arrival(maze: Maze, values: Values, at_food: float) -> Values:
    """For each cell, move and outcome, the value of the place reached."""
    return np.append(values, at_food)[maze.next_cell][
        :, _outcomes(maze)
    ]  # FOOD is -1: the last entry


def _outcomes(maze: Maze) -> Policy:
    """For each move, the moves that may result: itself, and then each that a slip can make of it."""
    return (np.arange(len(MOVES))[:, None] + (0, *TURNS[maze.slip_model])) % len(MOVES)


@lru_cache(maxsize=8)
def _chances(maze: Maze) -> Values:
    """For each cell, the probabilities of the outcomes."""
    slips, turns = np.array(maze.slips), len(TURNS[maze.slip_model])
    return np.stack([1 - slips, *[slips / turns] * turns], axis=1)


def _expected(maze: Maze, by_outcome: Values) -> Values:
    straight, *slipped = np.moveaxis(by_outcome * _chances(maze)[:, None], -1, 0)
    # Slips are added first, so that moves which can turn left or right tie with their mirror images.
    return np.asarray(straight + sum(slipped))


def _best_values(maze: Maze, gains: Values, discount: float) -> Values:
    """Policy iteration: the most that the discounted sum of `gains[cell, move]` can be from each cell."""

    def look_ahead(values: Values) -> Values:
        return gains + discount * _expected(maze, _on_arrival(maze, values, at_food=0))

    values = _policy_values(maze, _head_for_food(maze), gains, discount)
    while True:
        by_move = look_ahead(values)
        if (by_move.max(axis=1) - values).max() <= TIE / 100 * np.abs(values).max():
            return values
        # An improvement spreads one cell per sweep, and sweeps cost far less than solving.
        for _ in range(SWEEPS_PER_SOLVE):
            by_move = look_ahead(by_move.max(axis=1))
        improved = _policy_values(maze, by_move.argmax(axis=1), gains, discount)
        if improved.sum() <= values.sum():  # Only rounding was left to gain.
            return values
        values = improved


def _head_for_food(maze: Maze) -> Policy:
    """A policy that is sure to reach food, as undiscounted policy iteration needs to start from."""
    distance = np.append(grid.distances(maze.next_cell), 0)
    shortest: Policy = distance[maze.next_cell].argmin(axis=1)
    # A move that nearly always slips gets there sooner when aimed 45° off.
    return np.where(np.array(maze.slips) > 0.9, (shortest + 1) % len(MOVES), shortest)


def _policy_values(
    maze: Maze, policy: Policy, gains: Values, discount: float
) -> Values:
    """Solve v = gain + discount · P v, where P holds the policy's transition probabilities."""
    from scipy import sparse  # Slow to import, and needed only under slip.
    from scipy.sparse.linalg import spsolve

    cells = np.arange(len(maze.cells))
    reached = maze.next_cell[cells[:, None], _outcomes(maze)[policy]]
    goes_on = reached != FOOD
    entries = _chances(maze)[goes_on], (goes_on.nonzero()[0], reached[goes_on])
    transitions = sparse.csc_matrix(entries, shape=(len(cells), len(cells)))
    system = sparse.identity(len(cells), format="csc") - discount * transitions
    return np.atleast_1d(spsolve(system, gains[cells, policy]))
