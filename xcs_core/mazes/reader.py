"""Find the grid in a maze's text, and spell it in the symbols that a Maze uses."""

from collections import Counter
from collections.abc import Collection, Mapping

from .. import limits
from . import grid, symbols
from .grid import EMPTY, OBSTACLES, CellError, Rows
from .lines import BLANK, SEPARATORS, Line, holds_row, split_lines, without_margin
from .notices import SkippedLinesWarning, warn_user
from .symbols import Dialect

COMMENT = "//"
SKIPPED_LINES_QUOTED = 5
CODE = frozenset("=()[]{}")


def read_rows(
    text: str, *, wrap: bool, legend: Mapping[str, str] | None, name: str
) -> Rows:
    """The rows of the maze in `text`. Warns of every line that it does not use."""
    if not isinstance(text, str):
        raise ValueError(f"A maze's text must be a string, not {type(text).__name__}.")
    if len(text) > limits.MAZE_FILE_BYTES:
        raise ValueError(
            f"The maze's text is past the limit of {limits.MAZE_FILE_BYTES:,} characters."
        )
    if wrap not in (True, False):
        raise ValueError(f"wrap must be True or False, not {wrap!r}.")

    given = symbols.read_legend(legend)
    lines = split_lines(text, given)
    candidates = [
        line
        for line in lines
        if not line.text.lstrip().startswith(COMMENT) or "/" in given
    ]
    if not candidates:
        raise ValueError("The maze is empty: it has no rows of cells.")
    dialect = symbols.best_dialect((line.cells for line in candidates), given)
    body = without_margin(_grid_lines(candidates, dialect), given)
    rows = _spell(body, dialect, given, name)
    row_count = _row_count_line(candidates, body)

    is_walled = _border(rows) <= OBSTACLES
    if not is_walled:  # or else the grid is whole, whatever stands around it
        used = {line.number for line in (*body, row_count) if line}
        skipped = [line for line in candidates if line.number not in used]
        _refuse_hidden_rows(skipped, dialect, max(2, len(rows[0])))
    ring = int(not wrap and not is_walled)
    rows = _walled_in(rows) if ring else rows
    try:
        grid.check(rows)
    except CellError as error:
        row, column = error.cell[0] - ring, error.cell[1] - ring
        raise CellError(
            (row, column), error.fault, error.advice, body[row].number
        ) from None
    _report_skipped(name, [line for line in lines if line is not row_count], body)
    return rows


def _grid_lines(lines: list[Line], dialect: Dialect) -> list[Line]:
    """Every line from the first that may be a row to the last, so that none between is lost."""
    widths = Counter(
        _width(line, dialect) for line in lines if _is_mostly_known(line, dialect)
    )
    if not widths:
        return lines
    width = widths.most_common(1)[0][0]
    rows = [
        index for index, line in enumerate(lines) if _may_be_row(line, dialect, width)
    ]
    return lines[rows[0] : rows[-1] + 1]


def _marks(line: Line) -> str:
    return "".join(line.cells).replace(BLANK, "")


def _width(line: Line, dialect: Dialect) -> int:
    return len(line.cells if BLANK in dialect else _marks(line))


def _is_mostly_known(line: Line, dialect: Dialect) -> bool:
    """Counted both ways, as a word may stand in one cell, or a stray comma lump many cells into one."""
    return any(
        2 * sum(symbol in dialect for symbol in parts) > len(parts)
        for parts in (line.cells, _marks(line))
    )


def _may_be_row(line: Line, dialect: Dialect, width: int) -> bool:
    """In doubt, yes: a title taken for a row is an error, but a row taken for a title is another maze."""
    marks = _marks(line)
    strangers = set(marks) - set(dialect)
    if _width(line, dialect) == width:
        # Typos and foreign walls bring one or two strange characters. Words bring more.
        return len(strangers) < 3 or _is_mostly_known(line, dialect)
    starts_with_a_row = 2 < width <= len(marks) and all(
        mark in dialect for mark in marks[:width]
    )
    is_sentence = len(strangers) > 1 and BLANK in line.cells
    return starts_with_a_row or (_is_mostly_known(line, dialect) and not is_sentence)


def _row_count_line(lines: list[Line], body: list[Line]) -> Line | None:
    """Some files state their number of rows just above the grid. A wrong one means that rows are lost."""
    above = [line for line in lines if line.number < body[0].number]
    stated = above[-1].text.strip(BLANK + SEPARATORS) if above else ""
    if (
        not stated.isdecimal() or len(stated) > 3
    ):  # A longer number is a year, or some other title.
        return None
    if int(stated) != len(body):
        raise ValueError(
            f"Line {above[-1].number} says that the maze has {stated} rows, but it has {len(body)}. "
            f"If that line is a title, start it with {COMMENT}."
        )
    return above[-1]


def _spell(body: list[Line], dialect: Dialect, legend: Dialect, name: str) -> Rows:
    cells = [line.cells for line in body]
    grid.check_size(cells)
    try:
        _check_symbols(body, dialect, legend)
        grid.check_shape(cells)
        rows = tuple("".join(dialect[symbol] for symbol in row) for row in cells)
        _check_guesses(cells, dialect, legend, _border(rows), name)
    except CellError as error:
        code = [
            line for line in body if CODE.intersection(_marks(line)).difference(legend)
        ]
        _refuse_hidden_rows(
            code, {symbol for each in symbols.dialects(legend) for symbol in each}, 3
        )
        at_an_end = error.cell[0] in (0, len(body) - 1)
        hint = (
            f" If the line is a title or a note, start it with {COMMENT}."
            if at_an_end
            else ""
        )
        raise CellError(
            error.cell, error.fault + hint, error.advice, body[error.cell[0]].number
        ) from None
    return symbols.with_fewest_sensor_bits(rows)


def _check_guesses(
    cells: list[tuple[str, ...]],
    dialect: Dialect,
    legend: Dialect,
    border: set[str],
    name: str,
) -> None:
    """Where a legend leaves symbols out, refuse a guess that the grid speaks against."""
    counts = Counter(symbol for row in cells for symbol in row)
    doubtful = symbols.doubtful(counts, dialect, legend)
    # Without a 9 for food, nothing says that 1 is the obstacle, unless the grid is walled with it.
    if legend and {"0", "1"} <= counts.keys() - legend.keys() and "9" not in counts:
        if border == {EMPTY} and _is_a_maze(cells, dialect | {"0": "T", "1": EMPTY}):
            doubtful.add("0")
        elif not border <= OBSTACLES:
            message = f"{name}: read 0 as empty and 1 as an obstacle."
            warn_user(
                message, UserWarning, advice="If that is wrong, put both in the legend."
            )
    for r, row in enumerate(cells):
        for c, symbol in enumerate(row):
            if symbol in doubtful:
                raise CellError((r, c), *symbols.unknown_symbol(symbol, legend))


def _is_a_maze(cells: list[tuple[str, ...]], dialect: Dialect) -> bool:
    rows = tuple("".join(dialect[symbol] for symbol in row) for row in cells)
    return EMPTY in "".join(rows) and all(grid.distances(grid.next_cells(rows)))


def _refuse_hidden_rows(lines: list[Line], known: Collection[str], width: int) -> None:
    for line in lines:
        if holds_row(line, known, width):
            raise ValueError(
                f"Line {line.number} ({line.text.strip()[:40]!r}) holds a row of cells among other text. "
                "Take any Python or other words away from the rows, so that each stands alone. "
                f"If the line is only a title or a note, start it with {COMMENT}."
            )


def _check_symbols(body: list[Line], dialect: Dialect, legend: Dialect) -> None:
    for r, line in enumerate(body):
        for c, symbol in enumerate(line.cells):
            if symbol not in dialect:
                raise CellError((r, c), *symbols.unknown_symbol(symbol, legend))
    if any(dialect[symbol] == EMPTY for line in body for symbol in line.cells):
        return
    # With no empty cell in sight, the spaces that were taken for separators are the likely ones.
    for r, line in enumerate(body):
        if (c := line.text.strip().find(BLANK)) > 0 and BLANK not in legend:
            fault, advice = symbols.unknown_symbol(BLANK, legend)
            raise CellError((r, c), f"the maze has no empty cell, and {fault}", advice)


def _border(rows: Rows) -> set[str]:
    return set(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows))


def _walled_in(rows: Rows) -> Rows:
    wall = "T" if set("".join(rows)) <= set(grid.TWO_BIT_SENSOR) else "O"
    edge = wall * (len(rows[0]) + 2)
    return (edge, *(wall + row + wall for row in rows), edge)


def _report_skipped(name: str, lines: list[Line], body: list[Line]) -> None:
    used = {line.number for line in body}
    skipped = {
        line.number: repr(line.text.strip()[:40])
        for line in lines
        if line.number not in used
    }
    # A gap may part two mazes, unless there is one between all rows.
    gaps = [line.number + 1 for line in body[:-1] if line.number + 1 not in used]
    if len(gaps) < len(body) - 1:
        skipped = dict.fromkeys(gaps, "blank, inside the grid") | skipped
    if skipped:
        listed = [f"line {number} ({skipped[number]})" for number in sorted(skipped)]
        more = len(listed) - SKIPPED_LINES_QUOTED
        warn_user(
            f"{name}: read {len(body)} rows from lines {body[0].number} to {body[-1].number}, and skipped "
            f"{', '.join(listed[:SKIPPED_LINES_QUOTED])}{f' and {more} more' if more > 0 else ''}.",
            SkippedLinesWarning,
        )
