"""What a plain learner needs besides the algorithm: state, chance and a schedule."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import Any, TypeVar, cast

import pandas as pd
from tqdm import tqdm

from ... import checks, limits
from ...mazes import MOVES
from ...mazes.maze import REWARD
from ...settings import XCS, Schedule, changes
from ...tasks.in_task import InTask
from ...tasks.task import Task
from ...tasks.visits import Step
from ..base import Variant
from .guard import ChanceGuard
from .rules import Action, Rule
from .worlds import GymWorld, World

Item = TypeVar("Item")

# The settings that PlainXCS reads. For all others it knows only the default.
FOLLOWED = """
    population_size beta gamma exploration_rate error_threshold alpha nu
    initial_prediction wildcards ga_threshold crossover_rate mutation_rate
    child_experience subsumption_experience low_fitness deletion_experience
    specify specify_experience specify_rate estimate_noise noise_beta inherited_noise
    memory_bits internal_wildcards
""".split()  # noqa: SIM905
COLUMNS = (
    "prediction",
    "error",
    "fitness",
    "noise",
    "set_size",
    "numerosity",
    "experience",
    "origin",
)


class PlainLearner(Variant, ABC):
    _state = ("time", "situation")

    def __init__(self, settings: XCS | None = None, **parameters: Any) -> None:
        super().__init__(settings, **parameters)
        self.start(MOVES)

    def _check_settings(self, settings: XCS) -> None:
        others = [
            f"{name}={value!r} (it has {getattr(XCS, name)!r})"
            for name, value in changes(settings).items()
            if name not in FOLLOWED
        ]
        if others:
            raise ValueError(
                "PlainXCS follows the xcslib preset's options, and cannot run "
                f"{', '.join(others)}. CompiledXCS takes every setting."
            )

    def start(self, moves: Iterable[Any], seed: int = 0, run: int = 0) -> None:
        """Forget everything, for a new run with these moves."""
        self.moves = list(moves)
        self.random = Random(f"learner {seed} {run}")
        self.population: list[Rule] = []
        self.time = 0  # in learning steps
        self._problem = 0
        self._reward_unit = REWARD
        # The last step: its situation, its action, and the rules behind that.
        self.situation = ""
        self.action: Action = (None, "")
        self.action_set: list[Rule] = []

    @property
    def problem(self) -> int:
        """How many problems of this run are finished, tests included."""
        return self._problem

    @abstractmethod
    def solve(self, world: World, learning: bool) -> None: ...

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def any_of(self, items: Sequence[Item]) -> Item:
        return items[int(self.random.random() * len(items))]

    def roulette(self, items: Sequence[Item], weights: Iterable[float]) -> Item:
        """One of the items, with a chance in proportion to its weight."""
        ends = list(accumulate(weights))
        ball = self.random.random() * ends[-1]
        return items[bisect_right(ends, ball, hi=len(ends) - 1)]

    def follow(self, schedule: Schedule, world: World) -> Iterator[bool]:
        """Solve the schedule's problems. After each, say if it was for learning."""
        for problem in range(schedule.problems + schedule.final_tests):
            if problem >= schedule.problems:
                learning = False
            elif schedule.alternate:
                learning = problem % 2 == 0
            else:
                learning = self.chance(0.5)
            self.solve(world, learning)
            self._problem += 1
            yield learning

    def learn(
        self,
        environment: Any,
        schedule: Schedule,
        seed: int = 0,
        reward_unit: float | None = None,
    ) -> pd.DataFrame:
        """One run in a Gymnasium environment, from no rules.

        Args:
            environment: a `Task`, or what one is made of.
            schedule: how many problems to solve.
            seed: decides every random number, the environment's too.
            reward_unit: what the learner sees as 1000, if there is no `Task` to say.

        Returns:
            A row per problem.
        """
        checks.of_kind("schedule", schedule, Schedule, "Schedule(problems=4000)")
        seed = checks.whole_number("seed", seed, 0, limits.SEED)
        if not isinstance(environment, Task):
            environment = Task(environment, reward_unit)
        elif reward_unit is not None:
            raise ValueError("Give reward_unit to the Task, and not to learn.")
        place = InTask(environment)
        actions = len(place.moves) * 3**self.settings.memory_bits
        if actions > self.settings.population_size:
            raise ValueError(
                f"Covering needs {actions:,} classifiers for each input. "
                "Raise population_size."
            )

        with place.visit(seed) as visit:
            guard = ChanceGuard(self)
            max_steps = schedule.max_steps or place.max_steps
            world = GymWorld(place, cast(Step, visit.step), max_steps, guard)
            self.start(world.moves, seed)
            self._reward_unit = place.unit
            problems = self.follow(schedule, world)
            total = schedule.problems + schedule.final_tests
            with_bar = tqdm(problems, total=total, delay=0.5, leave=False, disable=None)
            log = pd.DataFrame(
                {
                    "problem": problem,
                    "phase": "learning" if learning else "test",
                    "steps": world.steps,
                    "reward": world.reward,
                    "capped": not world.is_solved,
                }
                for problem, learning in enumerate(with_bar)
            )
            guard.check()
        place.check_rewards(visit.largest_reward)
        return log

    def table(self, rules: Iterable[Rule] | None = None) -> pd.DataFrame:
        """These rules, or else all, with the columns of `Result.population`."""
        parts = ["condition", "internal_condition", "action", "internal_action"]
        names = [*COLUMNS, *self.rule_fields]
        rows = []
        for rule in self.population if rules is None else rules:
            sensor_bits = len(rule.condition) - self.settings.memory_bits
            conditions = rule.condition[:sensor_bits], rule.condition[sensor_bits:]
            numbers = [getattr(rule, name, 0.0) for name in names]
            rows.append([*conditions, *rule.action, *numbers])
        table = pd.DataFrame(rows, columns=parts + names)
        table[["prediction", "error", "noise"]] *= self._reward_unit / REWARD
        if self.settings.memory_bits:
            return table
        return table.drop(columns=["internal_condition", "internal_action"])
