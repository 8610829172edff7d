"""XCS, XCSμ and XCSM in mazes. The names in `__all__` are the public interface; see docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__

if TYPE_CHECKING:
    from .agent import Agent
    from .mazes import Maze, OptimumUnavailable, action_values, load_maze, lower_bound, optimal_steps
    from .results import Result
    from .running import run
    from .settings import XCS, QLearning, Schedule
    from .storage import load_result
    from .sweeps import sweep

__all__ = [
    "XCS",
    "Agent",
    "Maze",
    "OptimumUnavailable",
    "QLearning",
    "Result",
    "Schedule",
    "__version__",
    "action_values",
    "load_maze",
    "load_result",
    "lower_bound",
    "optimal_steps",
    "run",
    "sweep",
]


def __getattr__(name: str) -> Any:
    # Names load on first use, so that the command line starts without importing Numba.
    if name in __all__:
        for module in ("mazes", "settings", "running", "agent", "storage", "sweeps"):
            if hasattr(found := import_module(f".{module}", __name__), name):
                return getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
