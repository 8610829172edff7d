"""Figures of the tables that `sweep` gives."""

from itertools import cycle

import numpy as np
import pandas as pd

from ...plots.style import BLUE, GREEN, GREY, SPARE, VERMILION, new_figure
from ...plots.tables import draw_against_slip, draw_dots
from .of_anything import listing, show_figure
from .of_results import dots, show_means

COLOURS = {
    "XCS": VERMILION,
    "XCSμ": BLUE,
    "XCS without generalisation": GREEN,
    "Q-learning": GREY,
}


def variants(
    name: str,
    title: str,
    table: pd.DataFrame,
    panel: str = "maze",
    row: str = "learner",
) -> None:
    """Show each run's final steps over the optimum.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        table: a sweep's.
        panel, row: the columns whose values get a panel each, and a row each.
    """
    runs = _for_dots(table, row).assign(panel=table.get(panel, ""))
    columns = ["panel", "row", "series", "colour", "value", "capped", "yardstick"]
    dots(name, title, runs[columns].astype({"panel": str}))


def against_slip(name: str, title: str, table: pd.DataFrame) -> None:
    """Show the final steps as the slip grows, with a panel for each maze.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        table: a sweep's, with the columns `learner`, `maze` and `slip`.
    """
    panels = table.assign(colour=_colours(table["learner"])).groupby("maze", sort=False)
    tables = []
    with new_figure(title, len(panels), (10, 4)) as (figure, all_axes):
        for axes, (maze, panel) in zip(all_axes, panels, strict=True):
            tables.append(draw_against_slip(axes, panel).assign(maze=str(maze)))
            axes.set_title(str(maze))

    labels = ["maze", "learner"]
    numbers = pd.concat(tables)[[*labels, "slip", "mean", "low", "high", "capped"]]
    most = numbers["slip"].max()
    ends = listing(numbers[numbers["slip"] == most], labels, "mean")
    description = f"Final steps against slip. At slip {most:g} they are {ends}."
    show_figure(name, figure, numbers, description)
    headings = [f"slip {slip:g}" for slip in numbers["slip"]]
    show_means(numbers.assign(slip=headings), "mean", labels, "slip")


def against_published(name: str, title: str, table: pd.DataFrame) -> None:
    """Show a row per maze and a panel per slip, beside a published score.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        table: a sweep's, with the steps to beat in the column `published`.
    """
    table = _for_dots(table, "maze")
    mazes = list(table["maze"].unique())
    panels = table.groupby("slip")
    size = (10, 1.6 + 0.3 * len(mazes))
    with new_figure(title, len(panels), size, sharey=True) as (figure, all_axes):
        for axes, (slip, panel) in zip(all_axes, panels, strict=True):
            draw_dots(axes, panel, mazes, list(table["series"].unique()))
            facts = panel.groupby("maze").first().loc[mazes]
            best = facts["published"] / facts["optimum"].fillna(facts["lower_bound"])
            (marks,) = axes.plot(best, range(len(mazes)), "x", color=VERMILION, mew=1.8)
            marks.set_label("best published")
            axes.set_title(f"slip {panel['slip'].max():g}" if slip else "no slip")

    by_maze = table.groupby(["slip", "learner", "maze"], sort=False)
    means = by_maze[["final_steps", "capped", "published"]].mean().reset_index()
    ahead = means[means["final_steps"] < means["published"]]
    counts = "; ".join(
        f"{label} at slip {slip:g} in {len(rows)}"
        for (label, slip), rows in ahead.groupby(["learner", "slip"])
    )
    description = (
        f"A tick per run in {len(mazes)} mazes. "
        f"Ahead of the best published figure is {counts}."
    )
    show_figure(name, figure, means, description)


def _for_dots(table: pd.DataFrame, row: str) -> pd.DataFrame:
    """Where the rows are not the learners, each learner is a series within them."""
    by_learner = row == "learner"
    return table.assign(
        row=table[row].astype(str),
        series="" if by_learner else table["learner"],
        colour=table["learner"].map(COLOURS).fillna(BLUE)
        if by_learner
        else _colours(table["learner"]),
        value=table["final_steps"] / table["optimum"].fillna(table["lower_bound"]),
        yardstick=np.where(table["optimum"].isna(), "lower bound", "exact optimum"),
    )


def _colours(learners: pd.Series) -> pd.Series:
    spare = [each for each in SPARE if each not in set(learners.map(COLOURS))]
    others = dict(zip(learners.unique(), cycle(spare), strict=False))
    return learners.map(others | COLOURS)
