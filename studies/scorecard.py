"""Write the scorecard, the tables of settings and the README's figure: python -m studies.scorecard

Verdicts come from the committed notebooks. A test fails when these pages are out of date.
"""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from xcs_core.notebook.output import markdown_table
from xcs_core.notebook.verdicts import LABELS, PREFIXES, VERDICT_TYPE
from xcs_core.presets import LEARNER_PRESETS, SCHEDULE_PRESETS
from xcs_core.replication.claims import FAILURE, MECHANISM, SUCCESS
from xcs_core.replication.criteria import REPLICATED
from xcs_core.replication.open_choices import OPEN_CHOICES
from xcs_core.replication.papers import CLAIMS
from xcs_core.replication.readings import PRESETS
from xcs_core.settings import XCS, QLearning, Schedule, Settings

ROOT = Path(__file__).parent.parent
TOPICS = {1999: "slip and XCSμ", 1998: "memory and XCSM"}


def outputs() -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            yield from ((path.name, output.get("data", {})) for output in cell.get("outputs", []))


def records() -> dict[str, dict[str, Any]]:
    found = (data[VERDICT_TYPE] | {"notebook": name} for name, data in outputs() if VERDICT_TYPE in data)
    return {record["claim"]: record for record in found}


def summary() -> str:
    """How many claims of each kind replicate."""
    rows, found = [], records()
    for year, topic in TOPICS.items():
        for label, prefix in zip(LABELS, PREFIXES, strict=True):
            row = {"claims replicated": f"{year}, {topic}, {label}"}
            for kind in (SUCCESS, FAILURE, MECHANISM):
                claims = [each for each in CLAIMS.values() if (each.year, each.kind) == (year, kind)]
                verdicts = [found[each.name][f"{prefix}verdict"] for each in claims]
                row[f"of {kind}"] = f"{verdicts.count(REPLICATED)} of {len(claims)}"
            rows.append(row)
    return markdown_table(rows)


def claims_table(year: int) -> str:
    found = records()
    lines = [f"| claim | kind | the paper says | {' | '.join(LABELS)} |", "|---" * 5 + "|"]
    for claim in (each for each in CLAIMS.values() if each.year == year):
        record = found[claim.name]
        cells = [
            f'<a id="{claim.name.lower()}"></a>[{claim.name}](../notebooks/{record["notebook"]})',
            claim.kind,
            f"{claim.text}. *“{claim.quotation}”* ({claim.where})",
            *(outcome(record, prefix) for prefix in PREFIXES),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def outcome(record: dict[str, Any], prefix: str) -> str:
    verdict, fragile, values, distance = (
        record[prefix + name] for name in ("verdict", "fragile", "values", "distance")
    )
    miss = f", misses by {distance:.2g}" if distance else ""
    return f"**{verdict}**{', fragile' * bool(fragile)} ({values}){miss}"


def choices_table(year: int) -> str:
    """Each preset's reading of each open choice, and the readings that its search tried."""
    stated, departure = PRESETS[year]
    lines = [f"| setting | `{stated}` | `{departure}` | tried |", "|---" * 4 + "|"]
    for name in OPEN_CHOICES[stated] | OPEN_CHOICES[departure]:
        tried = [OPEN_CHOICES[preset].get(name, ()) for preset in PRESETS[year]]
        chosen = [
            _brief(getattr(XCS.preset(preset), name)) if readings else ""
            for preset, readings in zip(PRESETS[year], tried, strict=True)
        ]
        everything = ", ".join(map(_brief, sorted({*tried[0], *tried[1]})))
        lines.append(f"| `{name}` | {' | '.join(chosen)} | {everything} |")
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
        default = round(each.default, 3) if isinstance(each.default, float) else each.default
        lines.append(f"| `{each.name}` | `{default}` | {values} | {each.metadata['meaning']} |")
    return "\n".join(lines)


def presets_table(presets: dict[str, dict[str, Any]]) -> str:
    lines = ["| preset | differs from the defaults in |", "|---|---|"]
    for name, changes in presets.items():
        listed = ", ".join(f"`{setting}={value!r}`" for setting, value in changes.items())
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
    for _, data in outputs():
        if "".join(data.get("text/plain", "")).startswith("Figure 10. Maze4"):
            files[ROOT / "docs/figure10.png"] = base64.b64decode(data["image/png"])
    return files


if __name__ == "__main__":
    for file, content in generated().items():
        file.write_bytes(content)
