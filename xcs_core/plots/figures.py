"""Whole figures: panels side by side under a title, with one legend."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..mazes import Maze
from ..results.agent import Agent
from ..results.comparing import check_results, one_score
from ..results.measures import policy_steps
from ..results.result import Result
from ..settings import XCS
from .curves import (
    MEASURES,
    Results,
    draw_curves,
    draw_errors,
    draw_measure,
    draw_single_runs,
    fit_steps_axis,
)
from .policies import draw_policy, draw_walk
from .style import new_figure

Panels = Results | Mapping[str, Results]
Singles = Callable[[Result], Mapping[str, int]]
MOST_REGISTER_VALUES = 8
MOST_MAZES_ACROSS = 5
MOST_CELLS_ACROSS = 48


def as_panels(panels: Any) -> Mapping[str, Results]:
    """Results by label are one panel without a title."""
    values = list(panels.values()) if isinstance(panels, Mapping) else []
    nested = values and all(isinstance(value, Mapping) for value in values)
    named: Mapping[str, Results] = panels if nested else {"": panels}
    for results in named.values():
        check_results(results)
    return named


def score_of(panels: Mapping[str, Results]) -> str:
    return one_score(
        each._place.score for one in panels.values() for each in one.values()
    )


def curves_figure(
    title: str, panels: Panels, singles: Singles | None = None
) -> tuple[Figure, pd.DataFrame]:
    def draw(axes: Axes, results: Results) -> pd.DataFrame:
        tables = [draw_curves(axes, results)]
        for result in results.values():
            if singles and isinstance(result.learner, XCS):
                tables.append(draw_single_runs(axes, result, singles(result)))
        return pd.concat(tables)

    named = as_panels(panels)
    if score_of(named) in MEASURES:
        return _side_by_side(title, named, draw_measure, sharey=False)
    mazes = {result.maze for results in named.values() for result in results.values()}
    figure, numbers = _side_by_side(title, named, draw, sharey=len(mazes) == 1)
    if len(mazes) == 1:
        fit_steps_axis(figure.axes)
    else:
        for axes in figure.axes:
            fit_steps_axis([axes])
    figure.axes[0].set_ylabel("steps to food (mean of 50 tests)")
    return figure, numbers


def errors_figure(title: str, panels: Panels) -> tuple[Figure, pd.DataFrame]:
    figure, numbers = _side_by_side(title, as_panels(panels), draw_errors, sharey=True)
    figure.axes[0].set(ylabel="mean prediction error (payoff units)", ylim=(0, None))
    return figure, numbers


def policy_figure(title: str, agent: Agent) -> tuple[Figure, pd.DataFrame]:
    """A panel for each value of the register, or those that the policy meets most."""
    bits = agent.learner.memory_bits
    steps = policy_steps(agent) if bits else None
    registers = list(range(2**bits))
    if steps is not None and bits > 2:
        counts = steps["register"].value_counts().sort_index()
        registers = sorted(counts.nlargest(MOST_REGISTER_VALUES).index)

    mazes = [agent._grid] * len(registers)
    with maze_figure(title, mazes, 0.55, 3, most_across=2) as (figure, all_axes):
        for axes, register in zip(all_axes, registers, strict=True):
            draw_policy(axes, agent, register, steps)
    policies = [agent.policy(each).assign(register=each) for each in registers]
    return figure, pd.concat(policies, ignore_index=True)


def walk_figure(agent: Agent, steps: pd.DataFrame) -> Figure:
    with maze_figure("", [agent._grid], 0.55) as (figure, (axes,)):
        draw_walk(axes, agent, steps)
    return figure


def maze_figure(
    title: str,
    shown: Sequence[Maze],
    cell_inches: float = 0.4,
    legend_columns: int = 5,
    most_across: int = MOST_MAZES_ACROSS,
) -> AbstractContextManager[tuple[Figure, list[Axes]]]:
    """As `new_figure`, with a panel for each maze, in rows of about equal length."""
    width = max(len(maze.rows[0]) for maze in shown)
    height = max(len(maze.rows) for maze in shown)
    fit_across = max(1, min(most_across, MOST_CELLS_ACROSS // width))
    rows = math.ceil(len(shown) / fit_across)
    columns = math.ceil(len(shown) / rows)
    inches = min(cell_inches, 9.5 / (columns * width), 5 / height)
    figure_width = max(8, inches * columns * width + 0.8)
    figure_height = rows * (inches * height + 0.5) + 0.8
    size = figure_width, figure_height
    return new_figure(title, len(shown), size, rows, legend_columns)


def _side_by_side(
    title: str,
    panels: Mapping[str, Results],
    draw: Callable[[Axes, Results], pd.DataFrame],
    sharey: bool,
) -> tuple[Figure, pd.DataFrame]:
    size = (8 if len(panels) == 1 else 10, 4.1)
    tables = []
    with new_figure(title, len(panels), size, sharey=sharey) as (figure, all_axes):
        for axes, (panel, results) in zip(all_axes, panels.items(), strict=True):
            axes.set_title(panel)
            axes.grid(axis="y")
            tables.append(draw(axes, results).assign(panel=panel))
    return figure, pd.concat(tables, ignore_index=True)
