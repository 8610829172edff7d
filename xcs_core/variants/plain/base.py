"""What a plain learner needs besides the algorithm: its settings, its state, chance, and a schedule."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import Any, TypeVar

import pandas as pd
from tqdm import tqdm

from ... import checks, limits
from ...mazes import MOVES
from ...settings import XCS, Schedule, changes
from ..base import Variant
from .rules import Action, Rule
from .worlds import GymWorld, World

Item = TypeVar("Item")

# The settings that PlainXCS reads. All others are open choices, of which it knows the xcslib preset's.
FOLLOWED = (
    *(
        "population_size",
        "beta",
        "gamma",
        "exploration_rate",
        "error_threshold",
        "alpha",
        "nu",
    ),
    *(
        "initial_prediction",
        "wildcards",
        "ga_threshold",
        "crossover_rate",
        "mutation_rate",
    ),
    *(
        "child_experience",
        "subsumption_experience",
        "low_fitness",
        "deletion_experience",
    ),
    *(
        "specify",
        "specify_experience",
        "specify_rate",
        "estimate_noise",
        "noise_beta",
        "inherited_noise",
    ),
    *("memory_bits", "internal_wildcards"),
)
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
        if others := [
            f"{name}={value!r} (it has {getattr(XCS, name)!r})"
            for name, value in changes(settings).items()
            if name not in FOLLOWED
        ]:
            raise ValueError(
                f"PlainXCS follows the xcslib preset's readings, and cannot run {', '.join(others)}. "
                "CompiledXCS takes every setting."
            )

    def start(self, moves: Iterable[Any], seed: int = 0, run: int = 0) -> None:
        """Forget everything, for a new run with these moves."""
        self.moves = list(moves)
        self.random = Random(f"learner {seed} {run}")
        self.population: list[Rule] = []
        self.time = 0  # in learning steps
        # The last step: its situation, its action, and the rules behind that.
        self.situation = ""
        self.action: Action = (None, "")
        self.action_set: list[Rule] = []

    @abstractmethod
    def solve(self, world: World, learning: bool) -> None: ...

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def any_of(self, items: Sequence[Item]) -> Item:
        return items[int(self.random.random() * len(items))]

    def roulette(self, items: Sequence[Item], weights: Iterable[float]) -> Item:
        """One of the items, with a chance in proportion to its weight."""
        ends = list(accumulate(weights))
        return items[
            bisect_right(ends, self.random.random() * ends[-1], hi=len(ends) - 1)
        ]

    def follow(self, schedule: Schedule, world: World) -> Iterator[bool]:
        """Solve the schedule's problems. After each, say whether it was for learning."""
        for problem in range(schedule.problems + schedule.final_tests):
            learning = problem < schedule.problems and (
                problem % 2 == 0 if schedule.alternate else self.chance(0.5)
            )
            self.solve(world, learning)
            yield learning

    def learn(
        self, environment: Any, schedule: Schedule, seed: int = 0
    ) -> pd.DataFrame:
        """One run in a Gymnasium environment, from no rules. Gives a row per problem; the rules stay."""
        if not isinstance(schedule, Schedule):
            raise TypeError(
                f"schedule must be something like Schedule(problems=4000), not {schedule!r:.80}."
            )
        seed = checks.whole_number("seed", seed, 0, limits.SEED)
        world = GymWorld(environment, schedule.max_steps, seed)
        if (
            needed := len(world.moves) * 3**self.settings.memory_bits
        ) > self.settings.population_size:
            raise ValueError(
                f"Covering needs {needed:,} rules for each input. Raise population_size."
            )
        self.start(world.moves, seed)
        total = schedule.problems + schedule.final_tests
        problems = tqdm(
            self.follow(schedule, world),
            total=total,
            delay=0.5,
            leave=False,
            disable=None,
        )
        rows = [
            (
                problem,
                "learning" if learning else "test",
                world.steps,
                world.reward,
                not world.is_solved,
            )
            for problem, learning in enumerate(problems)
        ]
        return pd.DataFrame(
            rows, columns=["problem", "phase", "steps", "reward", "capped"]
        )

    def table(self, rules: Iterable[Rule] | None = None) -> pd.DataFrame:
        """These rules, or the whole population, with the columns of `Result.population`."""
        bits, columns, rows = (
            self.settings.memory_bits,
            (*COLUMNS, *self.rule_fields),
            [],
        )
        for rule in self.population if rules is None else rules:
            sensors = len(rule.condition) - bits
            numbers = [getattr(rule, name, 0.0) for name in columns]
            rows.append(
                [
                    rule.condition[:sensors],
                    rule.condition[sensors:],
                    *rule.action,
                    *numbers,
                ]
            )
        internal = ["internal_condition", "internal_action"]
        table = pd.DataFrame(
            rows, columns=["condition", internal[0], "action", internal[1], *columns]
        )
        return table if bits else table.drop(columns=internal)
