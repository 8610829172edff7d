"""Figures of tables of per-run scores."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..runs.bootstrap import mean_and_interval
from .style import INK, log_scale, steps_axis


def draw_dots(ax: Axes, table: pd.DataFrame, rows: list[str], series: list[str]) -> None:
    """Every run as a tick, with the mean and its interval. `table` has row, series, colour and value."""
    for (row, label), group in table.groupby(["row", "series"], sort=False):
        colour, values = group["colour"].iloc[0], group["value"].to_numpy()
        y = rows.index(str(row)) + 0.7 * ((series.index(str(label)) + 0.5) / len(series) - 0.5)
        mean, low, high = mean_and_interval(values)
        ax.plot(values, np.full(len(values), y), "|", color=colour, alpha=0.55, markersize=7)
        ax.plot([low, high], [y, y], color=colour, linewidth=2)
        ax.plot(mean, y, "o", color=colour, markersize=4.5, label=label if len(series) > 1 else None)
    if table["value"].max() > 4 * table["value"].min() > 0:
        log_scale(ax, "x", table["value"].max() / table["value"].min())
    ax.axvline(1, color=INK, linestyle=":", linewidth=1)
    ax.set(yticks=range(len(rows)), yticklabels=rows, ylim=(len(rows) - 0.5, -0.5))
    ax.grid(axis="y")


def draw_against_slip(ax: Axes, table: pd.DataFrame, highest: float) -> pd.DataFrame:
    """`table` has slip, series, colour, run, steps and optimum. Returns the numbers that it drew."""
    tables = []
    for label, series in table.groupby("series", sort=False):
        steps = series.pivot_table("steps", "run", "slip", dropna=False)
        mean, low, high = mean_and_interval(steps.to_numpy())
        ax.plot(steps.columns, mean, "o-", color=series["colour"].iloc[0], label=label, markersize=4)
        ax.fill_between(steps.columns, low, high, color=series["colour"].iloc[0], alpha=0.2, linewidth=0)
        tables.append(
            pd.DataFrame({"learner": label, "slip": steps.columns, "mean": mean, "low": low, "high": high})
        )
    best = table.groupby("slip")["optimum"].first()
    ax.plot(best, color=INK, linestyle=":", label="exact optimum")
    ax.set(xlabel="slip", ylabel="steps, last 500 tests")
    ax.grid(axis="y")
    steps_axis(ax, best.min(), max(best.max(), highest))
    return pd.concat([*tables, best.rename("mean").reset_index().assign(learner="exact optimum")])
