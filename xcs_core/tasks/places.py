"""Where a learner runs. Only here is a maze told from a task; all else asks its place.

To run:
    score            the log's column that scores a run: "steps" or "return"
    moves, actions   the moves' names, and how many actions a learner has
    unit             the reward that the learner sees as 1000
    least_payoff     that a step can get
    max_steps        the cap, where the schedule has none
    tables           the maze that the engine is given, with `loose_bits` of its input
    table_inputs     the rows of a Q-table
    visit            one run's environment, which `runs_python` or does not
    warn, check_conditions, check_rewards
To keep:
    kept             itself, out of reach of later edits
    of_run           itself, as it was made for one run
    identity         all that decides a run's numbers
    facts            what a saved result holds of it
To show:
    grid             the maze, or a refusal
    yardsticks       the best scores that are known, by name
    summary          where it ran and what it scored, in words
    problem_columns, step_columns, explain: what it adds to each kind of table
To take an agent elsewhere:
    task_options     what a bare environment gets from it
    senses           what the other place must have too, in words
    read_alike       the other place, with its input in this one's order
    max_test_steps   the cap, given the one in training and the other place's
"""

from typing import Any, cast

from .. import checks
from ..mazes import Maze
from .in_maze import InMaze
from .in_task import InTask, changed
from .task import Task

Place = InMaze | InTask


def place_of(maze: Maze | Task) -> Place:
    return InMaze(maze) if isinstance(maze, Maze) else InTask(maze)


class Placed:
    """A result or an agent, which has a maze or a task."""

    maze: Maze | Task

    @property
    def _place(self) -> Place:
        return place_of(self.maze)

    @property
    def _grid(self) -> Maze:
        return self._place.grid


def maze_or_task(given: Any, **options: Any) -> Maze | Task:
    """What a user has given. A task is taken as it is now, whatever is edited later."""
    if callable(given) or hasattr(given, "observation_space"):
        given = Task(given, **options)
    if isinstance(given, Task):
        return changed(given, _make=InTask(given).maker())
    checks.of_kind("maze", given, Maze, 'load_maze("maze4") or a Gymnasium environment')
    return cast(Maze, given)
