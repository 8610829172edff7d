"""A maze: its grid, its slippery cells, and the tables that learners and solvers read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]

MOVES = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
OFFSETS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
FOOD = -1
TWO_BIT_SENSOR = {".": 0b00, "T": 0b10, "F": 0b11}
THREE_BIT_SENSOR = {".": 0b000, "O": 0b010, "Q": 0b011, "F": 0b110, "G": 0b111}


@dataclass(frozen=True)
class Maze:
    """A grid that wraps around. Cells are (row, column) from the top left, from 0."""

    rows: tuple[str, ...]
    slips: tuple[float, ...] = ()
    name: str = field(default="maze", compare=False)

    def __post_init__(self) -> None:
        if not self.slips:
            object.__setattr__(self, "slips", (0.0,) * len(self.cells))

    def with_slip(self, slip: float, cells: Iterable[Cell] | None = None) -> Maze:
        """A copy in which moves out of `cells` (all by default) turn 45° with probability `slip`."""
        chosen = set(self.cells if cells is None else cells)
        slips = (slip if cell in chosen else old for cell, old in zip(self.cells, self.slips, strict=True))
        return replace(self, slips=tuple(slips))

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The empty cells in reading order, which is the order of every per-cell table."""
        return tuple((r, c) for r, row in enumerate(self.rows) for c, s in enumerate(row) if s == ".")

    @cached_property
    def input_bits(self) -> int:
        """16, or 24 where there are two kinds of obstacle or food."""
        return 16 if set("".join(self.rows)) <= set(TWO_BIT_SENSOR) else 24

    @cached_property
    def inputs(self) -> NDArray[np.int64]:
        """What each cell's sensors read, with north in the highest bits."""
        sensor = TWO_BIT_SENSOR if self.input_bits == 16 else THREE_BIT_SENSOR
        inputs = np.zeros(len(self.cells), np.int64)
        for move in range(len(MOVES)):
            seen = [self._neighbour(cell, move) for cell in self.cells]
            inputs = inputs << self.input_bits // 8 | [sensor[self.rows[r][c]] for r, c in seen]
        return inputs

    @cached_property
    def next_cell(self) -> NDArray[np.int64]:
        """For each cell and move without slip, the index of the cell reached, or FOOD."""
        index = {cell: i for i, cell in enumerate(self.cells)}
        table = np.empty((len(self.cells), len(MOVES)), np.int64)
        for i, cell in enumerate(self.cells):
            for move in range(len(MOVES)):
                r, c = self._neighbour(cell, move)
                table[i, move] = FOOD if self.rows[r][c] in "FG" else index.get((r, c), i)
        return table

    def _neighbour(self, cell: Cell, move: int) -> Cell:
        down, right = OFFSETS[move]
        return (cell[0] + down) % len(self.rows), (cell[1] + right) % len(self.rows[0])
