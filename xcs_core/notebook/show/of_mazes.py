"""Pictures of mazes, and of what a learner does in them, side by side and with their numbers."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ...mazes import MOVES, Cell, Maze, aliased_cells, yardstick
from ...plots.figures import maze_figure, policy_figure
from ...plots.grids import draw_heat, draw_slip, plot_maze
from ...plots.policies import draw_moves, plot_walk
from ...plots.style import new_figure
from ...results.agent import Agent
from ...results.bootstrap import Floats
from .of_anything import listing, percent, show_figure, show_table

MOST_ROWS_DESCRIBED = 20


def mazes(name: str, title: str, *shown: Maze, labels: Sequence[str] = ()) -> None:
    """Mazes side by side. Cells that look alike share a letter, ringed where they need different moves."""
    labels = labels or [maze.name for maze in shown]
    with maze_figure(title, shown) as (figure, all_axes):
        for axes, maze, label in zip(all_axes, shown, labels, strict=True):
            plot_maze(maze, axes).set_title(
                "" if len(shown) == 1 and label in title else label
            )
    rows = [
        {
            "maze": label,
            "empty cells": len(maze.cells),
            "distinct inputs": len(set(maze.inputs)),
            "aliased cells": sum(map(len, aliased_cells(maze))),
            "slippery cells": int(np.count_nonzero(maze.slips)),
            f"{yardstick(maze)[0]}, in steps": yardstick(maze)[1],
        }
        for maze, label in zip(shown, labels, strict=True)
    ]
    grids = " ".join(
        f"{row['maze']} has {row['empty cells']} empty cells: {row['aliased cells']} aliased and "
        f"{row['slippery cells']} slippery. Its rows are {' '.join(maze.rows[:MOST_ROWS_DESCRIBED])}."
        for row, maze in zip(rows, shown, strict=True)
    )
    show_figure(
        name, figure, pd.DataFrame(rows), f"{grids} F is food, and a dot an empty cell."
    )
    show_table(rows, digits=4)


def slip_model(
    name: str, title: str, slips: Mapping[str, float | tuple[float, str]]
) -> None:
    """Where a move to the north ends, on floors with these slips, or pairs of a slip and its model."""
    rows = []
    with new_figure(title, len(slips), (8, 2.9)) as (figure, all_axes):
        for axes, (label, floor) in zip(all_axes, slips.items(), strict=True):
            chances = (
                draw_slip(axes, *floor)
                if isinstance(floor, tuple)
                else draw_slip(axes, floor)
            )
            axes.set_title(label)
            rows += [
                {"floor": label, "reaches": move, "probability": chances[move]}
                for move in chances
            ]
    listed = listing(pd.DataFrame(rows), ["floor", "reaches"], "probability")
    show_figure(
        name,
        figure,
        pd.DataFrame(rows),
        f"Arrows with the chance of each direction: {listed}.",
    )


def heat(
    name: str, title: str, maze: Maze, panels: Mapping[str, Floats], digits: int = 0
) -> None:
    """A number in each cell, on one colour scale. Slippery cells are outlined."""
    panels = {label: np.asarray(values) for label, values in panels.items()}
    numbers = pd.DataFrame(maze.cells, columns=["row", "column"]).assign(**panels)
    top = float(numbers[list(panels)].max().max()) or 1.0
    with maze_figure(title, [maze] * len(panels), 0.5) as (figure, all_axes):
        for axes, (label, values) in zip(all_axes, panels.items(), strict=True):
            draw_heat(axes, maze, values, top, digits)
            axes.set_title(label)
    slippery = np.array(maze.slips) > 0
    peaks = "; ".join(
        f"{label}: {values.max():.{digits}f} in cell {maze.cells[values.argmax()]}"
        for label, values in panels.items()
    )
    show_figure(
        name,
        figure,
        numbers,
        f"{maze.name} with a number in each cell. The largest are {peaks}.",
    )
    groups = {"slippery cells": slippery, "other cells": ~slippery}
    groups = groups if slippery.any() else {"all cells": ~slippery}
    show_table(
        {
            "mean over": group,
            **{label: float(values[chosen].mean()) for label, values in panels.items()},
        }
        for group, chosen in groups.items()
    )


def moves(
    name: str, title: str, maze: Maze, panels: Mapping[str, pd.DataFrame]
) -> None:
    """From tables with row, column and action: an arrow per move, as large as its share in that cell."""
    tables = []
    with maze_figure(title, [maze] * len(panels), 0.65) as (figure, all_axes):
        for axes, (label, steps) in zip(all_axes, panels.items(), strict=True):
            tables.append(draw_moves(axes, maze, steps).assign(panel=label))
            axes.set_title(label)
    numbers = pd.concat(tables, ignore_index=True)
    commonest = numbers.loc[
        numbers.groupby(["panel", "row", "column"], sort=False)["share"].idxmax()
    ]
    listed = " ".join(
        f"{label}: {_moves_in_words(each)}."
        for label, each in commonest.groupby("panel")
    )
    show_figure(
        name,
        figure,
        numbers,
        f"The commonest move in each cell of {maze.name}, for {listed}",
    )
    wide = numbers.pivot_table(
        "share", ["panel", "row", "column"], "action", fill_value=0, sort=False
    )
    aliased = [cell for group in aliased_cells(maze) for cell in group]
    show_table(
        {
            "": key[0],
            "cell": str(key[1:]),
            **{move: percent(shares.get(move, 0)) for move in MOVES},
        }
        for key, shares in zip(wide.index, wide.to_dict("records"), strict=True)
        if key[1:] in aliased
    )


def policy(name: str, title: str, agent: Agent) -> None:
    """The best action in each cell, once for each value of the register."""
    figure, numbers = policy_figure(title, agent)
    listed = " ".join(
        f"With register {register}: " * bool(agent.learner.memory_bits)
        + f"{_moves_in_words(each)}."
        for register, each in numbers.groupby("register")
    )
    show_figure(
        name,
        figure,
        numbers,
        f"The best move in each cell of {agent.maze.name}. {listed}",
    )


def walks(name: str, title: str, agent: Agent, *starts: Cell) -> None:
    """A walk from each cell, with its steps numbered, and the register at each."""
    tables = []
    with maze_figure(title, [agent.maze] * len(starts), 0.6) as (figure, all_axes):
        for axes, start in zip(all_axes, starts, strict=True):
            plot_walk(agent, start, axes, max_steps=15)
            steps = agent.walk(start, max_steps=15)
            tables.append(
                pd.DataFrame({"start": str(start), "step": steps.index + 1}).join(steps)
            )
    table = pd.concat(tables, ignore_index=True)
    listed = " ".join(f"One goes {_moves_in_words(each)}." for each in tables)
    show_figure(name, figure, table, f"Walks in {agent.maze.name}. {listed}")
    if getattr(agent.learner, "register", None) == "digest":
        table = table.drop(columns="internal_action")
    if "register" in table:
        table["register"] = [
            f"{value:0{agent.learner.memory_bits}b}" for value in table["register"]
        ]
    show_table(table)


def _moves_in_words(table: pd.DataFrame) -> str:
    moves = (
        table[["row", "column", "action"]]
        .head(2 * MOST_ROWS_DESCRIBED)
        .itertuples(index=False)
    )
    return ", ".join(f"{move} from ({row}, {column})" for row, column, move in moves)
