"""A CompiledXCS's way into the engine.

Its methods are copied with all that they refer to, and the copy is compiled. So nothing
that Numba compiled earlier, with other values, can find its way in.
"""

import pickle
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from ... import by_value
from ...engine import entry
from ...engine.allocation import as_array
from ...engine.compiling import HOOK_ARGUMENTS
from ...engine.layout import Learner, World, record_type
from ...engine.loops import WithPlainLoops
from ...engine.references import Reference
from ..base import Variant, modules_of, parameters_of
from .drivers import MEMBER, drivers
from .methods import compile_method
from .selves import PROBLEMS_BEFORE, Layout, self_type
from .xcs import METHODS, compiled_methods

DRIVER_OPTIONS: dict[str, Any] = {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": WithPlainLoops,
}
# By the code's fingerprint. The engine holds their bare addresses, so none is dropped.
_DRIVERS: dict[tuple[str, Layout], dict[str, Any]] = {}


def attach(variant: Variant, learner: Learner) -> Callable[[World, int], None]:
    """What advances this learner with the variant's methods in it."""
    settings = as_array(asdict(variant.settings))
    values = {PROBLEMS_BEFORE: variant._problems_before, **parameters_of(variant)}
    parameters = as_array(values)
    rule = record_type(**MEMBER, **dict.fromkeys(variant.rule_fields, "f8"))
    parts = settings, parameters, np.zeros(len(learner.action_set.slots), rule)
    workspace = np.concatenate([part.view(np.uint8) for part in parts])
    learner = learner._replace(workspace=workspace)
    layout = Layout(settings.dtype, parameters.dtype, rule)
    for hook, driver in _drivers(variant, layout, learner).items():
        (compiled,) = driver.overloads.values()
        name = compiled.fndesc.llvm_func_name
        learner.hooks[hook] = compiled.library.get_pointer_to_function(name)

    def advance(world: World, steps: int) -> None:
        try:
            entry.run_xcs(learner, world, steps)
        except Exception as error:
            if world.walk.is_asking:
                raise  # it comes from the environment, and not from a method
            method = list(METHODS)[learner.hooks.running]
            cause = str(error)
            if type(error) is not ValueError:
                cause = f"{type(error).__name__}: {cause}"
            raise ValueError(
                f"{type(variant).__name__}.{method} failed in problem "
                f"{world.walk.problem:,}: {cause}"
            ) from None

    return advance


def _drivers(variant: Variant, layout: Layout, learner: Learner) -> dict[str, Any]:
    code = compiled_methods(variant)
    modules = modules_of(variant)
    with global_compiler_lock:
        key = by_value.fingerprint(code, modules), layout
        if key not in _DRIVERS:
            functions, helpers = pickle.loads(by_value.dumps(code, modules))
            instance = self_type(layout, helpers)
            rule = numba.from_dtype(layout.rule)
            kind = type(variant).__name__
            methods = {
                name: compile_method(kind, name, function, instance, rule)
                for name, function in functions.items()
            }
            reference = Reference(numba.typeof(learner))
            signature = types.float64(reference, *HOOK_ARGUMENTS)
            jit = numba.njit(signature, **DRIVER_OPTIONS)
            needed = drivers(instance, layout, methods)
            _DRIVERS[key] = {hook: jit(needed[hook]) for hook in needed}
    return _DRIVERS[key]
