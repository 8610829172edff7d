"""Warnings about mazes, shown at the line of the user's own code that led to them."""

import inspect
import warnings
from contextvars import ContextVar

# A list here takes the messages instead, without advice. Unlike catch_warnings, it spares other threads.
collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class SkippedLinesWarning(UserWarning):
    """Some lines of a maze's text were not read as rows of the grid."""


class DistantFoodWarning(UserWarning):
    """Some payoffs in a maze are too small for XCS to tell apart."""


def warn_user(message: str, category: type[Warning], advice: str = "") -> None:
    if (messages := collected.get()) is not None:
        messages.append(message)
        return
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "xcs_core":
        level, frame = level + 1, frame.f_back
    warnings.warn(f"{message} {advice}".strip(), category, stacklevel=level)
