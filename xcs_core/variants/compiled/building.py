"""A CompiledXCS as one call of `run` or `sweep` found it, and its way into the engine.

Each call copies the methods with all that they refer to, and compiles the copy. So
nothing that Numba compiled earlier, with other values, can find its way in.
"""

import pickle
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from ...engine import entry
from ...engine.allocation import as_array
from ...engine.compiling import HOOK_ARGUMENTS
from ...engine.layout import Array, Learner, World, record_type
from ...engine.loops import WithPlainLoops
from ...engine.references import Reference
from .. import by_value
from ..base import Variant, modules_of, name_of, parameters_of, source_of
from .drivers import MEMBER, drivers
from .methods import compile_method, identity_of
from .selves import PROBLEMS_BEFORE, Layout, self_type
from .xcs import METHODS, compiled_methods

DRIVER_OPTIONS: dict[str, Any] = {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": WithPlainLoops,
}


class Build(NamedTuple):
    identity: str
    self_type: Any
    methods: dict[str, Any]


# The drivers take most of the time, so methods that compile to the same instructions
# share them. The engine holds their bare addresses, so none is ever dropped.
_DRIVERS: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True, eq=False)
class Code:
    """The methods by value. A worker compiles them once for each call, too."""

    name: str
    pickled: bytes
    call: str
    builds: dict[Layout, Build] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.name, self.pickled, self.call)

    def __deepcopy__(self, _: object) -> "Code":
        return self

    def build(self, layout: Layout) -> Build:
        with global_compiler_lock:
            if layout not in self.builds:
                self.builds[layout] = self._compile(layout)
        return self.builds[layout]

    def _compile(self, layout: Layout) -> Build:
        functions, helpers, fingerprint = pickle.loads(self.pickled)
        instance = self_type(layout, helpers)
        rule = numba.from_dtype(layout.rule)
        methods = {
            name: compile_method(self.name, name, function, instance, rule)
            for name, function in functions.items()
        }
        # The fingerprint adds what the instructions only point to: large arrays, and
        # the texts of exceptions.
        identity = f"{identity_of(methods)} {fingerprint} {layout}"
        return Build(identity, instance, methods)


@lru_cache(maxsize=8)
def _received(name: str, pickled: bytes, call: str) -> Code:
    return Code(name, pickled, call)


class Compiled(Variant):
    """Stands in for a CompiledXCS, with its values and its code but not its class."""

    def __init__(self, variant: Variant) -> None:
        vars(self).update(parameters_of(variant))
        self.settings = variant.settings
        self.rule_fields = tuple(variant.rule_fields)
        self._stands_for = name_of(variant)
        self._class_source = source_of(variant)
        self._code = Code(name_of(variant), _pickled(variant), uuid.uuid4().hex)


def _pickled(variant: Variant) -> bytes:
    functions, helpers = compiled_methods(variant)
    modules = modules_of(variant)
    fingerprint = by_value.fingerprint((functions, helpers), modules)
    return by_value.dumps((functions, helpers, fingerprint), modules)


def compiled_identity(variant: Compiled) -> str:
    """Changes whenever the compiled methods do, and is the same in every process."""
    return variant._code.build(_layout(variant)).identity


def attach(variant: Compiled, learner: Learner) -> Callable[[World, int], None]:
    """What advances this learner with the variant's methods in it."""
    layout = _layout(variant)
    rule_copies = np.zeros(len(learner.action_set.slots), layout.rule)
    parts = (*_records(variant), rule_copies)
    workspace = np.concatenate([part.view(np.uint8) for part in parts])
    learner = learner._replace(workspace=workspace)
    for hook, driver in _drivers(variant._code.build(layout), layout, learner).items():
        (compiled,) = driver.overloads.values()
        name = compiled.fndesc.llvm_func_name
        learner.hooks[hook] = compiled.library.get_pointer_to_function(name)

    def advance(world: World, steps: int) -> None:
        try:
            entry.run_xcs(learner, world, steps)
        except Exception as error:
            method = list(METHODS)[learner.hooks.running]
            cause = str(error)
            if type(error) is not ValueError:
                cause = f"{type(error).__name__}: {cause}"
            raise ValueError(
                f"{name_of(variant)}.{method} failed in problem "
                f"{world.walk.problem:,}: {cause}"
            ) from None

    return advance


def _records(variant: Compiled) -> tuple[Array, Array]:
    parameters = {PROBLEMS_BEFORE: variant._problems_before, **parameters_of(variant)}
    return as_array(asdict(variant.settings)), as_array(parameters)


def _layout(variant: Compiled) -> Layout:
    settings, parameters = _records(variant)
    rule = record_type(**MEMBER, **dict.fromkeys(variant.rule_fields, "f8"))
    return Layout(settings.dtype, parameters.dtype, rule)


def _drivers(build: Build, layout: Layout, learner: Learner) -> dict[str, Any]:
    with global_compiler_lock:
        if build.identity not in _DRIVERS:
            reference = Reference(numba.typeof(learner))
            signature = types.float64(reference, *HOOK_ARGUMENTS)
            jit = numba.njit(signature, **DRIVER_OPTIONS)
            needed = drivers(build.self_type, layout, build.methods)
            _DRIVERS[build.identity] = {hook: jit(needed[hook]) for hook in needed}
    return _DRIVERS[build.identity]
