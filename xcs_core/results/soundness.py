"""What holds for every real run. A loaded file that breaks it could crash the engine, or mislead."""

import numpy as np

from .. import checks
from ..engine.layout import MOVES, ORIGINS, Array
from ..mazes import Maze
from ..mazes.sampling import table_inputs
from ..settings import LearnerSettings, QLearning, Schedule, action_counts
from .log import RunLog
from .rules import LARGEST, NUMBERS

FINITE = (-1e100, 1e100)


def check_run(
    log: RunLog, learner: LearnerSettings, maze: Maze, schedule: Schedule, variant: bool
) -> None:
    problems, steps, snapshots, last = (
        log.problems,
        log.steps,
        log.snapshots,
        len(log.problems) - 1,
    )
    if len(problems) != schedule.problems + schedule.final_tests:
        raise ValueError(
            f"it has {len(problems):,} problems, which is not what its schedule says"
        )
    cells, actions = (0, len(maze.cells) - 1), (0, action_counts(learner)[1] - 1)
    registers, conditions = (
        (0, 2 ** (learner.memory_bits + bits) - 1) for bits in (0, maze.input_bits)
    )
    _check_ranges("problems", problems, steps=(1, schedule.max_steps), start=cells)
    _check_ranges(
        "steps",
        steps,
        problem=(0, last),
        cell=cells,
        action=actions,
        register=registers,
    )
    _check_ranges("snapshots", snapshots, problems=(1, len(problems)))
    kept = [
        ("snapshots", snapshots[snapshots["problems"] == k], k)
        for k in np.unique(snapshots["problems"])
    ]
    for name, rules, moment in [("rules", log.rules, len(problems)), *kept]:
        _check_ranges(
            name, rules, care=conditions, action=actions, origin=(0, len(ORIGINS) - 1)
        )
        if (
            not variant
        ):  # whose rules may be anything, and never learn again without being checked
            _check_population(name, rules, problems[moment - 1], learner, maze)
    first = int(steps["problem"][0]) if len(steps) else len(problems)
    numbers, lengths = np.arange(first, len(problems)), problems["steps"][first:]
    if len(steps) != lengths.sum() or np.any(
        steps["problem"] != np.repeat(numbers, lengths)
    ):
        raise ValueError("its recorded steps are not those of its last problems")


def _check_population(
    name: str, rules: Array, problem: Array, learner: LearnerSettings, maze: Maze
) -> None:
    _check_ranges(
        name,
        rules,
        prediction=FINITE,
        error=FINITE,
        noise=FINITE,
        experience=(0, 2**62),
    )
    _check_ranges(
        name,
        rules,
        fitness=(np.finfo(float).tiny, 2 * LARGEST),
        numerosity=(1, LARGEST),
    )
    _check_ranges(name, rules, set_size=(NUMBERS["set_size"][1] / 2, 2 * LARGEST))
    if np.any(rules["value"] & ~rules["care"]):
        raise ValueError("a rule's condition has a value where it has a #")
    if len(set(rules[["care", "value", "action"]].tolist())) < len(rules):
        raise ValueError("two of its rules have the same condition and action")
    if isinstance(learner, QLearning):
        complete = len(rules) >= len(table_inputs(maze)) * MOVES
    else:
        checks.whole_number(
            "the sum of numerosities",
            rules["numerosity"].sum(),
            0,
            learner.population_size,
        )
        complete = len(rules) == problem["macroclassifiers"]
    if not complete:
        raise ValueError(f"it has {len(rules):,} rules, which is not what its log says")


def _check_ranges(name: str, table: Array, **ranges: tuple[float, float]) -> None:
    for column, (low, high) in ranges.items():
        outside = table[column][~((low <= table[column]) & (table[column] <= high))]
        if len(outside):
            raise ValueError(
                f"{name}/{column} holds {outside[0]}, outside {low:g} to {high:g}"
            )
