"""Write the scorecard, the report and the tables of settings: python -m studies.scorecard

Verdicts come from the committed notebooks. A test fails when these pages are out of date.
"""

import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from xcs_core.notebook.show.of_anything import markdown_table
from xcs_core.notebook.show.of_claims import PREFIXES
from xcs_core.replication import CLAIMS
from xcs_core.replication.claims import FAILURE, MECHANISM, SUCCESS
from xcs_core.replication.criteria import INCONCLUSIVE, REPLICATED
from xcs_core.replication.readings import PRESETS
from xcs_core.settings import (
    LEARNER_PRESETS,
    SCHEDULE_PRESETS,
    XCS,
    QLearning,
    Schedule,
    Settings,
)

from .findings import ROOT, link, records
from .open_choices import OPEN_CHOICES, SOURCES
from .report import report_files

TOPICS = {1999: "slip and XCSμ", 1998: "memory and XCSM"}


def summary() -> str:
    """How many claims of each kind replicate. Those on the reconstructed maze are counted apart."""
    rows, found = [], records()
    for year, topic in TOPICS.items():
        groups: dict[str, list[str]] = {
            f"of {kind}": [] for kind in (SUCCESS, FAILURE, MECHANISM)
        }
        for claim in (each for each in CLAIMS.values() if each.year == year):
            group = (
                "in a reconstructed maze" if claim.reconstructed else f"of {claim.kind}"
            )
            groups.setdefault(group, []).append(claim.name)
        for label, prefix in PREFIXES.items():
            row = {"claims replicated": f"{year}, {topic}, {label}"}
            for group, names in groups.items():
                replicated = sum(
                    found[name][f"{prefix}verdict"] == REPLICATED for name in names
                )
                row[group] = f"{replicated} of {len(names)}"
            rows.append(row)
    return markdown_table(rows)


def claims_table(year: int) -> str:
    found = records()
    lines = [
        f"| claim | kind | the paper says | {' | '.join(PREFIXES)} |",
        "|---" * 5 + "|",
    ]
    for claim in (each for each in CLAIMS.values() if each.year == year):
        record = found[claim.name]
        cells = [
            f'<a id="{claim.name.lower()}"></a>{link(record)}',
            claim.kind,
            f"{claim.text}. *“{claim.quotation}”* ({claim.where})",
            *(outcome(record, prefix) for prefix in PREFIXES.values()),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def outcome(record: dict[str, Any], prefix: str) -> str:
    verdict, fragile, values, distance = (
        record[prefix + name] for name in ("verdict", "fragile", "values", "distance")
    )
    miss = f", misses by {distance:.2g}" if distance else ""
    together = f"; seeds 0 to 2 together: {record[f'{prefix}pooled_verdict']}" * (
        verdict == INCONCLUSIVE
    )
    return f"**{verdict}**{', fragile' * bool(fragile)} ({values}){miss}{together}"


def choices_table(year: int) -> str:
    """Each preset's reading of each open choice, whether a source gives that reading, and the source."""
    stated, departure = PRESETS[year]
    lines = [
        f"| setting | `{stated}` | `{departure}` | readings | source |",
        "|---" * 5 + "|",
    ]
    for name in OPEN_CHOICES[stated] | OPEN_CHOICES[departure]:
        tried = [OPEN_CHOICES[preset].get(name, ()) for preset in PRESETS[year]]
        sourced, source = SOURCES.get(name, (None, ""))
        values = [getattr(XCS.preset(preset), name) for preset in PRESETS[year]]
        chosen = [
            f"{_brief(value)} ({'sourced' if value == sourced else 'fitted'})"
            if readings
            else ""
            for value, readings in zip(values, tried, strict=True)
        ]
        everything = ", ".join(map(_brief, sorted({*tried[0], *tried[1]})))
        source = source and f"{_brief(sourced)}: {source}"
        lines.append(f"| `{name}` | {' | '.join(chosen)} | {everything} | {source} |")
    return "\n".join(lines)


def _brief(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def settings_table(kind: type[Settings]) -> str:
    lines = ["| setting | default | allowed | meaning |", "|---|---|---|---|"]
    for each in fields(kind):
        allowed = each.metadata["allowed"]
        if isinstance(each.default, str):
            values = ", ".join(f"`{choice}`" for choice in allowed)
        else:
            values = " to ".join(f"{limit:g}" for limit in allowed)
        default = (
            round(each.default, 3) if isinstance(each.default, float) else each.default
        )
        lines.append(
            f"| `{each.name}` | `{default}` | {values} | {each.metadata['meaning']} |"
        )
    return "\n".join(lines)


def presets_table(presets: dict[str, dict[str, Any]]) -> str:
    lines = ["| preset | differs from the defaults in |", "|---|---|"]
    for name, changes in presets.items():
        listed = ", ".join(
            f"`{setting}={value!r}`" for setting, value in changes.items()
        )
        lines.append(f"| `{name}` | {listed or 'nothing'} |")
    return "\n".join(lines)


def generated() -> dict[Path, bytes]:
    """What each generated file should hold. In a page, only what lies between a pair of markers changes."""
    blocks = {
        "summary": summary(),
        **{f"claims {year}": claims_table(year) for year in TOPICS},
        **{f"choices {year}": choices_table(year) for year in TOPICS},
        **{kind.__name__: settings_table(kind) for kind in (XCS, QLearning, Schedule)},
        "learner presets": presets_table(LEARNER_PRESETS),
        "schedule presets": presets_table(SCHEDULE_PRESETS),
    }
    files = {}
    for path in (
        ROOT / "README.md",
        *(ROOT / f"docs/{page}.md" for page in ("scorecard", "settings", "choices")),
    ):
        files[path] = re.sub(
            r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)",
            lambda match: f"{match[1]}{blocks[match[2]]}\n{match[3]}",
            path.read_text("utf-8"),
            flags=re.DOTALL,
        ).encode()
    return files | report_files(blocks["summary"])


if __name__ == "__main__":
    for file, content in generated().items():
        file.write_bytes(content)
