"""docs/report.md is report.md here, with the notebooks' numbers and figures in it.

{S5} links to a verdict, {S5 stated 0} and {S5 departure 1} are the values of its parts, and
{FIGURE | ROW | COLUMN} is a cell of the table that follows a figure.
"""

import re
from pathlib import Path

from .findings import ROOT, link, picture, records, table_cell

TEMPLATE = Path(__file__).with_name("report.md")
NOTICE = "<!-- Edit studies/report.md, and run python -m studies.scorecard. -->\n"


def report_files(summary: str) -> dict[Path, bytes]:
    found = records()

    def filled(field: re.Match[str]) -> str:
        if field[1] == "summary":
            return summary
        if " | " in field[1]:
            return table_cell(*field[1].split(" | "))
        claim, *rest = field[1].split()
        if not rest:
            return link(found[claim])
        values = found[claim]["values" if rest[0] == "stated" else "departure_values"]
        return str(values.split("; ")[int(rest[1])])

    text = re.sub(r"\{(.+?)\}", filled, TEMPLATE.read_text("utf-8"))
    figures = {
        ROOT / f"docs/{name}.png": picture(name)
        for name in re.findall(r"\]\(([\w-]+)\.png\)", text)
    }
    return {ROOT / "docs/report.md": (NOTICE + text).encode(), **figures}
