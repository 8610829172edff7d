"""Charts of results. Each shows a figure, then the rounded numbers behind it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from ..mazes import Maze, OptimumUnavailable, load_maze, lower_bound, optimal_steps
from ..replication.measures import per_problem, window_mean
from ..replication.statistics import mean_and_interval
from ..replication.tables import learner_of
from ..results import Floats, Result
from .output import percent, show_figure, show_table
from .style import BLUE, GREY, INK, SAND, VERMILION, colour_of, new_figure, styled

Results = Mapping[str, Result]
MOST_POINTS = 1000


def yardstick(maze: Maze) -> tuple[str, float]:
    try:
        return "exact optimum", optimal_steps(maze)
    except OptimumUnavailable:
        return "lower bound", lower_bound(maze)


def curves(name: str, title: str, panels: Results | Mapping[str, Results], singles: Any = None) -> None:
    """Learning curves, in one panel or several. `singles` picks runs of a result to draw on their own."""
    figure, numbers = draw_curves(title, panels, singles)
    show_figure(name, figure, numbers)
    show_table(scores(panels))


def scores(panels: Results | Mapping[str, Results]) -> list[dict[str, Any]]:
    rows = []
    for panel, results in _as_panels(panels).items():
        for label, result in results.items():
            kind, best = yardstick(result.maze)
            mean, low, high = mean_and_interval(result.final_steps())
            rows.append(
                {
                    **({"": panel} if panel else {}),
                    "learner": label,
                    "steps, last 500 tests": float(mean),
                    "95% interval": f"{low:.2f} to {high:.2f}",
                    "median run": float(np.median(result.final_steps())),
                    f"÷ {kind}": float(mean / best),
                    "capped": percent(window_mean(result, column="capped").mean()),
                }
            )
    return rows


@styled
def draw_curves(
    title: str, panels: Results | Mapping[str, Results], singles: Any = None
) -> tuple[Figure, pd.DataFrame]:
    named = _as_panels(panels)
    one_maze = len({result.maze for results in named.values() for result in results.values()}) == 1
    figure, all_axes = new_figure(title, len(named), (8 if len(named) == 1 else 10, 3.9), sharey=one_maze)
    numbers = pd.concat(
        [_draw_panel(axes, *panel, singles) for axes, panel in zip(all_axes, named.items(), strict=True)],
        ignore_index=True,
    ).rename(columns={"x": "test"})
    for axes, panel in zip(all_axes, named, strict=True):
        shown = numbers if one_maze else numbers[numbers["panel"] == panel]
        optimum = shown["mean"].iloc[-1]
        # The first tests are random walks, and would squash the rest of the figure.
        settled = shown[shown["test"] >= shown["test"].max() / 25]
        _steps_axis(axes, optimum, max([optimum, *settled["mean"], *settled["high"].dropna()]))
    all_axes[0].set_ylabel("steps to food (mean of 50 tests)")
    _legend(figure, all_axes)
    return figure, numbers


def _draw_panel(axes: Axes, panel: str, results: Results, singles: Any) -> pd.DataFrame:
    """The numbers drawn, with the optimum in the last row."""
    tables: list[pd.DataFrame] = []
    used: list[str] = []
    for label, result in results.items():
        # A second size of the same learner needs a colour of its own.
        colour = SAND if colour_of(result.learner) in used else colour_of(result.learner)
        used.append(colour)
        runs = result.curves()
        tables.append(_band(axes, runs, label, colour))
        if singles is not None and colour != GREY:
            tables += _singles(axes, result, runs, singles)
    kind, best = yardstick(result.maze)
    axes.axhline(best, color=INK, linestyle=":", label=kind)
    _mark_end_of_exploration(axes, result)
    axes.set(title=panel, xlabel="test problems", xlim=(0, None))
    return pd.concat([*tables, pd.DataFrame({"series": [kind], "mean": [best]})]).assign(panel=panel)


def errors(name: str, title: str, panels: Results | Mapping[str, Results]) -> None:
    """The population's mean prediction error, problem by problem."""
    figure, numbers = draw_errors(title, panels)
    show_figure(name, figure, numbers)
    final = numbers.groupby(["panel", "series"], sort=False).last().reset_index()
    show_table(
        final[["panel", "series", "mean", "low", "high"]].rename(columns={"mean": "final error", "panel": ""})
    )


@styled
def draw_errors(title: str, panels: Results | Mapping[str, Results]) -> tuple[Figure, pd.DataFrame]:
    named = _as_panels(panels)
    figure, all_axes = new_figure(title, len(named), (8 if len(named) == 1 else 10, 3.7), sharey=True)
    tables = []
    for axes, (panel, results) in zip(all_axes, named.items(), strict=True):
        for label, result in results.items():
            # The same learner on a dry floor is drawn in ink, where both appear.
            dry = not any(result.maze.slips) and any(any(each.maze.slips) for each in results.values())
            table = _band(
                axes, per_problem(result, "mean_error"), label, INK if dry else colour_of(result.learner)
            )
            tables.append(table.assign(panel=panel))
        axes.axhline(getattr(result.learner, "error_threshold", np.nan), color=INK, linestyle=":", label="ε0")
        axes.set(title=panel, xlabel="problems", xlim=(0, None))
    all_axes[0].set(ylabel="mean prediction error (payoff units)", ylim=(0, None))
    _legend(figure, all_axes)
    return figure, pd.concat(tables, ignore_index=True).rename(columns={"x": "problem"})


@styled
def against_slip(name: str, title: str, table: pd.DataFrame) -> None:
    """Final steps as the floor gets more slippery, from a table of scores."""
    panels = table.groupby(["maze", "variant"], sort=False)
    figure, all_axes = new_figure(title, table["variant"].nunique(), (10, 6.4), 2, sharex=True, sharey="row")
    rows = []
    for axes, ((maze, preset), panel) in zip(
        all_axes, sorted(panels, key=lambda item: item[0][0] != "Woods1"), strict=True
    ):
        slips = sorted(panel["slip"].unique())
        for label, series in panel.groupby("series", sort=False):
            colour = colour_of(learner_of(series["settings"].iloc[0]))
            mean, low, high = mean_and_interval(
                series.pivot_table("steps", "run", "slip", dropna=False).to_numpy()
            )
            axes.plot(slips, mean, "o-", color=colour, label=label, markersize=4)
            axes.fill_between(slips, low, high, color=colour, alpha=0.2, linewidth=0)
            rows += [(maze, preset, label, *row) for row in zip(slips, mean, low, high, strict=True)]
        best = [optimal_steps(load_maze(str(maze).lower(), slip=slip)) for slip in slips]
        axes.plot(slips, best, color=INK, linestyle=":", label="exact optimum")
        rows += [
            (maze, preset, "exact optimum", *row, np.nan, np.nan) for row in zip(slips, best, strict=True)
        ]
        axes.set(title=f"{maze}, {preset}", xlabel="slip ε", ylabel="steps, last 500 tests")
        axes.label_outer()
        highest = float(np.nanquantile(table.loc[table["maze"] == maze, "steps"].to_numpy(float), 0.995))
        _steps_axis(axes, min(best), max([*best, highest]))
    _legend(figure, all_axes)
    numbers = pd.DataFrame(rows, columns=["maze", "preset", "learner", "slip", "mean", "low", "high"])
    show_figure(name, figure, numbers)
    wide = numbers.pivot_table("mean", ["maze", "preset", "learner"], "slip", sort=False)
    show_table(wide.rename(columns=lambda slip: f"ε = {slip:g}").reset_index())


@styled
def dots(name: str, title: str, table: pd.DataFrame) -> None:
    """Every run, with the mean and its interval. `table` has panel, row, series, colour and value."""
    panels, rows, series = (list(table[column].unique()) for column in ("panel", "row", "series"))
    height = 1.5 + (0.14 + 0.11 * len(series)) * len(rows)
    figure, all_axes = new_figure(title, len(panels), (10, height), sharey=True)
    summary = []
    for (panel, row, label), group in table.groupby(["panel", "row", "series"], sort=False):
        axes, colour, values = (
            all_axes[panels.index(panel)],
            group["colour"].iloc[0],
            group["value"].to_numpy(),
        )
        y = rows.index(row) + 0.7 * ((series.index(label) + 0.5) / len(series) - 0.5)
        mean, low, high = mean_and_interval(values)
        axes.plot(values, np.full(len(values), y), "|", color=colour, alpha=0.55, markersize=7)
        axes.plot([low, high], [y, y], color=colour, linewidth=2)
        axes.plot(mean, y, "o", color=colour, markersize=4.5, label=label)
        summary.append(
            {"": row, "column": f"{panel}: {label}" if len(series) > 1 else panel, "mean": float(mean)}
        )
    for axes, panel in zip(all_axes, panels, strict=True):
        values = table.loc[table["panel"] == panel, "value"]
        if values.max() > 4 * values.min() > 0:
            _log_scale(axes, "x", values.max() / values.min())
        axes.axvline(1, color=INK, linestyle=":", linewidth=1)
        axes.set(title=panel, yticks=range(len(rows)), yticklabels=rows, ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlabel("final steps ÷ exact optimum")
    _legend(figure, all_axes, wanted=len(series) > 1)
    show_figure(name, figure, table.drop(columns="colour"))
    show_table(pd.DataFrame(summary).pivot_table("mean", "", "column", sort=False).reset_index())


def dot_rows(panel: str, row: str, series: str, result: Result) -> pd.DataFrame:
    """Rows for `dots`: each run's final steps over the optimum."""
    value = result.final_steps() / yardstick(result.maze)[1]
    return pd.DataFrame(
        {"panel": panel, "row": row, "series": series, "colour": colour_of(result.learner), "value": value}
    )


@styled
def noise_estimates(name: str, title: str, table: pd.DataFrame) -> None:
    """Each niche's μ and ε against its true noise. `table` has true_noise, and a column per estimate."""
    estimates = [str(column) for column in table if column not in ("row", "column", "action", "true_noise")]
    figure, all_axes = new_figure(title, len(estimates), (10, 3.6), sharex=True, sharey=True)
    for axes, estimate in zip(all_axes, estimates, strict=True):
        colour = BLUE if estimate.endswith("XCSμ") else VERMILION
        axes.axline((0, 0), slope=1, color=INK, linestyle=":", label="all of the noise")
        axes.axline((0, 0), slope=0.5, color=GREY, linestyle="--", label="half of it")
        axes.plot(table["true_noise"], table[estimate], "o", color=colour, alpha=0.5, markersize=4)
        axes.set(title=estimate, xlabel="true noise of a cell and move")
    all_axes[0].set_ylabel("payoff units")
    _legend(figure, all_axes)
    show_figure(name, figure, table)
    means = table[["true_noise", *estimates]].mean()
    show_table(
        {
            "quantity": str(key).replace("_", " "),
            "mean": mean,
            "÷ true noise": mean / (means.iloc[0] or np.nan),
        }
        for key, mean in means.items()
    )


def _as_panels(panels: Any) -> Mapping[str, Results]:
    return {"": panels} if isinstance(next(iter(panels.values())), Result) else panels


def _thinned(length: int) -> np.ndarray:
    return np.arange(length)[:: -(length // MOST_POINTS + 1)][::-1]


def _band(axes: Axes, runs: Floats, label: str, colour: str) -> pd.DataFrame:
    kept = _thinned(runs.shape[1])
    mean, low, high = mean_and_interval(runs[:, kept], resamples=400)
    axes.fill_between(kept + 1, low, high, color=colour, alpha=0.2, linewidth=0)
    axes.plot(kept + 1, mean, color=colour, label=label, zorder=1.5 if colour == GREY else 2)
    return pd.DataFrame({"series": label, "x": kept + 1, "mean": mean, "low": low, "high": high})


def _singles(axes: Axes, result: Result, runs: Floats, pick: Any) -> list[pd.DataFrame]:
    kept, tables = _thinned(runs.shape[1]), []
    for (label, run), shade in zip(pick(result).items(), (INK, "#B0B0B0"), strict=False):
        axes.plot(kept + 1, runs[run, kept], color=shade, linewidth=0.6, label=label, zorder=1.8)
        tables.append(pd.DataFrame({"series": label, "x": kept + 1, "mean": runs[run, kept]}))
    return tables


def _mark_end_of_exploration(axes: Axes, result: Result) -> None:
    if result.schedule.problems and result.schedule.final_tests:
        stops = [len(steps) - result.schedule.final_tests for steps in result.test_steps()]
        axes.axvline(
            float(np.mean(stops)), color=GREY, linestyle="--", linewidth=1, label="exploration stops"
        )


def _steps_axis(axes: Axes, optimum: float, highest: float) -> None:
    """Linear while all is well; logarithmic once a curve fails, so that the others stay readable."""
    if highest > 4 * optimum:
        _log_scale(axes, "y", highest / optimum)
        axes.set_ylim(0.8 * optimum, 1.15 * highest)
    else:
        axes.set_ylim(0.8 * optimum, max(1.05 * highest, 1.5 * optimum))


def _log_scale(axes: Axes, which: str, span: float) -> None:
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    subs = (1, 2, 3, 5) if span < 30 else (1, 3) if which == "x" else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=subs, numticks=20))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def _legend(figure: Figure, all_axes: Sequence[Axes], wanted: bool = True) -> None:
    entries: dict[str, Any] = {}
    for axes in all_axes:
        axes.grid(axis="y")
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if wanted:
        figure.legend(
            entries.values(), entries.keys(), loc="outside lower center", ncols=min(len(entries), 5)
        )
