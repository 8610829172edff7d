"""Charts of results. Each shows a figure, and then the rounded numbers behind it."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd

from ...mazes import yardstick
from ...plots.figures import (
    Panels,
    Singles,
    as_panels,
    curves_figure,
    errors_figure,
    score_of,
)
from ...plots.style import BLUE, VERMILION, distinct_colours, new_figure
from ...plots.tables import draw_dots, draw_estimates, draw_history
from ...results import bootstrap
from ...results.capping import marked, percent
from ...results.measures import window_mean
from ...results.result import Result
from .of_anything import listing, show_figure, show_table, span

LONGEST_DESCRIPTION = 900


def curves(
    name: str, title: str, panels: Panels, singles: Singles | None = None
) -> None:
    """Show learning curves, and the scores that they end at.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        panels: results by label, or a dict of such dicts with a title for each.
        singles: picks two runs of a maze's result, by label, to draw on their own.
    """
    figure, numbers = curves_figure(title, panels, singles)
    rows = scores(panels)
    score = score_of(as_panels(panels))
    ends = "; ".join(
        f"{row.get('', '')} {row['learner']}: {row[f'final {score}']}".strip()
        for row in rows
    )
    description = f"Curves of the {score}, test by test. They end at {ends}."
    show_figure(name, figure, numbers, description)
    show_table(rows)


def scores(panels: Panels) -> list[dict[str, Any]]:
    rows = []
    for panel, results in as_panels(panels).items():
        heading = {"": panel} if panel else {}
        for label, result in results.items():
            rows.append(
                {**heading, "learner": label, **SCORES[result._place.score](result)}
            )
    return rows


def errors(name: str, title: str, panels: Panels) -> None:
    """Show the population's mean prediction error, problem by problem.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        panels: results by label, or a dict of such dicts with a title for each.
    """
    figure, numbers = errors_figure(title, panels)
    final = numbers.groupby(["panel", "series"], sort=False).last().reset_index()
    ends = listing(final, ["panel", "series"], "mean")
    description = f"Curves of the error, problem by problem. They end at {ends}."
    show_figure(name, figure, numbers, description)
    final = final[["panel", "series", "mean", "low", "high"]]
    show_table(final.rename(columns={"mean": "final error", "panel": ""}))


def runs(name: str, title: str, panels: Panels) -> None:
    """Show every run's final steps over the optimum, with the mean and its interval.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        panels: results by label, or a dict of such dicts with a title for each.
    """
    tables = []
    for panel, results in as_panels(panels).items():
        colours = distinct_colours(each.learner for each in results.values())
        for (label, result), colour in zip(results.items(), colours, strict=True):
            kind, best = yardstick(result._grid)
            table = {
                "panel": str(panel),
                "row": str(label),
                "series": "",
                "colour": colour,
                "value": result.final_steps() / best,
                "capped": window_mean(result, column="capped"),
                "yardstick": kind,
            }
            tables.append(pd.DataFrame(table))
    dots(name, title, pd.concat(tables, ignore_index=True))


def dots(name: str, title: str, table: pd.DataFrame) -> None:
    """`table` has a row per run: its panel, and what `draw_dots` takes."""
    rows = list(table["row"].unique())
    series = list(table["series"].unique())
    panels = table.groupby("panel", sort=False)
    size = (10, 1.7 + (0.14 + 0.11 * len(series)) * len(rows))
    with new_figure(title, len(panels), size, sharey=True) as (figure, all_axes):
        for axes, (panel, shown) in zip(all_axes, panels, strict=True):
            draw_dots(axes, shown, rows, series)
            axes.set_title(str(panel))
    listed = listing(table, ["panel", "row", "series"], "value")
    description = textwrap.shorten(
        f"A dot for each run's final steps over the optimum. The means are {listed}.",
        LONGEST_DESCRIPTION,
    )
    show_figure(name, figure, table.drop(columns="colour"), description)

    heading = table["panel"].replace("", "mean")
    if len(series) > 1:
        heading = (table["panel"] + ": " + table["series"]).str.removeprefix(": ")
    table = table.assign(heading=heading).rename(columns={"row": ""})
    show_means(table, "value", [""], "heading")


def show_means(table: pd.DataFrame, value: str, rows: list[str], columns: str) -> None:
    """A pivot table of means, each marked where it includes capped tests."""
    means = table.pivot_table(value, rows, columns, sort=False)
    capped = table.fillna({"capped": 0}).pivot_table("capped", rows, columns)
    cells = np.vectorize(_with_share)(means, capped.reindex_like(means).fillna(0))
    show_table(pd.DataFrame(cells, means.index, means.columns).reset_index())


def noise_estimates(name: str, title: str, table: pd.DataFrame) -> None:
    """Show estimates of each cell and move's noise against the truth.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        table: has `true_noise`, and a column for each estimate.
    """
    numbers = table.drop(columns=["row", "column", "action"], errors="ignore")
    noise = numbers.pop("true_noise")
    frame = new_figure(title, len(numbers.columns), (10, 3.6), sharex=True, sharey=True)
    with frame as (figure, all_axes):
        for axes, (label, estimates) in zip(all_axes, numbers.items(), strict=True):
            colour = BLUE if "XCSμ" in str(label) else VERMILION
            draw_estimates(axes, noise, estimates, colour)
        all_axes[0].set_ylabel("payoff units")

    means = pd.Series({"true noise": noise.mean(), **numbers.mean().to_dict()})
    listed = "; ".join(f"{label}: {mean:.0f}" for label, mean in means.items())
    description = f"A dot per cell and move, against its noise. The means are {listed}."
    show_figure(name, figure, table, description)
    relative = means / (noise.mean() or np.nan)
    rows = pd.DataFrame({"mean": means, "÷ true noise": relative})
    show_table(rows.reset_index(names="quantity"))


def evolution(name: str, title: str, result: Result) -> None:
    """Show each run's share of #, its error and its number of classifiers over time.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        result: one with snapshots.
    """
    rows = []
    for run in range(result.runs):
        for problems, rules in result.snapshots(run).groupby("problems"):
            copies = rules["numerosity"]
            general = rules["condition"].str.count("#") / result.maze.input_bits
            row = {
                "run": run,
                "problems": problems,
                "% of # in the conditions": 100 * np.average(general, weights=copies),
                "mean error ε": np.average(rules["error"], weights=copies),
                "distinct classifiers": len(rules),
            }
            rows.append(row)
    numbers = pd.DataFrame(rows)
    means = numbers.drop(columns="run").groupby("problems").mean()

    changes = []
    with new_figure(title, len(means.columns), (10, 3.3)) as (figure, all_axes):
        for axes, (label, mean) in zip(all_axes, means.items(), strict=True):
            by_run = numbers.pivot_table(str(label), "problems", "run")
            draw_history(axes, by_run, str(label))
            changes.append(f"{label}: from {mean.iloc[0]:.0f} to {mean.iloc[-1]:.0f}")
    description = f"A thin line per run, and their mean. {'; '.join(changes)}."
    show_figure(name, figure, numbers, description)
    show_table(means.reset_index(), digits=1)


def _steps(result: Result) -> dict[str, str]:
    steps = result.final_steps()
    capped = window_mean(result, column="capped")
    kind, best = yardstick(result._grid)
    median = float(np.median(steps))
    # The median is exact if the runs with capped tests are all above it.
    median_is_bound = median < np.median(np.where(capped > 0, np.inf, steps))
    low, high = bootstrap.interval(bootstrap.plausible_means(steps, result.seed))
    return {
        "final steps": marked(steps.mean(), capped.mean()),
        "95% interval": span(low, high),
        "median run": marked(median, float(median_is_bound)),
        f"÷ {kind}": marked(steps.mean() / best, capped.mean()),
        "capped": percent(capped.mean()),
    }


def _return(result: Result) -> dict[str, str]:
    returns = result.final_returns()
    low, high = bootstrap.interval(bootstrap.plausible_means(returns, result.seed))
    return {
        "final return": f"{returns.mean():z.2f}",
        "95% interval": span(low, high),
        "capped": percent(window_mean(result, column="capped").mean()),
    }


SCORES = {"steps": _steps, "return": _return}


def _with_share(value: float, capped: float) -> str:
    text = marked(value, capped)
    return f"{text} ({percent(capped)} capped)" if capped > 0 else text
