"""A claim knows the paper's experiment, and judges the results that it is given."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from ..checks import one_of, whole_number
from ..limits import RUNS
from ..mazes import OptimumUnavailable
from ..mazes.maze import describe_chance
from ..results.bootstrap import Floats
from ..results.comparing import check_results
from ..results.measures import recorded_problems
from ..results.result import Result
from ..runs.jobs import Job
from ..runs.keeping import run_or_load, shared_folder
from ..settings import LEARNER_PRESETS, Settings, changes, learner_name
from .criteria import NOT_APPLICABLE, NOT_REPLICATED, NOT_TESTABLE, worst
from .parts import Measure, Measurement, Part
from .readings import (
    HIGH_SLIP,
    PRESETS,
    PUBLISHED_RUNS,
    PUBLISHED_SEED,
    Experiment,
    Reading,
)

SUCCESS, FAILURE, MECHANISM = "success", "failure", "mechanism"
# From an experiment's label and a measure to a number for each run.
Values = Callable[[str, Measure], Floats]


@dataclass(frozen=True, repr=False)
class Claim:
    """`kind` says whether the paper claims a success, a failure or a mechanism."""

    name: str
    where: str
    kind: str
    text: str
    quotation: str
    experiments: Mapping[str, Experiment]
    parts: Sequence[Part]
    reconstructed: bool = False

    def __repr__(self) -> str:
        return f"<Claim {self.name} ({self.year}, {self.where}): {self.text}>"

    @property
    def year(self) -> int:
        return 1999 if self.name.startswith("S") else 1998

    @property
    def presets(self) -> tuple[str, str]:
        """The paper's preset as stated, and its departure."""
        return PRESETS[self.year]

    @property
    def parameters(self) -> list[str]:
        """The notebook parameters that bear on this claim's experiments."""
        experiments = self.experiments.values()
        sizes = {(each.changes or {}).get("memory_bits") for each in experiments}
        optional = {
            "slip": any(max(each.maze.slips) == HIGH_SLIP for each in experiments),
            "memory_bits": len(sizes) == 1 and None not in sizes,
            "final_tests": self.year == 1998,
            "exploration_rate": self.year == 1998,
        }
        return [
            "seed",
            "runs",
            "population_size",
            "problems",
            *(name for name in optional if optional[name]),
        ]

    def run(
        self,
        runs: int = PUBLISHED_RUNS,
        seed: int = PUBLISHED_SEED,
        *,
        preset: str | None = None,
    ) -> dict[str, Result]:
        """The paper's experiment, as results by label. `preset` may name the paper's departure."""
        whole_number("runs", runs, 1, RUNS)
        return run_experiments(
            self, Reading(self._presets(preset)[0], seed, runs), shared_folder()
        )

    def judge(
        self, results: Mapping[str, Result], *, preset: str | None = None
    ) -> Judgement:
        """Measure these results. They get a verdict if they are the paper's experiment, under its labels.

        They may be of any of the paper's presets, earlier releases' too, unless `preset` names one.
        """
        check_results(results)
        found = {
            name: tuple(self._differences(results, Reading(name)))
            for name in self._presets(preset)
        }
        preset = min(found, key=lambda name: len(found[name]))
        seeds = {results[label].seed for label in self.experiments if label in results}
        differences = found[preset] + (
            f"the results have the seeds {sorted(seeds)}",
        ) * (len(seeds) > 1)
        seed = seeds.pop() if len(seeds) == 1 else None
        judgement = self.decide(
            lambda label, measure: measure.of(results[label]), preset, seed, differences
        )
        return replace(
            judgement,
            parts=tuple(_in_context(each, results) for each in judgement.parts),
        )

    def decide(
        self,
        values_of: Values,
        preset: str,
        seed: int | None,
        differences: tuple[str, ...] = (),
    ) -> Judgement:
        """Every verdict is reached here, whether the runs are live, stored or pooled."""
        values: dict[tuple[str, Measure], Floats] = {}
        measured = []
        for part in self.parts:
            try:
                values |= {sample: values_of(*sample) for sample in part.samples}
                measured.append(
                    part.measure([values[sample] for sample in part.samples], seed or 0)
                )
            except (KeyError, ValueError, IndexError, AttributeError):
                if (
                    not differences
                ):  # another experiment need not have what a part measures
                    raise
        runs = min(map(len, values.values()), default=0)
        return Judgement(self, preset, tuple(measured), differences, seed, runs, values)

    def _presets(self, preset: str | None) -> Sequence[str]:
        known = dict.fromkeys(
            [
                *self.presets,
                *(name for name in LEARNER_PRESETS if str(self.year) in name),
            ]
        )
        return (
            list(known)
            if preset is None
            else [one_of(f"{self.year} preset", preset, known)]
        )

    def _differences(
        self, results: Mapping[str, Result], reading: Reading
    ) -> Iterator[str]:
        for label, experiment in self.experiments.items():
            if label not in results:
                yield f"there is no result labelled {label!r}"
                continue
            yield from (
                f"{label}: {each}"
                for each in _differences(results[label], reading.job(experiment))
            )


@dataclass(frozen=True, repr=False)
class Judgement:
    """A claim's measurements, and whatever keeps them from being the paper's experiment."""

    claim: Claim = field(compare=False)
    preset: str
    parts: tuple[Measurement, ...]
    differences: tuple[str, ...]
    seed: int | None
    runs: int
    values: Mapping[tuple[str, Measure], Floats] = field(
        default_factory=dict, compare=False
    )

    def __repr__(self) -> str:
        why = f" ({'; '.join(self.differences)})" if self.differences else ""
        return "\n".join(
            [
                f"{self.claim.name}, {self.preset}: {self.verdict}{why}",
                *self.sentences(),
            ]
        )

    @property
    def verdict(self) -> str:
        """That of the worst part."""
        if self.differences:
            return NOT_APPLICABLE
        verdict = worst(part.verdict for part in self.parts)
        return (
            NOT_TESTABLE
            if self.claim.reconstructed and verdict == NOT_REPLICATED
            else verdict
        )

    @property
    def distance(self) -> float:
        """How far the measured values are from meeting their criteria. It is 0 if all do."""
        return math.fsum(part.distance for part in self.parts)

    def sentences(self) -> list[str]:
        return [
            f"{part.text} = {part.value:.3f}"
            + ("" if math.isnan(part.low) else f" [{part.low:.3f}, {part.high:.3f}]")
            + f", rule {part.criterion.text}"
            for part in self.parts
        ]

    def to_frame(self) -> pd.DataFrame:
        """A row per part."""
        return pd.DataFrame(
            {"claim": self.claim.name, "preset": self.preset, "part": part.text}
            | {name: getattr(part, name) for name in ("value", "low", "high")}
            | {"rule": part.criterion.text}
            | {
                f"rule_{end}": round(getattr(part.criterion, end), 9)
                for end in ("low", "high")
            }
            | {"verdict": NOT_APPLICABLE if self.differences else part.verdict}
            | {
                name: getattr(part, name)
                for name in ("distance", "runs_meeting", "to_optimum", "capped")
            }
            | {"seed": self.seed, "runs": part.runs}
            for part in self.parts
        )


def run_experiments(
    claim: Claim, reading: Reading, folder: Path | None
) -> dict[str, Result]:
    return {
        label: run_or_load(reading.job(experiment), reading.runs_of(experiment), folder)
        for label, experiment in claim.experiments.items()
    }


def _in_context(measured: Measurement, results: Mapping[str, Result]) -> Measurement:
    part = measured.part
    first = results[part.samples[0][0]]
    with suppress(OptimumUnavailable):
        measured = replace(
            measured, to_optimum=float(part.window.to_optimum.of(first).mean())
        )
    return replace(measured, capped=float(part.window.mean(first, "capped").mean()))


def _differences(result: Result, job: Job) -> Iterator[str]:
    if result.maze.rows != job.maze.rows:
        yield f"the maze {result.maze.name} is not the paper's {job.maze.name}"
    elif (chance := describe_chance(result.maze)) != describe_chance(job.maze):
        yield f"{chance}, not {describe_chance(job.maze)}"
    elif result.maze.slips != job.maze.slips:
        yield "other cells are slippery"
    if result.implementation:
        yield f"the learner is {result.implementation}, not the paper's"
    if isinstance(result.learner, type(job.learner)):
        yield from _changed_settings(result.learner, job.learner)
    else:
        yield f"the learner is {learner_name(result.learner)}, not {learner_name(job.learner)}"
    yield from _changed_settings(result.schedule, job.schedule)
    if result.kind != "fresh":
        yield f"the runs are {result.kind}, not fresh"
    if (recorded := recorded_problems(result)) < min(
        job.record_steps, len(result._logs[0].problems)
    ):
        yield f"record_steps is {recorded}, not {job.record_steps}"


def _changed_settings(found: Settings, papers: Settings) -> Iterator[str]:
    for name, value in changes(found, papers).items():
        yield f"{name} is {value!r}, not {getattr(papers, name)!r}"
