"""Module names that earlier releases wrote into pickles and notebooks, and where they lead now."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "presets": "settings",
    "agent": "runs.results",
    "results": "runs.results",
    "simulation": "runs.simulation",
    "replication.measures": "runs.measures",
    **dict.fromkeys(("notebook.charts", "notebook.maps", "notebook.summaries"), "notebook.legacy"),
    **dict.fromkeys(("replication.claims_1998", "replication.claims_1999"), "notebook.legacy"),
    "replication.wide": "notebook.legacy",
}


class _Forwarder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        return ModuleSpec(name, self) if package == __package__ and inner in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        home = MOVED[module.__name__.partition(".")[2]]
        sys.modules[module.__name__] = import_module(f".{home}", __package__)


def install() -> None:
    sys.meta_path.append(_Forwarder())
