"""Files of rules: the CSV of a population, and the populations that Lanzi's xcslib saves."""

import csv
import gzip
import io
import os
import re
import zlib
from pathlib import Path

import pandas as pd

from .. import checks, limits
from ..mazes import MOVES
from ..mazes.lines import as_text
from .rules import COLUMNS, NUMBERS

# xcslib's own files have no header. Its minimal populations have only the first three of its columns.
XCSLIB = (
    "condition",
    "action",
    "prediction",
    "error",
    "fitness",
    "set_size",
    "experience",
    "numerosity",
)
XCSLIB_LINE = re.compile(r"(\d+\s+)?([01#]{16,}[\s:]+[01]{3}\s.*)")
OUR_NAMES = {"action_set_size": "set_size"}
OUR_MOVES = {f"{number:03b}": move for number, move in enumerate(MOVES)}
DECIMAL_COMMA = re.compile(r"-?\d+,\d+([eE][-+]?\d+)?")
UNUSED = re.compile(
    r"|id|.*time stamps?"
)  # the nameless column is the index that pandas writes


def load_rules(path: str | os.PathLike[str]) -> pd.DataFrame:
    """A table for `run(..., rules=...)`, from a CSV file with a header or from xcslib. It may be gzipped."""
    try:
        header, *rows = _cells(_read(Path(path).expanduser()))
        return _table(
            [OUR_NAMES.get(name.lower(), name.lower()) for name in header], rows
        )
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(
            f"{path} is damaged, cut short or not gzipped: {error}"
        ) from None


def _read(path: Path) -> str:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        data = file.read(limits.RULE_FILE_BYTES + 1)
    if len(data) > limits.RULE_FILE_BYTES:
        raise ValueError(
            f"The file is past the limit of {limits.RULE_FILE_BYTES:,} bytes."
        )
    return as_text(data)


def _cells(text: str) -> list[list[str]]:
    """The header, and then the rows that are not blank."""
    text = re.sub(
        r'\A\s*"?sep=.*', "", text, flags=re.IGNORECASE
    )  # a spreadsheet's note on its separator
    lines = [line.strip() for line in text.splitlines() if line.strip(" \t,;")]
    if not lines:
        raise ValueError("The file is empty.")
    if XCSLIB_LINE.fullmatch(lines[0]):
        found = [XCSLIB_LINE.fullmatch(line) for line in lines]
        if None in found:
            raise ValueError(
                f"Rule {found.index(None)} is not written as xcslib writes a rule."
            )
        rows = [
            match[2].replace(":", " ").split()[: len(XCSLIB)]
            for match in found
            if match
        ]
        return [list(XCSLIB[: len(rows[0])]), *rows]
    delimiter = max(",;\t", key=lines[0].count)
    rows = list(
        csv.reader(
            io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
        )
    )
    rows = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    return rows if delimiter == "," else _with_decimal_points(rows)


def _with_decimal_points(rows: list[list[str]]) -> list[list[str]]:
    """Where commas do not part the cells, they may be decimal. Only 1,000 could be meant either way."""
    commas = [cell for row in rows for cell in row if DECIMAL_COMMA.fullmatch(cell)]
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        raise ValueError(
            f"The comma in {commas[0]} may be decimal, or mark thousands. Write it without one."
        )
    if commas and (
        points := [c for row in rows for c in row if re.fullmatch(r"-?\d+\.[\d.,]+", c)]
    ):
        raise ValueError(
            f"It has both {commas[0]} and {points[0]}. Write every number with a decimal point."
        )
    return [
        [c.replace(",", ".") if DECIMAL_COMMA.fullmatch(c) else c for c in row]
        for row in rows
    ]


def _table(header: list[str], rows: list[list[str]]) -> pd.DataFrame:
    if not {"condition", "action"} <= set(header):
        raise ValueError(
            "The first line must name the columns, condition and action among them."
        )
    names = [
        checks.one_of("column", name, COLUMNS)
        for name in header
        if not UNUSED.fullmatch(name)
    ]
    if len(set(names)) < len(names):
        raise ValueError(f"The column {max(names, key=names.count)!r} is there twice.")
    for index, row in enumerate(rows):
        if len(row) != len(header):
            raise ValueError(
                f"Rule {index} has {len(row)} cells, and there are {len(header)} columns."
            )
    table = pd.DataFrame(rows, columns=header)[names]
    for name in NUMBERS.keys() & set(names):
        numbers = [checks.as_number(cell) if cell else None for cell in table[name]]
        if bad := [
            index for index, each in enumerate(numbers) if isinstance(each, str)
        ]:
            raise ValueError(
                f"Rule {bad[0]}: {name} must be a number such as 0.5, not {numbers[bad[0]]!r}."
            )
        table[name] = pd.Series(numbers)
    if (
        "fitness" in table
    ):  # xcslib rounds a tiny fitness to 0, which a prediction array cannot weigh
        table["fitness"] = table["fitness"].mask(
            table["fitness"] == 0, NUMBERS["fitness"][1]
        )
    return table.assign(action=table["action"].replace(OUR_MOVES))
