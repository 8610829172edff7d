"""Mazes, and the marks that go on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Circle, Rectangle
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ..checks import of_kind
from ..mazes import MOVES, OFFSETS, Cell, Maze, aliased_cells, look_alikes, picture
from ..mazes.maze import describe_slip, slippery_cells
from ..mazes.slipping import outcome_chances, outcome_moves
from ..results.bootstrap import Floats
from .style import BLUE, FONT_SIZE, GREY, VERMILION, axes_for

MOST_LABELLED_CELLS = 500
ARROW: dict[str, Any] = {
    "headwidth": 3.6,
    "headlength": 3.6,
    "headaxislength": 3.2,
    "minlength": 3,
    # Lengths and widths are in cells.
    "units": "x",
    "angles": "xy",
    "scale_units": "xy",
    "scale": 1,
}


def plot_maze(maze: Maze, ax: Axes | None = None) -> Axes:
    """Draw a maze. Cells with one input share a letter, and aliased ones are ringed.

    Args:
        maze: the maze.
        ax: Matplotlib axes to draw on. By default a new figure is made.

    Returns:
        The axes.
    """
    of_kind("maze", maze, Maze, 'load_maze("maze4")')
    ax = grid_axes(ax, maze)
    aliased = draw_rings(ax, maze)
    groups = look_alikes(maze) if len(maze.cells) < MOST_LABELLED_CELLS else ()
    for number, group in enumerate(groups):
        letter = chr(ord("a") + number) if number < 26 else str(number)
        for cell in group:
            write_in(ax, cell, letter, color=VERMILION if cell in aliased else GREY)
    if groups:
        explain(ax, "the same letter: the same input", "a", color=GREY, markersize=6)
    ax.set_title(maze.name, parse_math=False)
    return with_legend(ax)


def grid_axes(ax: Axes | None, maze: Maze) -> Axes:
    """The axes given, or new ones, with a maze's floor, obstacles and food drawn."""
    kinds = np.array(picture.cell_kinds(maze.rows, slippery_cells(maze)))
    height, width = kinds.shape
    inches = min(0.6, 9 / max(kinds.shape))
    ax = axes_for(ax, (max(5, inches * width + 1), inches * height + 2))
    ax.pcolormesh(
        np.arange(width + 1) - 0.5,
        np.arange(height + 1) - 0.5,
        kinds,
        cmap=ListedColormap(picture.COLOURS),
        vmin=0,
        vmax=3,
        edgecolor=picture.GRID_LINES,
        linewidth=0.4,
    )
    if inches > 0.2:  # or else a letter would not fit
        for cell in np.argwhere(kinds == picture.FOOD)[:MOST_LABELLED_CELLS]:
            write_in(ax, cell, "F", color="white", fontweight="bold")
    ax.set(aspect="equal", xlim=(-0.53, width - 0.47), ylim=(height - 0.47, -0.53))
    ax.set_xticks(range(0, width, width // 16 + 1))
    ax.set_yticks(range(0, height, height // 16 + 1))
    ax.tick_params(length=0, labelsize=7.5, labelcolor=GREY)
    ax.spines[:].set_visible(False)
    if any(maze.slips):
        slip, _, _ = describe_slip(maze).partition(" in ")
        colour = picture.COLOURS[picture.SLIPPERY]
        explain(ax, slip, marker="s", color=colour, markersize=11)
    return ax


def draw_heat(ax: Axes, maze: Maze, values: Floats, top: float, digits: int) -> None:
    """A number in each cell, darkest at `top`. Slippery cells are outlined."""
    grid_axes(ax, maze.with_slip(0))
    for cell, value, slip in zip(maze.cells, values, maze.slips, strict=True):
        depth = float(np.nan_to_num(max(value, 0) / top))
        blue = (1 - 0.7 * depth, 1 - 0.35 * depth, 1 - 0.1 * depth)
        draw_square(ax, cell, facecolor=blue)
        if slip:
            draw_square(ax, cell, fill=False, edgecolor=VERMILION, lw=2, zorder=3)
        write_in(ax, cell, f"{value:z.{digits}f}", size=8.5)
    if any(maze.slips):
        explain(
            ax, "slippery cell", marker="s", color=VERMILION, fillstyle="none", mew=2
        )


def draw_slip(ax: Axes, slip: float, model: str = "turn") -> dict[str, float]:
    """Where a move to the north ends. Returns the chance of each possible direction."""
    chances = np.bincount(outcome_moves(model)[0], outcome_chances(slip, model))
    ax.set(xlim=(-1.55, 1.55), ylim=(1.55, -1.55), aspect="equal")
    ax.set_axis_off()
    colour = picture.COLOURS[picture.SLIPPERY if slip else picture.FLOOR]
    draw_square(ax, (0, 0), facecolor=colour, edgecolor=GREY)
    possible = {}
    for move, (down, right), chance in zip(MOVES, OFFSETS, chances, strict=True):
        draw_square(ax, (down, right), fill=False, edgecolor=GREY)
        if chance:
            beside_arrow = 1.15 * down if down else -0.25
            write_in(ax, (beside_arrow, right), f"{chance:.3g}", size=8)
            draw_arrows(ax, [(0, 0)], [move], BLUE, 0.85, 0.02 + 0.1 * chance)
            possible[move] = float(chance)
    return possible


def draw_rings(ax: Axes, maze: Maze) -> set[Cell]:
    """Ring the aliased cells, and return them."""
    if len(maze.cells) >= MOST_LABELLED_CELLS:
        return set()
    aliased = {cell for group in aliased_cells(maze) for cell in group}
    for row, column in sorted(aliased):
        ax.add_patch(Circle((column, row), 0.45, fill=False, color=VERMILION, lw=0.9))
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
    """An arrow from each cell. The null move is a dot."""
    if not len(cells):
        return
    rows, columns = np.transpose(cells)
    offsets = np.array([offset(move) for move in moves], float).T
    down, right = offsets * length / np.maximum(np.hypot(*offsets), 1)
    ax.quiver(columns, rows, right, down, color=colour, width=width, **ARROW)


def draw_square(ax: Axes, cell: Any, **look: Any) -> None:
    row, column = cell
    ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, **look))


def write_in(
    ax: Axes, cell: Any, text: str, size: float = FONT_SIZE, **look: Any
) -> None:
    row, column = cell
    ax.text(column, row, text, ha="center", va="center", size=size, **look)


def offset(move: str) -> tuple[int, int]:
    """Down and to the right."""
    return OFFSETS[MOVES.index(move)] if move in MOVES else (0, 0)


def explain(ax: Axes, label: str, glyph: str = "", **look: Any) -> None:
    """An entry in the legend for a kind of mark, shown by a marker or a character."""
    if glyph:
        outline = TextPath((0, 0), glyph)
        centre = outline.get_extents().get_points().mean(axis=0)
        look["marker"] = outline.transformed(Affine2D().translate(*-centre))
        look["markeredgewidth"] = 0.3
    look.setdefault("markersize", 9)
    ax.plot([], [], linestyle="", label=label, **look)


def with_legend(ax: Axes) -> Axes:
    handles, _ = ax.get_legend_handles_labels()
    if handles:
        below = (0.5, -0.07)
        ax.legend(
            loc="upper center", bbox_to_anchor=below, frameon=False, fontsize="small"
        )
    return ax
