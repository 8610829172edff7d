"""Users' code as bytes, with all that it refers to, and a hash of the same.

Pickle names a module's classes and functions, and whoever reads that finds the code
that it has under those names, however old. These bytes hold the code itself, and
reading them makes new objects that nothing has compiled yet.
"""

import hashlib
import io
import marshal
import os
import pickle
import random
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import EnumType
from functools import cached_property, lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import cloudpickle
import numba
import numpy as np
from numba.core.ccallback import CFunc
from numba.core.serialize import ReduceMixin
from numba.core.typing.templates import builtin_registry
from numba.experimental.jitclass.base import JitClassType
from numba.extending import is_jitted, register_jitable

CachedFunction = type(lru_cache(len))
GENERATORS = random.Random | np.random.BitGenerator | np.random.RandomState
# Those behind the functions of `random` and `numpy.random`. Each process has its own.
GLOBAL_GENERATORS = [
    cast(Any, module.random).__self__ for module in (random, np.random)
]


def dumps(value: object, modules: Collection[str] = ()) -> bytes:
    """Installed packages go by name, apart from these modules."""
    return _Copier(modules).bytes_of(value)


def copier(value: object, modules: Collection[str] = ()) -> Callable[[], Any]:
    """What makes whole copies of a value as it is now, or else a ValueError."""
    writer = _Copier(modules)
    try:
        copy = partial(pickle.loads, writer.bytes_of(value))
        if not writer.left_out:
            copy()
            return copy
    except Exception as error:  # as from a __getattr__ that forwards every name
        raise ValueError(f"that raises {error!r:.80}") from None
    raise ValueError(f"it holds a {writer.left_out[0]}")


def fingerprint(value: object, modules: Collection[str] = ()) -> str:
    """Whether this is the same code, on one machine and in any process.

    It sees the bytecode, every value that it refers to, and the files that those name.
    It cannot see inside installed packages, a module that a function imports in its
    body, or a file whose name is worked out as the code runs.
    """
    return hashlib.sha256(_Describer(modules).bytes_of(value)).hexdigest()


def found(value: object, kind: Any, modules: Collection[str] = ()) -> list[Any]:
    """All of one kind that a copy of this value would copy too."""
    writer = _Copier(modules, kind)
    writer.bytes_of(value)
    return writer.found


class _Copier(cloudpickle.Pickler):  # type: ignore[misc]
    keeps_exceptions = True

    def __init__(self, modules: Collection[str], sought: Any = ()) -> None:
        self.file = io.BytesIO()
        self.modules = modules
        self.sought = sought
        self.found: list[Any] = []
        self.left_out: list[str] = []
        self.namespaces: dict[int, _Call] = {}
        super().__init__(self.file)

    def bytes_of(self, value: object) -> bytes:
        self.dump(value)
        return self.file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        for index, generator in enumerate(GLOBAL_GENERATORS):
            if value is generator:
                return _global_generator, (index,)
        reduced = self.reduce(value)
        if reduced is None:
            self.left_out.append(type(value).__name__)
            return NotCopied, (type(value).__name__,)
        if isinstance(value, self.sought):
            self.found.append(value)
        return reduced

    def reduce(self, value: Any) -> Any:
        """As pickle wants it, or None for what cannot be copied."""
        if isinstance(value, CodeType):  # with its file's name, for error messages
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, CFunc | JitClassType):
            return None
        if is_jitted(value):
            is_lazy = value._can_compile  # type: ignore[attr-defined]
            signatures = None if is_lazy else value.nopython_signatures
            options = {"locals": value.locals, **value.targetoptions}
            return _jitted, (value.py_func, signatures, options)
        if isinstance(value, ReduceMixin):  # as from `vectorize`, which pickles itself
            parts = value._reduce_states()
            if "siglist" in parts and not parts["frozen"]:
                parts["siglist"] = []  # the types that it has happened to meet
            return _rebuilt, (type(value), parts)
        if isinstance(value, CachedFunction) and self.is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, ModuleType) and self.is_users(value.__name__):
            contents = vars(value).items()
            own = {name: each for name, each in contents if not name.startswith("__")}
            return _itself, (self.module_for(vars(value)),), own
        if isinstance(value, cached_property):  # without its lock
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, type | FunctionType):
            return self.reduce_code(value)
        if "EzPickle" in [kind.__name__ for kind in type(value).__mro__]:
            # Gymnasium would make it anew, without the edits since it was first made.
            return object.__new__, (type(value),), vars(value), None, None, _fill
        reducer = self.dispatch_table.get(type(value))
        try:
            return reducer(value) if reducer else value.__reduce_ex__(self.proto)
        except Exception:  # each kind of object refuses in its own way
            return None

    def reduce_code(self, value: type | FunctionType) -> Any:
        module = sys.modules.get(value.__module__)
        by_value = cloudpickle.list_registry_pickle_by_value()
        is_named = module is not None and value.__module__ not in by_value
        register = is_named and self.is_users(value.__module__)
        if register:
            cloudpickle.register_pickle_by_value(module)
        try:
            reduced = super().reducer_override(value)
        finally:
            if register:
                cloudpickle.unregister_pickle_by_value(module)
        if reduced is NotImplemented or len(reduced) == 2:  # it goes by name
            return reduced

        make, arguments, state, *rest = reduced
        if isinstance(value, EnumType):
            return _enum_reduced(value, make, arguments, state, rest[-1])
        if isinstance(value, type):
            # With its tracking number, reading a class would overwrite the original.
            # An exception must be the original again, for `except` to know it.
            if not (self.keeps_exceptions and issubclass(value, BaseException)):
                arguments = (*arguments[:-2], None, None)
            state[0].pop("__slotnames__", None)  # a note that copying leaves behind
            return make, arguments, state, *rest
        own_globals = _Call(vars, (self.module_for(value.__globals__),))
        arguments = (arguments[0], own_globals, *arguments[2:])
        if _is_jitable(value):
            return _jitable, (make, arguments), state, *rest
        return make, arguments, state, *rest

    def module_for(self, names: dict[str, Any]) -> "_Call":
        """A module's copy and the copies of its functions must share their globals."""
        known: dict[str, Any] = {
            name: names[name] for name in ("__package__", "__file__") if name in names
        }
        empty = _Call(ModuleType, (names.get("__name__") or "",), known)
        return self.namespaces.setdefault(id(names), empty)

    def is_users(self, name: str) -> bool:
        """Whether a module is one that users edit: a notebook, or their own Python."""
        if name in self.modules or name == "__main__" or name not in sys.modules:
            return True
        if name.partition(".")[0] in (*sys.stdlib_module_names, "xcs_core"):
            return False
        module = vars(sys.modules[name])
        folder = next(iter(module.get("__path__", ())), "")  # if it is a package
        place = Path(module.get("__file__") or folder)
        is_installed = {"site-packages", "dist-packages"} & set(place.parts)
        return not is_installed and (place.suffix == ".py" or bool(folder))


class _Describer(_Copier):
    """Leaves out what differs between processes. Its bytes cannot be read back."""

    keeps_exceptions = False

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # without its file, which a kernel makes up
            names = value.co_names, value.co_varnames, value.co_freevars
            return value.co_code, value.co_consts, value.co_exceptiontable, names
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        if isinstance(value, str | Path) and _is_data_file(str(value)):
            return f"{value} {hashlib.sha256(Path(value).read_bytes()).hexdigest()}"
        if type(value) is str:  # pickle tells equal texts apart
            return sys.intern(value)
        return None


@dataclass(eq=False)
class _Call:
    """It is read back as what the call gives."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    attributes: dict[str, Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments, self.attributes


class NotCopied:
    """In place of a lock or an open file, say. Only its use is an error."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise TypeError(
            f"Your code uses a {self.kind}, which cannot be sent to another process. "
            "Make it inside the method or function, or run with n_jobs=1."
        )

    def __enter__(self, *_: object) -> None:
        self.acquire()  # which raises

    __exit__ = __enter__


def _is_data_file(name: str) -> bool:
    """Every function names its own source file, of which only the code counts."""
    return os.path.isfile(name) and not name.endswith(".py")  # noqa: PTH113 (never raises)


def _global_generator(index: int) -> Any:
    return GLOBAL_GENERATORS[index]


def _itself(value: object) -> object:
    return value


def _enum_reduced(kind: Any, make: Any, arguments: Any, state: Any, fill: Any) -> Any:
    """cloudpickle leaves out the aliases, and each member's own attributes."""
    members = kind.__members__
    values = {name: member.value for name, member in members.items()}
    own = {
        name: {key: each for key, each in vars(member).items() if key[-1] != "_"}
        for name, member in members.items()
    }
    shared = {name: each for name, each in state[0].items() if name not in members}
    arguments = (*arguments[:3], values, arguments[4], None, None)
    return make, arguments, (fill, (shared, state[1]), own), None, None, _fill_enum


def _fill_enum(kind: Any, parts: Any) -> None:
    fill, state, own = parts
    fill(kind, state)
    for name, attributes in own.items():
        _fill(kind[name], attributes)


def _fill(value: object, attributes: dict[str, Any]) -> None:
    vars(value).update(attributes)


def _is_jitable(function: FunctionType) -> bool:
    return any(known is function for known, _ in builtin_registry.globals)


def _jitable(make: Callable[..., FunctionType], arguments: tuple[Any, ...]) -> Any:
    return register_jitable(make(*arguments))


def _jitted(function: FunctionType, signatures: Any, options: dict[str, Any]) -> Any:
    return numba.jit(signatures, **options)(function)


def _rebuilt(kind: Any, parts: dict[str, Any]) -> Any:
    return kind._rebuild(**parts)


def _cached(function: FunctionType, options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)
