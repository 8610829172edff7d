"""Our mazes for other people's agents: gymnasium.make("xcs_core.gym:XCSMaze-v0", maze="maze4", slip=0.5)."""

import os
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .checks import one_of
from .mazes import MOVES, OFFSETS, Maze, load_maze, picture
from .mazes.grid import FOOD
from .mazes.maze import slippery_cells
from .mazes.solvers import TURNS

Bits = NDArray[np.int8]
REWARD, MAX_STEPS = 1000.0, 500
AGENT = "#D55E00"


class XCSMaze(gymnasium.Env[Bits, Any]):
    """Observations are the sensors' bits, and actions 0 to 7 run clockwise from north. Food pays 1000.

    `maze` is a bundled name, a path or a Maze. `slip` goes to its slippery cells, if any, or to all.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        maze: Maze | str | os.PathLike[str] = "woods1",
        slip: float | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.maze = maze if isinstance(maze, Maze) else load_maze(maze)
        if slip is not None:
            self.maze = self.maze.with_slip(slip, slippery_cells(self.maze) or None)
        self.render_mode = render_mode and one_of("render mode", render_mode, self.metadata["render_modes"])
        self.observation_space = gymnasium.spaces.MultiBinary(self.maze.input_bits)
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))
        self._index, self._place = FOOD, self.maze.cells[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bits, dict[str, Any]]:
        """Start in a random empty cell, or in options["start"]."""
        super().reset(seed=seed)
        start = (options or {}).get("start")
        self._index = (
            int(self.np_random.integers(len(self.maze.cells))) if start is None else self.maze.index(start)
        )
        self._place = self.maze.cells[self._index]
        return self._sensed(), {"cell": self._place}

    def step(self, action: Any) -> tuple[Bits, float, bool, bool, dict[str, Any]]:
        if self._index == FOOD:
            raise gymnasium.error.ResetNeeded("No problem is under way. Call reset first.")
        if not self.action_space.contains(action):
            raise ValueError(f"An action is a whole number from 0 to 7, not {action!r}.")
        move = int(action)
        if self.np_random.random() < self.maze.slips[self._index]:
            move = (move + int(self.np_random.choice(TURNS[self.maze.slip_model]))) % len(MOVES)
        self._index = int(self.maze.next_cell[self._index, move])
        fed = self._index == FOOD
        if fed:
            row, column = np.add(self._place, OFFSETS[move]) % (len(self.maze.rows), len(self.maze.rows[0]))
            self._place = int(row), int(column)
        else:
            self._place = self.maze.cells[self._index]
        return self._sensed(), REWARD * fed, fed, False, {"cell": self._place}

    def render(self) -> Any:
        row, column = self._place
        if self.render_mode == "ansi":
            rows = [list(each) for each in self.maze.rows]
            rows[row][column] = "A"
            return "\n".join(map("".join, rows))
        if self.render_mode == "rgb_array":
            kinds = np.array(picture.cell_kinds(self.maze.rows, slippery_cells(self.maze)))
            kinds[row, column] = len(picture.COLOURS)
            colours = np.array(
                [list(bytes.fromhex(each[1:])) for each in (*picture.COLOURS, AGENT)], np.uint8
            )
            pixels = max(1, min(picture.CELL_PIXELS, picture.MOST_PIXELS // max(kinds.shape)))
            return colours[kinds].repeat(pixels, axis=0).repeat(pixels, axis=1)
        return None

    def _sensed(self) -> Bits:
        """Nothing is sensed on the food."""
        bits = "0" * self.maze.input_bits if self._index == FOOD else self.maze.sensors(self._place)
        return np.array(list(bits), np.int8)


gymnasium.register("XCSMaze-v0", f"{__name__}:XCSMaze", max_episode_steps=MAX_STEPS)
