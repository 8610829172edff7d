"""docs/report.md is report.md here, with the stored numbers and the figures in it.

{S5} links to a verdict, and {S5 0} is the published value of its first part.
{STUDY | ROWS | VALUE | FORMAT} is a mean over a stored study, in pandas' words.
"""

import re
from functools import cache
from pathlib import Path

from xcs_core import claim
from xcs_core.replication.claims import Judgement
from xcs_core.replication.published import published

from .findings import ROOT, picture, study, verdict_links

TEMPLATE = Path(__file__).with_name("report.md")
NOTICE = "<!-- Edit studies/report.md, and run python -m studies.scorecard. -->\n"


@cache
def judgement(name: str, control: str = "") -> Judgement:
    return published(claim(name), control)


def link(name: str) -> str:
    return f"[{name}](../{verdict_links()[name]})"


def filled_in(template: str) -> str:
    return re.sub(r"\{(.+?)\}", lambda match: _value(match[1]), template)


def report_files() -> dict[Path, bytes]:
    text = filled_in(TEMPLATE.read_text("utf-8"))
    files = {ROOT / "docs/report.md": (NOTICE + text).encode()}
    for name in re.findall(r"\]\(([\w-]+)\.png\)", text):
        files[ROOT / f"docs/{name}.png"] = picture(name)
    return files


def _value(field: str) -> str:
    if " | " in field:
        function, rows, value, form = field.split(" | ")
        return format(study(function).query(rows).eval(value).mean(), form)  # type: ignore[union-attr]
    name, _, part = field.partition(" ")
    return judgement(name).parts[int(part)].in_words if part else link(name)
