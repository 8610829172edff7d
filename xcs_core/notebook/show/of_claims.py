"""Showing a claim's verdict beside the published one, and recording both."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...replication.claims import Claim, Judgement
from ...replication.parts import Measurement
from ...replication.published import published
from ...results.capping import marked, percent
from ...results.result import Result
from .. import parameters
from .of_anything import markdown_table, output_folder, plain, show_with_tables, span

VERDICT_TYPE = "application/vnd.xcs-core.verdict+json"
MOST_DIFFERENCES = 6


def verdict(claim: Claim, results: Mapping[str, Result]) -> None:
    """Judge results, and show the published verdict beside theirs.

    Args:
        claim: from `xcs_core.claim`.
        results: by label, as `claim.run` gives them.
    """
    own = claim.judge(results)
    official = published(claim)
    paragraphs = [
        f"**{claim.name}** ({claim.where}). {plain(claim.text)}.",
        f"> “{plain(claim.quotation)}”",
        headline(own, official, mark="**"),
    ]
    if own.differences:
        paragraphs.append(plain(why_no_verdict(own)))
    table = pd.DataFrame(
        _row(each, part) for each in (own, official) for part in each.parts
    )
    paragraphs += [
        "\n".join(f"- {plain(each)}" for each in findings(own, official)),
        "<details><summary>The measurements</summary>",
        markdown_table(table.loc[:, (table != "").any()]),
        "</details>",
    ]

    record = as_record(own, official, parameters.in_force)
    shown = {name: value for name, value in record.items() if name != "parts"}
    show_with_tables("\n\n".join(paragraphs), **{VERDICT_TYPE: shown})
    if folder := output_folder("verdicts"):
        (folder / f"{claim.name}.json").write_text(json.dumps(record), encoding="utf-8")


def headline(own: Judgement, official: Judgement, mark: str = "") -> str:
    preset = "" if own.preset == official.preset else f", with {own.preset}"
    return (
        f"Published, on {official.runs} runs: {mark}{official.verdict}{mark}. "
        f"Here, on {own.runs}{preset}: {mark}{own.verdict}{mark}."
    )


def findings(own: Judgement, official: Judgement) -> list[str]:
    """What was measured here, in words, with the published value beside it."""
    values = {part.text: part.in_words for part in official.parts}
    return [part.sentence(f" (published: {values[part.text]})") for part in own.parts]


def why_no_verdict(judgement: Judgement) -> str:
    listed = list(judgement.differences[:MOST_DIFFERENCES])
    if len(judgement.differences) > MOST_DIFFERENCES:
        listed.append(f"and {len(judgement.differences) - MOST_DIFFERENCES} more")
    return f"This is not the paper's experiment: {'; '.join(listed)}."


def as_record(
    own: Judgement, official: Judgement, given: Mapping[str, Any]
) -> dict[str, Any]:
    """A row of claims.csv, and under "parts" the rows of claim_parts.csv."""
    record = {
        "claim": own.claim.name,
        "verdict": own.verdict,
        "published_verdict": official.verdict,
        "where": own.claim.where,
        "text": own.claim.text,
        "kind": own.claim.kind,
        "seed": own.seed,
        "runs": own.runs,
        "measured": "; ".join(own.sentences()),
        "values": "; ".join(map(_value, own.parts)),
        "distance": None if pd.isna(own.distance) else round(own.distance, 3),
        "differences": "; ".join(own.differences),
        "preset": own.preset,
    }
    chosen = {}
    for name, value in given.items():
        if name not in ("seed", "runs"):
            is_list = isinstance(value, tuple)
            chosen[name] = " ".join(map(str, value)) if is_list else value
    parts = own.to_frame().assign(**chosen)
    return record | chosen | {"parts": json.loads(parts.to_json(orient="records"))}


def _value(part: Measurement) -> str:
    return f"{part.shown(2)} with {part.cause}" if part.cause else part.shown(2)


def _row(judgement: Judgement, part: Measurement) -> dict[str, Any]:
    return {
        "runs": part.runs,
        "measurement": part.text,
        "value": part.shown(3),
        "95% interval": span(part.low, part.high, 3),
        "criterion": part.criterion.text,
        "verdict": "" if judgement.differences else part.verdict,
        "runs that meet it": percent(part.runs_meeting),
        "÷ exact optimum": marked(part.to_optimum, part.capped, 3),
        "capped": percent(part.capped),
    }
