"""What the committed notebooks have found: their verdicts, figures and tables."""

import base64
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xcs_core.notebook.show.of_claims import VERDICT_TYPE

ROOT = Path(__file__).parent.parent


def all_outputs() -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            yield from ((path.name, output) for output in cell.get("outputs", []))


def outputs() -> Iterator[tuple[str, dict[str, Any]]]:
    return ((name, output.get("data", {})) for name, output in all_outputs())


def records() -> dict[str, dict[str, Any]]:
    found = (
        data[VERDICT_TYPE] | {"notebook": name}
        for name, data in outputs()
        if VERDICT_TYPE in data
    )
    return {record["claim"]: record for record in found}


def link(record: dict[str, Any]) -> str:
    return f"[{record['claim']}](../notebooks/{record['notebook']}#{record['claim'].lower()})"


def picture(figure: str) -> bytes:
    named = (
        each
        for _, each in all_outputs()
        if each.get("metadata", {}).get("name") == figure
    )
    return base64.b64decode(next(named)["data"]["image/png"])


def table_cell(figure: str, row: str, column: str) -> str:
    """From the first table after a figure that has this column: the row whose first cells are `row`."""
    following = iter(each for _, each in all_outputs())
    next(each for each in following if each.get("metadata", {}).get("name") == figure)
    for output in following:
        lines = "".join(output.get("data", {}).get("text/markdown", "")).splitlines()
        cells = [
            re.split(r" \| ", line[2:-2]) for line in lines if line.startswith("| ")
        ]
        if cells and column in cells[0]:
            wanted = row.split(" / ")
            return str(
                next(each for each in cells if each[: len(wanted)] == wanted)[
                    cells[0].index(column)
                ]
            )
    raise LookupError(f"No table after {figure} has the column {column!r}.")
