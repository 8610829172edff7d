"""Charts of results, in one panel or several. Each shows a figure, then the rounded numbers behind it."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..mazes import yardstick
from ..plots import curves as lines
from ..plots.curves import Results
from ..plots.scores import draw_against_slip, draw_dots
from ..plots.style import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    colour_of,
    distinct_colours,
    new_figure,
    shared_legend,
    styled,
)
from ..replication.scores import job_of
from ..runs.comparing import check_results, compare
from ..runs.measures import window_mean
from ..runs.results import Result
from ..settings import XCS
from .output import listing, percent, show_figure, show_table

Panels = Results | Mapping[str, Results]
Singles = Callable[[Result], Mapping[str, int]]


def curves(name: str, title: str, panels: Panels, singles: Singles | None = None) -> None:
    """Learning curves. `singles` picks two runs of a result, by label, to draw on their own."""
    figure, numbers = draw_curves(title, panels, singles)
    table = pd.DataFrame(scores(panels))
    ends = listing(table, [each for each in ("", "learner") if each in table], "steps, last 500 tests")
    show_figure(name, figure, numbers, f"Curves of the steps to food, test by test. They end at {ends}.")
    show_table(table)


def scores(panels: Panels) -> list[dict[str, Any]]:
    rows = []
    for panel, results in as_panels(panels).items():
        for (label, result), row in zip(results.items(), compare(results).to_dict("records"), strict=True):
            kind, best = yardstick(result.maze)
            interval = {"95% interval": f"{row['steps_low']:.2f} to {row['steps_high']:.2f}"}
            rows.append(
                {
                    **({"": panel} if panel else {}),
                    "learner": label,
                    "steps, last 500 tests": row["steps"],
                    **({} if math.isnan(row["steps_low"]) else interval),
                    "median run": float(np.median(result.final_steps())),
                    f"÷ {kind}": row["steps"] / best,
                    "capped": percent(window_mean(result, column="capped").mean()),
                }
            )
    return rows


@styled
def draw_curves(title: str, panels: Panels, singles: Singles | None = None) -> tuple[Figure, pd.DataFrame]:
    named = as_panels(panels)
    one_maze = len({result.maze for results in named.values() for result in results.values()}) == 1
    figure, all_axes = _panel_figure(title, named, sharey=one_maze)
    tables = []
    for axes, (panel, results) in zip(all_axes, named.items(), strict=True):
        tables.append(lines.draw_curves(axes, results).assign(panel=panel))
        for result in results.values():
            if singles is not None and isinstance(result.learner, XCS):
                tables.append(lines.draw_single_runs(axes, result, singles(result)).assign(panel=panel))
    for group in [list(all_axes)] if one_maze else [[axes] for axes in all_axes]:
        lines.fit_steps_axis(group)
    all_axes[0].set_ylabel("steps to food (mean of 50 tests)")
    shared_legend(figure, all_axes)
    return figure, pd.concat(tables, ignore_index=True)


def errors(name: str, title: str, panels: Panels) -> None:
    """The population's mean prediction error, problem by problem."""
    figure, numbers = draw_errors(title, panels)
    final = numbers.groupby(["panel", "series"], sort=False).last().reset_index()
    ends = listing(final, ["panel", "series"], "mean")
    show_figure(name, figure, numbers, f"Curves of the error, problem by problem. They end at {ends}.")
    show_table(
        final[["panel", "series", "mean", "low", "high"]].rename(columns={"mean": "final error", "panel": ""})
    )


@styled
def draw_errors(title: str, panels: Panels) -> tuple[Figure, pd.DataFrame]:
    named = as_panels(panels)
    figure, all_axes = _panel_figure(title, named, sharey=True)
    tables = [
        lines.draw_errors(axes, named[panel]).assign(panel=panel)
        for axes, panel in zip(all_axes, named, strict=True)
    ]
    all_axes[0].set(ylabel="mean prediction error (payoff units)", ylim=(0, None))
    shared_legend(figure, all_axes)
    return figure, pd.concat(tables, ignore_index=True)


def runs(name: str, title: str, panels: Panels) -> None:
    """Every run's final steps over the optimum, with the mean and its interval."""
    tables = []
    for panel, results in as_panels(panels).items():
        colours = distinct_colours(each.learner for each in results.values())
        for (label, result), colour in zip(results.items(), colours, strict=True):
            tables.append(dot_rows(panel, label, "", result).assign(colour=colour))
    dots(name, title, pd.concat(tables))


def dot_rows(panel: str, row: str, series: str, result: Result) -> pd.DataFrame:
    kind, best = yardstick(result.maze)
    labels = {"panel": panel, "row": row, "series": series, "colour": colour_of(result.learner)}
    return pd.DataFrame({**labels, "value": result.final_steps() / best, "yardstick": kind})


@styled
def dots(name: str, title: str, table: pd.DataFrame) -> None:
    """`table` has a row per run, as `dot_rows` gives them."""
    panels, rows, series = (list(table[column].unique()) for column in ("panel", "row", "series"))
    height = 1.5 + (0.14 + 0.11 * len(series)) * len(rows)
    figure, all_axes = new_figure(title, len(panels), (10, height), sharey=True)
    for axes, panel in zip(all_axes, panels, strict=True):
        shown = table[table["panel"] == panel]
        draw_dots(axes, shown, rows, series)
        kinds = shown["yardstick"].unique() if "yardstick" in shown else ["exact optimum"]
        axes.set(title=panel, xlabel=f"final steps ÷ {' or '.join(kinds)}")
    shared_legend(figure, all_axes)
    listed = listing(table, ["panel", "row", "series"], "value")
    description = f"A dot for each run's final steps over the optimum. The means are {listed}."
    show_figure(name, figure, table.drop(columns="colour"), textwrap.shorten(description, 900))
    heading = table["panel"] + (": " + table["series"] if len(series) > 1 else "")
    means = table.assign(heading=heading.replace("", "mean")).pivot_table(
        "value", "row", "heading", sort=False
    )
    show_table(means.rename_axis("").reset_index())


@styled
def against_slip(name: str, title: str, table: pd.DataFrame) -> None:
    """Final steps as the slip grows: a row of panels per maze, and a column per preset."""
    mazes, presets = list(table["maze"].unique()), list(table["variant"].unique())
    figure, all_axes = new_figure(title, len(presets), (10, 6.4), len(mazes), sharex=True, sharey="row")
    tables = []
    for (maze, preset), panel in coloured(table).groupby(["maze", "variant"], sort=False):
        axes = all_axes[mazes.index(maze) * len(presets) + presets.index(preset)]
        highest = table.loc[table["maze"] == maze, "steps"].quantile(0.995)
        tables.append(
            draw_against_slip(axes, panel, float(highest)).assign(maze=str(maze), preset=str(preset))
        )
        axes.set_title(f"{maze}, {preset}")
        axes.label_outer()
    shared_legend(figure, all_axes)
    numbers = pd.concat(tables)[["maze", "preset", "learner", "slip", "mean", "low", "high"]]
    most = numbers["slip"].max()
    ends = listing(numbers[numbers["slip"] == most], ["maze", "preset", "learner"], "mean")
    show_figure(name, figure, numbers, f"Final steps against slip. At slip {most:g} they are {ends}.")
    wide = numbers.pivot_table("mean", ["maze", "preset", "learner"], "slip", sort=False)
    show_table(wide.rename(columns=lambda slip: f"slip {slip:g}").reset_index())


def coloured(table: pd.DataFrame) -> pd.DataFrame:
    first = table.groupby("series")["settings"].first()
    return table.assign(colour=table["series"].map(first.map(lambda each: colour_of(job_of(each).learner))))


@styled
def noise_estimates(name: str, title: str, table: pd.DataFrame) -> None:
    """Estimates for each cell and move against its noise. `table` has true_noise, and a column for each."""
    estimates = [str(column) for column in table if column not in ("row", "column", "action", "true_noise")]
    figure, all_axes = new_figure(title, len(estimates), (10, 3.6), sharex=True, sharey=True)
    for axes, estimate in zip(all_axes, estimates, strict=True):
        colour = BLUE if estimate.endswith("XCSμ") else VERMILION
        axes.axline((0, 0), slope=1, color=INK, linestyle=":", label="all of the noise")
        axes.axline((0, 0), slope=0.5, color=GREY, linestyle="--", label="half of it")
        axes.plot(table["true_noise"], table[estimate], "o", color=colour, alpha=0.5, markersize=4)
        axes.set(title=estimate, xlabel="true noise of a cell and move")
    all_axes[0].set_ylabel("payoff units")
    shared_legend(figure, all_axes)
    means = table[["true_noise", *estimates]].mean()
    listed = "; ".join(f"{key}: {mean:.0f}".replace("_", " ") for key, mean in means.items())
    show_figure(name, figure, table, f"A dot per cell and move, against its noise. The means are {listed}.")
    show_table(
        {
            "quantity": str(key).replace("_", " "),
            "mean": mean,
            "÷ true noise": mean / (means.iloc[0] or np.nan),
        }
        for key, mean in means.items()
    )


def as_panels(panels: Any) -> Mapping[str, Results]:
    """Results by label are one panel without a title."""
    nested = (
        isinstance(panels, Mapping) and panels and all(isinstance(each, Mapping) for each in panels.values())
    )
    named: Mapping[str, Results] = panels if nested else {"": panels}
    for results in named.values():
        check_results(results)
    return named


def _panel_figure(title: str, panels: Mapping[str, Results], sharey: bool) -> tuple[Figure, Any]:
    figure, all_axes = new_figure(title, len(panels), (8 if len(panels) == 1 else 10, 3.9), sharey=sharey)
    for axes, panel in zip(all_axes, panels, strict=True):
        axes.set_title(panel)
        axes.grid(axis="y")
    return figure, all_axes
