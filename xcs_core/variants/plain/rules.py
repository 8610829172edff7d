"""A classifier."""

from dataclasses import dataclass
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

    def matches(self, situation: str) -> bool:
        """Given another rule's condition, this says whether it is at least as general."""
        for symbol, bit in zip(self.condition, situation, strict=True):
            if symbol != "#" and symbol != bit:
                return False
        return True
