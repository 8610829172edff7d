"""The notebooks' parameters: what each may be, and how text from a command line becomes a value."""

import os
import re
from ast import literal_eval
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Any

from .. import limits
from ..checks import as_number, number, one_of, suggestion, whole_number
from ..runs.progress import running_kernel, someone_is_watching

Reader = Callable[[str, object], Any]

_LEARNERS = (
    "xcs",
    "xcs_mu",
    "xcsm",
    "q_learning",
    "slippery",
    "aliased",
    "xcsm_lambda",
)
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_ASSIGNMENT = re.compile(r"^(\w+) *(?::[^=\n]+)?=(?!=)(.*)", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"0,\d+")


# The parameters of the notebook in this kernel, which are recorded beside its verdicts.
in_force: dict[str, Any] = {}


def check_parameters(
    variables: dict[str, Any], *names: str, **defaults: object
) -> None:
    """Check the named parameters among a notebook's `globals()`, and turn text such as "1e3" into values.

    Where papermill sets one to None, it gets the value in the notebook's own cell, or a keyword's.
    """
    values = read_parameters({name: variables[name] for name in (*names, *defaults)})
    if None in values.values() and (cells := _papermills_cells(values)):
        for name, text in _ASSIGNMENT.findall(cells[0]):
            with suppress(ValueError, SyntaxError):
                defaults.setdefault(name, literal_eval(text.strip()))
    in_force.clear()
    in_force.update(
        {
            name: defaults.get(name) if value is None else value
            for name, value in values.items()
        }
    )
    variables.update(in_force)


def read_parameters(declared: dict[str, object]) -> dict[str, Any]:
    """A notebook's parameters, converted and checked.

    papermill only warns about a name that the notebook does not have, and runs on with the defaults.
    Here that is a TypeError. A bad value is a ValueError.
    """
    _refuse_injected_strangers(declared)
    return {name: convert(name, value) for name, value in declared.items()}


def convert(name: str, value: object) -> Any:
    """The value as it was meant. A name that is the user's own keeps its value as it is."""
    return READERS[name](name, value) if name in READERS else value


def assigned_names(cell: str) -> list[str]:
    """The names that a cell sets. Unlike papermill's own reading, a second `=` on a line hides nothing."""
    return [name for name, _ in _ASSIGNMENT.findall(cell)]


def _refuse_injected_strangers(declared: dict[str, object]) -> None:
    if not someone_is_watching() and (cells := _papermills_cells(declared)):
        known = [
            *declared,
            *(name for name in assigned_names(cells[0]) if name not in READERS),
        ]
        for name in assigned_names(cells[1]):
            if name not in known and not name.startswith("PAPERMILL_"):
                raise TypeError(
                    f"This notebook has no parameter {name!r}. {suggestion(name, known)}"
                )


def _papermills_cells(declared: dict[str, object]) -> tuple[str, str] | None:
    """The cell with the defaults, and the one that papermill puts straight after it, under its heading."""
    kernel = running_kernel()
    for defaults, injected in pairwise(
        kernel.shell.history_manager.input_hist_raw if kernel else []
    ):
        if injected.startswith("# Parameters\n") and declared.keys() & assigned_names(
            defaults
        ):
            return defaults, injected
    return None


def _whole(low: int, high: int) -> Reader:
    return lambda name, value: whole_number(name, as_number(value), low, high)


def _probability(name: str, value: object) -> float:
    if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value.strip()):
        raise ValueError(
            f"{name} takes a decimal point: write {value.replace(',', '.')}, not {value}."
        )
    return number(name, as_number(value), 0, 1)


def _probabilities(name: str, value: object) -> tuple[float, ...]:
    if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value.strip()):
        raise ValueError(
            f"{name} is ambiguous as {value}: write {value.replace(',', '.')} for one probability, "
            "or a list in brackets such as [0,0.5]."
        )
    return tuple(_several(_probability)(name, value))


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
            f"{name} must be the name of a bundled maze or the path of a file, not {value!r}."
        )
    load_maze(str(value))
    return str(value)


def _learner(name: str, value: object) -> str:
    return one_of(name, value, _LEARNERS)


def _several(read_one: Reader) -> Reader:
    def read(name: str, value: object) -> tuple[Any, ...]:
        values = tuple(read_one(f"Each of {name}", item) for item in _items(value))
        if not values or len(set(values)) < len(values):
            raise ValueError(
                f"{name} must list at least one value, and none twice, not {value!r}."
            )
        return values

    return read


def _items(value: object) -> Iterable[object]:
    if isinstance(value, str):
        return re.findall(r"[^\s,]+", value.strip().strip("[]()"))
    return value if isinstance(value, Iterable) else [value]


def _optional(read_value: Reader) -> Reader:
    def read(name: str, value: object) -> Any:
        absent = value is None or (
            isinstance(value, str) and value.strip().lower() in ("none", "null")
        )
        return None if absent else read_value(name, value)

    return read


READERS: dict[str, Reader] = {
    "seed": _whole(0, limits.SEED),
    "runs": _whole(1, limits.RUNS),
    "slip": _optional(_probability),
    "slips": _optional(_probabilities),
    "memory_bits": _optional(_whole(0, limits.MEMORY_BITS)),
    "memory_sizes": _optional(_several(_whole(0, limits.MEMORY_BITS))),
    "population_size": _optional(_whole(1, limits.POPULATION_SIZE)),
    "problems": _optional(_whole(0, limits.PROBLEMS_TIMES_RUNS)),
    "final_tests": _optional(_whole(0, limits.PROBLEMS_TIMES_RUNS)),
    "exploration_rate": _optional(_probability),
    "recompute": _truth,
    "specify": _optional(_truth),
    "maze": _optional(_maze),
    "learner": _learner,
}
