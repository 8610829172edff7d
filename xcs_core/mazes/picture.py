"""A maze as a small SVG, which is how a notebook shows it."""

from collections.abc import Collection

from .grid import Cell, Rows

FLOOR, OBSTACLE, FOOD, SLIPPERY = range(4)
COLOURS = ("#FFFFFF", "#4D5560", "#009E73", "#C9CED6")
KINDS = {".": FLOOR, "F": FOOD, "G": FOOD}
GRID_LINES = "#A9AFB8"
CELL_PIXELS = 28
MOST_PIXELS = 560


def cell_kinds(rows: Rows, slippery: Collection[Cell]) -> list[list[int]]:
    """For each place on the grid, an index into COLOURS."""
    kinds = [[KINDS.get(symbol, OBSTACLE) for symbol in row] for row in rows]
    for row, column in slippery:
        kinds[row][column] = SLIPPERY
    return kinds


def as_svg(rows: Rows, slippery: Collection[Cell]) -> str:
    height, width = len(rows), len(rows[0])
    pixels = min(CELL_PIXELS, MOST_PIXELS / max(height, width))
    outlines = dict.fromkeys(COLOURS, "")
    for row, kinds in enumerate(cell_kinds(rows, slippery)):
        for column, kind in enumerate(kinds):
            outlines[COLOURS[kind]] += f"M{column} {row}h1v1h-1z"
    paths = "".join(
        f'<path fill="{colour}" d="{outline}"/>'
        for colour, outline in outlines.items()
        if outline
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{width * pixels:.0f}" height="{height * pixels:.0f}" '
        f'viewBox="0 0 {width} {height}" stroke="{GRID_LINES}" stroke-width="0.03">'
        f"{paths}</svg>"
    )
