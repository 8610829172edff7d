"""Figures of tables of per-run scores."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..results.bootstrap import mean_and_interval
from .style import BLUE, GREY, INK, VERMILION, log_scale, steps_axis


def draw_dots(
    ax: Axes, table: pd.DataFrame, rows: list[str], series: list[str]
) -> None:
    """Every run as a tick, with the mean and its interval. `table` has row, series, colour and value."""
    for (row, label), group in table.groupby(["row", "series"], sort=False):
        colour, values = group["colour"].iloc[0], group["value"].to_numpy()
        y = rows.index(str(row)) + 0.7 * (
            (series.index(str(label)) + 0.5) / len(series) - 0.5
        )
        mean, low, high = mean_and_interval(values)
        ax.plot(
            values, np.full(len(values), y), "|", color=colour, alpha=0.55, markersize=7
        )
        ax.plot([low, high], [y, y], color=colour, linewidth=2)
        ax.plot(
            mean,
            y,
            "o",
            color=colour,
            markersize=4.5,
            label=label if len(series) > 1 else None,
        )
    if table["value"].max() > 4 * table["value"].min() > 0:
        log_scale(ax, "x", table["value"].max() / table["value"].min())
    ax.set_xlabel(
        f"final steps ÷ {' or '.join(sorted(set(table.get('yardstick', ['exact optimum']))))}"
    )
    _name_rows(ax, rows, 1)


def draw_changes(ax: Axes, table: pd.DataFrame) -> None:
    """A row per variant: its `change`, between `low` and `high`."""
    nearer, further = table["high"] < 0, table["low"] > 0
    for chosen, colour, label in (
        (nearer, BLUE, "nearer"),
        (~nearer & ~further, GREY, "no clear change"),
        (further, VERMILION, "further"),
    ):
        rows = table[chosen]
        ax.hlines(rows.index, rows["low"], rows["high"], color=colour, linewidth=2)
        ax.plot(
            rows["change"], rows.index, "o", color=colour, markersize=4.5, label=label
        )
    _name_rows(ax, list(table["variant"]), 0)


def draw_estimates(
    ax: Axes, noise: pd.Series, estimates: pd.Series, colour: str
) -> None:
    ax.axline((0, 0), slope=1, color=INK, linestyle=":", label="all of the noise")
    ax.axline((0, 0), slope=0.5, color=GREY, linestyle="--", label="half of it")
    ax.plot(noise, estimates, "o", color=colour, alpha=0.5, markersize=4)
    ax.set(title=estimates.name, xlabel="true noise of a cell and move")


def draw_history(ax: Axes, runs: pd.DataFrame, title: str) -> None:
    """A thin line for each column, and their mean, against the problems in the index."""
    ax.plot(runs, color=BLUE, alpha=0.2, linewidth=0.6)
    ax.plot(runs.mean(axis=1), "o-", color=BLUE, markersize=3)
    ax.set(title=title, xlabel="problems", xscale="log", ylim=(0, None))
    ax.xaxis.set_major_formatter("{x:g}")


def draw_against_slip(ax: Axes, table: pd.DataFrame, highest: float) -> pd.DataFrame:
    """`table` has slip, series, colour, run, steps and optimum. Returns the numbers that it drew."""
    tables = []
    for label, series in table.groupby("series", sort=False):
        steps = series.pivot_table("steps", "run", "slip", dropna=False)
        mean, low, high = mean_and_interval(steps.to_numpy())
        ax.plot(
            steps.columns,
            mean,
            "o-",
            color=series["colour"].iloc[0],
            label=label,
            markersize=4,
        )
        ax.fill_between(
            steps.columns,
            low,
            high,
            color=series["colour"].iloc[0],
            alpha=0.2,
            linewidth=0,
        )
        numbers = {"slip": steps.columns, "mean": mean, "low": low, "high": high}
        tables.append(pd.DataFrame({"learner": label, **numbers}))
    best = table.groupby("slip")["optimum"].first()
    ax.plot(best, color=INK, linestyle=":", label="exact optimum")
    ax.set(xlabel="slip", ylabel="steps, last 500 tests")
    ax.grid(axis="y")
    steps_axis(ax, best.min(), max(best.max(), highest))
    return pd.concat(
        [*tables, best.rename("mean").reset_index().assign(learner="exact optimum")]
    )


def _name_rows(ax: Axes, rows: list[str], usual: float) -> None:
    ax.axvline(usual, color=INK, linestyle=":", linewidth=1)
    ax.set(yticks=range(len(rows)), yticklabels=rows, ylim=(len(rows) - 0.5, -0.5))
    ax.grid(axis="y")
