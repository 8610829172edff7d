"""`xc.show`: the notebooks' figures, tables and verdicts. docs/notebooks.md describes them.

A figure is followed by the rounded numbers behind it, and is saved under its name if XCS_CORE_OUTPUT is set.
"""

from .charts import against_slip, curves, errors, noise_estimates, runs
from .insides import evolution, source
from .maps import heat, mazes, moves, policy, slip_model, walks
from .output import show_own_figure as figure
from .output import show_table as table
from .summaries import against_published, distances, variants
from .verdicts import verdict

__all__ = [
    "against_published",
    "against_slip",
    "curves",
    "distances",
    "errors",
    "evolution",
    "figure",
    "heat",
    "mazes",
    "moves",
    "noise_estimates",
    "policy",
    "runs",
    "slip_model",
    "source",
    "table",
    "variants",
    "verdict",
    "walks",
]
