"""Split a maze's text into lines of cells, however they are separated, quoted or padded."""

import json
import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from .. import limits

BLANK = " "
# Byte-order marks, zero-width spaces, and the end-of-file mark of DOS.
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
SEPARATORS = ",;|\t"
QUOTES = "\"'“”‘’"
# A digit as spreadsheets and numpy.savetxt write it: 1.0, 1E+00 or 1.000e+00.
DECIMAL = re.compile(r"(?<![\w.])(\d)(?:\.0+)?(?:[eE][+-]?0+)?(?![\w.])")
# A number in a title, or a line of dots, is no row unless it is given as a value.
PROSE = re.compile(r"\d+|([.*#])(?: ?\1)*")
BEFORE_A_VALUE = (*"=:([", *QUOTES)
# "steps: 100" and "Woods1 (1999)" are notes, where "first row: 100" and "top: 001" may be rows.
NAMED_NUMBER = re.compile(
    r"(?i)\b(?!(?:row|maze|grid)\d*\b)[a-z]\w* ?[:=] *[1-9]\d+\b| \([1-9]\d+\)"
)
# Room for a double-spaced maze one cell wide.
MOST_LINES = 2 * limits.MAZE_CELLS
MOST_CELLS_AND_NOTES = 10 * limits.MAZE_CELLS


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    cells: tuple[str, ...]


def as_text(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import, and only files need it

    # Without a byte-order mark, the width of a character shows best in the middle, away from any title.
    encodings = [json.detect_encoding(data[len(data) // 4 * 2 :]), "cp1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def holds_row(line: Line, symbols: Iterable[str], width: int) -> bool:
    """Whether so many of the symbols follow each other somewhere in the line, and not as part of a word."""
    known = set(symbols)
    cell = f"[{re.escape(''.join(sorted(known)))}]"
    gap = f"[{re.escape(''.join(sorted(set(BLANK + SEPARATORS + QUOTES) - known)))}]*"
    text = NAMED_NUMBER.sub(" note", DECIMAL.sub(r"\1", line.text))
    return any(
        run[0].strip()
        and len(re.findall(cell, run[0])) >= width
        and (
            not PROSE.fullmatch(run[0].strip())
            or text[: run.start()].rstrip().endswith(BEFORE_A_VALUE)
        )
        for run in re.finditer(rf"(?<!\w){cell}(?:{gap}{cell})*+(?!\w)", text)
    )


def split_lines(text: str, legend: Container[str]) -> list[Line]:
    """The lines that are not blank, numbered from 1. Symbols in the legend are always cells."""
    texts = text.translate(INVISIBLE).splitlines()
    if len(texts) > MOST_LINES:
        raise ValueError(
            f"The maze's text has {len(texts):,} lines, and the limit is {MOST_LINES:,}."
        )
    # Word processors turn three dots into an ellipsis, and spaces into no-break spaces.
    plain = {
        ord(s): unicodedata.normalize("NFKC", s) for s in set(text) if s not in legend
    }
    lines, size = [], 0
    for number, line in enumerate(texts, start=1):
        if cells := _cells(line.translate(plain), legend):
            lines.append(Line(number, line, cells))
        size += len(cells)
        if size > MOST_CELLS_AND_NOTES:
            raise ValueError(
                f"The maze's text is far past the limit of {limits.MAZE_CELLS:,} cells."
            )
    return lines


def without_margin(lines: list[Line], legend: Container[str]) -> list[Line]:
    """Drop the blank columns to the left of a grid that does not start in a spreadsheet's first."""
    if BLANK in legend:
        return lines
    margin = min(
        next(c for c, cell in enumerate(line.cells) if cell != BLANK) for line in lines
    )
    return [replace(line, cells=line.cells[margin:]) for line in lines]


def _cells(text: str, legend: Container[str]) -> tuple[str, ...]:
    def free(symbols: str) -> str:
        return "".join(symbol for symbol in symbols if symbol not in legend)

    if (
        len(re.findall(r"[^\s,;|]+", text)) > 1
    ):  # On its own, 0.00 is a row of four cells.
        text = DECIMAL.sub(r"\1", text)
    if text.lstrip().startswith(tuple(free("["))):
        text = text.strip(free("[], \t"))
    if BLANK not in legend:
        text = text.strip()
    separator = next((symbol for symbol in free(SEPARATORS) if symbol in text), None)
    padding = free(QUOTES + "\t")
    if separator is None:
        return _unseparated(text.strip(padding), legend)

    fields = [field.strip(padding + BLANK) or BLANK for field in text.split(separator)]
    if BLANK in legend:
        return tuple(fields)
    filled = [field for field in fields if field != BLANK]
    if len(filled) == 1:  # A whole row, or a title, in one cell of a spreadsheet.
        return _unseparated(filled[0], legend)
    while fields and fields[-1] == BLANK:
        fields.pop()
    return tuple(fields)


def _unseparated(text: str, legend: Container[str]) -> tuple[str, ...]:
    words = text.split()
    spaces_separate = BLANK not in legend and all(len(word) == 1 for word in words)
    return tuple(words if spaces_separate else text)
