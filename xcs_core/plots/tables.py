"""Figures of tables of per-run scores."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ..results.bootstrap import mean_and_interval
from ..results.capping import is_notable, percent
from .grids import explain
from .style import BLUE, GREY, INK, log_scale, steps_axis

CAPPED = "a lower bound, with the share of tests capped"


def draw_dots(
    ax: Axes, table: pd.DataFrame, rows: list[str], series: list[str]
) -> None:
    """Every run as a tick, with the mean and its interval.

    `table` has row, series, colour, value, capped and yardstick.
    """
    for (row, label), runs in table.groupby(["row", "series"], sort=False):
        within_row = (series.index(str(label)) + 0.5) / len(series) - 0.5
        y = rows.index(str(row)) + 0.7 * within_row
        _draw_runs(ax, runs, y, str(label) if len(series) > 1 else None)
    if is_notable(table.groupby(["row", "series"])["capped"].mean().max()):
        explain(ax, CAPPED, marker=">", color=GREY, markersize=5)

    least = table["value"].min()
    most = table["value"].max()
    if most > 4 * least > 0:
        log_scale(ax, "x", most / least)
        ax.set_xlim(0.85 * min(least, 1), 1.2 * most)
    ax.set_xlabel(f"final steps ÷ {' or '.join(sorted(set(table['yardstick'])))}")
    _name_rows(ax, rows)


def draw_estimates(
    ax: Axes, noise: pd.Series, estimates: pd.Series, colour: str
) -> None:
    ax.axline((0, 0), slope=1, color=INK, linestyle=":", label="all of the noise")
    ax.axline((0, 0), slope=0.5, color=GREY, linestyle="--", label="half of it")
    ax.plot(noise, estimates, "o", color=colour, alpha=0.5, markersize=4)
    ax.set(title=estimates.name, xlabel="true noise of a cell and move")


def draw_history(ax: Axes, runs: pd.DataFrame, title: str) -> None:
    """A thin line for each column, and their mean, against the index's problems."""
    ax.plot(runs, color=BLUE, alpha=0.2, linewidth=0.6)
    ax.plot(runs.mean(axis=1), "o-", color=BLUE, markersize=3)
    ax.set(title=title, xlabel="problems", xscale="log", ylim=(0, None))
    ax.xaxis.set_major_formatter("{x:g}")


def draw_against_slip(ax: Axes, table: pd.DataFrame) -> pd.DataFrame:
    """`table` is a sweep's, with a colour. Returns the numbers that it drew."""
    tables = []
    for label, series in table.groupby("learner", sort=False):
        colour = series["colour"].iloc[0]
        steps = series.pivot_table("final_steps", "run", "slip", dropna=False)
        mean, low, high = mean_and_interval(steps.to_numpy())
        points = series.groupby("slip", as_index=False)[["capped"]].mean()
        points = points.assign(learner=str(label), mean=mean, low=low, high=high)
        ax.plot(points["slip"], mean, "o-", color=colour, label=label, markersize=4)
        ax.fill_between(points["slip"], low, high, color=colour, alpha=0.2, lw=0)
        for point in points[is_notable(points["capped"])].to_dict("records"):
            place = point["slip"], point["mean"]
            ax.plot(*place, "^", color=colour, markersize=8)
            side = "left" if point["slip"] == points["slip"].min() else "right"
            _write_share(ax, point["capped"], place, colour, "data", ha=side)
        tables.append(points)
    if is_notable(pd.concat(tables)["capped"].max()):
        explain(ax, CAPPED, marker="^", color=GREY, markersize=7)

    best = table.groupby("slip")["optimum"].first()
    ax.plot(best, color=INK, linestyle=":", label="exact optimum")
    tables.append(best.rename("mean").reset_index().assign(learner="exact optimum"))
    ax.set(xlabel="slip", ylabel="final steps")
    ax.grid(axis="y")
    highest = float(table["final_steps"].quantile(0.995))
    steps_axis(ax, best.min(), max(best.max(), highest))
    return pd.concat(tables)


def _draw_runs(ax: Axes, runs: pd.DataFrame, y: float, label: str | None) -> None:
    colour = runs["colour"].iloc[0]
    capped = (runs["capped"] > 0) & is_notable(runs["capped"].mean())
    for chosen, marker, size in ((runs[~capped], "|", 7), (runs[capped], ">", 4)):
        heights = [y] * len(chosen)
        ax.plot(chosen["value"], heights, marker, color=colour, alpha=0.55, ms=size)
    mean, low, high = mean_and_interval(runs["value"].to_numpy())
    ax.plot([low, high], [y, y], color=colour, linewidth=2)
    ax.plot(mean, y, "o", color=colour, markersize=4.5, label=label)
    if capped.any():
        right_edge = ("axes fraction", "data")
        _write_share(ax, runs["capped"].mean(), (1, y), colour, right_edge, ha="left")


def _write_share(
    ax: Axes, share: float, place: Any, colour: str, coordinates: Any, ha: str
) -> None:
    ax.annotate(
        percent(share),
        place,
        xycoords=coordinates,
        xytext=(3, 0) if ha == "left" else (-5, 5),
        textcoords="offset points",
        color=colour,
        size=7,
        ha=ha,
        va="center",
    )


def _name_rows(ax: Axes, rows: list[str]) -> None:
    ax.axvline(1, color=INK, linestyle=":", linewidth=1)
    ax.set(yticks=range(len(rows)), yticklabels=rows, ylim=(len(rows) - 0.5, -0.5))
    ax.grid(axis="y")
