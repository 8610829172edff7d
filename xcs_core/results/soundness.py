"""What holds for every real run. A file that breaks it could crash, or mislead."""

import numpy as np

from ..engine.layout import ORIGINS, Array
from ..mazes import Maze
from ..settings import LearnerSettings, QLearning, Schedule
from ..tasks.places import Place, place_of
from ..tasks.task import Task
from .log import RunLog

FINITE = (-1e100, 1e100)
ENGINES_RANGES = {
    "prediction": FINITE,
    "error": FINITE,
    "noise": FINITE,
    "experience": (0, 2**62),
    "fitness": (float(np.finfo(float).tiny), 2e9),
    "numerosity": (1, 1e9),
    "set_size": (5e-4, 2e9),
}


def check_run(
    log: RunLog,
    learner: LearnerSettings,
    maze: Maze | Task,
    schedule: Schedule,
    variant: bool,
) -> None:
    length = len(log.problems)
    if length != schedule.problems + schedule.final_tests:
        raise ValueError(
            f"it has {length:,} problems, which is not what its schedule says"
        )
    place = place_of(maze)
    actions = (0, place.actions(learner).actions - 1)
    # What Python reports has a row beside each problem and each recorded step.
    reported = place.runs_python
    if (len(log.returns), len(log.observed)) != (
        length * reported,
        len(log.steps) * reported,
    ):
        raise ValueError("its rewards are not those of its problems and steps")
    cells = (0, len(place.tables.cells) - 1)
    registers = (0, 2**learner.memory_bits - 1)
    conditions = (0, 2 ** (learner.memory_bits + maze.input_bits) - 1)
    origins = (0, len(ORIGINS) - 1)

    _check_ranges(
        "problems", log.problems, steps=(1, schedule.max_steps or 0), start=cells
    )
    _check_ranges("steps", log.steps, problem=(0, length - 1), cell=cells)
    _check_ranges("steps", log.steps, action=actions, register=registers)
    _check_ranges("snapshots", log.snapshots, problems=(1, length))

    populations = [("rules", log.rules, length)]
    for moment in np.unique(log.snapshots["problems"]):
        snapshot = log.snapshots[log.snapshots["problems"] == moment]
        populations.append(("snapshots", snapshot, moment))
    for name, rules, moment in populations:
        _check_ranges(name, rules, care=conditions, action=actions, origin=origins)
        # A variant's rules may be anything. They are checked if they learn again.
        if not variant:
            _check_population(name, rules, log.problems[moment - 1], learner, place)
    _check_recorded_steps(log)


def _check_population(
    name: str, rules: Array, problem: Array, learner: LearnerSettings, place: Place
) -> None:
    _check_ranges(name, rules, **ENGINES_RANGES)
    if np.any(rules["value"] & ~rules["care"]):
        raise ValueError("a rule's condition has a value where it has a #")
    if len(set(rules[["care", "value", "action"]].tolist())) < len(rules):
        raise ValueError("two of its rules have the same condition and action")
    if isinstance(learner, QLearning):
        complete = (
            len(rules) >= len(place.table_inputs()) * place.actions(learner).moves
        )
    else:
        learner._check_size(rules["numerosity"])
        complete = len(rules) == problem["macroclassifiers"]
    if not complete:
        raise ValueError(f"it has {len(rules):,} rules, which is not what its log says")


def _check_recorded_steps(log: RunLog) -> None:
    found = log.steps["problem"]
    first = int(found[0]) if len(found) else len(log.problems)
    numbers = np.arange(first, len(log.problems))
    lengths = log.problems["steps"][first:]
    if len(found) != lengths.sum() or np.any(found != np.repeat(numbers, lengths)):
        raise ValueError("its recorded steps are not those of its last problems")


def _check_ranges(name: str, table: Array, **ranges: tuple[float, float]) -> None:
    for column, (low, high) in ranges.items():
        values = table[column]
        outside = values[~((low <= values) & (values <= high))]
        if len(outside):
            raise ValueError(
                f"{name}/{column} holds {outside[0]}, outside {low:g} to {high:g}"
            )
