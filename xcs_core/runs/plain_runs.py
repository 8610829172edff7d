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
from ..variants.plain.xcs import PlainXCS, mean
from .jobs import Job


class _Recording(MazeWorld):
    """Notes what the learner holds at each step of the last problems."""

    def __init__(self, job: Job, run: int, learner: PlainXCS) -> None:
        super().__init__(
            job.maze,
            job.schedule.max_steps,
            job.learner.memory_bits > 0,
            int(job.seed),
            run,
        )
        self.learner, self.problem = learner, 0
        self.first_recorded = (
            job.schedule.problems + job.schedule.final_tests - job.record_steps
        )
        self.recorded: list[tuple[Any, ...]] = []

    def step(self, move: Any) -> tuple[str, float]:
        if self.problem >= self.first_recorded:
            rules = [rule for rule in self.learner.action_set if rule.numerosity > 0]
            least = min((rule.error for rule in rules), default=np.nan)
            fittest = (
                max(rules, key=lambda rule: rule.fitness).error if rules else np.nan
            )
            register = int("0" + self.learner.situation[self.maze.input_bits :], 2)
            action = action_number(*self.learner.action)
            self.recorded.append(
                (self.problem, action, least, fittest, self.cell, register)
            )
        return super().step(move)


def simulate_plain(job: Job, run: int, keep_going: Callable[[int], bool]) -> RunLog:
    assert isinstance(job.variant, PlainXCS)
    learner, kind = deepcopy(job.variant), rule_type(job.variant)
    world = _Recording(job, run, learner)
    learner.start(world.moves, int(job.seed), run)
    given = np.zeros(0, kind) if job.rules is None else job.rules
    for row in rules_to_frame(given, job.maze, job.learner).to_dict("records"):
        condition = row["condition"] + row.get("internal_condition", "")
        action = row["action"], row.get("internal_action", "")
        learner.population.append(
            Rule(condition, action, **{name: row[name] for name in COLUMNS})
        )
        vars(learner.population[-1]).update(
            {name: row[name] for name in learner.rule_fields}
        )

    def population() -> layout.Array:
        """As it is: what a variant makes of its rules is not for us to refuse."""
        rules = np.zeros(len(learner.population), kind)
        for rule, row in zip(learner.population, rules, strict=True):
            row.care, row.value = care_and_value(rule.condition)
            row.action = action_number(*rule.action)
            for name in (*NUMBERS, *learner.rule_fields):
                row[name] = getattr(rule, name, 0.0)
            set_origin(row, str(rule.origin))
        return rules

    problems, snapshots = (
        np.zeros(job.schedule.problems + job.schedule.final_tests, layout.PROBLEM),
        {},
    )
    for learning in learner.follow(job.schedule, world):
        rules, error = len(learner.population), mean(learner.population, "error")
        problems[world.problem] = (
            world.steps,
            rules,
            error,
            world.start,
            learning,
            not world.is_solved,
        )
        world.problem += 1
        if world.problem in job.snapshots:
            snapshots[world.problem] = population()
        if not keep_going(world.problem):
            break
    steps = np.array(world.recorded, layout.STEP)
    return RunLog(problems, population(), steps, as_snapshots(snapshots, kind))
