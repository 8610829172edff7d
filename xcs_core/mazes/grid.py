"""What makes rows of symbols a maze, and where each move on them leads."""

from collections import Counter, deque
from collections.abc import Sequence, Sized

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..checks import AdvisedError

Cell = tuple[int, int]
Rows = tuple[str, ...]

MOVES = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
OFFSETS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
FOOD = -1

EMPTY = "."
OBSTACLES = frozenset("TOQ")
FOODS = frozenset("FG")
TWO_BIT_SENSOR = {".": 0b00, "T": 0b10, "F": 0b11}
THREE_BIT_SENSOR = {".": 0b000, "O": 0b010, "Q": 0b011, "F": 0b110, "G": 0b111}
# The bits that change when a sensor errs: empty looks like the first kind of obstacle, and an obstacle empty.
SENSOR_ERROR = {".": 0b010, "T": 0b010, "O": 0b010, "Q": 0b011, "F": 0, "G": 0}


class CellError(AdvisedError):
    """A fault at one place in a grid, which the reader of files can trace back to its line."""

    def __init__(
        self, cell: Cell, fault: str, advice: str = "", line: int | None = None
    ) -> None:
        in_file = "" if line is None else f"; line {line}"
        super().__init__(
            f"Row {cell[0]}, column {cell[1]} (counted from 0{in_file}): {fault}",
            advice,
        )
        self.cell, self.fault = cell, fault

    def __reduce__(self) -> tuple[object, ...]:
        return AdvisedError, (self.cause, self.advice)


def check(rows: Rows) -> None:
    """Refuse a grid unless an agent can reach food from every empty cell of it."""
    check_size(rows)
    check_shape(rows)
    symbols = set("".join(rows))
    sensor = TWO_BIT_SENSOR if "T" in symbols else THREE_BIT_SENSOR
    if strangers := symbols - set(sensor):
        r, c = next(
            (r, c)
            for r, row in enumerate(rows)
            for c, s in enumerate(row)
            if s in strangers
        )
        advice = (
            "Maze takes . T F, or else . O Q F G; Maze.from_text reads other symbols."
        )
        raise CellError((r, c), f"unknown symbol {rows[r][c]!r}.", advice)
    if not symbols & FOODS:
        raise ValueError("The maze has no food (F).")
    if EMPTY not in symbols:
        raise ValueError("The maze has no empty cell (.) to start from.")
    for cell, distance in zip(
        empty_cells(rows), distances(next_cells(rows)), strict=True
    ):
        if not distance:
            raise CellError(
                cell,
                "food is unreachable from this empty cell. Open a way, or fill it in.",
            )


def check_size(rows: Sequence[Sized]) -> None:
    size = sum(len(row) for row in rows)
    if size > limits.MAZE_CELLS:
        raise ValueError(
            f"The maze has {size:,} cells, walls included. The limit is {limits.MAZE_CELLS:,}."
        )


def check_shape(rows: Sequence[Sized]) -> None:
    widths = [len(row) for row in rows]
    if not any(widths):
        raise ValueError("The maze is empty: it has no rows of cells.")
    usual = Counter(widths).most_common(1)[0][0]
    for r, width in enumerate(widths):
        if width != usual:
            fault = (
                f"ragged rows. This one has {width} cells, where others have {usual}."
            )
            raise CellError((r, min(width, usual)), fault)


def empty_cells(rows: Rows) -> tuple[Cell, ...]:
    return tuple(
        (r, c)
        for r, row in enumerate(rows)
        for c, symbol in enumerate(row)
        if symbol == EMPTY
    )


def surroundings(rows: Rows, values: NDArray[np.int64]) -> NDArray[np.int64]:
    """Given a value for every place on the grid, the eight values around each empty cell."""
    places = np.array(empty_cells(rows))[:, None] + np.array(OFFSETS)
    return np.asarray(values[places[..., 0] % len(rows), places[..., 1] % len(rows[0])])


def next_cells(rows: Rows) -> NDArray[np.int64]:
    """For each empty cell and move, the index of the cell reached, or FOOD."""
    symbols = np.array([list(row) for row in rows])
    own_index = np.arange(np.count_nonzero(symbols == EMPTY))
    blocked = FOOD - 1
    index = np.full(symbols.shape, blocked, np.int64)
    index[np.isin(symbols, list(FOODS))] = FOOD
    index[symbols == EMPTY] = own_index
    targets = surroundings(rows, index)
    return np.ascontiguousarray(
        np.where(targets == blocked, own_index[:, None], targets)
    )


def distances(next_cell: NDArray[np.int64]) -> list[int]:
    """The fewest steps to food from each cell, or 0 where there is no way."""
    neighbours = next_cell.tolist()
    distance = [int(FOOD in around) for around in neighbours]
    # Every move between empty cells can be undone, so the search may run outwards from the food.
    frontier = deque(cell for cell, steps in enumerate(distance) if steps)
    while frontier:
        cell = frontier.popleft()
        for neighbour in neighbours[cell]:
            if neighbour != FOOD and not distance[neighbour]:
                distance[neighbour] = distance[cell] + 1
                frontier.append(neighbour)
    return distance
