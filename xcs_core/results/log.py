"""What one run leaves behind."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..engine.layout import RETURN, Array
from ..tasks.in_maze import InMaze
from .rules import copy_fields, extended


@dataclass(frozen=True, eq=False)
class RunLog:
    """A record per problem, the final rules, and any recorded steps and snapshots."""

    problems: Array
    rules: Array
    steps: Array
    snapshots: Array
    returns: Array = field(default_factory=lambda: np.zeros(0, RETURN))  # of a task
    # In a task, the parts and the reward of each of `steps`.
    observed: Array = field(default_factory=lambda: np.zeros(0, InMaze.observed_type))
    largest_reward: float = 0.0  # not saved: the runs of an experiment are judged by it

    def __post_init__(self) -> None:
        for table in self._tables():
            table.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickled arrays would come back writeable.
        return RunLog, tuple(vars(self).values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RunLog):
            return False
        return all(map(_equal, self._tables(), other._tables()))

    __hash__ = None  # type: ignore[assignment]

    def _tables(self) -> tuple[Array, ...]:
        return (
            self.problems,
            self.rules,
            self.steps,
            self.snapshots,
            self.returns,
            self.observed,
        )

    def of_tests(self, column: str) -> Array:
        table = self.returns if column in (RETURN.names or ()) else self.problems
        if len(table) == 0:
            raise ValueError(
                "Only a task has returns. A maze is scored by final_steps."
            )
        return table[column][~self.problems["learning"]]


def as_snapshots(populations: Mapping[int, Array], kind: Any) -> Array:
    """One table of the populations after so many problems."""
    rules = np.concatenate([np.zeros(0, kind), *populations.values()], dtype=kind)
    sizes = [len(population) for population in populations.values()]
    table = copy_fields(rules, extended(kind, {"problems": "i4"}))
    table["problems"] = np.repeat(list(populations), sizes)
    return table


def _equal(one: Array, other: Array) -> bool:
    """Column by column, since an earlier format may lack one that holds nothing."""
    kind = max(one.dtype, other.dtype, key=len)
    return pd.DataFrame(copy_fields(one, kind)).equals(
        pd.DataFrame(copy_fields(other, kind))
    )
