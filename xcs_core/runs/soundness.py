"""What holds for every real run. A loaded file that breaks it could crash the engine, or mislead."""

import numpy as np

from .. import checks
from ..engine.layout import MOVES, ORIGINS, Array
from ..mazes import Maze
from ..settings import Learner, QLearning, Schedule, action_counts
from .rules import LARGEST, NUMBERS
from .simulation import RunLog

FINITE = (-1e100, 1e100)


def check_run(log: RunLog, learner: Learner, maze: Maze, schedule: Schedule) -> None:
    problems, rules, steps = log.problems, log.rules, log.steps
    if len(problems) != schedule.problems + schedule.final_tests:
        raise ValueError(f"it has {len(problems):,} problems, which is not what its schedule says")
    cells, actions = (0, len(maze.cells) - 1), (0, action_counts(learner)[1] - 1)
    _check_ranges("problems", problems, steps=(1, schedule.max_steps), start=cells)
    _check_ranges(
        "steps",
        steps,
        problem=(0, len(problems) - 1),
        cell=cells,
        action=actions,
        register=(0, 2**learner.memory_bits - 1),
    )
    _check_population("rules", rules, problems[-1], learner, maze)
    _check_ranges("snapshots", log.snapshots, problems=(1, len(problems)))
    for moment in np.unique(log.snapshots["problems"]):
        kept = log.snapshots[log.snapshots["problems"] == moment]
        _check_population("snapshots", kept, problems[moment - 1], learner, maze)
    first = int(steps["problem"][0]) if len(steps) else len(problems)
    lengths = problems["steps"][first:]
    if len(steps) != lengths.sum() or np.any(
        steps["problem"] != np.repeat(np.arange(first, len(problems)), lengths)
    ):
        raise ValueError("its recorded steps are not those of its last problems")


def _check_population(name: str, rules: Array, problem: Array, learner: Learner, maze: Maze) -> None:
    _check_ranges(
        name,
        rules,
        care=(0, 2 ** (maze.input_bits + learner.memory_bits) - 1),
        action=(0, action_counts(learner)[1] - 1),
        origin=(0, len(ORIGINS) - 1),
        fitness=(np.finfo(float).tiny, 2 * LARGEST),
        set_size=(NUMBERS["set_size"][1] / 2, 2 * LARGEST),
        numerosity=(1, LARGEST),
        experience=(0, 2**62),
        **dict.fromkeys(("prediction", "error", "noise"), FINITE),
    )
    if np.any(rules["value"] & ~rules["care"]):
        raise ValueError("a rule's condition has a value where it has a #")
    if len(set(rules[["care", "value", "action"]].tolist())) < len(rules):
        raise ValueError("two of its rules have the same condition and action")
    if isinstance(learner, QLearning):
        complete = len(rules) >= len(set(maze.inputs)) * MOVES
    else:
        checks.whole_number("the sum of numerosities", rules["numerosity"].sum(), 0, learner.population_size)
        complete = len(rules) == problem["macroclassifiers"]
    if not complete:
        raise ValueError(f"it has {len(rules):,} rules, which is not what its log says")


def _check_ranges(name: str, table: Array, **ranges: tuple[float, float]) -> None:
    for column, (low, high) in ranges.items():
        outside = table[column][~((low <= table[column]) & (table[column] <= high))]
        if len(outside):
            raise ValueError(f"{name}/{column} holds {outside[0]}, outside {low:g} to {high:g}")
