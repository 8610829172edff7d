"""The class that users derive from, and the mistakes that show before compiling."""

import inspect
from types import CodeType, FunctionType

from ... import checks
from ..base import Variant, methods_of

Methods = dict[str, FunctionType]

# The methods that the engine calls, and what each takes after `self`.
METHODS = {
    "update_prediction": ("rule", "payoff", "rate", "action_set"),
    "update_error": ("rule", "payoff", "rate", "action_set"),
    "accuracy": ("rule",),
    "select": ("action_set",),
    "choose_action": ("predictions", "learning"),
}


class CompiledXCS(Variant):
    """Subclass this, and write any of these methods in the Python that Numba takes.

    update_prediction(self, rule, payoff, rate, action_set), update_error(the same),
    accuracy(self, rule), select(self, action_set),
    choose_action(self, predictions, learning).
    The rest is the preset's. docs/variants.md says what the methods may use.
    """


def compiled_methods(variant: Variant) -> tuple[Methods, Methods]:
    """The methods that the engine calls, and the helpers that those name in turn."""
    kind = type(variant).__name__
    written = {
        name: method
        for name, method in methods_of(variant).items()
        if method is inspect.getattr_static(variant, name)  # has no decorator
    }
    methods: Methods = {}
    helpers: Methods = {}
    for name, arguments in METHODS.items():
        if not hasattr(variant, name):
            continue
        if name not in written:
            raise TypeError(
                f"{kind}.{name} must be a plain method, without a decorator."
            )
        if written[name].__code__.co_argcount != 1 + len(arguments):
            raise TypeError(f"{kind}.{name} must take (self, {', '.join(arguments)}).")
        methods[name] = written[name]
        _add_helpers(written[name].__code__, written, helpers)

    for name in written:
        if name not in methods | helpers and not name.startswith("_"):
            raise TypeError(
                f"The engine would never call {kind}.{name}. "
                f"{checks.suggestion(name, METHODS)} "
                "A method for your own use needs a name that starts with _."
            )
    return methods, helpers


def _add_helpers(code: CodeType, written: Methods, helpers: Methods) -> None:
    for name in code.co_names:
        if name in written and name not in helpers:
            helpers[name] = written[name]
            _add_helpers(written[name].__code__, written, helpers)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # a comprehension, or an inner function
            _add_helpers(constant, written, helpers)
