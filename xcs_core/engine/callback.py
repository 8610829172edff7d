"""Calling a Python function from the engine, which is how it steps through a task.

A callback by ctypes would print an exception and carry on. This one lets it through as
it is, a KeyboardInterrupt too.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

OUTCOME = types.Tuple((types.int64, types.float64, types.boolean, types.boolean))


@intrinsic
def _call(_context: Any, _function_id: Any, _move: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        function = builder.inttoptr(arguments[0], python.pyobj)
        move = python.long_from_longlong(arguments[1])
        returned = python.call_function_objargs(function, [move])
        python.decref(move)

        def pass_on_if(has_failed: Any) -> None:
            with builder.if_then(has_failed, likely=False):
                python.gil_release(gil)
                context.call_conv.return_exc(builder)

        pass_on_if(cgutils.is_null(builder, returned))
        outcome = python.to_native_value(OUTCOME, returned)
        python.decref(returned)
        pass_on_if(outcome.is_error)
        python.gil_release(gil)
        return outcome.value

    return OUTCOME(types.int64, types.int64), generate


# It takes the function's `id`, so whoever starts the engine keeps the function alive.
call_python: Any = _call
