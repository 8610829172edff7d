"""Whole figures: panels side by side under a title, with one legend."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..mazes import Maze
from ..results.agent import Agent
from ..results.comparing import check_results
from ..results.measures import policy_steps
from ..results.result import Result
from ..settings import XCS
from .curves import Results, draw_curves, draw_errors, draw_single_runs, fit_steps_axis
from .policies import draw_policy, draw_walk
from .style import new_figure, styled

Panels = Results | Mapping[str, Results]
Singles = Callable[[Result], Mapping[str, int]]
MOST_REGISTER_VALUES = 8


def as_panels(panels: Any) -> Mapping[str, Results]:
    """Results by label are one panel without a title."""
    nested = (
        isinstance(panels, Mapping)
        and panels
        and all(isinstance(v, Mapping) for v in panels.values())
    )
    named: Mapping[str, Results] = panels if nested else {"": panels}
    for results in named.values():
        check_results(results)
    return named


@styled
def curves_figure(
    title: str, panels: Panels, singles: Singles | None = None
) -> tuple[Figure, pd.DataFrame]:
    named = as_panels(panels)
    one_maze = (
        len({result.maze for results in named.values() for result in results.values()})
        == 1
    )

    def draw(axes: Axes, results: Results) -> pd.DataFrame:
        tables = [draw_curves(axes, results)]
        for result in results.values():
            if singles is not None and isinstance(result.learner, XCS):
                tables.append(draw_single_runs(axes, result, singles(result)))
        return pd.concat(tables)

    figure, numbers = _side_by_side(title, named, draw, one_maze)
    for group in [figure.axes] if one_maze else [[axes] for axes in figure.axes]:
        fit_steps_axis(group)
    figure.axes[0].set_ylabel("steps to food (mean of 50 tests)")
    return figure, numbers


@styled
def errors_figure(title: str, panels: Panels) -> tuple[Figure, pd.DataFrame]:
    figure, numbers = _side_by_side(title, as_panels(panels), draw_errors, sharey=True)
    figure.axes[0].set(ylabel="mean prediction error (payoff units)", ylim=(0, None))
    return figure, numbers


@styled
def policy_figure(title: str, agent: Agent) -> tuple[Figure, pd.DataFrame]:
    """A panel for each value of the register, or for those that the policy meets most."""
    values = 2**agent.learner.memory_bits
    steps, registers = policy_steps(agent) if values > 1 else None, list(range(values))
    if steps is not None and values > 4:
        registers = sorted(
            steps["register"]
            .value_counts()
            .sort_index()
            .nlargest(MOST_REGISTER_VALUES)
            .index
        )
    with maze_figure(title, [agent.maze] * len(registers), 0.55, legend_columns=3) as (
        figure,
        all_axes,
    ):
        for axes, register in zip(all_axes, registers, strict=True):
            draw_policy(axes, agent, register, steps)
    return figure, pd.concat(
        [agent.policy(k).assign(register=k) for k in registers], ignore_index=True
    )


def walk_figure(agent: Agent, steps: pd.DataFrame) -> Figure:
    with maze_figure("", [agent.maze], 0.55) as (figure, (axes,)):
        draw_walk(axes, agent, steps)
    return figure


def maze_figure(
    title: str, shown: Sequence[Maze], cell_inches: float = 0.4, legend_columns: int = 5
) -> AbstractContextManager[tuple[Figure, list[Axes]]]:
    """As `new_figure`, with a panel for each maze."""
    width, height = (
        max(len(maze.rows[0]) for maze in shown),
        max(len(maze.rows) for maze in shown),
    )
    columns = min(
        len(shown),
        max(1, (48 if len(shown) == 5 else 32) // width),
        5 if len(shown) == 5 else 4,
    )
    columns = 2 if columns == 3 and len(shown) == 4 else columns
    rows = -(-len(shown) // columns)
    scale = min(cell_inches, 9.5 / (columns * width), 5 / height)
    size = (max(8, scale * columns * width + 0.8), rows * (scale * height + 0.5) + 0.8)
    return new_figure(title, len(shown), size, rows, legend_columns)


def _side_by_side(
    title: str,
    panels: Mapping[str, Results],
    draw: Callable[[Axes, Results], pd.DataFrame],
    sharey: bool,
) -> tuple[Figure, pd.DataFrame]:
    size, tables = (8 if len(panels) == 1 else 10, 3.9), []
    with new_figure(title, len(panels), size, sharey=sharey) as (figure, all_axes):
        for axes, (panel, results) in zip(all_axes, panels.items(), strict=True):
            axes.set_title(panel)
            axes.grid(axis="y")
            tables.append(draw(axes, results).assign(panel=panel))
    return figure, pd.concat(tables, ignore_index=True)
