"""A task's answers to the questions in places.py."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from math import inf, prod
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from .. import by_value, checks, limits
from ..engine.chance import new_stream
from ..engine.layout import Array, record_type
from ..mazes import Maze
from ..settings import ActionCounts, LearnerSettings, action_counts
from .environments import Make, copier, made_with, opened
from .meanings import meaning
from .parts import Part
from .rewards import check_size
from .task import NoGridError, Task
from .visits import Visit, visit_to

PROBED_STEPS = 200
# The names that a table of steps has already.
STEP_COLUMNS = """
    run problem phase reward register action internal_action least_error fittest_error
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class InTask:
    task: Task

    score = "return"
    least_payoff = -inf
    runs_python = True
    tables = Maze((".F",)).with_noise(sensors=1)  # one cell, whose input is all loose

    @property
    def grid(self) -> Maze:
        raise NoGridError(self.task.name)

    @property
    def moves(self) -> range:
        return self.task._moves

    @property
    def unit(self) -> float:
        return self.task.reward_unit or 1.0

    @property
    def max_steps(self) -> int:
        return self.task._max_steps

    @property
    def loose_bits(self) -> int:
        return self.task.input_bits

    @property
    def observed_type(self) -> np.dtype[Any]:
        kinds = ["i8" if part.values else "f8" for part in self.task._parts]
        columns = {f"part_{index}": kind for index, kind in enumerate(kinds)}
        return record_type(**columns, reward="f8")

    def actions(self, learner: LearnerSettings) -> ActionCounts:
        task = self.task
        moves = checks.whole_number(
            "The number of actions", len(self.moves), 2, limits.ACTIONS
        )
        room = limits.CONDITION_BITS - learner.memory_bits
        if task.input_bits > room and any(part.cuts for part in task._parts):
            most = max(task._parts, key=lambda part: len(part.cuts))
            raise ValueError(
                f"Each cut is a bit, so {task.name} has {task.input_bits:,} bits, "
                f"and at most {room} fit. {most.name} has the most cuts: {most.bits:,}."
            )
        return action_counts(learner, moves)

    def table_inputs(self) -> Array:
        task = self.task
        parts = task._parts or [Part("x", "x", (), 0, 2**task.input_bits)]
        bits = sum(part.bits for part in parts if not part.cuts)
        if bits > limits.TABLE_BITS:
            raise ValueError(
                f"A Q-table has a row for each input. {task.name} has {bits:,} bits, "
                f"and at most {limits.TABLE_BITS} fit."
            )
        rows = prod(len(part.codes) for part in parts)
        checks.at_most(
            f"The number of rows in a Q-table for {task.name}", rows, limits.TABLE_ROWS
        )
        inputs = np.zeros(1, np.int64)
        for part in parts:
            inputs = (inputs[:, None] << part.bits | part.codes).ravel()
        return inputs

    def warn(self, gamma: float, error_threshold: float) -> None:
        pass

    def check_conditions(self, rules: Array, memory_bits: int) -> None:
        pass

    def check_rewards(self, largest: float) -> None:
        check_size(largest, self.task.reward_unit, is_final=True)

    @contextmanager
    def visit(
        self, seed: int, uses_phi: bool = False, unrecorded: float = inf
    ) -> Iterator[Visit]:
        with opened(self.maker(), seed) as environment:
            yield visit_to(self.task, environment, seed, uses_phi, unrecorded)

    def maker(self) -> Make:
        task = self.task
        if task.environment is None:
            raise ValueError(
                f"A saved result does not hold the environment {task.name}. "
                "Give it again, as in agent.test(environment)."
            )
        return task._make or copier(task.environment)

    def kept(self) -> Task:
        make = self.maker()
        if callable(self.task.environment):
            with suppress(ValueError):  # then the user's own function has to serve
                make = partial(_call_a_copy, by_value.copier(make))
        return changed(self.task, environment=make, _make=make)

    def of_run(self, seed: int, run: int) -> Task:
        if self.task._make is None:
            return self.task
        return changed(
            self.task, _make=partial(made_with, self.task._make, seed_of(seed, run))
        )

    def task_options(self) -> dict[str, Any]:
        cuts = {part.place: part.cuts for part in self.task._parts if part.cuts}
        return {"reward_unit": self.task.reward_unit, "cuts": cuts}

    def senses(self) -> str:
        bits = self.task.input_bits
        return f"{bits} bits, with actions in {self.moves} and the unit {self.unit:g}"

    def read_alike(self, other: Any) -> Task:
        own = self.task._parts
        if not own:
            return changed(other)
        others = {part.place: part for part in other._parts}
        for part in own:
            if part.place not in others or _coding(others[part.place]) != _coding(part):
                raise ValueError(
                    f"The inputs differ. These rules read {part.name} {_coding(part)}, "
                    f"and {other.name} has no such part."
                )
        parts = tuple(others[part.place]._replace(name=part.name) for part in own)
        return changed(other, _parts=parts)

    def max_test_steps(self, trained: int, other: int) -> int:
        return max(trained, other) if trained == self.max_steps else trained

    def identity(self) -> object:
        """What some seeded steps give, and its code and state after them.

        The steps show the files that it reads, and wash out what earlier use has left.
        """
        from gymnasium.wrappers import RecordEpisodeStatistics

        task = self.task
        with opened(self.maker(), 0) as environment:
            step: Any = visit_to(task, environment, 0, False, inf).step
            outcomes = [step(-1)]
            for move in Random(0).choices(range(len(self.moves)), k=PROBED_STEPS):
                outcomes.append(step(-1 if any(outcomes[-1][2:]) else move))
            for timer in by_value.found(environment, RecordEpisodeStatistics):
                vars(timer).update(episode_start_time=None, time_queue=None)
            function = callable(task.environment) and task.environment
            state = by_value.fingerprint([function, environment])
        return task.reward_unit, task._parts, state, outcomes

    def facts(self) -> dict[str, Any]:
        task = self.task
        facts = {
            "name": task.name,
            "reward_unit": task.reward_unit,
            "input_bits": task.input_bits,
            "actions": [self.moves.start, self.moves.stop],
            "parts": [part._asdict() for part in task._parts],
            "max_steps": self.max_steps,
        }
        return {"task": facts}

    def yardsticks(self) -> dict[str, float]:
        return {}

    def summary(self, score: float, is_capped: bool) -> tuple[str, str]:
        return self.task.name, f"a return of {score:.4g}"

    def problem_columns(self, starts: Array, returns: Array) -> pd.DataFrame:
        return pd.DataFrame(returns)

    def step_columns(self, cells: Array, observed: Array) -> pd.DataFrame:
        names = [
            f"observed {part.name}" if part.name in STEP_COLUMNS else part.name
            for part in self.task._parts
        ]
        return pd.DataFrame(observed).set_axis([*names, "reward"], axis=1)

    def explain(self, rules: pd.DataFrame, memory_bits: int) -> None:
        if parts := self.task._parts:
            register = Part("register", "", (), 0, 2**memory_bits)
            conditions = zip(
                rules["condition"], rules["internal_condition"], strict=True
            )
            rules["meaning"] = [
                meaning("".join(each), [*parts, register]) for each in conditions
            ]


def seed_of(seed: int, run: int) -> int:
    """For that run's environment."""
    return int(new_stream("task", seed, run)[0]) >> 32


def changed(task: Task | None, **values: Any) -> Task:
    """A copy, made without asking the environment anything."""
    other = object.__new__(Task)
    vars(other).update(vars(task) if task else {}, **values)
    return other


def task_from(facts: dict[str, Any]) -> Task:
    """Without its environment, so that loading needs neither that nor Gymnasium."""
    parts = tuple(
        Part(**part | {"path": tuple(part["path"]), "cuts": tuple(part["cuts"])})
        for part in facts["parts"]
    )
    if parts and sum(part.bits for part in parts) != facts["input_bits"]:
        raise ValueError("its parts are not those of its input")
    return changed(
        None,
        **{name: facts[name] for name in ("name", "reward_unit", "input_bits")},
        environment=None,
        _moves=range(*facts["actions"]),
        _parts=parts,
        _max_steps=facts["max_steps"],
    )


def _coding(part: Part) -> str:
    if part.cuts:
        return f"with the cuts {list(part.cuts)}"
    return f"as {checks.counted(part.bits, 'bit')}, counted from {part.low}"


def _call_a_copy(copy: Make) -> Any:
    return copy()()
