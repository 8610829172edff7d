"""The class that users derive from, and the mistakes that show before anything is compiled."""

import hashlib
from collections.abc import Iterator
from dis import get_instructions
from functools import lru_cache
from inspect import getclosurevars
from itertools import chain
from random import Random
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ... import checks
from ...engine.entry import meaning
from ..base import Variant, methods_of

# The methods that the engine calls, and what each takes after `self`.
METHODS = {
    "update_prediction": ("rule", "payoff", "rate", "action_set"),
    "update_error": ("rule", "payoff", "rate", "action_set"),
    "accuracy": ("rule",),
    "select": ("action_set",),
    "choose_action": ("predictions", "learning"),
}


class CompiledXCS(Variant):
    """Subclass this, and write any of these methods in the Python that Numba takes. The rest is the preset's.

    update_prediction(self, rule, payoff, rate, action_set), update_error(the same),
    accuracy(self, rule), select(self, action_set), choose_action(self, predictions, learning).
    docs/variants.md says what they may use.
    """


def compiled_methods(variant: Variant) -> dict[str, FunctionType]:
    """The methods that the engine calls, and the helpers that those call in turn."""
    kind, written = type(variant).__name__, methods_of(variant)
    for name in METHODS:
        if hasattr(variant, name) and name not in written:
            raise TypeError(
                f"{kind}.{name} must be a plain method, without a decorator."
            )
    used = [name for name in METHODS if name in written]
    for name in used:
        used += sorted(written.keys() & set(_names(written[name].__code__)) - set(used))
    if unused := [
        name for name in written if name not in used and not name.startswith("_")
    ]:
        raise TypeError(
            f"The engine would never call {kind}.{unused[0]}. {checks.suggestion(unused[0], METHODS)} "
            "A method for your own use needs a name that starts with _."
        )
    for name in used:
        if name in METHODS and written[name].__code__.co_argcount != 1 + len(
            METHODS[name]
        ):
            raise TypeError(
                f"{kind}.{name} must take (self, {', '.join(METHODS[name])})."
            )
        owners = [
            getattr(value, "__self__", None)
            for _, value in _outside(written[name], set())
        ]
        if any(isinstance(owner, Random | np.random.RandomState) for owner in owners):
            raise ValueError(
                f"{kind}.{name} draws numbers that no seed decides. Use self.chance or any_of."
            )
    return {name: written[name] for name in used}


def code_identity(variant: Variant) -> str:
    """Changes with the methods, and with whatever they read from outside."""
    digest = hashlib.sha256(
        repr((type(variant).__name__, variant.rule_fields)).encode()
    )
    for name, method in compiled_methods(variant).items():
        for each, value in [(name, method), *_outside(method, set())]:
            if isinstance(value, FunctionType):
                value = meaning(value.__code__), value.__defaults__
            digest.update(
                repr(
                    (each, value.tolist() if isinstance(value, np.ndarray) else value)
                ).encode()
            )
    return digest.hexdigest()


@lru_cache
def _names(code: CodeType, operation: str = "LOAD") -> list[str]:
    """The names that some code loads, its comprehensions included."""
    own = [
        each.argval
        for each in get_instructions(code)
        if each.opname.startswith(operation)
    ]
    inner = (
        _names(each, operation) for each in code.co_consts if isinstance(each, CodeType)
    )
    return [name for name in chain(own, *inner) if isinstance(name, str)]


def _outside(function: Any, seen: set[object]) -> Iterator[tuple[str, Any]]:
    """The globals, closed-over values and modules' attributes that Numba would freeze into the code."""
    code, home = function.__code__, function.__globals__
    found = [(name, home[name]) for name in _names(code, "LOAD_GLOBAL") if name in home]
    found += getclosurevars(function).nonlocals.items()
    for name, value in found:
        value = getattr(value, "py_func", value)
        yield name, value
        if isinstance(value, FunctionType | ModuleType) and value not in seen:
            seen.add(value)
            if isinstance(value, ModuleType):
                found += [
                    (each, getattr(value, each))
                    for each in _names(code)
                    if each in dir(value)
                ]
            else:
                yield from _outside(value, seen)
