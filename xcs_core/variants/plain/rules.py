"""A classifier."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

Action = tuple[Any, str]  # a move, and what is written to the register


@dataclass(eq=False)
class Rule:
    """If the situation matches `condition`, then `action` will be paid `prediction`."""

    condition: str  # 0, 1 or # for each bit of the sensors, and then of the register
    action: Action
    prediction: float  # p
    error: float = 0.0  # ε
    fitness: float = 0.01  # F, of all its copies together
    noise: float = 0.0  # μ
    set_size: float = 1.0  # how large its action sets tend to be
    numerosity: int = 1  # how many copies it stands for
    experience: int = 0  # how often it has been updated
    last_ga: int = 0
    origin: str = "covering"

    @property
    def wildcards(self) -> int:
        return self.condition.count("#")

    def matches(self, situation: str) -> bool:
        """Given another rule's condition, this asks: am I at least as general?"""
        if len(situation) != len(self.condition):
            raise ValueError(f"{situation!r} is not as long as {self.condition!r}.")
        for place, bit in _specified(self.condition):  # noqa: SIM110 (all is slower)
            if situation[place] != bit:
                return False
        return True


@lru_cache(maxsize=2**15)  # matching is much of a run's time
def _specified(condition: str) -> list[tuple[int, str]]:
    """The bits that a condition asks for, with their places."""
    return [(place, bit) for place, bit in enumerate(condition) if bit != "#"]
