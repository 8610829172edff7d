"""Pictures of mazes, and of what a learner does in them, side by side and with their numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..mazes import MOVES, OFFSETS, Cell, Maze, aliased_cells, picture, yardstick
from ..mazes.solvers import TURNS
from ..plots import policies
from ..plots.grids import draw_arrows, draw_rings, explain, grid_axes, plot_maze
from ..plots.style import BLUE, GREY, VERMILION, new_figure, shared_legend, styled
from ..runs.bootstrap import Floats
from ..runs.measures import policy_steps
from ..runs.results import Agent
from .output import listing, percent, show_figure, show_table

MOST_REGISTER_VALUES, MOST_ROWS_DESCRIBED = 8, 20


@styled
def mazes(name: str, title: str, *shown: Maze, labels: Sequence[str] = ()) -> None:
    """Mazes side by side. Cells that look alike share a letter, ringed where they need different moves."""
    figure, all_axes = _maze_figure(title, shown)
    rows = []
    for axes, maze, label in zip(all_axes, shown, labels or [maze.name for maze in shown], strict=True):
        plot_maze(maze, axes).set_title("" if len(shown) == 1 and label in title else label)
        kind, best = yardstick(maze)
        rows.append(
            {
                "maze": label,
                "empty cells": len(maze.cells),
                "distinct inputs": len(set(maze.inputs)),
                "aliased cells": sum(map(len, aliased_cells(maze))),
                "slippery cells": int(np.count_nonzero(maze.slips)),
                f"{kind}, in steps": best,
            }
        )
    shared_legend(figure, all_axes)
    grids = " ".join(
        f"{row['maze']} has {row['empty cells']} empty cells: {row['aliased cells']} aliased and "
        f"{row['slippery cells']} slippery. Its rows are {' '.join(maze.rows[:MOST_ROWS_DESCRIBED])}."
        for row, maze in zip(rows, shown, strict=True)
    )
    show_figure(name, figure, pd.DataFrame(rows), f"{grids} F is food, and a dot an empty cell.")
    show_table(rows, digits=4)


@styled
def slip_model(name: str, title: str, slips: Mapping[str, float | tuple[float, str]]) -> None:
    """Where a move to the north ends, on floors with these slips, or pairs of a slip and its model."""
    figure, all_axes = new_figure(title, len(slips), (8, 2.9))
    rows = []
    for axes, (label, floor) in zip(all_axes, slips.items(), strict=True):
        slip, model = floor if isinstance(floor, tuple) else (floor, "turn")
        chances = np.bincount(np.mod(TURNS[model], 8), minlength=8) * slip / len(TURNS[model])
        chances[0] += 1 - slip
        axes.set(title=label, xlim=(-1.55, 1.55), ylim=(1.55, -1.55), aspect="equal")
        axes.set_axis_off()
        colour = picture.COLOURS[picture.SLIPPERY if slip else picture.FLOOR]
        axes.add_patch(Rectangle((-0.5, -0.5), 1, 1, facecolor=colour, edgecolor=GREY))
        for move, (down, right), chance in zip(MOVES, OFFSETS, chances, strict=True):
            axes.add_patch(Rectangle((right - 0.5, down - 0.5), 1, 1, fill=False, edgecolor=GREY))
            if chance:
                axes.text(
                    right, 1.15 * down - 0.25 * (down == 0), f"{chance:.3g}", ha="center", va="center", size=8
                )
                draw_arrows(axes, [(0, 0)], [move], BLUE, 0.85, 0.02 + 0.1 * chance)
                rows.append({"floor": label, "reaches": move, "probability": chance})
    listed = listing(pd.DataFrame(rows), ["floor", "reaches"], "probability")
    show_figure(name, figure, pd.DataFrame(rows), f"Arrows with the chance of each direction: {listed}.")


@styled
def heat(name: str, title: str, maze: Maze, panels: Mapping[str, Floats], digits: int = 0) -> None:
    """A number in each cell, on one colour scale. Slippery cells are outlined."""
    figure, all_axes = _maze_figure(title, [maze] * len(panels), cell_inches=0.5)
    panels = {label: np.asarray(values) for label, values in panels.items()}
    numbers = pd.DataFrame(maze.cells, columns=["row", "column"]).assign(**panels)
    top = float(numbers[list(panels)].max().max()) or 1.0
    for axes, (label, values) in zip(all_axes, panels.items(), strict=True):
        grid_axes(axes, maze.with_slip(0)).set_title(label)
        for (row, column), value, slip in zip(maze.cells, values, maze.slips, strict=True):
            corner, depth = (column - 0.5, row - 0.5), float(np.nan_to_num(max(value, 0) / top))
            axes.add_patch(
                Rectangle(corner, 1, 1, facecolor=(1 - 0.7 * depth, 1 - 0.35 * depth, 1 - 0.1 * depth))
            )
            if slip:
                axes.add_patch(
                    Rectangle(corner, 1, 1, fill=False, edgecolor=VERMILION, linewidth=2, zorder=3)
                )
            axes.text(column, row, f"{value:z.{digits}f}", ha="center", va="center", fontsize=8.5)
    slippery = np.array(maze.slips) > 0
    if slippery.any():
        explain(
            all_axes[0], "slippery cell", marker="s", color=VERMILION, fillstyle="none", markeredgewidth=2
        )
    shared_legend(figure, all_axes)
    peaks = "; ".join(
        f"{label}: {values.max():.{digits}f} in cell {maze.cells[values.argmax()]}"
        for label, values in panels.items()
    )
    show_figure(name, figure, numbers, f"{maze.name} with a number in each cell. The largest are {peaks}.")
    groups = (
        {"slippery cells": slippery, "other cells": ~slippery} if slippery.any() else {"all cells": ~slippery}
    )
    show_table(
        {"mean over": group, **{label: float(values[chosen].mean()) for label, values in panels.items()}}
        for group, chosen in groups.items()
    )


@styled
def moves(name: str, title: str, maze: Maze, panels: Mapping[str, pd.DataFrame]) -> None:
    """From tables with row, column and action: an arrow per move, as large as its share in that cell."""
    figure, all_axes = _maze_figure(title, [maze] * len(panels), cell_inches=0.65)
    tables = []
    for axes, (label, steps) in zip(all_axes, panels.items(), strict=True):
        grid_axes(axes, maze).set_title(label)
        draw_rings(axes, maze)
        counts = steps.groupby(["row", "column"])["action"].value_counts(normalize=True, sort=False)
        shares = counts.sort_index().rename("share").reset_index()
        for row, column, move, share in shares[shares["share"] >= 0.02].itertuples(index=False):
            draw_arrows(axes, [(row, column)], [move], BLUE, 0.2 + 0.45 * share**0.7, 0.012 + 0.08 * share)
        explain(axes, "a move, as large as its share", glyph="→", color=BLUE, markersize=12)
        tables.append(shares.assign(panel=label))
    shared_legend(figure, all_axes)
    numbers = pd.concat(tables, ignore_index=True)
    commonest = numbers.loc[numbers.groupby(["panel", "row", "column"], sort=False)["share"].idxmax()]
    listed = " ".join(f"{label}: {_moves_in_words(each)}." for label, each in commonest.groupby("panel"))
    show_figure(
        name, figure, numbers, f"{maze.name} with arrows. The commonest move in each cell, for {listed}"
    )
    wide = numbers.pivot_table("share", ["panel", "row", "column"], "action", fill_value=0, sort=False)
    aliased = [cell for group in aliased_cells(maze) for cell in group]
    show_table(
        {"": key[0], "cell": str(key[1:]), **{move: percent(shares.get(move, 0)) for move in MOVES}}
        for key, shares in zip(wide.index, wide.to_dict("records"), strict=True)
        if key[1:] in aliased
    )


def policy(name: str, title: str, agent: Agent) -> None:
    """The best action in each cell, once for each value of the register."""
    figure, numbers = draw_policy(title, agent)
    listed = " ".join(
        f"With register {register}: " * bool(agent.learner.memory_bits) + f"{_moves_in_words(each)}."
        for register, each in numbers.groupby("register")
    )
    show_figure(
        name, figure, numbers, f"{agent.maze.name} with an arrow for the best move in each cell. {listed}"
    )


@styled
def draw_policy(title: str, agent: Agent) -> tuple[Figure, pd.DataFrame]:
    values = 2**agent.learner.memory_bits
    steps, registers = policy_steps(agent) if values > 1 else None, list(range(values))
    if steps is not None and values > 4:
        registers = sorted(steps["register"].value_counts().sort_index().nlargest(MOST_REGISTER_VALUES).index)
    figure, all_axes = _maze_figure(title, [agent.maze] * len(registers), cell_inches=0.55)
    for axes, register in zip(all_axes, registers, strict=True):
        policies.draw_policy(axes, agent, register, steps)
    shared_legend(figure, all_axes, columns=3)
    return figure, pd.concat(
        [agent.policy(each).assign(register=each) for each in registers], ignore_index=True
    )


@styled
def walks(name: str, title: str, agent: Agent, *starts: Cell) -> None:
    """A walk from each cell, with its steps numbered, and the register at each."""
    figure, all_axes = _maze_figure(title, [agent.maze] * len(starts), cell_inches=0.6)
    tables = []
    for axes, start in zip(all_axes, starts, strict=True):
        policies.plot_walk(agent, start, axes, max_steps=15)
        steps = agent.walk(start, max_steps=15)
        tables.append(pd.DataFrame({"start": str(start), "step": steps.index + 1, **steps.to_dict("series")}))
    shared_legend(figure, all_axes)
    table = pd.concat(tables, ignore_index=True)
    listed = " ".join(f"One goes {_moves_in_words(each)}." for each in tables)
    show_figure(name, figure, table, f"Walks in {agent.maze.name}. {listed}")
    if getattr(agent.learner, "register", None) == "digest":
        table = table.drop(columns="internal_action")
    if "register" in table:
        table["register"] = [f"{value:0{agent.learner.memory_bits}b}" for value in table["register"]]
    show_table(table)


@styled
def draw_walk(agent: Agent, steps: pd.DataFrame) -> Figure:
    figure, all_axes = _maze_figure("", [agent.maze], cell_inches=0.55)
    policies.draw_walk(all_axes[0], agent, steps)
    shared_legend(figure, all_axes)
    return figure


vector_field, walk = moves, walks  # their names in the notebooks of 1.0


def _moves_in_words(table: pd.DataFrame) -> str:
    moves = table[["row", "column", "action"]].head(2 * MOST_ROWS_DESCRIBED).itertuples(index=False)
    return ", ".join(f"{move} from ({row}, {column})" for row, column, move in moves)


def _maze_figure(title: str, shown: Sequence[Maze], cell_inches: float = 0.4) -> tuple[Figure, list[Axes]]:
    width, height = max(len(maze.rows[0]) for maze in shown), max(len(maze.rows) for maze in shown)
    columns = min(len(shown), max(1, (48 if len(shown) == 5 else 32) // width), 5 if len(shown) == 5 else 4)
    columns = 2 if columns == 3 and len(shown) == 4 else columns
    rows = -(-len(shown) // columns)
    scale = min(cell_inches, 9.5 / (columns * width), 5 / height)
    size = (max(8, scale * columns * width + 0.8), rows * (scale * height + 0.5) + 0.8)
    figure, all_axes = new_figure(title, columns, size, rows)
    for axes in all_axes[len(shown) :]:
        axes.set_axis_off()
    return figure, list(all_axes[: len(shown)])
