"""Write the scorecard, the settings' reference and the README's figure: python -m studies.scorecard

Verdicts come from the committed notebooks. A test fails when these pages are out of date.
"""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from xcs_core.notebook.output import markdown_table
from xcs_core.notebook.study import VERDICT_TYPE
from xcs_core.presets import LEARNER_PRESETS, PER_MAZE, SCHEDULE_PRESETS
from xcs_core.replication.open_choices import CLAIMS
from xcs_core.settings import XCS, QLearning, Schedule, Settings

ROOT = Path(__file__).parent.parent
VERDICTS = ("replicated", "inconclusive", "not replicated", "not testable")
ROWS = {"1999, as stated": (1999, ""), "1999, all actions covered": (1999, "departure_"), "1998": (1998, "")}


def outputs() -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            yield from ((path.name, output.get("data", {})) for output in cell.get("outputs", []))


def records() -> dict[str, dict[str, Any]]:
    found = (data[VERDICT_TYPE] | {"notebook": name} for name, data in outputs() if VERDICT_TYPE in data)
    return {record["claim"]: record for record in found}


def summary() -> str:
    rows, found = [], records()
    for label, (year, prefix) in ROWS.items():
        row = {"paper": label}
        for verdict in VERDICTS:
            claims = [found[name] for name in CLAIMS[year] if found[name][f"{prefix}verdict"] == verdict]
            row[verdict] = " ".join(each["claim"] + "†" * bool(each[f"{prefix}fragile"]) for each in claims)
        count = Counter(found[name][f"{prefix}verdict"] for name in CLAIMS[year])["replicated"]
        rows.append(row | {"paper": f"{label}: {count} of {len(CLAIMS[year])}"})
    return markdown_table(rows)


def claims_table(year: int) -> str:
    found = records()
    prefixes = {
        label.partition(", ")[2] or "verdict": prefix for label, (y, prefix) in ROWS.items() if y == year
    }
    lines = [
        f"| claim | where | the paper says | {' | '.join(prefixes)} |",
        "|---" * (3 + len(prefixes)) + "|",
    ]
    for name in CLAIMS[year]:
        record = found[name]
        cells = [f"[{name}](../notebooks/{record['notebook']})", record["where"], record["text"]]
        for prefix in prefixes.values():
            fragile = ", fragile" * bool(record[f"{prefix}fragile"])
            cells.append(f"**{record[f'{prefix}verdict']}**{fragile} ({record[f'{prefix}values']})")
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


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
    per_maze = {
        f"{preset}` in `{maze}": each for preset, mazes in PER_MAZE.items() for maze, each in mazes.items()
    }
    blocks = {
        "summary": summary(),
        **{f"claims {year}": claims_table(year) for year in CLAIMS},
        **{kind.__name__: settings_table(kind) for kind in (XCS, QLearning, Schedule)},
        "learner presets": presets_table(LEARNER_PRESETS),
        "per maze": presets_table(per_maze),
        "schedule presets": presets_table(SCHEDULE_PRESETS),
    }
    files = {}
    for path in (ROOT / "README.md", ROOT / "docs/scorecard.md", ROOT / "docs/settings.md"):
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
