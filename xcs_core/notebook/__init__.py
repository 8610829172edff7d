"""What the notebooks share: their parameters, their stored studies, their displays and their sliders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .parameters import check_parameters

if TYPE_CHECKING:
    from .insides import Snapshots
    from .output import show_table
    from .panels import Panel
    from .playground import Playground
    from .studies import wide_study
    from .study import Study

__all__ = ["Panel", "Playground", "Snapshots", "Study", "check_parameters", "show_table", "wide_study"]

# These load on first use, since the command line needs only the parameters.
_HOMES = {
    "Panel": "panels",
    "Playground": "playground",
    "Snapshots": "insides",
    "Study": "study",
    "show_table": "output",
    "wide_study": "studies",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
