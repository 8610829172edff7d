"""The wide studies' tables, turned into figures and summaries."""

from __future__ import annotations

import pandas as pd

from ..replication.tables import learner_of
from ..replication.wide import THE_PRESET
from . import charts
from .output import show_table
from .style import colour_of


def variants(name: str, title: str, table: pd.DataFrame) -> None:
    """A row per variant and a panel per maze: each run's final steps over the exact optimum."""
    colours = {settings: colour_of(learner_of(settings)) for settings in table["settings"].unique()}
    by_series = table.groupby("series")["settings"].transform("first").map(colours)
    rows = table.assign(panel=table["maze"], row=table["variant"], colour=by_series, value=table["ratio"])
    charts.dots(name, title, rows[["panel", "row", "series", "colour", "value"]])


def flips(table: pd.DataFrame) -> None:
    """For each variant, the claims whose verdict differs from the one that the preset gets."""
    verdicts = table.pivot_table("verdict", "variant", "claim", aggfunc="first", sort=False)
    usual, rows = verdicts.loc[THE_PRESET], []
    for variant, found in verdicts.iterrows():
        changed = found if variant == THE_PRESET else found[found != usual]
        changed = changed.replace("not testable", "not replicated")
        row = {"variant": variant, "claims replicated": int((found == "replicated").sum())}
        for verdict in ("replicated", "inconclusive", "not replicated"):
            row[f"→ {verdict}"] = " ".join(changed.index[changed == verdict])
        rows.append(row)
    show_table(rows)
