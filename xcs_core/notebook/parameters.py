"""The notebooks' parameters: what each may be, and how text becomes a value."""

import os
import re
from ast import literal_eval
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from .. import limits
from ..checks import as_number, number, one_of, suggestion, whole_number
from ..runs.progress import running_kernel, someone_is_watching

Reader = Callable[[str, object], Any]

_LEARNERS = "xcs xcs_mu xcsm q_learning slippery aliased xcsm_lambda"
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_ASSIGNMENT = re.compile(r"^(\w+) *(?::[^=\n]+)?=(?!=)(.*)", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"\s*0,\d+\s*")

# The parameters of the notebook in this kernel, which are recorded beside its verdicts.
in_force: dict[str, Any] = {}


def check_parameters(
    variables: dict[str, Any], *names: str, **defaults: object
) -> None:
    """Check a notebook's parameters, and turn papermill's text into values.

    A bad value is a ValueError. A name that the notebook does not have, about which
    papermill only warns, is a TypeError.

    Args:
        variables: the notebook's `globals()`, which are changed in place.
        names: its parameters.
        defaults: what one gets if papermill sets it to None. Otherwise it gets the
            value in the notebook's own cell.
    """
    declared = [*names, *defaults]
    own_cell, injected_cell = _papermills_cells(declared)
    if not someone_is_watching():
        _refuse_strangers(declared, own_cell, injected_cell)
    for name, text in _ASSIGNMENT.findall(own_cell):
        with suppress(ValueError, SyntaxError):
            defaults.setdefault(name, literal_eval(text.strip()))
    in_force.clear()
    for name in declared:
        value = convert(name, variables[name])
        in_force[name] = defaults.get(name) if value is None else value
    variables.update(in_force)


def convert(name: str, value: object) -> Any:
    """The value as it was meant. A name of the user's own keeps its value as it is."""
    return READERS[name](name, value) if name in READERS else value


def assigned_names(cell: str) -> list[str]:
    """The names that a cell sets. papermill's own reading misses a line with two =."""
    return [name for name, _ in _ASSIGNMENT.findall(cell)]


def _papermills_cells(declared: list[str]) -> tuple[str, str]:
    """The cell with the defaults, and the one that papermill puts straight after it."""
    kernel = running_kernel()
    history = kernel.shell.history_manager.input_hist_raw if kernel else []
    for cell, next_cell in pairwise(history):
        declares = set(declared).intersection(assigned_names(cell))
        if declares and next_cell.startswith("# Parameters\n"):
            return cell, next_cell
    return "", ""


def _refuse_strangers(declared: list[str], own_cell: str, injected_cell: str) -> None:
    users_own = [name for name in assigned_names(own_cell) if name not in READERS]
    known = declared + users_own
    for name in assigned_names(injected_cell):
        if name not in known and not name.startswith("PAPERMILL_"):
            advice = suggestion(name, known)
            raise TypeError(f"This notebook has no parameter {name!r}. {advice}")


def _whole(low: int, high: int) -> Reader:
    return lambda name, value: whole_number(name, as_number(value), low, high)


def _probability(name: str, value: object) -> float:
    if _DECIMAL_COMMA.fullmatch(str(value)):
        meant = str(value).replace(",", ".")
        raise ValueError(f"{name} takes a decimal point: write {meant}, not {value}.")
    return number(name, as_number(value), 0, 1)


def _probabilities(name: str, value: object) -> tuple[float, ...]:
    if _DECIMAL_COMMA.fullmatch(str(value)):
        meant = str(value).replace(",", ".")
        raise ValueError(
            f"{name} is ambiguous as {value}: write {meant} for one probability, "
            "or a list in brackets such as [0,0.5]."
        )
    return _several(_probability, name, value)


def _several(read_one: Reader, name: str, value: object) -> tuple[Any, ...]:
    if isinstance(value, str):
        items: Iterable[object] = re.findall(r"[^\s,]+", value.strip().strip("[]()"))
    else:
        items = value if isinstance(value, Iterable) else [value]
    values = tuple(read_one(f"Each of {name}", item) for item in items)
    if not values or len(set(values)) < len(values):
        raise ValueError(
            f"{name} must list at least one value, and none twice, not {value!r}."
        )
    return values


def _truth(name: str, value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUTH:
        raise ValueError(f"{name} must be true or false, not {value!r}.")
    return _TRUTH[word]


def _maze(name: str, value: object) -> str:
    from ..mazes import load_maze  # brings NumPy, which most commands never need

    # papermill hands over a file called 7 as a number.
    if isinstance(value, bool) or not isinstance(value, str | int | os.PathLike):
        raise ValueError(
            f"{name} must be the name of a bundled maze or the path of a file, "
            f"not {value!r}."
        )
    load_maze(str(value))
    return str(value)


def _optional(read_value: Reader) -> Reader:
    def read(name: str, value: object) -> Any:
        absent = str(value).strip().lower() in ("none", "null")
        return None if absent else read_value(name, value)

    return read


READERS: dict[str, Reader] = {
    "seed": _whole(0, limits.SEED),
    "runs": _whole(1, limits.RUNS),
    "slip": _optional(_probability),
    "slips": _optional(_probabilities),
    "memory_bits": _optional(_whole(0, limits.MEMORY_BITS)),
    "memory_sizes": _optional(partial(_several, _whole(0, limits.MEMORY_BITS))),
    "population_size": _optional(_whole(1, limits.POPULATION_SIZE)),
    "problems": _optional(_whole(0, limits.PROBLEMS_TIMES_RUNS)),
    "final_tests": _optional(_whole(0, limits.PROBLEMS_TIMES_RUNS)),
    "exploration_rate": _optional(_probability),
    "recompute": _truth,
    "specify": _optional(_truth),
    "maze": _optional(_maze),
    "learner": partial(one_of, known=_LEARNERS.split()),
}
