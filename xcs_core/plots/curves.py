"""Learning curves, and curves of the population's error."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from ..mazes import Maze, yardstick
from ..mazes.maze import describe_chance
from ..results.bootstrap import FEWEST_RUNS, Floats, mean_and_interval
from ..results.comparing import check_results
from ..results.measures import per_problem
from ..results.result import Result
from ..settings import XCS
from .style import (
    GREY,
    INK,
    axes_for,
    distinct_colours,
    legend_label,
    plain_text,
    steps_axis,
)

Results = Mapping[str, Result]
MOST_POINTS = 1000
KEPT_IN_VIEW = "steps"  # the gid of the lines that the vertical axis must show


@plain_text
def plot(
    results: Result | Results, ax: Axes | None = None, *, window: int = 50
) -> Axes:
    """Learning curves of one result, or of several by label, with the optimum of each maze.

    A curve is the mean over runs of the steps in the last `window` tests. With five runs or more it has
    a 95% bootstrap band.
    """
    labelled = {results.name: results} if isinstance(results, Result) else results
    check_results(labelled)
    ax = axes_for(ax, (7, 4))
    draw_curves(ax, labelled, window)
    fit_steps_axis([ax])
    ax.set_ylabel(f"steps to food (mean of {window} tests)")
    ax.legend()
    return ax


def draw_curves(ax: Axes, results: Results, window: int = 50) -> pd.DataFrame:
    """Returns the numbers that it drew."""
    tables, colours = [], _colours(ax, results)
    for label, result in results.items():
        tables.append(_band(ax, result.curves(window), label, colours[label]))
    mazes: dict[Maze, str] = {}
    for label, result in results.items():
        mazes.setdefault(result.maze, colours[label])
    drawn = {
        (line.get_label(), y)
        for line in ax.lines
        for y in np.ravel(line.get_ydata())[:1]
    }
    for maze, colour in mazes.items():
        name, steps = yardstick(maze)
        if (name, steps) not in drawn:
            if len(mazes) > 1 or any(label == name for label, _ in drawn):
                name = f"{name}: {maze.name}, {describe_chance(maze)}"
            else:
                colour = INK
            ax.axhline(steps, color=colour, linestyle=":", label=name, gid=KEPT_IN_VIEW)
        tables.append(pd.DataFrame({"series": [name], "mean": [steps]}))
    _mark_end_of_exploration(ax, results)
    ax.set_xlabel("test problems")
    ax.margins(x=0)
    return pd.concat(tables, ignore_index=True).rename(columns={"x": "test"})


def draw_single_runs(ax: Axes, result: Result, runs: Mapping[str, int]) -> pd.DataFrame:
    """Up to two runs, by label, as thin lines."""
    curves, tables = result.curves(), []
    kept = _thinned(curves.shape[1])
    for (label, run), shade in zip(runs.items(), ("#5b8fb9", INK), strict=False):
        ax.plot(
            kept + 1,
            curves[run, kept],
            color=shade,
            lw=0.6,
            label=label,
            zorder=1.8,
            gid=KEPT_IN_VIEW,
        )
        tables.append(
            pd.DataFrame({"series": label, "test": kept + 1, "mean": curves[run, kept]})
        )
    return pd.concat(tables)


def fit_steps_axis(all_axes: list[Axes]) -> None:
    """One scale that shows every curve and optimum on these axes."""
    values = []
    for line in (
        line for ax in all_axes for line in ax.lines if line.get_gid() == KEPT_IN_VIEW
    ):
        steps = np.asarray(line.get_ydata())
        # The first tests are random walks, and would squash the rest of the figure.
        values += steps[len(steps) // 25 :].tolist()
    for ax in all_axes:
        steps_axis(ax, min(values), 1.1 * max(values))


def draw_errors(ax: Axes, results: Results) -> pd.DataFrame:
    """The population's mean prediction error, problem by problem. Returns the numbers that it drew."""
    colours = _colours(ax, results)
    tables = [
        _band(ax, per_problem(results[name], "mean_error"), name, colours[name])
        for name in results
    ]
    learners = [each.learner for each in results.values()]
    for threshold in {
        each.error_threshold for each in learners if isinstance(each, XCS)
    }:
        ax.axhline(threshold, color=INK, linestyle=":", label="ε0")
    ax.set_xlabel("problems")
    ax.margins(x=0)
    return pd.concat(tables, ignore_index=True).rename(columns={"x": "problem"})


def _colours(ax: Axes, results: Results) -> dict[str, str]:
    taken = {
        to_hex(line.get_color()) for line in ax.lines if line.get_linestyle() != ":"
    }
    colours = distinct_colours((each.learner for each in results.values()), taken)
    return dict(zip(results, colours, strict=True))


def _thinned(length: int) -> np.ndarray:
    return np.arange(length)[:: -(length // MOST_POINTS + 1)][::-1]


def _band(ax: Axes, runs: Floats, label: str, colour: str) -> pd.DataFrame:
    kept = _thinned(runs.shape[1])
    mean, low, high = mean_and_interval(runs[:, kept], resamples=400)
    if len(runs) >= FEWEST_RUNS:
        ax.fill_between(kept + 1, low, high, color=colour, alpha=0.2, linewidth=0)
    order = 1.5 if colour == GREY else 2
    (line,) = ax.plot(
        kept + 1,
        mean,
        color=colour,
        label=legend_label(label),
        zorder=order,
        gid=KEPT_IN_VIEW,
    )
    earlier = [np.asarray(each.get_ydata(), float) for each in ax.lines[:-1]]
    if equals := sum(
        each.shape == mean.shape and np.allclose(each, mean, rtol=0.01)
        for each in earlier
    ):
        line.set(
            dashes=(4 / equals, 3 * equals), zorder=2
        )  # so that it hides none of them
    return pd.DataFrame(
        {"series": str(label), "x": kept + 1, "mean": mean, "low": low, "high": high}
    )


def _mark_end_of_exploration(ax: Axes, results: Results) -> None:
    label = "exploration stops"
    for schedule, result in {each.schedule: each for each in results.values()}.items():
        if schedule.problems and schedule.final_tests:
            stop = (
                float(np.mean([len(steps) for steps in result.test_steps()]))
                - schedule.final_tests
            )
            listed = label in ax.get_legend_handles_labels()[1]
            ax.axvline(
                stop,
                color=GREY,
                linestyle="--",
                linewidth=1,
                label=None if listed else label,
            )
