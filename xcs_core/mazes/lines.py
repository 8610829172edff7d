"""Split a maze's text into lines of cells, however they are separated or padded."""

import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from .. import limits

BLANK = " "
COMMENT = "//"
SEPARATORS = ";|,\t"
QUOTES = "\"'“”‘’"
# Byte-order marks, zero-width spaces, and the end-of-file mark of DOS.
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")
# A digit as spreadsheets and NumPy write it: 1.0, 1., 1E+00 or 1.000e+00.
DECIMAL = re.compile(r"(?<![\w.])(\d)(?:\.0*)?(?:[eE][+-]?0+)?(?![\w.])")
MOST_CELLS_AND_NOTES = 10 * limits.MAZE_CELLS


class Line(NamedTuple):
    number: int  # from 1
    text: str
    cells: list[str]  # none in a blank line or a comment

    def __str__(self) -> str:
        return f"line {self.number} ({self.text.strip()[:40]!r})"


def split_lines(text: str, legend: Container[str]) -> list[Line]:
    """Every line of the text. A symbol in the legend is always a cell."""
    # Word processors turn three dots into an ellipsis, and spaces into no-break spaces.
    plain = {
        ord(symbol): unicodedata.normalize("NFKC", symbol)
        for symbol in set(text)
        if symbol not in legend
    }
    lines = []
    size = 0
    for number, line in enumerate(INVISIBLE.sub("", text).splitlines(), start=1):
        is_comment = line.lstrip().startswith(COMMENT) and "/" not in legend
        cells = [] if is_comment else _cells(line.translate(plain), legend)
        lines.append(Line(number, line, cells))
        size += 1 + len(cells)
        if size > MOST_CELLS_AND_NOTES:
            raise ValueError(
                f"The maze's text is far past the limit of {limits.MAZE_CELLS:,} cells."
            )
    return lines


def _cells(text: str, legend: Container[str]) -> list[str]:
    def free(marks: str) -> str:
        return "".join(mark for mark in marks if mark not in legend)

    if text.lstrip().startswith("[") and "[" not in legend:
        text = text.strip(free("[], \t"))
    quotes = free(QUOTES)
    separators = [mark for mark in free(SEPARATORS) if mark in text]
    if separators:
        fields = text.split(separators[0])
        cells = [field.strip(quotes + " \t") or BLANK for field in fields]
        filled = [cell for cell in cells if cell != BLANK]
        if len(filled) > 1 or BLANK in legend:
            while cells[-1] == BLANK and BLANK not in legend:
                cells.pop()
            return [DECIMAL.sub(r"\1", cell) for cell in cells]
        text = "".join(filled)  # a whole row, or a title, in one cell of a spreadsheet

    text = text.strip(quotes + free(BLANK))
    words = [DECIMAL.sub(r"\1", word).strip(quotes) for word in text.split()]
    is_spaced = len(words) > 1 and all(len(word) == 1 for word in words)
    return words if is_spaced and BLANK not in legend else list(text)
