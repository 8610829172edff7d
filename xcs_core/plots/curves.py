"""Learning curves, and curves of the population's error."""

import textwrap
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.ticker import ScalarFormatter

from ..mazes import Maze, yardstick
from ..mazes.maze import describe_chance
from ..results.bootstrap import FEWEST_RUNS, Floats, mean_and_interval
from ..results.capping import is_notable, percent
from ..results.measures import per_problem
from ..results.result import Result
from ..settings import XCS
from .style import (
    GREY,
    INK,
    distinct_colours,
    legend_label,
    steps_axis,
)

Results = Mapping[str, Result]
MOST_POINTS = 1000
MOST_MARKS = 20  # on a curve, for capped tests
KEPT_IN_VIEW = "steps"  # the gid of the lines that the vertical axis must show
CAPPED = "▲ a lower bound: tests hit the step cap"
# For a task: each column of the log, with its label.
MEASURES = {
    "return": "return",
    "macroclassifiers": "classifiers",
    "system_error": "system error",
}


def draw_curves(ax: Axes, results: Results, window: int = 50) -> pd.DataFrame:
    """Returns the numbers that it drew."""
    tables = []
    mazes: dict[Maze, str] = {}
    for label, colour in colours_on(ax, results).items():
        result = results[label]
        table = draw_band(ax, result.curves(window), label, colour)
        capped = result._moving_mean("capped", window).mean(axis=0)
        table["capped"] = capped[_thinned(len(capped))]
        _mark_capped(
            ax, table["capped"].to_numpy(), result._final_mean("capped").mean()
        )
        tables.append(table)
        mazes.setdefault(result._grid, colour)
    _label_tests(ax, results, "test problems")
    tables += _draw_yardsticks(ax, mazes)
    _mark_end_of_exploration(ax, results)
    ax.margins(x=0)
    return pd.concat(tables, ignore_index=True).rename(columns={"x": "test"})


def draw_measure(
    ax: Axes, results: Results, measure: str = "return", window: int = 50
) -> pd.DataFrame:
    """One of a task's `MEASURES`. Returns the numbers that it drew."""
    tables = [
        draw_band(ax, results[label]._moving_mean(measure, window), label, colour)
        for label, colour in colours_on(ax, results).items()
    ]
    ax.set(ylabel=MEASURES[measure], xmargin=0)
    ax.yaxis.set_major_formatter(ScalarFormatter(useOffset=False))
    _label_tests(ax, results, f"test problems (each point is a mean of {window})")
    return pd.concat(tables, ignore_index=True).rename(columns={"x": "test"})


def draw_single_runs(ax: Axes, result: Result, runs: Mapping[str, int]) -> pd.DataFrame:
    """Up to two runs, by label, as thin lines."""
    curves = result.curves()
    capped = result._moving_mean("capped", 50)
    kept = _thinned(curves.shape[1])
    tables = []
    for (label, run), shade in zip(runs.items(), ("#5b8fb9", INK), strict=False):
        table = pd.DataFrame({"series": label, "test": kept + 1})
        table = table.assign(mean=curves[run, kept], capped=capped[run, kept])
        (line,) = ax.plot(table["test"], table["mean"], color=shade, label=label)
        line.set(linewidth=0.6, zorder=1.8, gid=KEPT_IN_VIEW)
        _mark_capped(ax, capped[run, kept], result._final_mean("capped")[run])
        tables.append(table)
    return pd.concat(tables)


def fit_steps_axis(all_axes: list[Axes]) -> None:
    """One scale that shows every curve and optimum on these axes."""
    lines = [line for ax in all_axes for line in ax.lines]
    values = []
    for line in lines:
        if line.get_gid() == KEPT_IN_VIEW:
            steps = np.asarray(line.get_ydata())
            # The first tests are random walks, and would squash the rest of the figure.
            values += steps[len(steps) // 25 :].tolist()
    for ax in all_axes:
        steps_axis(ax, min(values), 1.1 * max(values))


def draw_errors(ax: Axes, results: Results) -> pd.DataFrame:
    """The population's mean error, problem by problem. Returns the numbers drawn."""
    tables = []
    for label, colour in colours_on(ax, results).items():
        errors = per_problem(results[label], "mean_error")
        tables.append(draw_band(ax, errors, label, colour))
    learners = [result.learner for result in results.values()]
    thresholds = {each.error_threshold for each in learners if isinstance(each, XCS)}
    for threshold in thresholds:
        ax.axhline(threshold, color=INK, linestyle=":", label="ε0")
    ax.set_xlabel("problems")
    ax.margins(x=0)
    return pd.concat(tables, ignore_index=True).rename(columns={"x": "problem"})


def colours_on(ax: Axes, results: Results) -> dict[str, str]:
    curves = [line for line in ax.lines if line.get_linestyle() != ":"]
    taken = {to_hex(line.get_color()) for line in curves}
    colours = distinct_colours((each.learner for each in results.values()), taken)
    return dict(zip(results, colours, strict=True))


def _thinned(length: int) -> np.ndarray:
    """Evenly spaced places that include the last."""
    stride = length // MOST_POINTS + 1
    return np.arange((length - 1) % stride, length, stride)


def draw_band(ax: Axes, runs: Floats, label: str, colour: str) -> pd.DataFrame:
    kept = _thinned(runs.shape[1])
    x = kept + 1
    mean, low, high = mean_and_interval(runs[:, kept], resamples=400)
    if len(runs) >= FEWEST_RUNS:
        ax.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)

    equal_curves = 0
    for earlier in ax.lines:
        values = np.asarray(earlier.get_ydata(), float)
        if values.shape == mean.shape and np.allclose(values, mean, rtol=0.01):
            equal_curves += 1
    (line,) = ax.plot(x, mean, color=colour, label=legend_label(label))
    line.set_gid(KEPT_IN_VIEW)
    if equal_curves:  # so that it hides none of them
        line.set_dashes((4 / equal_curves, 3 * equal_curves))
    elif colour == GREY:
        line.set_zorder(1.5)
    return pd.DataFrame(
        {"series": str(label), "x": x, "mean": mean, "low": low, "high": high}
    )


def _mark_capped(ax: Axes, capped: Floats, at_the_end: float) -> None:
    """On the latest curve: in each stretch, the first point with capped tests."""
    (points,) = np.nonzero(is_notable(capped))
    if len(points) and is_notable(max(capped.mean(), at_the_end)):
        _, firsts = np.unique(points * MOST_MARKS // len(capped), return_index=True)
        ax.lines[-1].set(marker="^", markersize=4, markevery=points[firsts].tolist())


def _label_tests(ax: Axes, results: Results, title: str) -> None:
    """The axis's label explains the marks. It keeps what earlier calls said of them."""
    notes = ax.get_xlabel().splitlines()[1:]
    is_marked = any(line.get_marker() == "^" for line in ax.lines)
    if is_marked and CAPPED not in notes:
        notes.append(CAPPED)
    shares = []
    for label, result in results.items():
        share = result._final_mean("capped").mean()
        if is_notable(share):
            shares.append(f"{label} {percent(share)}")
    if shares:
        notes += textwrap.wrap(f"Capped at the end: {'; '.join(shares)}", 48)
    ax.set_xlabel("\n".join([title, *notes]), parse_math=False)


def _draw_yardsticks(ax: Axes, mazes: Mapping[Maze, str]) -> list[pd.DataFrame]:
    """One maze's is black. Several have their names, and their first curve's colour."""
    drawn = [
        (line.get_label(), np.ravel(line.get_ydata())[0])
        for line in ax.lines
        if line.get_linestyle() == ":"
    ]
    tables = []
    for maze, colour in mazes.items():
        name, steps = yardstick(maze)
        if (name, steps) not in drawn:
            if len(mazes) > 1 or name in dict(drawn):
                name = f"{name}: {maze.name}, {describe_chance(maze)}"
            else:
                colour = INK
            ax.axhline(steps, color=colour, linestyle=":", label=name, gid=KEPT_IN_VIEW)
        tables.append(pd.DataFrame({"series": [name], "mean": [steps]}))
    return tables


def _mark_end_of_exploration(ax: Axes, results: Results) -> None:
    by_schedule = {result.schedule: result for result in results.values()}
    for schedule, result in by_schedule.items():
        if schedule.problems and schedule.final_tests:
            tests = np.mean([len(steps) for steps in result.test_steps()])
            stop = float(tests - schedule.final_tests)
            line = ax.axvline(stop, color=GREY, linestyle="--", linewidth=1)
            _, labels = ax.get_legend_handles_labels()
            if "exploration stops" not in labels:
                line.set_label("exploration stops")
