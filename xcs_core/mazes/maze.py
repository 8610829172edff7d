"""A maze: its grid, its slip and noise, and the tables that learners read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..checks import number, one_of, whole_number
from . import grid
from .grid import MOVES, THREE_BIT_SENSOR, TWO_BIT_SENSOR, Cell
from .reader import read_rows
from .slipping import TURNS

REWARD = 1000.0  # for food, and the scale of every setting

Item = TypeVar("Item")
Scalar = TypeVar("Scalar", bound=np.generic)


class Noise(NamedTuple):
    """See `Maze.with_noise`."""

    sensors: float = 0.0
    reward: float = 0.0
    irrelevant_bits: int = 0


def read_only(table: NDArray[Scalar]) -> NDArray[Scalar]:
    """Tables are computed once and shared, so a write would corrupt later uses."""
    table.flags.writeable = False
    return table


@dataclass(frozen=True, repr=False)
class Maze:
    """A grid that wraps around. Cells are (row, column) from the top left, from 0.

    `rows` hold `.` (empty), `T` (obstacle) and `F` (food), or else `.`, `O`, `Q`, `F`
    and `G` for three-bit sensors. `slips` has one probability for each of `cells`, and
    is all 0 by default. A move that slips turns 45° if `slip_model` is "turn", and is
    any of the eight if it is "uniform".
    """

    rows: tuple[str, ...]
    slips: tuple[float, ...] = ()
    name: str = field(default="maze", compare=False)
    slip_model: str = "turn"
    noise: Noise = field(default=Noise())

    def __post_init__(self) -> None:
        rows = _as_tuple("rows", self.rows, "strings (Maze.from_text takes a text)")
        if not all(isinstance(row, str) for row in rows):
            raise ValueError("Each of a maze's rows must be a string, such as 'T.FT'.")
        if not isinstance(self.name, str):
            raise ValueError(f"A maze's name must be a string, not {self.name!r}.")
        object.__setattr__(self, "rows", rows)
        grid.check(self.rows)
        one_of("slip model", self.slip_model, TURNS)
        sensors, reward, bits = self.noise
        noise = Noise(
            number("sensors", sensors, 0, 1),
            number("reward", reward, 0, limits.REWARD_NOISE),
            whole_number("irrelevant_bits", bits, 0, limits.IRRELEVANT_BITS),
        )
        object.__setattr__(self, "noise", noise)

        slips = _as_tuple("slips", self.slips, "probabilities (with_slip takes one)")
        if slips and len(slips) != len(self.cells):
            raise ValueError(
                f"slips needs one value per empty cell: {len(self.cells)}, "
                f"not {len(slips)}."
            )
        checked = tuple(number("slip", slip, 0, 1) for slip in slips)
        object.__setattr__(self, "slips", checked or (0.0,) * len(self.cells))

    @classmethod
    def from_text(
        cls,
        text: str,
        *,
        slip: float = 0.0,
        wrap: bool = True,
        legend: Mapping[str, str] | None = None,
        name: str = "maze",
    ) -> Maze:
        """Read a grid as people type or save it. Warns of the lines that it skips.

        Args:
            text: a line for each row.
            slip: the chance that a move slips, in every cell.
            wrap: False puts a ring of obstacles around a grid that has none.
            legend: what symbols mean, as in {" ": "empty", "X": "obstacle", "$":
                "food"}.
            name: for tables and plots.

        Returns:
            The maze.
        """
        rows = read_rows(text, wrap=wrap, legend=legend, name=name)
        return cls(rows, name=name).with_slip(slip)

    def with_slip(
        self, slip: float, cells: Iterable[Cell] | None = None, model: str | None = None
    ) -> Maze:
        """Make moves slip.

        Args:
            slip: the chance that a move slips.
            cells: the cells out of which moves do. By default all.
            model: "turn" or "uniform". By default the maze keeps the one that it has.

        Returns:
            A copy of the maze.
        """
        slip = number("slip", slip, 0, 1)
        if model is None:
            model = self.slip_model
        one_of("slip model", model, TURNS)
        if cells is None:
            cells = self.cells
        changed = set(map(self.index, _as_tuple("cells", cells, "(row, column) pairs")))
        slips = list(self.slips)
        for index, old_slip in enumerate(self.slips):
            if index in changed:
                slips[index] = slip
            elif old_slip and model != self.slip_model:
                raise ValueError(
                    f"A maze has one slip model, and other cells of {self.name} "
                    f"already slip by {self.slip_model!r}. "
                    "Start from with_slip(0), or give every slippery cell."
                )
        return replace(self, slips=tuple(slips), slip_model=model)

    def with_noise(
        self, sensors: float = 0.0, reward: float = 0.0, irrelevant_bits: int = 0
    ) -> Maze:
        """Add noise, which is drawn anew at each step.

        Args:
            sensors: the chance that a sensor swaps empty and obstacle. Food is always
                seen.
            reward: the food pays up to this much more or less than 1000.
            irrelevant_bits: how many random bits follow the sensors'.

        Returns:
            A copy of the maze.
        """
        return replace(self, noise=Noise(sensors, reward, irrelevant_bits))

    def index(self, cell: Cell) -> int:
        """Find a cell's place in `cells`, and so in every per-cell table.

        Args:
            cell: an empty cell's row and column.

        Returns:
            Its place, from 0.
        """
        try:
            row, column = cell
            return self._indices[row, column]
        except (TypeError, ValueError):
            raise ValueError(f"A cell is a (row, column) pair, not {cell!r}.") from None
        except KeyError:
            raise ValueError(
                f"({row}, {column}) is not an empty cell of {self.name}. "
                "Cells are (row, column) from the top left, counted from 0."
            ) from None

    def sensors(self, cell: Cell) -> str:
        """Say what the agent senses in a cell, noise apart.

        Args:
            cell: an empty cell's row and column.

        Returns:
            The bits as text: north first, then clockwise.
        """
        return format(self.inputs[self.index(cell)], f"0{self.input_bits}b")

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The empty cells in reading order, the order of every per-cell table."""
        return tuple(grid.places(self.rows, grid.EMPTY))

    @cached_property
    def input_bits(self) -> int:
        """16, or 24 with two kinds of obstacle or food, plus any irrelevant bits."""
        return len(MOVES) * self._sensor_bits + self.noise.irrelevant_bits

    @cached_property
    def inputs(self) -> NDArray[np.int64]:
        """Each cell's input: north in the highest bits, any irrelevant bits at 0."""
        sensor = TWO_BIT_SENSOR if self._sensor_bits == 2 else THREE_BIT_SENSOR
        return read_only(self._around(sensor).sum(axis=1))

    @cached_property
    def next_cell(self) -> NDArray[np.int64]:
        """[cell, move]: the index of the cell reached without slip, or FOOD."""
        return read_only(grid.next_cells(self.rows))

    @cached_property
    def _sensor_bits(self) -> int:
        return grid.sensor_bits(self.rows)

    @cached_property
    def _flips(self) -> NDArray[np.int64]:
        return read_only(self._around(grid.SENSOR_ERROR))

    def _around(self, code: Mapping[str, int]) -> NDArray[np.int64]:
        """[cell, sensor]: the code of what lies there, at its place in the input."""
        codes = [[code[symbol] for symbol in row] for row in self.rows]
        around = grid.surroundings(self.rows, np.array(codes, np.int64))
        shifts = np.arange(len(MOVES))[::-1] * self._sensor_bits
        return np.asarray(around << shifts << self.noise.irrelevant_bits)

    @cached_property
    def _indices(self) -> dict[Cell, int]:
        return {cell: index for index, cell in enumerate(self.cells)}

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def __repr__(self) -> str:
        facts = f"{len(self.rows)}×{len(self.rows[0])}, {len(self.cells)} empty"
        if any(self.slips) or any(self.noise):
            facts += f", {describe_chance(self)}"
        return f"<Maze {self.name}: {facts}>"

    def __reduce__(self) -> tuple[type[Maze], tuple[object, ...]]:
        # Pickled tables would come back writeable, so rebuild them instead.
        fields = (self.rows, self.slips, self.name, self.slip_model, self.noise)
        return type(self), fields


def _as_tuple(name: str, items: Iterable[Item], kind: str) -> tuple[Item, ...]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ValueError(f"{name} must be a list of {kind}, not {items!r:.40}.")
    return tuple(items)


def describe_slip(maze: Maze) -> str:
    """Such as "slip 0.5", "uniform slip 0.25 in 3 cells" or "no slip"."""
    slippery = [slip for slip in maze.slips if slip]
    if not slippery:
        return "no slip"
    words = "uniform slip" if maze.slip_model == "uniform" else "slip"
    if len(set(slippery)) > 1:
        words += " up to"
    words += f" {max(slippery):g}"
    if len(slippery) < len(maze.cells):
        words += " in 1 cell" if len(slippery) == 1 else f" in {len(slippery)} cells"
    return words


def describe_chance(maze: Maze) -> str:
    """Such as "slip 0.5, sensor noise 0.1"."""
    parts = [describe_slip(maze)]
    phrases = ("sensor noise {:g}", "reward noise {:g}", "{} irrelevant bits")
    for phrase, amount in zip(phrases, maze.noise, strict=True):
        if amount:
            parts.append(phrase.format(amount))
    return ", ".join(parts)


def slippery_cells(maze: Maze) -> list[Cell]:
    return [cell for cell, slip in zip(maze.cells, maze.slips, strict=True) if slip]
