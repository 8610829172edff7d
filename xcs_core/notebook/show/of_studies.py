"""Wide studies in a notebook: their tables, from the stored scores where those apply, and their figures."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from ...checks import one_of, suggestion
from ...plots.style import VERMILION, distinct_colours, new_figure
from ...plots.tables import draw_against_slip, draw_changes, draw_dots
from ...replication.scores import Scores, job_of
from ...replication.wide_studies import DESIGNS, PARAMETERS, study_table
from .of_anything import listing, show_figure, show_markdown, show_table
from .of_results import dots


def wide_study(
    name: str, seed: int, runs: int, recompute: bool = False, **parameters: Any
) -> pd.DataFrame:
    """The table of a study that decides no verdict. `parameters` are a notebook's, such as `problems`."""
    one_of("study", name, sorted(path.stem for path in DESIGNS.glob("*.csv")))
    for parameter in parameters.keys() - PARAMETERS:
        raise TypeError(
            f"A wide study has no parameter {parameter!r}. {suggestion(parameter, PARAMETERS)}"
        )
    return from_store(
        lambda scores: study_table(name, scores, seed, runs, parameters), recompute
    )


def from_store(
    tabulate: Callable[[Scores], pd.DataFrame], recompute: bool
) -> pd.DataFrame:
    """Make a table, and say where its numbers came from."""
    scores = Scores(stored=not recompute)
    if not (scores.known or recompute):
        show_markdown(
            "*The stored scores came from another engine, so this study runs again.*"
        )
    table = tabulate(scores)
    stored = "Read from stored scores; `recompute = True` runs it again"
    source = "Computed just now" if scores.computed else stored
    show_markdown(
        f"*{source}. Seed {table['seed'].iloc[0]}, {table['runs'].max()} runs each.*"
    )
    return table


def variants(name: str, title: str, table: pd.DataFrame, panel: str = "maze") -> None:
    """A row per variant and a panel per maze, or other column: each run's final steps over the optimum."""
    rows = _coloured(table).assign(
        panel=table[panel], row=table["variant"], value=table["ratio"]
    )
    dots(
        name,
        title,
        rows.filter(["panel", "row", "series", "colour", "value", "yardstick"]),
    )


def against_slip(name: str, title: str, table: pd.DataFrame) -> None:
    """Final steps as the slip grows: a row of panels per maze, and a column per preset."""
    mazes, presets, tables = (
        list(table["maze"].unique()),
        list(table["variant"].unique()),
        [],
    )
    shape: dict[str, Any] = {"rows": len(mazes), "sharex": True, "sharey": "row"}
    with new_figure(title, len(mazes) * len(presets), (10, 6.4), **shape) as (
        figure,
        all_axes,
    ):
        for (maze, preset), panel in _coloured(table).groupby(
            ["maze", "variant"], sort=False
        ):
            axes = all_axes[mazes.index(maze) * len(presets) + presets.index(preset)]
            highest = float(table.loc[table["maze"] == maze, "steps"].quantile(0.995))
            tables.append(
                draw_against_slip(axes, panel, highest).assign(
                    maze=str(maze), preset=str(preset)
                )
            )
            axes.set_title(f"{maze}, {preset}")
            axes.label_outer()
    numbers = pd.concat(tables)[
        ["maze", "preset", "learner", "slip", "mean", "low", "high"]
    ]
    most = numbers["slip"].max()
    ends = listing(
        numbers[numbers["slip"] == most], ["maze", "preset", "learner"], "mean"
    )
    show_figure(
        name,
        figure,
        numbers,
        f"Final steps against slip. At slip {most:g} they are {ends}.",
    )
    wide = numbers.pivot_table(
        "mean", ["maze", "preset", "learner"], "slip", sort=False
    )
    show_table(wide.rename(columns=lambda slip: f"slip {slip:g}").reset_index())


def against_published(name: str, title: str, table: pd.DataFrame) -> None:
    """The benchmark's table: a row per maze, a panel per slip, and a mark for the best published figure."""
    table = _coloured(table.dropna(subset="published"))
    mazes, series = (list(table[column].unique()) for column in ("maze", "series"))
    size = (10, 1.6 + 0.34 * len(mazes))
    with new_figure(title, table["slip"].nunique(), size, sharey=True) as (
        figure,
        all_axes,
    ):
        for axes, (slip, panel) in zip(all_axes, table.groupby("slip"), strict=True):
            draw_dots(
                axes,
                panel.assign(row=panel["maze"], value=panel["ratio"]),
                mazes,
                series,
            )
            best = (
                (panel["published"] / panel["optimum"])
                .groupby(panel["maze"])
                .first()[mazes]
            )
            axes.plot(
                best,
                range(len(mazes)),
                "x",
                color=VERMILION,
                mew=1.8,
                label="best published",
            )
            axes.set_title(f"slip {panel['slip'].max():g}" if slip else "no slip")
    means = (
        table.groupby(["slip", "series", "maze"], sort=False)[["steps", "published"]]
        .mean()
        .reset_index()
    )
    ahead = (
        (means["steps"] < means["published"])
        .groupby([means["series"], means["slip"]])
        .sum()
    )
    counts = "; ".join(
        f"{label} at slip {slip:g} in {count}"
        for (label, slip), count in dict(ahead).items()
    )
    description = f"A tick per run in {len(mazes)} mazes. Ahead of the best published figure is {counts}."
    show_figure(name, figure, means, description)


def distances(name: str, title: str, table: pd.DataFrame) -> None:
    """How much nearer to the paper, or further from it, each single change takes a preset."""
    table = table.sort_values("change", kind="stable", ignore_index=True)
    with new_figure(title, 1, (9, 1.6 + 0.21 * len(table))) as (figure, (axes,)):
        draw_changes(axes, table)
        axes.set_xlabel("distance to the paper, less the preset's (95% interval)")
    sides = [
        ", ".join(table.query(side)["variant"]) or "none"
        for side in ("high < 0", "low > 0")
    ]
    show_figure(
        name,
        figure,
        table,
        "Clearly nearer to the paper: {}. Clearly further: {}.".format(*sides),
    )
    show_table(
        table.rename(columns={"replicated": "claims replicated"}).drop(
            columns=["seed", "runs"]
        )
    )


def _coloured(table: pd.DataFrame) -> pd.DataFrame:
    first = table.groupby("series", sort=False)["settings"].first()
    colours = distinct_colours(job_of(each).learner for each in first)
    return table.assign(
        colour=table["series"].map(dict(zip(first.index, colours, strict=True)))
    )
