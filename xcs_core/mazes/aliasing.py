"""Cells that look alike, and the best that an agent can do when it has only its sensors."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush

from xcs_core import limits
from xcs_core.mazes.grid import MOVES, Cell
from xcs_core.mazes.maze import Maze
from xcs_core.mazes.solvers import lower_bound, optimal_moves, steps_to_food

Groups = tuple[tuple[Cell, ...], ...]
# The indices of the cells that the agent may be in, given all that it has sensed.
Belief = tuple[int, ...]


class OptimumUnavailable(ValueError):
    """The exact optimum of this maze cannot be computed. `lower_bound` still can."""


def look_alikes(maze: Maze) -> Groups:
    """The groups of two or more cells in which the sensors read the same."""
    groups = _by_input(range(len(maze.cells)), maze.inputs.tolist())
    return tuple(tuple(maze.cells[index] for index in group) for group in groups if len(group) > 1)


def aliased_cells(maze: Maze) -> Groups:
    """The groups of look-alikes for which no one move is optimal in every cell."""
    optimal = optimal_moves(maze)
    return tuple(
        group
        for group in look_alikes(maze)
        if not optimal[[maze.index(cell) for cell in group]].all(axis=0).any()
    )


def optimal_steps(maze: Maze) -> float:
    """The fewest mean steps to food from a random empty cell, given the sensors and unlimited memory.

    Raises `OptimumUnavailable` if the maze has both aliased cells and slip, or needs too long a search.
    """
    optimum = _optimum(maze)
    if optimum is None:
        cause = (
            "it has both aliased cells and slip"
            if any(maze.slips)
            else f"its aliased cells need a search past the limit of {limits.OPTIMUM_SEARCH_MOVES:,} moves"
        )
        raise OptimumUnavailable(
            f"No exact optimum for {maze.name}: {cause}. lower_bound(maze) gives the fully observed one."
        )
    return optimum


@lru_cache(maxsize=64)
def _optimum(maze: Maze) -> float | None:
    """None where there is none to be had, so that a failed search is remembered too."""
    if not aliased_cells(maze):
        return lower_bound(maze)
    if any(maze.slips):
        return None
    search = _BeliefSearch(maze)
    try:
        return search.total_steps(_by_input(range(len(maze.cells)), search.inputs)) / len(maze.cells)
    except (OptimumUnavailable, RecursionError):
        return None


def _by_input(cells: Iterable[int], inputs: list[int]) -> tuple[Belief, ...]:
    groups = defaultdict(list)
    for cell in cells:
        groups[inputs[cell]].append(cell)
    return tuple(tuple(group) for group in groups.values())


class _BeliefSearch:
    """A* over beliefs, in a maze without slip. Steps are summed over the cells of a belief.

    Look-alikes have the same neighbours, so a move blocks all of them, feeds all of them, or shifts
    all of them. Beliefs therefore never merge, and one that splits leaves smaller problems to solve.
    """

    def __init__(self, maze: Maze) -> None:
        self.inputs: list[int] = maze.inputs.tolist()
        self.next_by_move: list[list[int]] = maze.next_cell.T.tolist()
        self.distance = [int(steps) for steps in steps_to_food(maze)]
        self.solved: dict[Belief, int] = {}
        self.moves_left = limits.OPTIMUM_SEARCH_MOVES

    def total_steps(self, beliefs: Iterable[Belief]) -> int:
        return sum(self._fewest_steps(belief) for belief in beliefs)

    def _fewest_steps(self, belief: Belief) -> int:
        if len(belief) == 1 or self.distance[belief[0]] == 1:
            return self._at_least(belief)
        if belief not in self.solved:
            self.solved[belief] = self._search(belief)
        return self.solved[belief]

    def _at_least(self, cells: Iterable[int]) -> int:
        return sum(self.distance[cell] for cell in cells)

    def _search(self, start: Belief) -> int:
        # An entry is (bound on the total, steps still to go at least, beliefs left to solve).
        # Among equal bounds, the second puts first whatever is nearest to food.
        queue: list[tuple[int, int, tuple[Belief, ...]]] = [(0, 0, (start,))]
        visited = set()
        while True:
            bound, to_go, beliefs = heappop(queue)
            spent = bound - to_go
            if not beliefs:
                return spent
            if beliefs in visited:
                continue
            visited.add(beliefs)
            if len(beliefs) > 1 or self.distance[beliefs[0][0]] == 1:
                heappush(queue, (spent + self.total_steps(beliefs), 0, ()))
                continue
            for cells in self._shifts(beliefs[0]):
                to_go = self._at_least(cells)
                heappush(queue, (spent + len(cells) + to_go, to_go, _by_input(cells, self.inputs)))

    def _shifts(self, belief: Belief) -> list[list[int]]:
        """Where the cells of a belief end up, for each move that is not blocked."""
        self.moves_left -= len(belief) * len(MOVES)
        if self.moves_left < 0:
            raise OptimumUnavailable
        first = belief[0]
        return [sorted(to[cell] for cell in belief) for to in self.next_by_move if to[first] != first]
