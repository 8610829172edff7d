"""What one run leaves behind."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from .. import checks, limits
from ..engine.layout import Array
from .rules import copy_fields, extended

SCORED_TESTS = 500


@dataclass(frozen=True, eq=False)
class RunLog:
    """What one run leaves: a record per problem, its final rules, and any recorded steps and snapshots."""

    problems: Array
    rules: Array
    steps: Array
    snapshots: Array

    def __post_init__(self) -> None:
        for each in fields(self):
            getattr(self, each.name).flags.writeable = False

    @property
    def tests(self) -> Array:
        return self.problems[~self.problems["learning"]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RunLog) and all(
            map(_equal, vars(self).values(), vars(other).values())
        )

    __hash__ = None  # type: ignore[assignment]


def last_tests(tests: Array, last: int | None = None) -> Array:
    """The tests that are scored. By default they leave out a run's untrained start."""
    if last is None:
        later_half = math.ceil(len(tests) / 2)
        return tests[len(tests) - min(later_half, SCORED_TESTS) :]
    return tests[-checks.whole_number("last", last, 1, limits.PROBLEMS_TIMES_RUNS) :]


def _equal(one: Array, other: Array) -> bool:
    """Column by column, since an earlier release's table may lack one that holds nothing."""
    kind = max(one.dtype, other.dtype, key=len)
    return pd.DataFrame(copy_fields(one, kind)).equals(
        pd.DataFrame(copy_fields(other, kind))
    )


def as_snapshots(populations: Mapping[int, Array], kind: Any) -> Array:
    """One table of the populations after so many problems."""
    rules = np.concatenate([np.zeros(0, kind), *populations.values()], dtype=kind)
    table = copy_fields(rules, extended(kind, {"problems": "i4"}))
    table["problems"] = np.repeat(
        list(populations), [len(rules) for rules in populations.values()]
    )
    return table
