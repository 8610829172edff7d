"""From the verdict files that notebooks leave to claims.csv and claim_parts.csv."""

import csv
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..checks import inert

Verdict = dict[str, Any]

_FIRST_COLUMNS = ("claim", "verdict", "departure_verdict")
_PAPER_ORDER = {"S": 0, "M": 1}


def take_verdicts(out: Path) -> list[Verdict]:
    """Read the verdicts under `out` and remove them, so that none can be counted again."""
    folder = out / "verdicts"
    verdicts = []
    for path in sorted(folder.glob("*.json")):
        with suppress(
            ValueError
        ):  # cut short by a kill, so it belongs to a notebook that failed
            verdict = json.loads(path.read_bytes())
            if not (isinstance(verdict, dict) and "claim" in verdict):
                continue  # the user's own file
            verdicts.append(verdict)
        path.unlink()
    with suppress(OSError):
        folder.rmdir()
    return verdicts


def write_claims(verdicts: Iterable[Verdict], out: Path) -> None:
    """claims.csv has a row per claim, and claim_parts.csv a row per preset and part of a claim."""
    rows = [dict(verdict) for verdict in sorted(verdicts, key=_reading_order)]
    parts = [
        part
        for row in rows
        if isinstance(row.get("parts"), list)
        for part in row.pop("parts")
    ]
    _write_table(rows, _FIRST_COLUMNS, out / "claims.csv")
    _write_table(parts, ("claim", "preset", "part", "value"), out / "claim_parts.csv")


def _write_table(rows: list[Verdict], first_columns: Iterable[str], path: Path) -> None:
    columns = dict.fromkeys(
        [*first_columns, *(column for row in rows for column in row)]
    )
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, columns))
        writer.writerows([inert(row.get(column)) for column in columns] for row in rows)


def _reading_order(verdict: Verdict) -> tuple[int, list[str | int]]:
    """S1, S2, ..., S16, then M1, ..., M14, then any other claim."""
    parts = re.split(r"(\d+)", str(verdict["claim"]))
    paper = _PAPER_ORDER.get(parts[0], len(_PAPER_ORDER))
    return paper, [int(part) if part.isdecimal() else part for part in parts]
