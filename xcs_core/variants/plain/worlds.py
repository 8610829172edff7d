"""Where a plain learner acts: one of our mazes, or a Gymnasium environment."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any

from ...mazes import MOVES, Maze
from ...mazes.grid import FOOD
from ...mazes.maze import REWARD
from ...mazes.sampling import paid, sensed
from ...mazes.slipping import slipped
from ...settings import USUAL_MAX_STEPS
from ...tasks.in_task import InTask
from ...tasks.visits import Step
from .guard import ChanceGuard

NULL_MOVE = "null"


class World(ABC):
    """A problem is solved when it ends by itself, and over then or at the step cap."""

    steps = 0
    reward = 0.0  # the problem's total so far
    is_solved = False
    is_over = True

    def __init__(self, moves: Sequence[Any], max_steps: int) -> None:
        self.moves = moves
        self.max_steps = max_steps

    @property
    def is_cut_short(self) -> bool:
        """Whether it has ended unsolved, on a step that is to be paid all the same."""
        return self.is_over and not self.is_solved

    def begin(self) -> str:
        """Start a problem, and return the sensors' bits."""
        self.steps = 0
        self.reward = 0.0
        self.is_solved = self.is_over = False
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
        max_steps: int = USUAL_MAX_STEPS,
        null_move: bool = False,
        seed: int = 0,
        run: int = 0,
    ) -> None:
        super().__init__([*MOVES, NULL_MOVE] if null_move else MOVES, max_steps)
        self.maze = maze
        self.uniform = Random(f"maze {seed} {run}").random
        self.start = self.cell = 0  # places in maze.cells

    def _begin(self) -> str:
        self.start = self.cell = int(self.uniform() * len(self.maze.cells))
        return sensed(self.maze, self.cell, self.uniform)

    def _step(self, move: Any) -> tuple[str, float, bool, bool]:
        if move != NULL_MOVE:
            slip = self.maze.slips[self.cell]
            made = slipped(MOVES.index(move), slip, self.maze.slip_model, self.uniform)
            self.cell = int(self.maze.next_cell[self.cell, made])
        if self.cell == FOOD:
            return "", paid(self.maze, self.uniform), True, False
        return sensed(self.maze, self.cell, self.uniform), 0.0, False, False


class GymWorld(World):
    """A problem's total is in the environment's units, and a step's reward in ours."""

    def __init__(
        self, place: InTask, ask: Step, max_steps: int, guard: ChanceGuard
    ) -> None:
        super().__init__(place.moves, max_steps)
        self.place = place
        self.ask = ask
        self.guard = guard

    def step(self, move: Any) -> tuple[str, float]:
        sensors, reward = super().step(move)
        return sensors, reward / self.place.unit * REWARD

    def _begin(self) -> str:
        return self._outcome(-1)[0]

    def _step(self, move: Any) -> tuple[str, float, bool, bool]:
        return self._outcome(self.moves.index(move))

    def _outcome(self, move: int) -> tuple[str, float, bool, bool]:
        self.guard.check()
        bits, reward, ended, given_up = self.ask(move)
        self.guard.accept()  # an environment may draw from any generator
        sensors = f"{bits:0{self.place.task.input_bits}b}"
        return sensors, float(reward), bool(ended), bool(given_up)
