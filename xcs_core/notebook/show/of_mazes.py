"""Pictures of mazes, and of what a learner does in them, with their numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...mazes import MOVES, Cell, Maze, aliased_cells, yardstick
from ...plots.figures import maze_figure, policy_figure
from ...plots.grids import draw_heat, draw_slip, plot_maze
from ...plots.policies import draw_moves, plot_walk
from ...plots.style import new_figure
from ...results.agent import Agent
from ...results.bootstrap import Floats
from ...results.capping import percent
from .of_anything import listing, show_figure, show_table

MOST_ROWS_DESCRIBED = 20
MOST_MOVES_DESCRIBED = 40
LONGEST_WALK = 15


def mazes(name: str, title: str, *shown: Maze, labels: Sequence[str] = ()) -> None:
    """Show mazes side by side, as `plot_maze` draws them, with their optima.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        shown: the mazes.
        labels: one for each maze. By default their names.
    """
    labels = labels or [maze.name for maze in shown]
    rows = []
    sentences = []
    with maze_figure(title, shown) as (figure, all_axes):
        for axes, maze, label in zip(all_axes, shown, labels, strict=True):
            plot_maze(maze, axes)
            axes.set_title("" if len(shown) == 1 and label in title else label)
            facts = _facts(maze)
            rows.append({"maze": label, **facts})
            sentences.append(
                f"{label} has {len(maze.cells)} empty cells: {facts['aliased cells']} "
                f"aliased and {facts['slippery cells']} slippery. "
                f"Its rows are {' '.join(maze.rows[:MOST_ROWS_DESCRIBED])}."
            )
    sentences.append("F is food, and a dot an empty cell.")
    show_figure(name, figure, pd.DataFrame(rows), " ".join(sentences))
    show_table(rows, digits=4)


def slip_model(
    name: str, title: str, slips: Mapping[str, float | tuple[float, str]]
) -> None:
    """Show where a move to the north ends.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        slips: by label, a slip, or a slip and its model.
    """
    rows = []
    with new_figure(title, len(slips), (8, 2.9)) as (figure, all_axes):
        for axes, (label, floor) in zip(all_axes, slips.items(), strict=True):
            slip, model = floor if isinstance(floor, tuple) else (floor, "turn")
            axes.set_title(label)
            for move, chance in draw_slip(axes, slip, model).items():
                rows.append({"floor": label, "reaches": move, "probability": chance})
    numbers = pd.DataFrame(rows)
    listed = listing(numbers, ["floor", "reaches"], "probability")
    description = f"Arrows with the chance of each direction: {listed}."
    show_figure(name, figure, numbers, description)


def heat(
    name: str, title: str, maze: Maze, panels: Mapping[str, Floats], digits: int = 0
) -> None:
    """Show a number in each cell, on one colour scale. Slippery cells are outlined.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        maze: the maze.
        panels: by label, a number for each of `maze.cells`.
        digits: after the decimal point.
    """
    values = pd.DataFrame({label: np.asarray(each) for label, each in panels.items()})
    top = float(values.max().max()) or 1.0
    peaks = []
    with maze_figure(title, [maze] * len(panels), 0.5) as (figure, all_axes):
        for axes, label in zip(all_axes, panels, strict=True):
            panel = values[label].to_numpy()
            draw_heat(axes, maze, panel, top, digits)
            axes.set_title(label)
            peak = maze.cells[panel.argmax()]
            peaks.append(f"{label}: {panel.max():.{digits}f} in cell {peak}")
    cells = pd.DataFrame(maze.cells, columns=["row", "column"])
    description = (
        f"{maze.name} with a number in each cell. The largest are {'; '.join(peaks)}."
    )
    show_figure(name, figure, pd.concat([cells, values], axis=1), description)

    others = "other cells" if any(maze.slips) else "all cells"
    groups = np.where(maze.slips, "slippery cells", others)
    means = values.groupby(groups).mean().sort_index(ascending=False)
    show_table(means.reset_index(names="mean over"))


def moves(
    name: str, title: str, maze: Maze, panels: Mapping[str, pd.DataFrame]
) -> None:
    """Show each move's share in each cell.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        maze: the maze.
        panels: by label, tables with the columns `row`, `column` and `action`.
    """
    aliased = sorted(cell for group in aliased_cells(maze) for cell in group)
    tables = []
    sentences = []
    rows = []
    with maze_figure(title, [maze] * len(panels), 0.65) as (figure, all_axes):
        for axes, (label, steps) in zip(all_axes, panels.items(), strict=True):
            shares = draw_moves(axes, maze, steps)
            axes.set_title(label)
            tables.append(shares.assign(panel=label))
            by_cell = shares.groupby(["row", "column"])
            commonest = shares.loc[by_cell["share"].idxmax()]
            sentences.append(f"{label}: {_moves_in_words(commonest)}.")
            for cell, taken in by_cell:
                if cell in aliased:
                    share = taken.set_index("action")["share"]
                    listed = {move: percent(share.get(move, 0)) for move in MOVES}
                    rows.append({"": label, "cell": "({}, {})".format(*cell), **listed})
    description = f"The commonest move in each cell of {maze.name}, for"
    numbers = pd.concat(tables, ignore_index=True)
    show_figure(name, figure, numbers, " ".join([description, *sentences]))
    show_table(rows)


def policy(name: str, title: str, agent: Agent) -> None:
    """Show the best action in each cell, once for each value of the register.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        agent: from `Result.agent`.
    """
    figure, numbers = policy_figure(title, agent)
    sentences = [f"The best move in each cell of {agent.maze.name}."]
    for register, table in numbers.groupby("register"):
        if agent.learner.memory_bits:
            sentences.append(f"With register {register}:")
        sentences.append(f"{_moves_in_words(table)}.")
    show_figure(name, figure, numbers, " ".join(sentences))


def walks(name: str, title: str, agent: Agent, *starts: Cell) -> None:
    """Show walks towards food, with their steps numbered and the register at each.

    Args:
        name: of the saved files, if XCS_CORE_OUTPUT names a folder.
        title: above the figure.
        agent: from `Result.agent`.
        starts: each walk's first cell.
    """
    tables = []
    sentences = [f"Walks in {agent.maze.name}."]
    with maze_figure(title, [agent._grid] * len(starts), 0.6) as (figure, all_axes):
        for axes, start in zip(all_axes, starts, strict=True):
            plot_walk(agent, start, axes, max_steps=LONGEST_WALK)
            steps = agent.walk(start, max_steps=LONGEST_WALK)
            numbered = pd.DataFrame({"start": str(start), "step": steps.index + 1})
            tables.append(numbered.join(steps))
            sentences.append(f"One goes {_moves_in_words(steps)}.")
    table = pd.concat(tables, ignore_index=True)
    show_figure(name, figure, table, " ".join(sentences))
    if agent.learner.register == "digest":
        table = table.drop(columns="internal_action")
    if "register" in table:
        bits = agent.learner.memory_bits
        table["register"] = [f"{value:0{bits}b}" for value in table["register"]]
    show_table(table)


def _facts(maze: Maze) -> dict[str, Any]:
    kind, steps = yardstick(maze)
    return {
        "empty cells": len(maze.cells),
        "distinct inputs": len(set(maze.inputs)),
        "aliased cells": sum(map(len, aliased_cells(maze))),
        "slippery cells": int(np.count_nonzero(maze.slips)),
        f"{kind}, in steps": steps,
    }


def _moves_in_words(table: pd.DataFrame) -> str:
    moves = table[["row", "column", "action"]].head(MOST_MOVES_DESCRIBED).to_numpy()
    return ", ".join(f"{move} from ({row}, {column})" for row, column, move in moves)
