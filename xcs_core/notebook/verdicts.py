"""Showing a claim's verdicts, and recording them for claims.csv and the scorecard."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..replication.claims import Claim, Judgement
from ..replication.stored import verdicts_on_other_seeds
from . import parameters
from .charts import Panels, as_panels
from .output import markdown_table, output_folder, percent, plain, show_markdown

VERDICT_TYPE = "application/vnd.xcs-core.verdict+json"
PREFIXES = ("", "departure_")
LABELS = ("as stated", "with the departure")
MOST_DIFFERENCES = 6


def verdict(claim: Claim, results: Panels) -> None:
    """Judge results by label, or a set of them for each of the paper's presets, and show the verdicts."""
    judgements = [
        claim.judge(each, preset=preset if preset in claim.presets else None)
        for preset, each in as_panels(results).items()
    ]
    report(judgements, parameters.in_force)


def report(judgements: Sequence[Judgement], given: Mapping[str, Any]) -> None:
    claim, record = judgements[0].claim, as_record(judgements, given)
    lines = [f"**{claim.name}** ({claim.where}). {plain(claim.text)}.", f"> “{plain(claim.quotation)}”"]
    lines.append("\n".join(_headline(each) for each in judgements))
    table = pd.DataFrame(row for each in judgements for row in _rows(each))
    if len(table):
        lines.append(markdown_table(table.loc[:, (table != "").any()], 3))
    shown = {name: value for name, value in record.items() if name != "parts"}
    show_markdown("\n\n".join(lines), **{VERDICT_TYPE: shown})
    if folder := output_folder("verdicts"):
        (folder / f"{claim.name}.json").write_text(json.dumps(record), encoding="utf-8")


def as_record(judgements: Sequence[Judgement], given: Mapping[str, Any]) -> dict[str, Any]:
    """A row of claims.csv with the parameters given, and under "parts" the rows of claim_parts.csv."""
    first = judgements[0]
    claim, chosen = first.claim, {name: given[name] for name in given if name not in ("seed", "runs")}
    chosen = {name: " ".join(map(str, v)) if isinstance(v, tuple) else v for name, v in chosen.items()}
    record: dict[str, Any] = {"claim": claim.name, "verdict": None, "departure_verdict": None}
    record |= {"where": claim.where, "text": claim.text, "seed": first.seed, "runs": first.runs}
    for each in judgements:
        prefix, others = PREFIXES[claim.presets.index(each.preset)], verdicts_on_other_seeds(each)
        record[f"{prefix}verdict"] = each.verdict
        record[f"{prefix}fragile"] = set(others.values()) != {each.verdict} if others else None
        record[f"{prefix}measured"] = "; ".join(each.sentences())
        record[f"{prefix}values"] = "; ".join(f"{part.value:.2f}" for part in each.parts)
    for each in judgements:
        prefix = PREFIXES[claim.presets.index(each.preset)]
        record[f"{prefix}distance"] = None if pd.isna(each.distance) else round(each.distance, 3)
        record[f"{prefix}differences"] = "; ".join(each.differences)
    parts = pd.concat([each.to_frame() for each in judgements]).assign(**chosen)
    return record | {"kind": claim.kind, **chosen, "parts": json.loads(parts.to_json(orient="records"))}


def _headline(judgement: Judgement) -> str:
    others = verdicts_on_other_seeds(judgement).items()
    differing = [f"{other} on seed {seed}" for seed, other in others if other != judgement.verdict]
    note = f" (fragile: {', '.join(differing)})" if differing else ""
    if found := judgement.differences:
        more = f"; and {len(found) - MOST_DIFFERENCES} more" if len(found) > MOST_DIFFERENCES else ""
        note = f". This is not the paper's experiment. {plain('; '.join(found[:MOST_DIFFERENCES]))}{more}"
    return f"- {_label(judgement).capitalize()}: **{judgement.verdict}**{note}."


def _label(judgement: Judgement) -> str:
    return LABELS[judgement.claim.presets.index(judgement.preset)]


def _rows(judgement: Judgement) -> list[dict[str, Any]]:
    return [
        {
            "preset": judgement.preset,
            "measurement": part.text,
            "value": part.value,
            "95% interval": "" if pd.isna(part.low) else f"{part.low:.3f} to {part.high:.3f}",
            "rule": part.criterion.text,
            "verdict": "" if judgement.differences else part.verdict,
            "runs that meet it": percent(part.runs_meeting),
            "÷ exact optimum": part.to_optimum,
            "capped": percent(part.capped),
        }
        for part in judgement.parts
    ]
