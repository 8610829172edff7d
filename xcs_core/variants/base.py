"""What PlainXCS and CompiledXCS share: settings, parameters and numbers on rules."""

import inspect
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import fields
from types import FunctionType
from typing import Any, cast

import numpy as np

from .. import checks, limits
from ..by_value import fingerprint
from ..settings import XCS, keywords

SETTINGS = {each.name for each in fields(XCS)}
# The names that a rule or a table of rules has already.
TAKEN = set(
    """
    condition internal_condition action internal_action prediction error fitness noise
    set_size numerosity experience origin own_origin last_ga care value serial
    next_in_bucket problems member matches
    """.split()  # noqa: SIM905
)


class Variant:
    """A public attribute with a number, a truth value or a text is a parameter."""

    rule_fields: tuple[str, ...] = ()
    _state: tuple[str, ...] = ()  # attributes that are no parameters
    _problems_before = 0  # where `self.problem` starts in an agent's test

    def __init__(self, settings: XCS | None = None, **parameters: Any) -> None:
        self.settings = XCS() if settings is None else settings
        check_names(self)
        _set_parameters(self, parameters)

    def __repr__(self) -> str:
        arguments = [repr(self.settings), *keywords(parameters_of(self))]
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "settings":
            checks.of_kind("settings", value, XCS, 'XCS.preset("xcslib")')
            self._check_settings(value)
        super().__setattr__(name, value)

    def _check_settings(self, settings: XCS) -> None:
        pass


def check_names(variant: Variant) -> None:
    """A name of one's own must not hide one that means something already."""
    check_rule_fields(variant.rule_fields)
    if "wildcards" in variant.rule_fields:
        raise ValueError("rule_fields cannot have 'wildcards': every rule has that.")
    for name in parameters_of(variant):
        _refuse_a_setting(variant, name)
        if name == "problem":
            raise ValueError(
                f"{type(variant).__name__} cannot have a parameter 'problem': "
                "self.problem is the number of problems finished. Rename it."
            )


def check_rule_fields(names: Any) -> None:
    if not isinstance(names, tuple | list) or len(names) > limits.RULE_FIELDS:
        raise ValueError(
            f"rule_fields must be up to {limits.RULE_FIELDS} names, "
            'such as ("variance",).'
        )
    for name in names:
        is_name = isinstance(name, str) and name.isidentifier()
        if not is_name or name in TAKEN or names.count(name) > 1:
            raise ValueError(
                f"rule_fields cannot have {name!r}: it is taken, or is no name."
            )


def parameters_of(variant: Variant | None) -> dict[str, Any]:
    parameters = {}
    members = _members(variant)
    for name, member in members.items():
        value = _without_numpy(member)
        is_public = not name.startswith("_") and name not in members["_state"]
        if is_public and isinstance(value, int | float | str):
            parameters[name] = value
    return parameters


def varied(variant: Variant, settings: XCS, parameters: Mapping[str, Any]) -> Variant:
    """A copy with these changes, from which its own `__init__` may work out more."""
    if settings == variant.settings and not parameters:
        return variant
    if "__init__" not in methods_of(variant):
        other = copy(variant)
        other.settings = settings
        _set_parameters(other, parameters)
        return other

    with suppress(TypeError):
        same = _made_again(variant, variant.settings, {})
        other = _made_again(variant, settings, parameters)
        repeats = fingerprint(vars(same)) == fingerprint(vars(variant))
        if repeats and parameters.items() <= parameters_of(other).items():
            return other
    raise ValueError(
        f"{type(variant).__name__} has its own __init__, and calling it with settings "
        "and parameters does not make the learners that the grid asks for. Make each "
        "one yourself, and give sweep a dict of them by label."
    )


def _made_again(variant: Any, settings: XCS, changes: Mapping[str, Any]) -> Variant:
    taken = inspect.signature(variant.__init__).parameters
    kept = {
        name: each for name, each in parameters_of(variant).items() if name in taken
    }
    other: Any = copy(variant)
    other.__init__(settings, **kept | dict(changes))
    return cast(Variant, other)


def methods_of(variant: Variant | None) -> dict[str, FunctionType]:
    """The methods that do not come from CompiledXCS or PlainXCS themselves."""
    methods = {}
    for name, member in _members(variant).items():
        is_decorated = not inspect.isfunction(member) and hasattr(member, "__wrapped__")
        method = inspect.unwrap(member) if is_decorated else member
        if inspect.isfunction(method) and not _is_ours(method):
            methods[name] = method
    return methods


def modules_of(variant: Variant | None) -> set[str]:
    """Where those methods were written."""
    return {method.__module__ for method in methods_of(variant).values()}


def source_of(variant: Variant | None) -> str:
    return "\n".join(map(text_of, methods_of(variant).values()))


def text_of(function: FunctionType) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except OSError:
        return f"# Python has not kept the text of {function.__name__}.\n"


def _is_ours(method: FunctionType) -> bool:
    return str(method.__module__).startswith(f"{__package__}.")


def _refuse_a_setting(variant: Variant, name: str) -> None:
    kind = type(variant).__name__
    if name in SETTINGS:
        raise TypeError(
            f"{name!r} is a setting's name, so it cannot be a parameter of {kind}. "
            f"Give {kind}(XCS({name}=...)) and read self.settings.{name}, "
            "or choose another name."
        )


def _set_parameters(variant: Variant, parameters: Mapping[str, Any]) -> None:
    known = parameters_of(variant)
    for name, given in parameters.items():
        _refuse_a_setting(variant, name)
        if name not in known:
            advice = "Declare it in the class, with a default."
            if known:
                advice = checks.suggestion(name, known)
            raise TypeError(
                f"{type(variant).__name__} has no parameter {name!r}. {advice}"
            )
        default = known[name]
        value = _without_numpy(given)
        kind = str if isinstance(default, str) else int | float
        is_nan = isinstance(value, float) and np.isnan(value)
        if is_nan or not isinstance(value, kind):
            raise ValueError(
                f"{type(variant).__name__}'s {name} must be something like "
                f"{default!r}, not {value!r:.80}."
            )
        setattr(variant, name, float(given) if isinstance(default, float) else value)


def _members(variant: Variant | None) -> dict[str, Any]:
    """As getattr would find them, without running any property."""
    if variant is None:
        return {}
    members: dict[str, Any] = {}
    for owner in (*reversed(type(variant).__mro__), variant):
        members |= vars(owner)
    return dict(sorted(members.items()))


def _without_numpy(value: object) -> Any:
    return value.item() if isinstance(value, np.generic) else value
