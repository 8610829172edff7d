"""Warnings about mazes, shown at the line of the user's code that led to them."""

import inspect
import warnings
from contextvars import ContextVar

# A list here takes the messages instead, without advice. Unlike catch_warnings,
# it spares other threads.
collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class SkippedLinesWarning(UserWarning):
    """Some lines of a maze's text were not read as rows of the grid."""


class DistantFoodWarning(UserWarning):
    """Some payoffs in a maze are too small for XCS to tell apart."""


def warn_user(message: str, category: type[Warning], advice: str = "") -> None:
    messages = collected.get()
    if messages is not None:
        messages.append(message)
        return
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("xcs_core."):
        level += 1
        frame = frame.f_back
    warnings.warn(f"{message} {advice}".strip(), category, stacklevel=level)
