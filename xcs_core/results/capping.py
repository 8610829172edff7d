"""Saying that a mean is only a bound.

A test that is cut off at the step cap would have taken longer, so a mean of steps
that includes one is a lower bound.
"""

import math
from typing import Any

AT_LEAST = "≥"
AT_MOST = "≤"
NO_BOUND = "≈"  # of a ratio with capped tests above the line and below it


def is_notable(share: Any) -> Any:
    """Whether a figure marks this share of capped tests. A table marks any."""
    return share >= 0.01


def sign(too_low: bool, too_high: bool = False) -> str:
    """What goes before a value that capped tests have pulled down, or up, or both."""
    if too_low and too_high:
        return NO_BOUND
    if too_high:
        return AT_MOST
    return AT_LEAST if too_low else ""


def marked(value: float, capped: float, digits: int = 2) -> str:
    """Such as "3.50", or "≥ 12.50" if the share of capped tests is above 0."""
    if math.isnan(value):
        return ""
    return f"{sign(capped > 0)} {value:.{digits}f}".strip()


def percent(share: float) -> str:
    """A share above 0 never reads as 0%."""
    if math.isnan(share):
        return ""
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"
