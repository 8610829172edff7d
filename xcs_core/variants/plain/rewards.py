"""Rewards of any size, brought to the size that XCS's default settings assume."""

from collections.abc import Iterable
from math import inf

from .rules import Rule

USUAL = 1000.0  # the papers' reward, of which the default ε0 and p_I are a hundredth
PAYOFFS = ("prediction", "error", "noise")  # a rule's numbers that have reward's units


class RewardScale:
    """The smallest step so far, from one reward to the next or to 0, counts as 1000.

    The largest reward would not do: beside a fall of −100, a cost of 1 a move would
    lie within ε0, and rules that ignore it would pass as accurate.
    """

    def __init__(self) -> None:
        self.unit = USUAL
        self.smallest_step = inf
        self.largest = 0.0
        self.previous = 0.0

    def pay(self, reward: float, rules: Iterable[Rule]) -> float:
        """The reward, scaled. If it changes the scale, the rules are converted."""
        if reward not in (0, self.previous):
            step = min(abs(reward), abs(reward - self.previous))
            self.smallest_step = min(self.smallest_step, step)
            self.largest = max(self.largest, abs(reward))
            # Continuous rewards come ever closer, and would take the unit to 0.
            unit = max(self.smallest_step, self.largest / 1000)
            # Before any reward the rules hold only p_I, which is scaled already.
            if self.previous and unit != self.unit:
                _multiply(rules, self.unit / unit)
            self.unit = unit
            self.previous = reward
        return reward / self.unit * USUAL


def _multiply(rules: Iterable[Rule], factor: float) -> None:
    for rule in rules:
        for name in PAYOFFS:
            setattr(rule, name, getattr(rule, name) * factor)
