"""A notebook's study: its checked parameters, its experiments, and its verdicts."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import pandas as pd

from ..parameters import read_parameters
from ..replication.claims import Claim
from ..replication.experiments import Experiments
from ..replication.open_choices import CLAIMS
from ..replication.papers import PAPERS
from ..replication.statistics import Part
from ..replication.tables import Judging, Scoring, fill_table, verdicts_on_other_seeds
from .output import markdown_table, output_folder, percent, plain, show_markdown

Value = TypeVar("Value")
VERDICT_TYPE = "application/vnd.xcs-core.verdict+json"


class Study(Experiments):
    """The experiments of the paper of that year, under a notebook's parameters."""

    def __init__(self, year: int, **parameters: object) -> None:
        requests, paper = read_parameters(parameters), PAPERS[year]
        super().__init__(paper, paper.preset, requests["seed"], requests["runs"], requests)

    def both(self, experiment: Callable[[Experiments], Value]) -> dict[str, Value]:
        """An experiment as the paper states it, and with our one departure from the text."""
        return {label: experiment(reading) for label, reading in self.readings().items()}

    def table(self, name: str, cells: Iterable[Scoring | Judging]) -> pd.DataFrame:
        """A wide study: stored if its settings are these and `recompute` is off, and otherwise computed."""
        table, stored = fill_table(name, cells, self.requests.get("recompute", False))
        source = (
            "Read from a stored table; `recompute = True` runs it again" if stored else "Computed just now"
        )
        show_markdown(f"*{source}. Seed {self.seed}, {table['runs'].max()} runs each.*")
        return table

    def verdicts(self, *names: str) -> None:
        for name in names:
            self._report(CLAIMS[self.paper.year][name])

    def _report(self, claim: Claim) -> None:
        record: dict[str, Any] = {"claim": claim.name, "verdict": None, "departure_verdict": None}
        record |= {"where": claim.where, "text": claim.text, "seed": self.seed, "runs": self.runs}
        readings, headline, rows = self.readings(), [], []
        for prefix, (label, reading) in zip(("", "departure_"), readings.items(), strict=False):
            verdict, parts = claim.judge(reading)
            others = verdicts_on_other_seeds(reading, claim)
            differing = [f"{other} on seed {seed}" for seed, other in others.items() if other != verdict]
            record[f"{prefix}verdict"] = verdict
            record[f"{prefix}fragile"] = bool(differing) if others else None
            record[f"{prefix}measured"] = "; ".join(_sentence(part) for part in parts)
            record[f"{prefix}values"] = "; ".join(f"{part.value:.2f}" for part in parts)
            fragile = f" (fragile: {', '.join(differing)})" if differing else ""
            named = {"preset": label} if len(readings) > 1 else {}
            headline.append(f"{label + ', ' if named else ''}**{verdict}**{fragile}")
            rows += [named | self._row(part) for part in parts]

        why = f" You changed {plain(', '.join(sorted(self.altered)))}." if self.altered else ""
        text = (
            f"**{claim.name}** ({claim.where}) *{plain(claim.text)}.*\n\nVerdict: {'; '.join(headline)}.{why}"
        )
        show_markdown(f"{text}\n\n{markdown_table(rows, 3)}", **{VERDICT_TYPE: record})
        if folder := output_folder("verdicts"):
            (folder / f"{claim.name}.json").write_text(json.dumps(record), encoding="utf-8")

    def _row(self, part: Part) -> dict[str, Any]:
        return {
            "measurement": part.text,
            "value": part.value,
            "95% interval": f"{part.low:.3f} to {part.high:.3f}",
            "rule": part.rule.text,
            "verdict": "" if self.altered else part.verdict,
            "runs that meet it": percent(part.runs_meeting),
            "÷ exact optimum": part.to_optimum,
            "capped": percent(part.capped),
        }


def _sentence(part: Part) -> str:
    return f"{part.text} = {part.value:.3f} [{part.low:.3f}, {part.high:.3f}], rule {part.rule.text}"
