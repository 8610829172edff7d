"""One run of a PlainXCS, logged as the engine logs its own."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from ..engine import layout
from ..results.log import RunLog, as_snapshots
from ..results.rules import (
    NUMBERS,
    action_number,
    care_and_value,
    rule_type,
    rules_to_frame,
    set_origin,
)
from ..variants.plain.base import COLUMNS
from ..variants.plain.rules import Rule
from ..variants.plain.worlds import MazeWorld
from ..variants.plain.xcs import PlainXCS, alive, mean
from .jobs import Job


def simulate_plain(job: Job, run: int, keep_going: Callable[[int], bool]) -> RunLog:
    assert isinstance(job.variant, PlainXCS)
    learner = deepcopy(job.variant)
    world = _Recording(job, run, learner)
    learner.start(world.moves, int(job.seed), run)
    if job.rules is not None:
        _give_rules(learner, job)

    total = job.schedule.problems + job.schedule.final_tests
    problems = np.zeros(total, layout.PROBLEM)
    snapshots = {}
    for problem, learning in enumerate(learner.follow(job.schedule, world)):
        problems[problem] = (
            world.steps,
            len(learner.population),
            mean(learner.population, "error"),
            world.start,
            learning,
            not world.is_solved,
        )
        if learner.problem in job.snapshots:
            snapshots[learner.problem] = _rule_array(learner)
        if not keep_going(learner.problem):
            break
    rules = _rule_array(learner)
    steps = np.array(world.recorded, layout.STEP)
    return RunLog(problems, rules, steps, as_snapshots(snapshots, rules.dtype))


def _give_rules(learner: PlainXCS, job: Job) -> None:
    table = rules_to_frame(job.rules, job.maze, job.learner)
    for row in table.to_dict("records"):
        condition = row["condition"] + row.get("internal_condition", "")
        action = row["action"], row.get("internal_action", "")
        rule = Rule(condition, action, row["prediction"])
        for name in (*COLUMNS, *learner.rule_fields):
            setattr(rule, name, row[name])
        learner.population.append(rule)


def _rule_array(learner: PlainXCS) -> layout.Array:
    """The population as it is: what a variant makes of it is not for us to refuse."""
    rules = np.zeros(len(learner.population), rule_type(learner))
    for rule, row in zip(learner.population, rules, strict=True):
        row.care, row.value = care_and_value(rule.condition)
        row.action = action_number(*rule.action)
        for name in (*NUMBERS, *learner.rule_fields):
            row[name] = getattr(rule, name, 0.0)
        set_origin(row, str(rule.origin))
    return rules


class _Recording(MazeWorld):
    """Notes what the learner holds at each step of the last problems."""

    def __init__(self, job: Job, run: int, learner: PlainXCS) -> None:
        schedule = job.schedule
        null_move = job.learner.memory_bits > 0
        super().__init__(job.maze, schedule.max_steps, null_move, int(job.seed), run)
        self.learner = learner
        total = schedule.problems + schedule.final_tests
        self.first_recorded = total - job.record_steps
        self.recorded: list[tuple[Any, ...]] = []

    def step(self, move: Any) -> tuple[str, float]:
        if self.learner.problem >= self.first_recorded:
            self.recorded.append(self._record())
        return super().step(move)

    def _record(self) -> tuple[Any, ...]:
        learner = self.learner
        rules = alive(learner.action_set)
        least_error = fittest_error = np.nan
        if rules:
            least_error = min(rule.error for rule in rules)
            fittest_error = max(rules, key=lambda rule: rule.fitness).error
        action = action_number(*learner.action)
        register_bits = learner.situation[self.maze.input_bits :]
        register = int("0" + register_bits, 2)
        return learner.problem, action, least_error, fittest_error, self.cell, register
