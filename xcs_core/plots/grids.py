"""Mazes, and the marks that go on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Circle, Rectangle
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ..mazes import MOVES, OFFSETS, Cell, Maze, aliased_cells, look_alikes, picture
from ..mazes.maze import describe_slip, slippery_cells
from ..mazes.solvers import TURNS
from ..results.bootstrap import Floats
from .style import BLUE, GREY, VERMILION, axes_for, plain_text

MOST_LABELLED_CELLS = 500


@plain_text
def plot_maze(maze: Maze, ax: Axes | None = None) -> Axes:
    """A maze. Cells that look alike share a letter, which is ringed where they need different moves."""
    if not isinstance(maze, Maze):
        raise TypeError(
            f'maze must be something like load_maze("maze4"), not {maze!r:.80}.'
        )
    ax = grid_axes(ax, maze)
    aliased = draw_rings(ax, maze)
    groups = look_alikes(maze) if len(maze.cells) < MOST_LABELLED_CELLS else ()
    for number, group in enumerate(groups):
        letter = chr(ord("a") + number) if number < 26 else str(number)
        for row, column in group:
            colour = VERMILION if (row, column) in aliased else GREY
            ax.text(column, row, letter, color=colour, ha="center", va="center")
    if groups:
        explain(
            ax, "the same letter: the same input", glyph="a", color=GREY, markersize=6
        )
    ax.set_title(maze.name)
    return with_legend(ax)


def grid_axes(ax: Axes | None, maze: Maze) -> Axes:
    """The axes given, or new ones of the maze's shape, with its floor, obstacles and food drawn."""
    kinds = np.array(picture.cell_kinds(maze.rows, slippery_cells(maze)))
    height, width = kinds.shape
    inches = min(0.6, 9 / max(kinds.shape))
    ax = axes_for(ax, (max(5, inches * width + 1), inches * height + 2))
    edges = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    colours = ListedColormap(picture.COLOURS)
    ax.pcolormesh(
        *edges,
        kinds,
        cmap=colours,
        vmin=0,
        vmax=3,
        edgecolor=picture.GRID_LINES,
        linewidth=0.4,
    )
    for row, column in np.argwhere(kinds == picture.FOOD)[
        : MOST_LABELLED_CELLS * (inches > 0.2)
    ]:
        ax.text(
            column, row, "F", color="white", fontweight="bold", ha="center", va="center"
        )
    ax.set(aspect="equal", xlim=(-0.53, width - 0.47), ylim=(height - 0.47, -0.53))
    ax.set(
        xticks=range(0, width, width // 16 + 1),
        yticks=range(0, height, height // 16 + 1),
    )
    ax.tick_params(length=0, labelsize=7.5, labelcolor=GREY)
    ax.spines[:].set_visible(False)
    if any(maze.slips):
        slip = describe_slip(maze).partition(" in ")[0]
        explain(
            ax, slip, marker="s", color=picture.COLOURS[picture.SLIPPERY], markersize=11
        )
    return ax


def draw_heat(ax: Axes, maze: Maze, values: Floats, top: float, digits: int) -> None:
    """A number in each cell, darkest at `top`. Slippery cells are outlined."""
    grid_axes(ax, maze.with_slip(0))
    for (row, column), value, slip in zip(maze.cells, values, maze.slips, strict=True):
        corner, depth = (
            (column - 0.5, row - 0.5),
            float(np.nan_to_num(max(value, 0) / top)),
        )
        ax.add_patch(
            Rectangle(
                corner,
                1,
                1,
                facecolor=(1 - 0.7 * depth, 1 - 0.35 * depth, 1 - 0.1 * depth),
            )
        )
        if slip:
            ax.add_patch(
                Rectangle(
                    corner, 1, 1, fill=False, edgecolor=VERMILION, linewidth=2, zorder=3
                )
            )
        ax.text(
            column, row, f"{value:z.{digits}f}", ha="center", va="center", fontsize=8.5
        )
    if any(maze.slips):
        explain(
            ax,
            "slippery cell",
            marker="s",
            color=VERMILION,
            fillstyle="none",
            markeredgewidth=2,
        )


def draw_slip(ax: Axes, slip: float, model: str = "turn") -> dict[str, float]:
    """Where a move to the north ends. Returns the chance of each direction that it can take."""
    chances = (
        np.bincount(np.mod(TURNS[model], 8), minlength=8) * slip / len(TURNS[model])
    )
    chances[0] += 1 - slip
    ax.set(xlim=(-1.55, 1.55), ylim=(1.55, -1.55), aspect="equal")
    ax.set_axis_off()
    colour = picture.COLOURS[picture.SLIPPERY if slip else picture.FLOOR]
    ax.add_patch(Rectangle((-0.5, -0.5), 1, 1, facecolor=colour, edgecolor=GREY))
    for move, (down, right), chance in zip(MOVES, OFFSETS, chances, strict=True):
        ax.add_patch(
            Rectangle((right - 0.5, down - 0.5), 1, 1, fill=False, edgecolor=GREY)
        )
        if chance:
            y = 1.15 * down - 0.25 * (down == 0)
            ax.text(right, y, f"{chance:.3g}", ha="center", va="center", size=8)
            draw_arrows(ax, [(0, 0)], [move], BLUE, 0.85, 0.02 + 0.1 * chance)
    return {move: chance for move, chance in zip(MOVES, chances, strict=True) if chance}


def draw_rings(ax: Axes, maze: Maze) -> set[Cell]:
    """Ring the aliased cells, and return them."""
    few = len(maze.cells) < MOST_LABELLED_CELLS
    aliased = (
        {cell for group in aliased_cells(maze) for cell in group} if few else set()
    )
    for row, column in sorted(aliased):
        ax.add_patch(
            Circle((column, row), 0.45, fill=False, color=VERMILION, linewidth=0.9)
        )
    if aliased:
        explain(
            ax,
            "aliased cell",
            marker="o",
            color=VERMILION,
            fillstyle="none",
            markersize=11,
        )
    return aliased


def draw_arrows(
    ax: Axes,
    cells: Sequence[Any],
    moves: Sequence[str],
    colour: str,
    length: Any,
    width: float,
) -> None:
    """An arrow from each cell, with its length and width in cells. The null move is a dot."""
    if not len(cells):
        return
    rows, columns = np.transpose(cells)
    steps = np.array(
        [OFFSETS[MOVES.index(move)] if move in MOVES else (0, 0) for move in moves],
        float,
    )
    down, right = steps.T * length / np.maximum(np.hypot(*steps.T), 1)
    head: Any = {
        "headwidth": 3.6,
        "headlength": 3.6,
        "headaxislength": 3.2,
        "minlength": 3,
    }
    in_cells: Any = {"units": "x", "angles": "xy", "scale_units": "xy", "scale": 1}
    ax.quiver(columns, rows, right, down, color=colour, width=width, **head, **in_cells)


def explain(ax: Axes, label: str, glyph: str = "", **look: Any) -> None:
    """An entry in the legend for a kind of mark, shown by a marker or by a character."""
    if glyph:
        outline = TextPath((0, 0), glyph)
        centred = Affine2D().translate(
            *-outline.get_extents().get_points().mean(axis=0)
        )
        look |= {"marker": outline.transformed(centred), "markeredgewidth": 0.3}
    look.setdefault("markersize", 9)
    ax.plot([], [], linestyle="", label=label, **look)


def with_legend(ax: Axes) -> Axes:
    if ax.get_legend_handles_labels()[0]:
        ax.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, -0.07),
            frameon=False,
            fontsize="small",
        )
    return ax
