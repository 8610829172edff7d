"""Showing a claim's verdicts, and recording them for claims.csv and the scorecard."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ...plots.figures import Panels, as_panels
from ...replication.claims import Claim, Judgement
from ...replication.criteria import INCONCLUSIVE
from ...replication.readings import AS_STATED, WITH_THE_DEPARTURE, role
from ...replication.scores import on_other_seeds, pooled
from ...settings import LEARNER_PRESETS
from .. import parameters
from .of_anything import (
    markdown_table,
    output_folder,
    percent,
    plain,
    show_markdown,
    span,
)

VERDICT_TYPE = "application/vnd.xcs-core.verdict+json"
PREFIXES = {AS_STATED: "", WITH_THE_DEPARTURE: "departure_"}
MOST_DIFFERENCES = 6


def verdict(claim: Claim, results: Panels) -> None:
    """Judge results by label, or a set of them for each of the paper's presets, and show the verdicts."""
    named = {name: name for name in LEARNER_PRESETS if str(claim.year) in name}
    named |= {role(name): name for name in claim.presets}
    judgements = [
        claim.judge(each, preset=named.get(title))
        for title, each in as_panels(results).items()
    ]
    report(judgements, parameters.in_force)


def report(judgements: Sequence[Judgement], given: Mapping[str, Any]) -> None:
    claim, record = judgements[0].claim, as_record(judgements, given)
    lines = [
        f"**{claim.name}** ({claim.where}). {plain(claim.text)}.",
        f"> “{plain(claim.quotation)}”",
    ]
    lines.append("\n".join(_headline(each) for each in judgements))
    table = pd.DataFrame(row for each in judgements for row in _rows(each))
    if len(table):
        details = markdown_table(table.loc[:, (table != "").any()], 3)
        lines.append(
            f"<details><summary>The measurements</summary>\n\n{details}\n\n</details>"
        )
    shown = {name: value for name, value in record.items() if name != "parts"}
    show_markdown("\n\n".join(lines), **{VERDICT_TYPE: shown})
    if folder := output_folder("verdicts"):
        (folder / f"{claim.name}.json").write_text(json.dumps(record), encoding="utf-8")


def as_record(
    judgements: Sequence[Judgement], given: Mapping[str, Any]
) -> dict[str, Any]:
    """A row of claims.csv with the parameters given, and under "parts" the rows of claim_parts.csv."""
    first = judgements[0]
    claim, chosen = (
        first.claim,
        {name: given[name] for name in given if name not in ("seed", "runs")},
    )
    chosen = {
        name: " ".join(map(str, v)) if isinstance(v, tuple) else v
        for name, v in chosen.items()
    }
    record: dict[str, Any] = {
        "claim": claim.name,
        "verdict": None,
        "departure_verdict": None,
    }
    record |= {
        "where": claim.where,
        "text": claim.text,
        "seed": first.seed,
        "runs": first.runs,
    }
    later: dict[str, Any] = {}
    newest: dict[
        str, Any
    ] = {}  # columns keep the places that they had in earlier releases
    for each in judgements:
        prefix, others = PREFIXES[role(each.preset)], on_other_seeds(each)
        record[f"{prefix}verdict"] = each.verdict
        record[f"{prefix}fragile"] = (
            {other.verdict for other in others} != {each.verdict} if others else None
        )
        record[f"{prefix}measured"] = "; ".join(each.sentences())
        record[f"{prefix}values"] = "; ".join(
            f"{part.value:.2f}" for part in each.parts
        )
        later[f"{prefix}distance"] = (
            None if pd.isna(each.distance) else round(each.distance, 3)
        )
        later[f"{prefix}differences"] = "; ".join(each.differences)
        newest[f"{prefix}pooled_verdict"] = getattr(pooled(each), "verdict", None)
        newest[f"{prefix}preset"] = each.preset
    parts = (
        pd.concat([each.to_frame() for each in judgements])
        .assign(**chosen)
        .to_json(orient="records")
    )
    return (
        record
        | later
        | {"kind": claim.kind}
        | chosen
        | newest
        | {"parts": json.loads(parts)}
    )


def _headline(judgement: Judgement) -> str:
    others = [(each.seed, each.verdict) for each in on_other_seeds(judgement)]
    differing = [
        f"{other} on seed {seed}"
        for seed, other in others
        if other != judgement.verdict
    ]
    note = f" (fragile: {', '.join(differing)})" if differing else ""
    if judgement.verdict == INCONCLUSIVE and (together := pooled(judgement)):
        note += f". On the {together.runs} runs of seeds 0 to 2: **{together.verdict}**"
    if found := judgement.differences:
        more = (
            f"; and {len(found) - MOST_DIFFERENCES} more"
            if len(found) > MOST_DIFFERENCES
            else ""
        )
        note = f". This is not the paper's experiment. {plain('; '.join(found[:MOST_DIFFERENCES]))}{more}"
    if values := [
        f"{part.value:.2f} (needs {plain(part.criterion.text)})"
        for part in judgement.parts
    ]:
        note += f". Measured: {', '.join(values)}"
    return f"- {role(judgement.preset).capitalize()}: **{judgement.verdict}**{note}."


def _rows(judgement: Judgement) -> list[dict[str, Any]]:
    return [
        {
            "": role(judgement.preset),
            "measurement": part.text,
            "value": part.value,
            "95% interval": span(part.low, part.high, 3),
            "rule": part.criterion.text,
            "verdict": "" if judgement.differences else part.verdict,
            "runs that meet it": percent(part.runs_meeting),
            "÷ exact optimum": part.to_optimum,
            "capped": percent(part.capped),
        }
        for part in judgement.parts
    ]
