"""Noise in ordinary Python, for PlainXCS and Gymnasium, and the inputs that noise can lead to."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .. import limits
from .grid import MOVES
from .maze import Maze, read_only

REWARD = 1000.0
Uniform = Callable[[], float]


def sensed(maze: Maze, index: int, uniform: Uniform) -> str:
    """The bits that the agent senses in a cell, this time."""
    bits = int(maze.inputs[index])
    if maze.noise.irrelevant_bits:
        bits |= int(uniform() * 2**maze.noise.irrelevant_bits)
    if maze.noise.sensors:
        bits ^= sum(
            int(flip) for flip in maze._flips[index] if uniform() < maze.noise.sensors
        )
    return format(bits, f"0{maze.input_bits}b")


def paid(maze: Maze, uniform: Uniform) -> float:
    return REWARD + (maze.noise.reward and maze.noise.reward * (2 * uniform() - 1))


@lru_cache(maxsize=4)
def table_inputs(maze: Maze) -> NDArray[np.int64]:
    """Every input that the agent can meet, in order: the rows of a Q-table."""
    errs = (
        np.arange(2 ** len(MOVES) if maze.noise.sensors else 1)[:, None]
        >> np.arange(len(MOVES))
        & 1
    )
    readings = np.unique(maze.inputs ^ errs @ maze._flips.T)
    if (rows := len(readings) << maze.noise.irrelevant_bits) > limits.TABLE_ROWS:
        raise ValueError(
            f"With this noise, a Q-table for {maze.name} needs {rows:,} rows, past the limit of "
            f"{limits.TABLE_ROWS:,}."
        )
    return read_only(
        (readings[:, None] | np.arange(2**maze.noise.irrelevant_bits)).ravel()
    )
