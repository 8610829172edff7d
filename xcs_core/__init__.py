"""XCS, XCSμ and XCSM in mazes. The names in `__all__` are the public interface; see docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__

if TYPE_CHECKING:
    from . import notebook
    from .mazes import Maze, OptimumUnavailable, action_values, load_maze, lower_bound, optimal_steps
    from .notebook import show
    from .plain.xcs import PlainXCS
    from .plots.curves import plot
    from .plots.grids import plot_maze
    from .plots.policies import plot_policy, plot_walk
    from .replication.papers import claim
    from .runs import measures
    from .runs.comparing import compare
    from .runs.results import Agent, Result, load_result
    from .runs.rule_files import load_rules
    from .runs.running import run
    from .runs.sweeps import sweep
    from .settings import XCS, QLearning, Schedule

__all__ = [
    "XCS",
    "Agent",
    "Maze",
    "OptimumUnavailable",
    "PlainXCS",
    "QLearning",
    "Result",
    "Schedule",
    "__version__",
    "action_values",
    "claim",
    "compare",
    "load_maze",
    "load_result",
    "load_rules",
    "lower_bound",
    "measures",
    "notebook",
    "optimal_steps",
    "plot",
    "plot_maze",
    "plot_policy",
    "plot_walk",
    "run",
    "show",
    "sweep",
]

# Names load on first use, so that the command line starts without importing Numba.
_MODULES = {"measures": "runs.measures", "notebook": "notebook", "show": "notebook.show"}
_HOMES = {
    "mazes": ("Maze", "OptimumUnavailable", "action_values", "load_maze", "lower_bound", "optimal_steps"),
    "plain.xcs": ("PlainXCS",),
    "plots.curves": ("plot",),
    "plots.grids": ("plot_maze",),
    "plots.policies": ("plot_policy", "plot_walk"),
    "replication.papers": ("claim",),
    "runs.comparing": ("compare",),
    "runs.results": ("Agent", "Result", "load_result"),
    "runs.rule_files": ("load_rules",),
    "runs.running": ("run",),
    "runs.sweeps": ("sweep",),
    "settings": ("XCS", "QLearning", "Schedule"),
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f".{_MODULES[name]}", __name__)
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
