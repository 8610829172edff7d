"""Where a plain learner acts: one of our mazes, or a Gymnasium environment."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np

from ...mazes import MOVES, Maze
from ...mazes.grid import FOOD
from ...mazes.sampling import paid, sensed
from ...mazes.solvers import TURNS

NULL_MOVE = "null"


class World(ABC):
    """A problem is solved when it ends by itself. It is also over when it has taken too many steps."""

    def __init__(self, moves: list[Any], max_steps: int) -> None:
        self.moves, self.max_steps = moves, max_steps
        self.steps, self.reward, self.is_solved, self.is_over = 0, 0.0, False, True

    @property
    def is_cut_short(self) -> bool:
        """Whether it has ended unsolved, on a step that is to be paid all the same."""
        return self.is_over and not self.is_solved

    def begin(self) -> str:
        """Start a problem, and return the sensors' bits."""
        self.steps, self.reward, self.is_solved, self.is_over = 0, 0.0, False, False
        return self._begin()

    def step(self, move: Any) -> tuple[str, float]:
        """Make a move, and return the sensors' bits and the reward."""
        sensors, reward, self.is_solved, given_up = self._step(move)
        self.steps += 1
        self.reward += reward
        self.is_over = self.is_solved or given_up or self.steps == self.max_steps
        return sensors, reward

    @abstractmethod
    def _begin(self) -> str: ...

    @abstractmethod
    def _step(self, move: Any) -> tuple[str, float, bool, bool]: ...


class MazeWorld(World):
    """A learner with a register gets a ninth move, which stands still."""

    is_cut_short = False  # as in the engine, which leaves the step at the cap unpaid

    def __init__(
        self,
        maze: Maze,
        max_steps: int = 500,
        null_move: bool = False,
        seed: int = 0,
        run: int = 0,
    ) -> None:
        super().__init__([*MOVES, NULL_MOVE] if null_move else [*MOVES], max_steps)
        self.maze, self.random = maze, Random(f"maze {seed} {run}")
        self.start = self.cell = 0  # places in maze.cells

    def _begin(self) -> str:
        self.start = self.cell = int(self.random.random() * len(self.maze.cells))
        return sensed(self.maze, self.cell, self.random.random)

    def _step(self, move: Any) -> tuple[str, float, bool, bool]:
        if move != NULL_MOVE:
            direction, turns = MOVES.index(move), TURNS[self.maze.slip_model]
            if self.random.random() < self.maze.slips[self.cell]:
                direction += turns[int(self.random.random() * len(turns))]
            self.cell = int(self.maze.next_cell[self.cell, direction % len(MOVES)])
        if self.cell == FOOD:
            return "", paid(self.maze, self.random.random), True, False
        return sensed(self.maze, self.cell, self.random.random), 0.0, False, False


class GymWorld(World):
    def __init__(self, environment: Any, max_steps: int, seed: int) -> None:
        from gymnasium import Env, spaces

        if not isinstance(environment, Env):
            raise TypeError(
                f"learn takes a Gymnasium environment, not {environment!r:.80}. run takes mazes."
            )
        actions = environment.action_space
        if not isinstance(actions, spaces.Discrete):
            raise ValueError(
                f"XCS needs Discrete actions, and this environment has {actions}."
            )
        super().__init__([int(actions.start) + k for k in range(actions.n)], max_steps)
        self.environment = environment
        self._seed: int | None = seed

    def _begin(self) -> str:
        observation, _ = self.environment.reset(seed=self._seed)
        self._seed = None  # later problems go on with the same random numbers
        return as_bits(self.environment.observation_space, observation)

    def _step(self, move: Any) -> tuple[str, float, bool, bool]:
        observation, reward, ended, given_up, _ = self.environment.step(move)
        sensors = as_bits(self.environment.observation_space, observation)
        if not np.isfinite(float(reward)):
            raise ValueError(
                f"The environment paid the reward {reward}, and XCS needs a finite number."
            )
        return sensors, float(reward), bool(ended), bool(given_up)


def as_bits(space: Any, observation: Any) -> str:
    """Each number of an observation in binary, counted from the least that it can be."""
    from gymnasium import spaces

    if isinstance(space, spaces.Tuple):
        if not np.iterable(observation) or len(list(observation)) != len(space):
            raise _outside(space, observation)
        return "".join(map(as_bits, space.spaces, observation))
    if isinstance(space, spaces.Dict):
        if not isinstance(observation, Mapping) or space.keys() - observation.keys():
            raise _outside(space, observation)
        return "".join(as_bits(part, observation[name]) for name, part in space.items())
    least: Any
    counts: Any
    if isinstance(space, spaces.Discrete):
        least, counts = space.start, space.n
    elif isinstance(space, spaces.MultiDiscrete):
        least, counts = space.start, space.nvec
    elif isinstance(space, spaces.MultiBinary):
        least, counts = 0, np.full(space.shape, 2)
    elif (
        isinstance(space, spaces.Box)
        and np.dtype(space.dtype).kind in "biu"
        and space.is_bounded()
    ):
        least, counts = space.low.astype(int), space.high.astype(int) - space.low + 1
    else:
        raise ValueError(
            f"XCS needs discrete or binary observations, and this environment has {space}."
        )
    counts, given = np.ravel(counts), np.ravel(observation)
    if given.shape != counts.shape or given.dtype.kind not in "biuf":
        raise _outside(space, observation)
    numbers = given - np.ravel(least)
    if not np.all((numbers >= 0) & (numbers < counts) & (numbers == np.floor(numbers))):
        raise _outside(space, observation)
    return "".join(
        f"{int(n):0{int(k - 1).bit_length()}b}"
        for n, k in zip(numbers, counts, strict=True)
    )


def _outside(space: Any, observation: Any) -> ValueError:
    return ValueError(
        f"The observation {observation!r:.80} is not in the environment's space, {space}."
    )
