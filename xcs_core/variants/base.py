"""What PlainXCS and CompiledXCS share: settings, parameters of one's own, and numbers on each rule."""

import inspect
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from types import FunctionType
from typing import Any

import numpy as np

from .. import checks, limits
from ..settings import XCS, keywords

TAKEN = {
    *(
        "condition",
        "internal_condition",
        "action",
        "internal_action",
        "prediction",
        "error",
        "fitness",
    ),
    *(
        "noise",
        "set_size",
        "numerosity",
        "experience",
        "origin",
        "own_origin",
        "last_ga",
        "care",
        "value",
    ),
    *("serial", "next_in_bucket", "problems", "member", "matches"),
}


class Variant:
    """A public attribute that holds a number, a truth value or a text is a parameter."""

    rule_fields: tuple[str, ...] = ()
    _state: tuple[str, ...] = ()  # attributes that are no parameters

    def __init__(self, settings: XCS | None = None, **parameters: Any) -> None:
        self.settings = XCS() if settings is None else settings
        check_rule_fields(self.rule_fields)
        _set_parameters(self, parameters)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([repr(self.settings), *keywords(parameters_of(self))])})"

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "settings":
            if not isinstance(value, XCS):
                raise TypeError(
                    f'settings must be something like XCS.preset("xcslib"), not {value!r:.80}.'
                )
            self._check_settings(value)
        super().__setattr__(name, value)

    def _check_settings(self, settings: XCS) -> None:
        pass


def check_rule_fields(names: Any) -> None:
    if not isinstance(names, tuple | list) or len(names) > limits.RULE_FIELDS:
        raise ValueError(
            f'rule_fields must be up to {limits.RULE_FIELDS} names, such as ("variance",).'
        )
    for name in names:
        if (
            not (isinstance(name, str) and name.isidentifier())
            or name in TAKEN
            or names.count(name) > 1
        ):
            raise ValueError(
                f"rule_fields cannot have {name!r}: it is taken, or is no name."
            )


def parameters_of(variant: Variant | None) -> dict[str, Any]:
    found = {name: _plain(value) for name, value in _members(variant).items()}
    names = [
        name
        for name in found
        if name[0] != "_" and name not in getattr(variant, "_state", ())
    ]
    return {
        name: found[name]
        for name in names
        if isinstance(found[name], int | float | str)
    }


def varied(variant: Variant, settings: XCS, parameters: Mapping[str, Any]) -> Variant:
    other = copy(variant)
    other.settings = settings
    _set_parameters(other, parameters)
    return other


def methods_of(variant: Variant) -> dict[str, FunctionType]:
    """Those that the user wrote."""
    found = {
        name: each
        for name, each in _members(variant).items()
        if inspect.isfunction(each)
    }
    return {
        name: each
        for name, each in found.items()
        if not str(each.__module__).startswith("xcs_core.variants.")
    }


def source_of(variant: Variant) -> str:
    texts = []
    for name, method in methods_of(variant).items():
        texts.append(f"# Python has not kept the text of {name}.\n")
        with suppress(OSError):
            texts[-1] = textwrap.dedent(inspect.getsource(method))
    return "\n".join(texts)


def _set_parameters(variant: Variant, parameters: Mapping[str, Any]) -> None:
    known, kind = parameters_of(variant), type(variant).__name__
    for name, value in parameters.items():
        if name not in known:
            advice = (
                checks.suggestion(name, known)
                if known
                else "Declare it in the class, with a default."
            )
            raise TypeError(f"{kind} has no parameter {name!r}. {advice}")
        value = _plain(value)
        if (
            not isinstance(value, str if isinstance(known[name], str) else int | float)
            or value != value
        ):
            raise ValueError(
                f"{kind}'s {name} must be something like {known[name]!r}, not {value!r:.80}."
            )
        setattr(
            variant, name, float(value) if isinstance(known[name], float) else value
        )


def _members(variant: object) -> dict[str, Any]:
    """As getattr would find them, without running any property."""
    spaces = [getattr(variant, "__dict__", {}), *map(vars, type(variant).__mro__)]
    return dict(
        sorted({name: space[name] for space in spaces[::-1] for name in space}.items())
    )


def _plain(value: object) -> Any:
    return value.item() if isinstance(value, np.generic) else value
