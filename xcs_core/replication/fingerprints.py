"""Whether this is the same study on the same engine, on any machine and any Python."""

import ast
import hashlib
import symtable
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from types import FunctionType, ModuleType
from typing import Any

from ..variants.base import text_of

PYTHONS_OWN = ("__", "_abc_")  # of a class's attributes


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def design_fingerprint(study: FunctionType, *arguments: object) -> str:
    """Of its code, the values that it reads, and the code beside it that it names.

    What is imported counts by its name. by_value.fingerprint sees more, but differs
    between Pythons.
    """
    return digest(_Design(study.__module__).of([study, *arguments]))


def outline(source: str) -> Any:
    """Code without its comments, docstrings, layout and annotations."""
    return _outline(ast.parse(source))


def _outline(node: Any) -> Any:
    if isinstance(node, list):
        return [_outline(each) for each in node if not _is_docstring(each)]
    if not isinstance(node, ast.AST):
        return node
    # Newer Pythons have further fields, which are empty in code that older ones run.
    return type(node).__name__, {
        name: _outline(value)
        for name, value in ast.iter_fields(node)
        if name not in ("annotation", "returns") and value not in (None, [])
    }


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


class _Design:
    def __init__(self, module: str) -> None:
        self.module = module
        self.met: dict[int, Any] = {}

    def of(self, value: Any) -> Any:
        """Plain values that stand for it."""
        if isinstance(value, int | float | str | bytes | range | None):
            return repr(value)
        if isinstance(value, Mapping):
            return self.of(list(value.items()))
        if isinstance(value, list | tuple):
            return [self.of(each) for each in value]
        if isinstance(value, set | frozenset):
            return sorted(map(self.of, value), key=repr)
        if isinstance(value, staticmethod | classmethod):
            return self.of(value.__func__)
        if isinstance(value, property):
            return self.of([value.fget, value.fset])
        if isinstance(value, ModuleType) or hasattr(value, "__qualname__"):
            return self.of_named(value)
        if is_dataclass(value):  # without defaults, so that a new setting changes none
            changed = {
                each.name: held
                for each in fields(value)
                if type(held := getattr(value, each.name)) is not type(each.default)
                or held != each.default
            }
            return self.of([type(value), changed])
        if self.has_met(value):
            return "again"
        _, *state = value.__reduce_ex__(2)
        items = [list(each) if isinstance(each, Iterator) else each for each in state]
        return self.of([type(value), *items])

    def has_met(self, value: Any) -> bool:
        """Things may lead back to themselves."""
        is_new = id(value) not in self.met
        self.met[id(value)] = value
        return not is_new

    def of_named(self, value: Any) -> Any:
        """A module, class or function."""
        if getattr(value, "__module__", "") != self.module or self.has_met(value):
            return value.__name__, self.of(_owner(value))
        if isinstance(value, type):
            members = {
                name: member
                for name, member in vars(value).items()
                if not name.startswith(PYTHONS_OWN) or _is_written(name, member)
            }
            return self.of([value.__bases__, members])
        function = getattr(value, "__wrapped__", value)
        source = text_of(function)
        if not ast.parse(source).body:
            raise ValueError(f"Python has not kept the text of {value.__name__}.")
        names = set(_global_names(symtable.symtable(source, "", "exec")))
        read = {
            name: function.__globals__[name]
            for name in sorted(names & function.__globals__.keys())
        }
        held = [cell.cell_contents for cell in function.__closure__ or ()]
        defaults = function.__defaults__, function.__kwdefaults__
        return outline(source), self.of([read, held, defaults])


def _is_written(name: str, member: Any) -> bool:
    """Such as `__init__`. Python 3.14 makes a method of a class's annotations."""
    return isinstance(member, FunctionType) and not name.startswith("__annotate")


def _owner(value: Any) -> Any:
    """What a bound method works on."""
    owner = getattr(value, "__self__", None)
    return None if isinstance(owner, ModuleType) else owner


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    for inner in scope.get_children():
        yield from (each.get_name() for each in inner.get_symbols() if each.is_global())
        yield from _global_names(inner)
