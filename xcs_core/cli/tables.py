"""claims.csv and claim_parts.csv, which gather the verdicts of successive commands."""

import csv
import io
import re
from typing import Any

from ..checks import inert
from .output import OutputFolder

Row = dict[str, Any]

CLAIMS = "claims.csv"
PARTS = "claim_parts.csv"
_FIRST_COLUMNS = {
    CLAIMS: ("claim", "verdict", "published_verdict"),
    PARTS: ("claim", "preset", "part", "value"),
}
_PAPER_ORDER = {"S": 0, "M": 1}


def update_tables(verdicts: list[Row], out: OutputFolder) -> None:
    """The verdicts take the place of earlier rows of the same claims."""
    claims = [dict(verdict) for verdict in verdicts]
    parts = []
    for claim in claims:
        parts += claim.pop("parts", [])
    judged = {inert(claim["claim"]) for claim in claims}
    for name, new_rows in ((PARTS, parts), (CLAIMS, claims)):
        rows = [row for row in _read(name, out) if row["claim"] not in judged]
        for row in new_rows:
            rows.append({str(inert(column)): inert(row[column]) for column in row})
        _write(name, sorted(rows, key=_reading_order), out)


def _read(name: str, out: OutputFolder) -> list[Row]:
    path = out.place_for(name)
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _write(name: str, rows: list[Row], out: OutputFolder) -> None:
    columns = dict.fromkeys(_FIRST_COLUMNS[name])
    for row in rows:
        columns |= row
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns))
    writer.writeheader()
    writer.writerows(rows)
    out.write(name, text.getvalue().encode())


def _reading_order(row: Row) -> tuple[int, list[str | int]]:
    """S1, S2, ..., S10, ..., then M1, M2, ..., then any other claim."""
    pieces = re.split(r"(\d+)", row["claim"])
    paper = _PAPER_ORDER.get(pieces[0], len(_PAPER_ORDER))
    return paper, [int(piece) if piece.isdecimal() else piece for piece in pieces]
