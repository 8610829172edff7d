"""Compiling a variant's methods, and attaching them to a learner of the engine."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import wraps
from typing import Any, cast

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.experimental import structref
from numba.extending import overload_attribute, overload_method
from numpy.lib.stride_tricks import as_strided

from ...engine import chance, entry
from ...engine.allocation import as_array
from ...engine.compiling import HOOK_ARGUMENTS
from ...engine.layout import Learner, World, record_type
from ..base import Variant, parameters_of
from .drivers import MEMBER, drivers
from .xcs import METHODS, code_identity, compiled_methods

RETURNS: dict[str, tuple[str, Any]] = {
    "accuracy": ("a number", types.Integer | types.Float | types.Boolean),
    "select": ("one of action_set's rules", types.Record),
    "choose_action": ("one of the predictions' keys", types.Integer),
}
CHECKED: Any = {"jit_options": {"boundscheck": True}}
# By the identity of a variant's code. The engine holds bare addresses, so nothing here is ever dropped.
_BUILT: dict[Any, dict[str, Any]] = {}


def _chance(self: Any, probability: float) -> bool:
    return chance.happens(self.stream_, probability)


def _any_of(self: Any, items: Any) -> Any:
    return items[chance.below(self.stream_, len(items))]


def _roulette(self: Any, items: Any, weights: Any) -> Any:
    total = 0.0
    for weight in weights:
        total += weight if weight >= 0 else np.nan
    if len(weights) != len(items) or not 0 < total < np.inf:
        raise ValueError(
            "roulette needs a weight for each item, none negative and not all 0."
        )
    drawn, end = chance.uniform(self.stream_) * total, 0.0
    for i in range(len(items) - 1):
        end += weights[i]
        if drawn < end:
            return items[i]
    return items[len(items) - 1]


def attach(variant: Variant, learner: Learner) -> Callable[[World, int], None]:
    """What advances this learner with the variant's methods in it."""
    member = record_type(**MEMBER, **dict.fromkeys(variant.rule_fields, "f8"))
    values = [
        as_array(asdict(variant.settings)),
        as_array({"_": 0, **parameters_of(variant)}),
    ]
    values.append(np.zeros(len(learner.action_set.slots), member))
    learner = learner._replace(
        workspace=np.concatenate([each.view(np.uint8) for each in values])
    )
    key = code_identity(variant), *(each.dtype for each in values)
    with global_compiler_lock:
        _BUILT[key] = _BUILT.get(key) or _build(
            variant, numba.typeof(learner), *key[1:]
        )
    for hook, driver in _BUILT[key].items():
        (compiled,) = driver.overloads.values()
        learner.hooks[hook] = compiled.library.get_pointer_to_function(
            compiled.fndesc.llvm_func_name
        )

    def advance(world: World, steps: int) -> None:
        try:
            entry.run_xcs(learner, world, steps)
        except Exception as error:
            method = f"{type(variant).__name__}.{list(METHODS)[learner.hooks.running]}"
            cause = f"{type(error).__name__}: " * (type(error) is not ValueError) + str(
                error
            )
            raise ValueError(
                f"{method} failed in problem {world.walk.problem:,}: {cause}"
            ) from None

    return advance


def _build(
    variant: Variant, learner: Any, settings: Any, own: Any, member: Any
) -> dict[str, Any]:
    Self, written = (
        structref.register(type("Self", (types.StructRef,), {})),
        compiled_methods(variant),
    )
    for name in parameters_of(variant):
        overload_attribute(Self, name)(_reader(name))
    for name, method in (
        {"chance": _chance, "any_of": _any_of, "roulette": _roulette} | written
    ).items():
        overload_method(Self, name, **CHECKED)(_always(method))
    fields = {
        "settings": numba.from_dtype(settings),
        "own_": numba.from_dtype(own),
        "stream_": learner[1],
        "problem": types.int64,
    }
    instance, rule, width = (
        Self(list(fields.items())),
        numba.from_dtype(member),
        len(member.names),
    )
    first, second, new = (
        settings.itemsize,
        settings.itemsize + own.itemsize,
        cast(Any, structref.new),
    )

    @numba.njit(forceinline=True)
    def unpack(
        space: Any, stream: Any, chosen: Any, problem: int
    ) -> Any:  # the whole learner would cost a fifth more
        size, self = chosen.length, new(instance)
        self.settings, self.own_ = (
            space[:first].view(settings)[0],
            space[first:second].view(own)[0],
        )
        self.problem = problem
        self.stream_, copy = stream, space[second : second + 8 * width * size]
        return (
            self,
            copy.view(member),
            as_strided(copy.view(np.float64), (size, width), (8 * width, 8)),
        )

    kinds = {
        "self": instance,
        "rule": rule,
        "action_set": rule[::1],
        "learning": types.boolean,
    }
    kinds["predictions"] = types.DictType(types.int64, types.float64)
    methods = {
        name: _compile(variant, name, kinds) for name in METHODS if name in written
    }
    jit = numba.njit(
        types.float64(learner, *HOOK_ARGUMENTS),
        **cast(Any, {"no_cpython_wrapper": True}),
    )
    return {hook: jit(driver) for hook, driver in drivers(unpack, methods).items()}


def _compile(variant: Variant, name: str, kinds: Mapping[str, Any]) -> Any:
    label = f"{type(variant).__name__}.{name}"
    method: Any = numba.njit(boundscheck=True, forceinline=True)(
        getattr(type(variant), name)
    )
    try:
        method.compile(
            tuple(kinds.get(each, types.float64) for each in ("self", *METHODS[name]))
        )
    except Exception as error:  # not all that Numba raises is a NumbaError
        cause = (
            str(error)
            .replace(str(kinds["self"]), "self")
            .replace(str(kinds["rule"]), "rule")
        )
        raise ValueError(f"Numba cannot compile {label}. {cause[:2000]}") from None
    words, allowed = RETURNS.get(name, ("nothing, and change the rule", types.NoneType))
    found = method.nopython_signatures[0].return_type
    if not isinstance(found, allowed) or (name == "select" and found != kinds["rule"]):
        raise ValueError(f"{label} must return {words}, every time.")
    return method


def _reader(name: str) -> Callable[..., Any]:
    return lambda self: lambda self: self.own_[name]


def _always(method: Any) -> Callable[..., Any]:
    return wraps(method)(lambda *_, **__: method)
