"""Rewards that XCS can learn from: finite, and of about the size of their unit."""

from contextlib import suppress
from math import isfinite
from typing import Any

# Without a unit, rewards must be of about the size that suits a unit of 1.
MOST_WITHOUT_UNIT = 100
LEAST_WITHOUT_UNIT = 0.1


def as_reward(paid: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if isfinite(reward := float(paid)):
            return reward
    raise ValueError(
        f"The environment paid the reward {paid!r:.80}, and XCS needs a finite number."
    )


def check_size(largest: float, unit: float | None, is_final: bool) -> None:
    """Whether the rewards are too small shows only once every run is over."""
    is_small = is_final and 0 < largest < LEAST_WITHOUT_UNIT
    if unit is None and (is_small or largest > MOST_WITHOUT_UNIT):
        raise ValueError(
            f"The largest reward so far has the size {largest:g}, and XCS "
            "expects about 1. Give reward_unit, the size of a reward that "
            "matters: the learner sees it as 1000."
        )
