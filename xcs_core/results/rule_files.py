"""Files of rules: the CSV of a population, and the populations that xcslib saves."""

import csv
import gzip
import io
import math
import os
import re
import zlib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from .. import checks, limits
from ..mazes import MOVES
from ..mazes.loading import read_text
from ..tasks.in_maze import MOVE_NAMES
from .rules import COLUMNS, NUMBERS

# xcslib's own files have no header. Its minimal ones have only three of these columns.
XCSLIB_COLUMNS = (
    "condition",
    "action",
    "prediction",
    "error",
    "fitness",
    "set_size",
    "experience",
    "numerosity",
)
XCSLIB_LINE = re.compile(r"\s*(?:\d+\s+)?([01#]{16,}[\s:]+[01]{3}\s+\S.*)\s*")
CONDITION = re.compile("[01#]{16}")
OUR_NAMES = {name: name for name in COLUMNS} | {"action_set_size": "set_size"}
OUR_MOVES = {f"{number:03b}": move for number, move in enumerate(MOVES)}
OUR_MOVES |= {move.lower(): move for move in MOVE_NAMES}
# The nameless column is the index that pandas writes.
UNUSED = re.compile(r"|id|.*time stamps?|comments?|notes?", re.IGNORECASE)
VALUE = re.compile(r"[-+]?([\d#.][\d#., ]*(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
DECIMAL_COMMA = re.compile(r"-?\d+,\d+([eE][-+]?\d+)?")
DECIMAL_POINT = re.compile(r"-?\d+\.[\d.,]+")
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[,.]\d{3}")
# xcslib rounds a tiny fitness to 0, which a prediction array cannot weigh.
TINY_FITNESS = 1e-200

Cells = list[list[str]]


def load_rules(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Read classifiers from a CSV file, or from a population that xcslib saved.

    Args:
        path: the file, which may be gzipped.

    Returns:
        A table for `run(..., rules=...)`.
    """
    source = Path(path).expanduser()
    is_zipped = source.suffix.lower() == ".gz"
    try:
        with gzip.open(source) if is_zipped else source.open("rb") as file:
            text = read_text(file, limits.RULE_FILE_BYTES)
        header, *rows = _cells(text)
        return _table(header, rows)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(
            f"{path} is damaged, cut short or not gzipped: {error}"
        ) from None


def _cells(text: str) -> Cells:
    """The header, and then the rows that are not blank. Titles above are skipped."""
    if not text.strip():
        raise ValueError("The file is empty.")
    lines = io.StringIO(text, newline=None).readlines()
    for index, line in enumerate(lines):
        names = {cell.strip(' "\n') for cell in re.split("[,;\t]", line.lower())}
        if {"condition", "action"} <= names:
            return _csv_cells(lines[index:])
        if XCSLIB_LINE.fullmatch(line):
            return _xcslib_cells(lines[index:])
        if CONDITION.search(line) and line.strip("#\n"):
            break  # a rule, which must not be lost as a title
    raise ValueError(
        "A line above the rules must name the columns, condition and action among them."
    )


def _xcslib_cells(lines: list[str]) -> Cells:
    rows: Cells = []
    for line in filter(str.strip, lines):
        match = XCSLIB_LINE.fullmatch(line)
        if not match:
            raise ValueError(f"Rule {len(rows)} is not written as xcslib writes one.")
        cells = match[1].replace(":", " ").split()
        rows.append(cells[: len(XCSLIB_COLUMNS)])
    header = list(XCSLIB_COLUMNS[: len(rows[0])])
    return [header, *rows]


def _csv_cells(lines: list[str]) -> Cells:
    separator = csv.Sniffer().sniff(lines[0], delimiters=",;\t").delimiter
    rows = [
        [cell.strip() for cell in row]
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True)
        if "".join(row).strip()
    ]
    return rows if separator == "," else _with_decimal_points(rows)


def _with_decimal_points(rows: Cells) -> Cells:
    """Where commas do not part the cells, they may be decimal."""
    cells = [cell for row in rows for cell in row]
    commas = list(filter(DECIMAL_COMMA.fullmatch, cells))
    points = list(filter(DECIMAL_POINT.fullmatch, cells))
    marked = commas or points
    if marked and all(map(THOUSANDS.fullmatch, marked)):
        raise ValueError(
            f"The mark in {marked[0]} may be decimal, or mark thousands. "
            "Write it with one more decimal, or without the mark."
        )
    if commas and points:
        raise ValueError(
            f"It has both {commas[0]} and {points[0]}. "
            "Write every number with a decimal point."
        )
    respelt = {cell: cell.replace(",", ".") for cell in commas}
    return [[respelt.get(cell, cell) for cell in row] for row in rows]


def _table(header: list[str], rows: Cells) -> pd.DataFrame:
    """A column that is not ours may be a variant's, so `run` is left to judge it."""
    while rows and _is_a_note(header, rows[-1]):
        rows.pop()
    if not rows:
        raise ValueError("It has a header, and no rules.")
    for index, row in enumerate(rows):
        row += [""] * (len(header) - len(row))
        if len(row) > len(header):
            raise ValueError(
                f"Rule {index} has {len(row)} cells, for {len(header)} columns."
            )
    table = pd.DataFrame()
    for column, title in enumerate(header):
        name = OUR_NAMES.get(title.lower().replace(" ", "_"), title)
        if name in table:
            raise ValueError(f"The column {name!r} is there twice.")
        cells = [row[column] for row in rows]
        if not (UNUSED.fullmatch(name) or _is_prose(name, cells)):
            table[name] = _column(name, cells)
    if "fitness" in table:
        table["fitness"] = table["fitness"].mask(table["fitness"] == 0, TINY_FITNESS)
    moves = [OUR_MOVES.get(move.lower(), move) for move in table["action"]]
    return table.assign(action=moves)


def _is_a_note(header: list[str], row: list[str]) -> bool:
    named = dict(zip(map(str.lower, header), row, strict=False))
    has_action = VALUE.fullmatch(named.get("action", ""))  # a task's is a number
    return not has_action and not any(map(_is_part_of_a_rule, row))


def _is_part_of_a_rule(cell: str) -> bool:
    symbols = cell.replace(" ", "")
    return cell.lower() in OUR_MOVES or bool(re.match("[01#]{5}|[01#]+$", symbols))


def _is_prose(name: str, cells: list[str]) -> bool:
    """Remarks, say. A misspelt column of ours must be refused, and not lost."""
    has_values = any(VALUE.fullmatch(cell) for cell in cells)
    return not has_values and not get_close_matches(name.lower(), COLUMNS, cutoff=0.75)


def _column(name: str, cells: list[str]) -> list[Any]:
    if name in COLUMNS and name not in NUMBERS:
        return cells
    values = [checks.as_number(cell) if cell else None for cell in cells]
    for index, value in enumerate(values):
        is_nan = isinstance(value, float) and math.isnan(value)
        if is_nan or (isinstance(value, str) and name in NUMBERS):
            raise ValueError(
                f"Rule {index}: {name} must be a number such as 0.5, "
                f"not {cells[index]!r}."
            )
    return values
