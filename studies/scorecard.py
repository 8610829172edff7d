"""Write the scorecard, the report and the tables of settings.

    python -m studies.scorecard

Verdicts come from the published runs. A test fails when these pages are stale.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.stats import binomtest

from xcs_core.replication import CLAIMS
from xcs_core.replication.choices import OPEN_CHOICES, SOURCES
from xcs_core.replication.claims import Claim
from xcs_core.replication.criteria import REPLICATED
from xcs_core.replication.parts import Measurement
from xcs_core.replication.readings import PRESETS
from xcs_core.results.capping import percent
from xcs_core.settings import (
    LEARNER_PRESETS,
    SCHEDULE_PRESETS,
    XCS,
    QLearning,
    Schedule,
    Settings,
)

from .findings import ROOT, study, verdict_links
from .report import filled_in, judgement, link, report_files
from .topics import SETTINGS_BY_TOPIC
from .verdicts import COPIES

TOPICS = {1999: "slip and XCSμ", 1998: "memory and XCSM"}
PAGES = ("README.md", "docs/scorecard.md", "docs/settings.md", "docs/choices.md")
BLOCK = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
# What the paper says, and what we found, with fields as in the report.
MAIN_RESULTS = {
    "S4": ("XCS bears a slip of 0.25 in Maze4", "{S4 1} times Q-learning's steps"),
    "S5": ("At slip 0.5 it fails there", "{S5 0} times"),
    "S12": ("XCSμ is near optimal there", "{S12 1} times"),
    "M1": ("XCS is not optimal in Woods101", "{M1 0} times the optimal steps"),
    "M3": ("With one bit of memory, XCSM is optimal there", "{M3 0} times"),
    "M7": ("With two bits, XCSM can be optimal in Woods102", "{M7 0} times"),
}


def summary() -> str:
    """How many claims of each group replicate."""
    rows = []
    for year, control in ((1999, ""), (1999, COPIES), (1998, "")):
        groups = defaultdict(list)
        for claim in _claims(year):
            if claim.is_fitted or not control:
                groups[_group(claim)].append(judgement(claim.name, control).verdict)
        topic = "with N counting copies" if control else TOPICS[year]
        row = {"claims replicated": f"{year}, {topic}"}
        for group, verdicts in groups.items():
            row[group] = f"{verdicts.count(REPLICATED)} of {len(verdicts)}"
        rows.append(row)
    return _table(rows)


def main_results() -> str:
    return _table(
        {
            "the paper says": f"{CLAIMS[name].year}: [{said}]({verdict_links()[name]})",
            "we measure": filled_in(found),
            "verdict": judgement(name).verdict,
        }
        for name, (said, found) in MAIN_RESULTS.items()
    )


def claims_table(year: int) -> str:
    rows = []
    for claim in _claims(year):
        found = judgement(claim.name)
        row = {
            "claim": f'<a id="{claim.name.lower()}"></a>{link(claim.name)}',
            "the paper says": f"{claim.text}. *“{claim.quotation}”* "
            f"({claim.where}; {claim.kind})",
            "verdict": "<br>".join([f"**{found.verdict}**", *map(_part, found.parts)]),
        }
        if claim.is_fitted and year == 1999:
            control = judgement(claim.name, COPIES)
            values = ", ".join(part.in_words for part in control.parts)
            row["with copies"] = f"{control.verdict}: {values}"
        if claim.name in study("under_readings"):
            row["readings"] = _share_of_readings(claim)
        rows.append(row)
    return _table(rows)


def choices_table(year: int) -> str:
    """The preset's option for each open choice, and whether a source gives it."""
    rows = []
    for name, readings in OPEN_CHOICES[year].items():
        sourced, source = SOURCES.get(name, (None, ""))
        value = getattr(XCS.preset(PRESETS[year]), name)
        origin = "sourced" if value == sourced else "fitted"
        row = {
            "setting": f"`{name}`",
            f"`{PRESETS[year]}`": f"{_brief(value)} ({origin})",
            "options": ", ".join(map(_brief, readings)),
            "source": f"{_brief(sourced)}: {source}" if source else "",
        }
        rows.append(row)
    return _table(rows)


def settings_table(kind: type[Settings], names: Iterable[str] = ()) -> str:
    """Of the settings with these names, or else of all."""
    by_name = {each.name: each for each in fields(kind)}
    rows = []
    for name in names or by_name:
        default = by_name[name].default
        allowed = by_name[name].metadata["allowed"]
        if isinstance(default, str):
            values = ", ".join(f"`{choice}`" for choice in allowed)
        else:
            values = " to ".join(f"{limit:g}" for limit in allowed)
        if isinstance(default, float):
            default = round(default, 3)
        row = {"setting": f"`{name}`", "default": f"`{default}`", "allowed": values}
        rows.append(row | {"meaning": by_name[name].metadata["meaning"]})
    return _table(rows)


def presets_table(presets: dict[str, dict[str, Any]]) -> str:
    rows = []
    for name, changes in presets.items():
        listed = [f"`{setting}={value!r}`" for setting, value in changes.items()]
        differences = ", ".join(listed) or "nothing"
        rows.append(
            {"preset": f"`{name}`", "differs from the defaults in": differences}
        )
    return _table(rows)


def generated() -> dict[Path, bytes]:
    """What each file should hold. In a page, only what is between markers changes."""
    blocks = {
        "summary": summary(),
        "main results": main_results(),
        "QLearning": settings_table(QLearning),
        "Schedule": settings_table(Schedule),
        "learner presets": presets_table(LEARNER_PRESETS),
        "schedule presets": presets_table(SCHEDULE_PRESETS),
    }
    for year in TOPICS:
        blocks[f"claims {year}"] = claims_table(year)
        blocks[f"choices {year}"] = choices_table(year)
    for topic, names in SETTINGS_BY_TOPIC.items():
        blocks[topic] = settings_table(XCS, names.split())

    def filled(match: re.Match[str]) -> str:
        opening, name, closing = match.groups()
        return f"{opening}{blocks[name]}\n{closing}"

    files = report_files()
    for page in PAGES:
        text = (ROOT / page).read_text("utf-8")
        files[ROOT / page] = BLOCK.sub(filled, text).encode()
    return files


def _claims(year: int) -> list[Claim]:
    return [claim for claim in CLAIMS.values() if claim.year == year]


def _group(claim: Claim) -> str:
    if claim.reconstructed:
        return "in a reconstructed maze (weak evidence)"
    return "of the explanation" if claim.explanation else f"of {claim.kind}"


def _part(part: Measurement) -> str:
    if part.verdict == REPLICATED:
        return part.sentence()
    interval = f" (95% interval {part.low:.2f} to {part.high:.2f})"
    share = percent(part.runs_meeting)
    return f"{part.sentence(interval)} Of the runs, {share} meet that."


def _share_of_readings(claim: Claim) -> str:
    readings = study("under_readings").dropna(subset=claim.name)
    drawn, sourced = (
        readings.loc[readings["group"] == group, claim.name].astype(bool)
        for group in ("any", "sourced")
    )
    low, high = binomtest(sum(drawn), len(drawn)).proportion_ci(method="wilson")
    return f"{drawn.mean():.0%} ({low:.0%} to {high:.0%}); sourced {sourced.mean():.0%}"


def _brief(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _table(rows: Iterable[dict[str, str]]) -> str:
    table = pd.DataFrame(rows).fillna("")
    padded = table.to_markdown(index=False, disable_numparse=True)
    # Padded to the longest cell, most of a page would be spaces and dashes.
    return re.sub(r"([ -])\1{3,}", r"\1", padded)


if __name__ == "__main__":
    for file, content in generated().items():
        file.write_bytes(content)
