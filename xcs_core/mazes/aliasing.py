"""Cells that look alike, and the best that an agent can do with only its sensors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import heappop, heappush

from .. import limits
from .grid import MOVES, Cell
from .maze import Maze
from .solvers import lower_bound, optimal_moves, steps_to_food

Groups = tuple[tuple[Cell, ...], ...]
# The indices of the cells that the agent may be in, given all that it has sensed.
Belief = tuple[int, ...]
# A heap of (bound on the total steps, bound on those still to go, beliefs to solve).
# Among equal totals, the second puts first whatever is nearest to food.
Queue = list[tuple[int, int, tuple[Belief, ...]]]


class OptimumUnavailable(ValueError):
    """The exact optimum of this maze cannot be computed. `lower_bound` still can."""


def look_alikes(maze: Maze) -> Groups:
    """The groups of two or more cells in which the sensors read the same."""
    groups = _by_input(range(len(maze.cells)), maze.inputs.tolist())
    return tuple(
        tuple(maze.cells[index] for index in group)
        for group in groups
        if len(group) > 1
    )


def aliased_cells(maze: Maze) -> Groups:
    """The groups of look-alikes for which no one move is optimal in every cell."""

    def is_aliased(group: tuple[Cell, ...]) -> bool:
        optimal = optimal_moves(maze)[[maze.index(cell) for cell in group]]
        return not optimal.all(axis=0).any()

    return tuple(filter(is_aliased, look_alikes(maze)))


def optimal_steps(maze: Maze) -> float:
    """Work out the fewest mean steps to food, given the sensors and any memory.

    Raises `OptimumUnavailable` if the maze has noisy sensors, or both aliased cells and
    slip, or needs too long a search.

    Args:
        maze: with its slip.

    Returns:
        Steps from a random cell.
    """
    optimum = _optimum(maze)
    if optimum is not None:
        return optimum
    if maze.noise.sensors:
        cause = "its sensors are noisy"
    elif any(maze.slips):
        cause = "it has both aliased cells and slip"
    else:
        cause = (
            "its aliased cells need a search past the limit of "
            f"{limits.OPTIMUM_SEARCH_MOVES:,} moves"
        )
    raise OptimumUnavailable(
        f"No exact optimum for {maze.name}: {cause}. "
        "lower_bound(maze) gives the fully observed one."
    )


def optimum_or_nan(maze: Maze) -> float:
    return _optimum(maze) or float("nan")


def yardstick(maze: Maze) -> tuple[str, float]:
    """The exact optimum, or failing that the lower bound, each with its name."""
    optimum = _optimum(maze)
    if optimum is None:
        return "lower bound", lower_bound(maze)
    return "exact optimum", optimum


@lru_cache(maxsize=64)
def _optimum(maze: Maze) -> float | None:
    """None where there is none to be had, so that a failed search is remembered too."""
    if maze.noise.sensors:
        return None
    if not aliased_cells(maze):
        return lower_bound(maze)
    if any(maze.slips):
        return None
    search = _BeliefSearch(maze)
    first_beliefs = _by_input(range(len(maze.cells)), search.inputs)
    try:
        return search.total_steps(first_beliefs) / len(maze.cells)
    except (OptimumUnavailable, RecursionError):
        return None


def _by_input(cells: Iterable[int], inputs: list[int]) -> tuple[Belief, ...]:
    groups = defaultdict(list)
    for cell in cells:
        groups[inputs[cell]].append(cell)
    return tuple(tuple(group) for group in groups.values())


class _BeliefSearch:
    """A* over beliefs, in a maze without slip. Steps are summed over a belief's cells.

    Look-alikes have the same neighbours, so a move blocks all of them, feeds all of
    them, or shifts all of them. Beliefs therefore never merge, and one that splits
    leaves smaller problems to solve. Each of those has its own search, which is run
    only while its answer can still matter.
    """

    def __init__(self, maze: Maze) -> None:
        self.inputs: list[int] = maze.inputs.tolist()
        self.next_by_move: list[list[int]] = maze.next_cell.T.tolist()
        self.distance = [int(steps) for steps in steps_to_food(maze)]
        # Each belief's best lower bound so far, exact once its search has finished.
        self.bounds: dict[Belief, int] = {}
        self.unfinished: dict[Belief, Iterator[int]] = {}
        self.moves_left = limits.OPTIMUM_SEARCH_MOVES

    def total_steps(self, beliefs: tuple[Belief, ...]) -> int:
        for belief in beliefs:
            self._bound(belief)
            while belief in self.unfinished:
                self._tighten(belief)
        return sum(map(self._bound, beliefs))

    def _bound(self, belief: Belief) -> int:
        if belief not in self.bounds:
            self.bounds[belief] = self._shortest_paths(belief)
            if len(belief) > 1 and self.distance[belief[0]] > 1:
                self.unfinished[belief] = self._rising_bounds(belief)
        return self.bounds[belief]

    def _shortest_paths(self, cells: Iterable[int]) -> int:
        return sum(self.distance[cell] for cell in cells)

    def _tighten(self, belief: Belief) -> None:
        try:
            self.bounds[belief] = next(self.unfinished[belief])
        except StopIteration:
            del self.unfinished[belief]

    def _rising_bounds(self, start: Belief) -> Iterator[int]:
        """Ever higher lower bounds on the steps from `start`. The last is exact."""
        queue: Queue = []
        visited = {start}
        self._push_moves(queue, start, spent=0)
        while True:
            total, to_go, beliefs = heappop(queue)
            spent = total - to_go
            if total > self.bounds[start]:
                yield total
            self._charge(len(beliefs) + len(MOVES))
            if len(beliefs) == 1 and self.distance[beliefs[0][0]] > 1:
                if beliefs[0] not in visited:
                    visited.add(beliefs[0])
                    self._push_moves(queue, beliefs[0], spent)
                continue
            if sum(map(self._bound, beliefs)) == to_go:
                unsolved = [belief for belief in beliefs if belief in self.unfinished]
                if not unsolved:
                    return
                self._tighten(min(unsolved, key=len))
            to_go = sum(map(self._bound, beliefs))
            heappush(queue, (spent + to_go, to_go, beliefs))

    def _push_moves(self, queue: Queue, belief: Belief, spent: int) -> None:
        self._charge(len(belief) * len(MOVES))
        for next_cell in self.next_by_move:
            if next_cell[belief[0]] != belief[0]:
                cells = sorted(next_cell[cell] for cell in belief)
                to_go = self._shortest_paths(cells)
                total = spent + len(cells) + to_go
                heappush(queue, (total, to_go, _by_input(cells, self.inputs)))

    def _charge(self, moves: int) -> None:
        """Work is counted, not timed, so every machine gives up on the same mazes."""
        self.moves_left -= moves
        if self.moves_left < 0:
            raise OptimumUnavailable
