"""A maze as a small SVG, which is how a notebook shows it."""

from collections.abc import Collection

from .grid import EMPTY, FOODS, Cell, Rows

FLOOR, OBSTACLE, FOOD, SLIPPERY = range(4)
COLOURS = ("#FFFFFF", "#4D5560", "#009E73", "#C9CED6")
GRID_LINES = "#A9AFB8"
CELL_PIXELS, MOST_PIXELS = 28, 560


def cell_kinds(rows: Rows, slippery: Collection[Cell]) -> list[list[int]]:
    """For each place on the grid, an index into COLOURS."""
    kinds = [
        [FLOOR if s == EMPTY else FOOD if s in FOODS else OBSTACLE for s in row]
        for row in rows
    ]
    for row, column in slippery:
        kinds[row][column] = SLIPPERY
    return kinds


def as_svg(rows: Rows, slippery: Collection[Cell]) -> str:
    height, width = len(rows), len(rows[0])
    pixels, squares = (
        min(CELL_PIXELS, MOST_PIXELS / max(height, width)),
        [""] * len(COLOURS),
    )
    for r, row in enumerate(cell_kinds(rows, slippery)):
        for c, kind in enumerate(row):
            squares[kind] += f"M{c} {r}h1v1h-1z"
    paths = "".join(
        f'<path fill="{fill}" d="{d}"/>'
        for fill, d in zip(COLOURS, squares, strict=True)
        if d
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{width * pixels:.0f}" height="{height * pixels:.0f}" '
        f'viewBox="0 0 {width} {height}" stroke="{GRID_LINES}" stroke-width="0.03">{paths}</svg>'
    )
