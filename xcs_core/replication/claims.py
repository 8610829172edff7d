"""A claim knows the paper's experiment, and judges the results that it is given."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from ..checks import one_of, whole_number
from ..limits import RUNS
from ..mazes.maze import describe_chance
from ..results.bootstrap import Floats
from ..results.comparing import check_results
from ..results.measures import recorded_problems
from ..results.result import Result
from ..runs.jobs import Job
from ..runs.keeping import run_or_load, shared_folder
from ..settings import LEARNER_PRESETS, Settings, changes
from ..variants.base import source_of
from .criteria import NOT_APPLICABLE, NOT_REPLICATED, NOT_TESTABLE, worst
from .fingerprints import outline
from .parts import Measure, Measurement, Part, Values
from .readings import (
    HIGH_SLIP,
    PRESETS,
    PUBLISHED_SEED,
    USUAL_RUNS,
    Experiment,
    Reading,
)

SUCCESS = "success"
FAILURE = "failure"
MECHANISM = "mechanism"


@dataclass(frozen=True, repr=False)
class Claim:
    """`kind` says whether the paper claims a success, a failure or a mechanism.

    Claims on the `reconstructed` maze and on the paper's `explanation` are counted
    apart, and no preset is fitted to them.
    """

    name: str
    where: str
    kind: str
    text: str
    quotation: str
    experiments: Mapping[str, Experiment]
    parts: Sequence[Part]
    reconstructed: bool = False
    explanation: bool = False

    def __repr__(self) -> str:
        return f"<Claim {self.name} ({self.year}, {self.where}): {self.text}>"

    @property
    def year(self) -> int:
        return 1999 if self.name.startswith("S") else 1998

    @property
    def preset(self) -> str:
        return PRESETS[self.year]

    @property
    def is_fitted(self) -> bool:
        return not (self.reconstructed or self.explanation)

    @property
    def parameters(self) -> list[str]:
        """The notebook parameters that bear on this claim's experiments."""
        experiments = self.experiments.values()
        names = ["seed", "runs", "population_size", "problems"]
        if any(max(each.maze.slips) == HIGH_SLIP for each in experiments):
            names.append("slip")
        sizes = {(each.changes or {}).get("memory_bits") for each in experiments}
        if len(sizes) == 1 and None not in sizes:
            names.append("memory_bits")
        if self.year == 1998:
            names += ["final_tests", "exploration_rate"]
        return names

    def run(
        self,
        runs: int = USUAL_RUNS,
        seed: int = PUBLISHED_SEED,
        *,
        preset: str | None = None,
        **changes: Any,
    ) -> dict[str, Result]:
        """Run the paper's experiment.

        Args:
            runs, seed: as in `xcs_core.run`.
            preset: another of the paper's presets.
            changes: the claim's `parameters`, `max_steps`, or settings for every XCS in
                it.

        Returns:
            A result for each label.
        """
        whole_number("runs", runs, 1, RUNS)
        for name in ("slip", "memory_bits"):
            if name in changes and name not in self.parameters:
                raise TypeError(f"{self.name} has no parameter {name!r}.")
        reading = Reading(self._presets(preset)[0], seed, runs, changes)
        return run_experiments(self, reading, shared_folder())

    def judge(
        self, results: Mapping[str, Result], *, preset: str | None = None
    ) -> Judgement:
        """Measure results. Only the paper's experiment gets a verdict.

        Args:
            results: by label, as `run` gives them.
            preset: the one that they must be of. By default any of the paper's.

        Returns:
            The verdict, with each part's measurement and what differs from the paper.
        """
        check_results(results)
        by_preset = {
            name: tuple(self._differences(results, Reading(name)))
            for name in self._presets(preset)
        }
        nearest = min(by_preset, key=lambda name: len(by_preset[name]))
        differences = by_preset[nearest]
        seeds = {results[label].seed for label in self.experiments if label in results}
        if len(seeds) > 1:
            differences += (f"the results have the seeds {sorted(seeds)}",)
        seed = seeds.pop() if len(seeds) == 1 else None

        def values_of(label: str, measure: Measure) -> Floats:
            return measure.of(results[label])

        return self.decide(values_of, nearest, seed, differences)

    def decide(
        self,
        values_of: Values,
        preset: str,
        seed: int | None,
        differences: tuple[str, ...] = (),
    ) -> Judgement:
        """Every verdict is reached here, of live or of stored runs."""
        measured = []
        for part in self.parts:
            try:
                samples = [values_of(*sample) for sample in part.samples]
            except (KeyError, ValueError, IndexError, AttributeError):
                if differences:  # another experiment need not have what a part measures
                    continue
                raise
            measured.append(part.measure(samples, seed or 0).in_context(values_of))
        runs = min((each.runs for each in measured), default=0)
        return Judgement(self, preset, tuple(measured), differences, seed, runs)

    def _presets(self, preset: str | None) -> Sequence[str]:
        of_the_paper = [name for name in LEARNER_PRESETS if str(self.year) in name]
        known = list(dict.fromkeys([self.preset, *of_the_paper]))
        if preset is None:
            return known
        return [one_of(f"{self.year} preset", preset, known)]

    def _differences(
        self, results: Mapping[str, Result], reading: Reading
    ) -> Iterator[str]:
        for label, experiment in self.experiments.items():
            if label not in results:
                yield f"there is no result labelled {label!r}"
                continue
            found = _differences(results[label], reading.job(experiment))
            yield from (f"{label}: {each}" for each in found)


@dataclass(frozen=True, repr=False)
class Judgement:
    """A claim's measurements, and what keeps them from being the paper's experiment."""

    claim: Claim = field(compare=False)
    preset: str
    parts: tuple[Measurement, ...]
    differences: tuple[str, ...]
    seed: int | None
    runs: int

    def __repr__(self) -> str:
        headline = f"{self.claim.name}, {self.preset}: {self.verdict}"
        if self.differences:
            headline += f" ({'; '.join(self.differences)})"
        return "\n".join([headline, *self.sentences()])

    @property
    def verdict(self) -> str:
        """That of the worst part."""
        if self.differences:
            return NOT_APPLICABLE
        verdict = worst(part.verdict for part in self.parts)
        if self.claim.reconstructed and verdict == NOT_REPLICATED:
            return NOT_TESTABLE
        return verdict

    @property
    def distance(self) -> float:
        """How far the measured values are from their criteria: 0 if all meet them."""
        return math.fsum(part.distance for part in self.parts)

    def sentences(self) -> list[str]:
        sentences = []
        for part in self.parts:
            sentence = f"{part.text} {part.bound or '='} {part.value:.3f}"
            if not math.isnan(part.low):
                sentence += f" [{part.low:.3f}, {part.high:.3f}]"
            if part.cause:
                sentence += f" with {part.cause}"
            sentences.append(f"{sentence}, needs {part.criterion.text}")
        return sentences

    def to_frame(self) -> pd.DataFrame:
        """A row per part."""
        return pd.DataFrame(
            {
                "claim": self.claim.name,
                "preset": self.preset,
                "part": part.text,
                "value": part.value,
                "low": part.low,
                "high": part.high,
                "rule": part.criterion.text,
                "rule_low": round(part.criterion.low, 9),
                "rule_high": round(part.criterion.high, 9),
                "verdict": NOT_APPLICABLE if self.differences else part.verdict,
                "distance": part.distance,
                "runs_meeting": part.runs_meeting,
                "to_optimum": part.to_optimum,
                "capped": part.capped,
                "seed": self.seed,
                "runs": part.runs,
                "bound": f"{part.bound} {part.cause}".strip(),
            }
            for part in self.parts
        )


def run_experiments(
    claim: Claim, reading: Reading, folder: Path | None
) -> dict[str, Result]:
    return {
        label: run_or_load(reading.job(experiment), reading.runs_of(experiment), folder)
        for label, experiment in claim.experiments.items()
    }


def _differences(result: Result, job: Job) -> Iterator[str]:
    maze, papers = result._grid, job.place.grid
    if maze.rows != papers.rows:
        yield f"the maze {maze.name} is not the paper's {papers.name}"
    elif describe_chance(maze) != describe_chance(papers):
        yield f"{describe_chance(maze)}, not {describe_chance(papers)}"
    elif maze.slips != papers.slips:
        yield "other cells are slippery"

    if result.implementation and not job.variant:
        yield f"the learner is {result.implementation}, not the paper's"
    elif outline(result.source) != outline(source_of(job.variant)):
        yield f"the learner is not written as {type(job.variant).__name__} is"
    if isinstance(result.learner, type(job.learner)):
        yield from _changed_settings(result.learner, job.learner)
    else:
        yield f"the learner is {result.learner._name}, not {job.learner._name}"

    yield from _changed_settings(result.schedule, job.settled_schedule)
    if result.kind != "fresh":
        yield f"the runs are {result.kind}, not fresh"
    recorded = recorded_problems(result)
    if recorded < min(job.record_steps, len(result._logs[0].problems)):
        yield f"record_steps is {recorded}, not {job.record_steps}"


def _changed_settings(found: Settings, papers: Settings) -> Iterator[str]:
    for name, value in changes(found, papers).items():
        yield f"{name} is {value!r}, not {getattr(papers, name)!r}"
