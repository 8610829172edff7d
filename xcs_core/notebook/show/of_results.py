"""Charts of results, in one panel or several. Each shows a figure, then the rounded numbers behind it."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd

from ...mazes import yardstick
from ...plots.figures import Panels, Singles, as_panels, curves_figure, errors_figure
from ...plots.style import BLUE, VERMILION, colour_of, distinct_colours, new_figure
from ...plots.tables import draw_dots, draw_estimates, draw_history
from ...results.comparing import compare
from ...results.measures import window_mean
from ...results.result import Result
from .of_anything import listing, percent, show_figure, show_table, span


def curves(
    name: str, title: str, panels: Panels, singles: Singles | None = None
) -> None:
    """Learning curves. `singles` picks two runs of a result, by label, to draw on their own."""
    figure, numbers = curves_figure(title, panels, singles)
    table = pd.DataFrame(scores(panels))
    ends = listing(
        table,
        [*table.filter(["", "learner"]).columns],
        table.filter(like="steps,").columns[0],
    )
    show_figure(
        name,
        figure,
        numbers,
        f"Curves of the steps to food, test by test. They end at {ends}.",
    )
    show_table(table)


def scores(panels: Panels) -> list[dict[str, Any]]:
    """Over the last 500 tests, or the later half of a short run's, since the first are still learning."""
    named, rows = as_panels(panels), []
    tests = [
        len(run)
        for each in named.values()
        for result in each.values()
        for run in result.test_steps()
    ]
    last = min(500, max(min(tests) // 2, 1))
    for panel, results in named.items():
        for label, row in compare(results, last=last).to_dict("index").items():
            result = results[label]  # type: ignore[index]
            kind, best = yardstick(result.maze)
            numbers = {
                f"steps, last {last} tests": row["steps"],
                "95% interval": span(row["steps_low"], row["steps_high"]),
                "median run": float(np.median(result.final_steps(last))),
                f"÷ {kind}": row["steps"] / best,
                "capped": percent(
                    window_mean(result, slice(-last, None), "capped").mean()
                ),
            }
            rows.append(({"": panel} if panel else {}) | {"learner": label} | numbers)
    return rows


def errors(name: str, title: str, panels: Panels) -> None:
    """The population's mean prediction error, problem by problem."""
    figure, numbers = errors_figure(title, panels)
    final = numbers.groupby(["panel", "series"], sort=False).last().reset_index()
    ends = listing(final, ["panel", "series"], "mean")
    show_figure(
        name,
        figure,
        numbers,
        f"Curves of the error, problem by problem. They end at {ends}.",
    )
    final = final[["panel", "series", "mean", "low", "high"]]
    show_table(final.rename(columns={"mean": "final error", "panel": ""}))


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
    labels = {
        "panel": panel,
        "row": row,
        "series": series,
        "colour": colour_of(result.learner),
    }
    return pd.DataFrame(
        {**labels, "value": result.final_steps() / best, "yardstick": kind}
    )


def dots(name: str, title: str, table: pd.DataFrame) -> None:
    """`table` has a row per run, as `dot_rows` gives them."""
    panels, rows, series = (
        list(table[column].unique()) for column in ("panel", "row", "series")
    )
    height = 1.5 + (0.14 + 0.11 * len(series)) * len(rows)
    with new_figure(title, len(panels), (10, height), sharey=True) as (
        figure,
        all_axes,
    ):
        for axes, panel in zip(all_axes, panels, strict=True):
            shown = table[table["panel"] == panel]
            draw_dots(axes, shown, rows, series)
            axes.set_title(panel)
    listed = listing(table, ["panel", "row", "series"], "value")
    description = (
        f"A dot for each run's final steps over the optimum. The means are {listed}."
    )
    show_figure(
        name, figure, table.drop(columns="colour"), textwrap.shorten(description, 900)
    )
    heading = table["panel"] + (": " + table["series"] if len(series) > 1 else "")
    table = table.assign(heading=heading.replace("", "mean"))
    means = table.pivot_table("value", "row", "heading", sort=False)
    show_table(means.rename_axis("").reset_index())


def noise_estimates(name: str, title: str, table: pd.DataFrame) -> None:
    """Estimates for each cell and move against its noise. `table` has true_noise, and a column for each."""
    estimates = [
        str(column)
        for column in table
        if column not in ("row", "column", "action", "true_noise")
    ]
    with new_figure(title, len(estimates), (10, 3.6), sharex=True, sharey=True) as (
        figure,
        all_axes,
    ):
        for axes, each in zip(all_axes, estimates, strict=True):
            draw_estimates(
                axes,
                table["true_noise"],
                table[each],
                BLUE if "XCSμ" in each else VERMILION,
            )
        all_axes[0].set_ylabel("payoff units")
    means = table[["true_noise", *estimates]].mean()
    listed = "; ".join(
        f"{key}: {mean:.0f}".replace("_", " ") for key, mean in means.items()
    )
    show_figure(
        name,
        figure,
        table,
        f"A dot per cell and move, against its noise. The means are {listed}.",
    )
    rows = pd.DataFrame(
        {"mean": means, "÷ true noise": means / (means.iloc[0] or np.nan)}
    )
    show_table(
        rows.rename(lambda key: str(key).replace("_", " "))
        .rename_axis("quantity")
        .reset_index()
    )


def evolution(name: str, title: str, result: Result) -> None:
    """From a result's snapshots: each run's share of #, its number of distinct rules, and its error."""
    rules = pd.concat(
        result.snapshots(run).assign(run=run) for run in range(result.runs)
    )
    general = 100 * rules["condition"].str.count("#") / result.maze.input_bits
    weighted = pd.DataFrame(
        {"% of # in the conditions": general, "mean error ε": rules["error"]}
    )
    weighted = weighted.mul(rules["numerosity"], axis=0)
    moments = [rules["run"], rules["problems"]]
    numbers = (
        weighted.groupby(moments)
        .sum()
        .div(rules["numerosity"].groupby(moments).sum(), axis=0)
    )
    numbers["distinct rules"] = rules.groupby(["run", "problems"]).size()
    means = numbers.groupby("problems").mean()

    with new_figure(title, len(numbers.columns), (10, 3.3)) as (figure, all_axes):
        for axes, column in zip(all_axes, numbers, strict=True):
            draw_history(axes, numbers[column].unstack("run"), str(column))
    changes = "; ".join(
        f"{c}: from {means[c].iloc[0]:.0f} to {means[c].iloc[-1]:.0f}" for c in means
    )
    show_figure(
        name,
        figure,
        numbers.reset_index(),
        f"A thin line per run, and their mean. {changes}.",
    )
    show_table(means.reset_index(), digits=1)
