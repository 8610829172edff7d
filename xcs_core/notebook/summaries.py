"""The wide studies' tables, turned into figures and summaries."""

from __future__ import annotations

import pandas as pd

from ..plots.scores import draw_dots
from ..plots.style import BLUE, GREY, INK, VERMILION, new_figure, shared_legend, styled
from ..replication.wide import THE_PRESET
from . import charts
from .output import show_figure, show_table


def variants(name: str, title: str, table: pd.DataFrame, panel: str = "maze") -> None:
    """A row per variant and a panel per maze, or other column: each run's final steps over the optimum."""
    rows = charts.coloured(table).assign(panel=table[panel], row=table["variant"], value=table["ratio"])
    charts.dots(name, title, rows.filter(["panel", "row", "series", "colour", "value", "yardstick"]))


@styled
def against_published(name: str, title: str, table: pd.DataFrame) -> None:
    """The benchmark's table: a row per maze, a panel per slip, and a mark for the best published figure."""
    table = charts.coloured(table.dropna(subset="published"))
    mazes, series = (list(table[column].unique()) for column in ("maze", "series"))
    figure, all_axes = new_figure(title, table["slip"].nunique(), (10, 1.6 + 0.34 * len(mazes)), sharey=True)
    for axes, (slip, panel) in zip(all_axes, table.groupby("slip"), strict=True):
        draw_dots(axes, panel.assign(row=panel["maze"], value=panel["ratio"]), mazes, series)
        best = (panel["published"] / panel["optimum"]).groupby(panel["maze"]).first()[mazes]
        axes.plot(best, range(len(mazes)), "x", color=VERMILION, markeredgewidth=1.8, label="best published")
        kinds = " or ".join(sorted(panel["yardstick"].unique()))
        axes.set(
            title=f"slip {panel['slip'].max():g}" if slip else "no slip", xlabel=f"final steps ÷ {kinds}"
        )
    shared_legend(figure, all_axes)
    means = table.groupby(["slip", "series", "maze"], sort=False)[["steps", "published"]].mean().reset_index()
    ahead = (means["steps"] < means["published"]).groupby([means["series"], means["slip"]]).sum()
    counts = "; ".join(f"{label} at slip {slip:g} in {count}" for (label, slip), count in dict(ahead).items())
    description = f"A tick per run in {len(mazes)} mazes. Ahead of the best published figure is {counts}."
    show_figure(name, figure, means, description)


@styled
def distances(name: str, title: str, table: pd.DataFrame) -> None:
    """How much nearer to the paper, or further from it, each single change takes a preset."""
    table = table.sort_values("change", kind="stable", ignore_index=True)
    figure, (axes,) = new_figure(title, 1, (9, 1.6 + 0.21 * len(table)))
    nearer, further = table["high"] < 0, table["low"] > 0
    for chosen, colour, label in (
        (nearer, BLUE, "nearer"),
        (~nearer & ~further, GREY, "no clear change"),
        (further, VERMILION, "further"),
    ):
        rows = table[chosen]
        axes.hlines(rows.index, rows["low"], rows["high"], color=colour, linewidth=2)
        axes.plot(rows["change"], rows.index, "o", color=colour, markersize=4.5, label=label)
    axes.axvline(0, color=INK, linestyle=":", linewidth=1)
    axes.set(yticks=table.index, yticklabels=table["variant"], ylim=(len(table) - 0.5, -0.5))
    axes.set_xlabel("distance to the paper, less the preset's (95% interval)")
    axes.grid(axis="y")
    shared_legend(figure, [axes])
    sides = [", ".join(table.loc[chosen, "variant"]) or "none" for chosen in (nearer, further)]
    show_figure(name, figure, table, "Clearly nearer to the paper: {}. Clearly further: {}.".format(*sides))
    show_table(table.rename(columns={"replicated": "claims replicated"}).drop(columns=["seed", "runs"]))


def flips(table: pd.DataFrame) -> None:
    """For the notebooks of 1.0: each variant's count of replicated claims, and which it gains and loses."""
    first = table.sort_values("variant", key=lambda variant: variant != THE_PRESET, kind="stable")
    show_table(first[["variant", "replicated", "gains", "loses"]])
