"""The runs of a PlainXCS, logged as the engine logs its own."""

from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from .. import by_value
from ..engine import layout
from ..mazes import MOVES
from ..mazes.sampling import sensed
from ..results.agent import View
from ..results.log import RunLog, as_snapshots
from ..results.rules import (
    NUMBERS,
    action_number,
    care_and_value,
    rule_columns,
    rules_to_frame,
    set_origin,
)
from ..variants.base import check_names, methods_of, modules_of, parameters_of
from ..variants.plain.base import COLUMNS
from ..variants.plain.guard import ChanceGuard
from ..variants.plain.rules import Rule
from ..variants.plain.worlds import MazeWorld
from ..variants.plain.xcs import PlainXCS, alive, mean
from .jobs import Job, KeepGoing, Runner

# The methods by which a PlainXCS changes its rules.
LEARNING = (
    "reinforce",
    "update",
    "update_fitness",
    "run_ga",
    "insert",
    "delete_down_to",
)


class PlainRunner(Runner):
    runs_python = True

    def check(self) -> int:
        if self.job.place.runs_python:
            raise TypeError(
                "run takes a PlainXCS in mazes only. For a task, use learn."
            )
        check_names(self.job.variant)
        return int(self.job.learner.population_size)

    def simulate(self, run: int, keep_going: KeepGoing = lambda _: True) -> RunLog:
        job = self.job
        guard = ChanceGuard(job.variant)
        learner, world = self._start(run)
        if job.frozen:
            _Frozen(learner)

        problems = np.zeros(job.problems, layout.PROBLEM)
        snapshots = {}
        for done, learning in enumerate(learner.follow(job.schedule, world), start=1):
            problems[done - 1] = (
                world.steps,
                len(learner.population),
                mean(learner.population, "error"),
                world.start,
                learning,
                not world.is_solved,
            )
            if done in job.snapshots:
                snapshots[done] = self._rule_array(learner.population)
            if done.bit_count() == 1 or done == job.problems:  # ever more seldom
                guard.check()
            if not keep_going(done):
                break
        rules = self._rule_array(learner.population)
        steps = np.array(world.recorded, layout.STEP)
        return RunLog(problems, rules, steps, as_snapshots(snapshots, rules.dtype))

    def rule_type(self) -> np.dtype[Any]:
        return rule_columns(self.job.variant.rule_fields, own_origins=True)

    def own_methods(self) -> Iterable[str]:
        return methods_of(self.job.variant)

    def copy_of_variant(self) -> Any:
        variant = deepcopy(self.job.variant)
        vars(variant).update(parameters_of(variant))  # those of its class too
        # And the globals that it reads, if they can be copied.
        with suppress(ValueError):
            variant = by_value.copier(variant, modules_of(variant))()
        return variant

    def views(self, situations: list[str]) -> list[View]:
        learner, _ = self._start(0)
        frozen = _Frozen(learner)
        views = []
        for situation in situations:
            match_set = frozen.known_matches(situation)
            view = View(self._rule_array(match_set), {}, layout.NONE)
            if match_set:
                predictions = learner.prediction_array(match_set)
                for action, prediction in predictions.items():
                    view.predictions[action_number(*action)] = prediction
                chosen = learner.choose_action(predictions, False)
                view = view._replace(action=action_number(*chosen))
            views.append(view)
        return views

    def _start(self, run: int) -> tuple[PlainXCS, "_Recording"]:
        job = self.job
        learner = deepcopy(job.variant)
        world = _Recording(job, run, learner)
        learner.start(world.moves, int(job.seed), run)
        learner._problem = learner._problems_before
        if job.rules is not None:
            table = rules_to_frame(job.rules, job.maze, job.learner)
            for row in table.to_dict("records"):
                condition = row["condition"] + row.get("internal_condition", "")
                action = row["action"], row.get("internal_action", "")
                rule = Rule(condition, action, row["prediction"])
                for name in (*COLUMNS, *learner.rule_fields):
                    setattr(rule, name, row[name])
                learner.population.append(rule)
        return learner, world

    def _rule_array(self, rules: list[Rule]) -> layout.Array:
        """The rules as they are: what a variant makes of them is not ours to refuse."""
        array = np.zeros(len(rules), self.rule_type())
        for rule, row in zip(rules, array, strict=True):
            row.care, row.value = care_and_value(rule.condition)
            row.action = action_number(*rule.action)
            for name in (*NUMBERS, *self.job.variant.rule_fields):
                row[name] = getattr(rule, name, 0.0)
            set_origin(row, str(rule.origin))
        return array


class _Recording(MazeWorld):
    """Notes what the learner holds at each step of the last problems."""

    def __init__(self, job: Job, run: int, learner: PlainXCS) -> None:
        null_move = job.learner.memory_bits > 0
        super().__init__(job.place.grid, job.max_steps, null_move, int(job.seed), run)
        self.job = job
        self.learner = learner
        self.recorded: list[tuple[Any, ...]] = []

    def _begin(self) -> str:
        if self.job.start == layout.NONE:
            return super()._begin()
        self.start = self.cell = self.job.start
        return sensed(self.maze, self.cell, self.uniform)

    def step(self, move: Any) -> tuple[str, float]:
        problem = self.learner.problem - self.learner._problems_before
        if problem >= self.job.unrecorded:
            self.recorded.append(self._record(problem))
        return super().step(move)

    def _record(self, problem: int) -> tuple[Any, ...]:
        learner = self.learner
        rules = alive(learner.action_set)
        least_error = fittest_error = np.nan
        if rules:
            least_error = min(rule.error for rule in rules)
            fittest_error = max(rules, key=lambda rule: rule.fitness).error
        action = action_number(*learner.action)
        register_bits = learner.situation[self.maze.input_bits :]
        register = int("0" + register_bits, 2)
        return problem, action, least_error, fittest_error, self.cell, register


class _Frozen:
    """Changes a learner so that it neither learns nor covers."""

    def __init__(self, learner: PlainXCS) -> None:
        self.learner = learner
        self.own_match = learner.match
        vars(learner).update(dict.fromkeys(LEARNING, _do_nothing), match=self.match)

    def known_matches(self, situation: str) -> list[Rule]:
        """What the learner's own `match` gives, without the rules that it covers."""
        population = self.learner.population
        self.learner.population = list(population)
        match_set = self.own_match(situation)
        covered = set(self.learner.population) - set(population)
        self.learner.population = population
        return [rule for rule in match_set if rule not in covered]

    def match(self, situation: str) -> list[Rule]:
        match_set = self.known_matches(situation)
        if match_set:
            return match_set
        learner = self.learner
        move = learner.any_of(MOVES)
        rule = learner.cover(situation, (move, "#" * learner.settings.memory_bits))
        vars(rule).update(dict.fromkeys(learner.rule_fields, 0.0))
        return [rule]  # for this step only, so that the move is random


def _do_nothing(*_: Any, **__: Any) -> None:
    pass
