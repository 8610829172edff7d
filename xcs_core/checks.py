"""Checks on what users pass in, each with an error that names the cause."""

from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any


class AdvisedError(ValueError):
    """A cause, and what a program can do about it. A panel shows the cause alone."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause = cause
        self.advice = advice


def suggestion(name: object, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest known one, or else all."""
    names = list(known)
    nearest = get_close_matches(str(name), names, n=1)
    if nearest:
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(names)}."


def counted(count: int, noun: str) -> str:
    """Such as "1 run" or "2 runs"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """4.0 counts too, since NumPy and pandas make floats of whole numbers."""
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(whole, Integral) and _within(whole, low, high):
        return int(whole)
    raise ValueError(
        f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}."
    )


def number(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, Real) and _within(value, low, high):
        return float(value)
    raise ValueError(
        f"{name} must be a number from {low:g} to {high:g}, not {value!r}."
    )


def at_most(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"{what} is {size:,}, past the limit of {limit:,}.")


def as_number(value: object) -> object:
    """The number that a text spells, or else the value unchanged."""
    if isinstance(value, str):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
    return value


def one_of(name: str, value: object, known: Iterable[str]) -> str:
    names = list(known)
    if not isinstance(value, str) or value not in names:
        raise ValueError(f"Unknown {name} {value!r}. {suggestion(value, names)}")
    return value


def of_kind(name: str, value: object, kind: Any, example: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be something like {example}, not {value!r:.80}.")


def inert(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def _within(value: Any, low: float, high: float) -> bool:
    return not isinstance(value, bool) and bool(low <= value <= high)
