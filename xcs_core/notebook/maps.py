"""Pictures of mazes, and of what a learner does in them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from ..agent import Agent
from ..mazes import MOVES, OFFSETS, Cell, Maze, aliased_cells, look_alikes
from ..replication.measures import policy_steps
from ..results import Floats
from .charts import yardstick
from .output import percent, show_figure, show_table
from .style import BLUE, GREEN, GREY, PALE, VERMILION, new_figure, styled

FLOOR_WALL_FOOD = ListedColormap(["white", "#4D5560", GREEN, "#C9CED6"])
MOST_LABELLED_CELLS = 500
MOST_REGISTER_VALUES = 8


@styled
def mazes(name: str, title: str, *shown: Maze, labels: Sequence[str] = ()) -> None:
    """Mazes side by side. Cells that look alike share a letter, ringed where they need different moves."""
    figure, all_axes = _maze_figure(title, shown)
    rows = []
    for axes, maze, label in zip(all_axes, shown, labels or [maze.name for maze in shown], strict=True):
        _draw_grid(axes, maze, "" if len(shown) == 1 and label in title else label)
        conflicting = {cell for group in aliased_cells(maze) for cell in group}
        for number, group in enumerate(look_alikes(maze) if len(maze.cells) < MOST_LABELLED_CELLS else ()):
            for row, column in group:
                colour = VERMILION if (row, column) in conflicting else GREY
                letter = chr(ord("a") + number) if number < 26 else str(number)
                axes.text(column, row, letter, color=colour, ha="center", va="center")
                if (row, column) in conflicting:
                    axes.add_patch(Circle((column, row), 0.38, fill=False, color=colour, linestyle="--"))
        kind, best = yardstick(maze)
        rows.append(
            {
                "maze": label,
                "empty cells": len(maze.cells),
                "distinct inputs": len(set(maze.inputs)),
                "aliased cells": len(conflicting),
                "slippery cells": int(np.count_nonzero(maze.slips)),
                f"{kind}, in steps": best,
            }
        )
    show_figure(name, figure, pd.DataFrame(rows))
    show_table(rows, digits=4)


@styled
def slip_model(name: str, title: str, slips: Mapping[str, float]) -> None:
    """Where a move to the north ends, on floors with these slips."""
    figure, all_axes = new_figure(title, len(slips), (8, 2.6))
    rows = []
    for axes, (label, slip) in zip(all_axes, slips.items(), strict=True):
        axes.set(title=label, xlim=(-1.55, 1.55), ylim=(0.55, -1.55), aspect="equal")
        axes.set_axis_off()
        axes.add_patch(
            Rectangle((-0.5, -0.5), 1, 1, facecolor="#C9CED6" if slip else "white", edgecolor=GREY)
        )
        for column, move, chance in ((-1, "NW", slip / 2), (0, "N", 1 - slip), (1, "NE", slip / 2)):
            axes.add_patch(Rectangle((column - 0.5, -1.5), 1, 1, fill=False, edgecolor=GREY))
            axes.text(column, -1.15, f"{chance:g}", ha="center", va="center")
            _arrow(axes, (0, 0), move, 0.85, BLUE, 6 * chance)
            rows.append({"floor": label, "reaches": move, "probability": chance})
    show_figure(name, figure, pd.DataFrame(rows))


@styled
def heat(name: str, title: str, maze: Maze, panels: Mapping[str, Floats], digits: int = 0) -> None:
    """A number in each cell, on one colour scale. Slippery cells are outlined."""
    figure, all_axes = _maze_figure(title, [maze] * len(panels), cell_inches=0.5)
    numbers = pd.DataFrame(maze.cells, columns=["row", "column"]).assign(**panels)
    top = float(numbers[list(panels)].max().max()) or 1.0
    for axes, (label, values) in zip(all_axes, panels.items(), strict=True):
        _draw_grid(axes, maze, label)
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
    show_figure(name, figure, numbers)
    slippery = np.array(maze.slips) > 0
    groups = (
        {"slippery cells": slippery, "other cells": ~slippery} if slippery.any() else {"all cells": ~slippery}
    )
    show_table(
        {"mean over": group, **{label: float(values[chosen].mean()) for label, values in panels.items()}}
        for group, chosen in groups.items()
    )


@styled
def vector_field(name: str, title: str, maze: Maze, panels: Mapping[str, pd.DataFrame]) -> None:
    """From recorded steps: an arrow per move, as long and thick as its share of the moves from that cell."""
    figure, all_axes = _maze_figure(title, [maze] * len(panels), cell_inches=0.65)
    tables = []
    for axes, (label, steps) in zip(all_axes, panels.items(), strict=True):
        _draw_grid(axes, maze, label)
        counts = steps.groupby(["row", "column"])["action"].value_counts(normalize=True, sort=False)
        shares = counts.sort_index().rename("share").reset_index()
        for row, column, move, share in shares.itertuples(index=False):
            if share >= 0.02:
                _arrow(axes, (row, column), move, 0.2 + 0.45 * share**0.7, VERMILION, 0.3 + 4 * share)
        tables.append(shares.assign(panel=label))
    numbers = pd.concat(tables, ignore_index=True)
    show_figure(name, figure, numbers)
    wide = numbers.pivot_table("share", ["panel", "row", "column"], "action", fill_value=0, sort=False)
    aliased = [cell for group in aliased_cells(maze) for cell in group]
    show_table(
        {"": key[0], "cell": str(key[1:]), **{move: percent(shares.get(move, 0)) for move in MOVES}}
        for key, shares in zip(wide.index, wide.to_dict("records"), strict=True)
        if key[1:] in aliased
    )


def policy(name: str, title: str, agent: Agent) -> None:
    """The best action in each cell, once for each value of the register."""
    show_figure(name, *draw_policy(title, agent))


@styled
def draw_policy(title: str, agent: Agent) -> tuple[Figure, pd.DataFrame]:
    bits, steps = agent.learner.memory_bits, policy_steps(agent)
    reached = set(zip(steps["row"], steps["column"], steps["register"], strict=True))
    in_use = steps["register"].value_counts().sort_index().nlargest(MOST_REGISTER_VALUES).index
    registers = list(range(2**bits)) if 2**bits <= 4 else sorted(in_use)
    figure, all_axes = _maze_figure(title, [agent.maze] * len(registers), cell_inches=0.55)
    tables = []
    for axes, register in zip(all_axes, registers, strict=False):
        _draw_grid(axes, agent.maze, f"register {register:0{bits}b}" if bits else "")
        table = agent.policy(register).assign(register=register)
        for step in table.to_dict("records"):
            cell = (step["row"], step["column"])
            colour = BLUE if (*cell, register) in reached else PALE
            _arrow(axes, cell, step["action"], 0.42, colour, 1.6)
            if colour == BLUE and step.get("internal_action", "").strip("#"):
                axes.text(
                    cell[1] - 0.46, cell[0] + 0.44, step["internal_action"], fontsize=7, color=VERMILION
                )
        tables.append(table)
    return figure, pd.concat(tables, ignore_index=True)


def walk(name: str, title: str, agent: Agent, start: Cell) -> None:
    """One walk, with its steps numbered, and the register at each."""
    steps = agent.walk(start, max_steps=15)
    show_figure(name, draw_walk(title, agent.maze, steps), steps)
    table = steps.rename_axis("step").reset_index()
    table["step"] += 1
    if getattr(agent.learner, "register", None) == "digest":
        table = table.drop(columns="internal_action")
    if "register" in table:
        table["register"] = [f"{value:0{agent.learner.memory_bits}b}" for value in table["register"]]
    show_table(table)


@styled
def draw_walk(title: str, maze: Maze, steps: pd.DataFrame) -> Figure:
    figure, (axes,) = _maze_figure(title, [maze], cell_inches=0.5)
    _draw_grid(axes, maze, "")
    latest = {}
    for number, (row, column, move) in enumerate(steps[["row", "column", "action"]].to_numpy(), start=1):
        _arrow(axes, (row, column), move, 0.72 * float(np.hypot(*_offset(move))), BLUE, 1.6)
        latest[row, column] = number
    for (row, column), number in latest.items():
        axes.add_patch(
            Circle((column, row), 0.27, color=VERMILION if number == len(steps) else BLUE, zorder=4)
        )
        axes.text(column, row, str(number), color="white", ha="center", va="center", fontsize=8, zorder=5)
    return figure


def _maze_figure(title: str, shown: Sequence[Maze], cell_inches: float = 0.4) -> tuple[Figure, list[Axes]]:
    columns = len(shown) if len(shown) <= 5 else 4
    rows = -(-len(shown) // columns)
    width, height = max(len(maze.rows[0]) for maze in shown), max(len(maze.rows) for maze in shown)
    scale = min(cell_inches, 9 / (columns * width), 4.2 / height)
    size = (max(8, scale * columns * width + 1), rows * (scale * height + 0.5) + 0.4)
    figure, all_axes = new_figure(title, columns, size, rows)
    for axes in all_axes[len(shown) :]:
        axes.set_axis_off()
    return figure, list(all_axes[: len(shown)])


def _draw_grid(axes: Axes, maze: Maze, title: str) -> None:
    kinds = np.array(
        [[0 if symbol == "." else 2 if symbol in "FG" else 1 for symbol in row] for row in maze.rows]
    )
    for cell, slip in zip(maze.cells, maze.slips, strict=True):
        kinds[cell] = 3 * (slip > 0)
    height, width = kinds.shape
    edges = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    axes.pcolormesh(*edges, kinds, cmap=FLOOR_WALL_FOOD, vmin=0, vmax=3, edgecolor="#A9AFB8", linewidth=0.4)
    for row, column in np.argwhere(kinds == 2)[:MOST_LABELLED_CELLS]:
        axes.text(column, row, "F", color="white", fontweight="bold", ha="center", va="center")
    axes.set(title=title, aspect="equal", xlim=(-0.53, width - 0.47), ylim=(height - 0.47, -0.53))
    axes.set(xticks=range(0, width, width // 16 + 1), yticks=range(0, height, height // 16 + 1))
    axes.tick_params(length=0, labelsize=7.5, labelcolor=GREY)
    axes.spines[:].set_visible(False)


def _offset(move: str) -> tuple[int, int]:
    return OFFSETS[MOVES.index(move)] if move in MOVES else (0, 0)


def _arrow(axes: Axes, cell: Cell, move: str, length: float, colour: str, width: float) -> None:
    if move not in MOVES:
        axes.add_patch(Circle(cell[::-1], 0.12, fill=False, color=colour, linewidth=width))
    elif width > 0:
        down, right = length * np.array(_offset(move)) / np.hypot(*_offset(move))
        arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": width, "shrinkA": 0, "shrinkB": 0}
        arrow["mutation_scale"] = min(4 + 4 * width, 12)
        axes.annotate(
            "", (cell[1] + right, cell[0] + down), cell[::-1], arrowprops=arrow, annotation_clip=False
        )
