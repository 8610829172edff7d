"""What only the notebooks of 1.0 need. Their `charts`, `maps`, `summaries` and `wide` are this module."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from .. import limits
from ..mazes import Maze
from ..replication import claim
from ..replication.paper_1999 import STRIPS as STRIPS, strip_maze as strip_maze
from ..replication.readings import (
    Reading,
    exploitation_only as exploitation_only,
    exploitation_runs as exploitation_runs,
)
from ..replication.wide_studies import THE_PRESET, Entry, design, distance_table, entries, score_table
from ..runs.jobs import Job
from ..runs.keeping import key, run_or_load, shared_folder
from ..runs.results import Result
from ..settings import XCS, LearnerSettings, QLearning
from .parameters import read_parameters
from .show import *  # noqa: F403
from .show import moves as vector_field, walks as walk  # noqa: F401
from .show.of_anything import show_table
from .show.of_claims import report
from .show.of_results import dot_rows as dot_rows, dots as dots
from .show.of_studies import from_store

SLIPS = tuple(json.loads(design("slip_sweep")["slips"][0]))


def Study(year: int, **parameters: object) -> _Study:
    requests = read_parameters(parameters)
    return _Study(f"lanzi{year}", requests["seed"], requests["runs"], requests, year=year)


@dataclass(frozen=True)
class _Study(Reading):
    year: int = 1999
    finished: dict[str, Result] = field(default_factory=dict)

    def readings(self) -> dict[str, _Study]:
        labels = ("as stated", "all actions covered" if self.year == 1999 else "λ-returns")
        presets = (f"lanzi{self.year}", f"lanzi{self.year}_departure")
        return {label: self.varied(preset=name) for label, name in zip(labels, presets, strict=True)}

    def both(self, experiment: Callable[[_Study], Any]) -> dict[str, Any]:
        return {label: experiment(reading) for label, reading in self.readings().items()}

    def run(
        self, maze: Maze, *, schedule: Any = None, runs: int = 0, record_steps: int = 0, **changes: Any
    ) -> Result:
        return self.run_learner(self.learner(maze, **changes), maze, schedule, runs, record_steps)

    def q_learning(self, maze: Maze) -> Result:
        return self.run_learner(QLearning(), maze)

    def run_learner(
        self, learner: LearnerSettings, maze: Maze, schedule: Any = None, runs: int = 0, record_steps: int = 0
    ) -> Result:
        job = Job(learner, maze, schedule or self.schedule(maze), self.seed, record_steps)
        return self._once(job, runs or self.runs)

    def table(self, _name: str, cells: Iterable[Entry] | Reading) -> pd.DataFrame:
        recompute = self.given("recompute", False)
        if isinstance(cells, Reading):
            return from_store(lambda scores: distance_table(scores, _open_choices(cells), cells), recompute)
        return from_store(lambda scores: score_table(scores, cells), recompute)

    def verdicts(self, *names: str) -> None:
        for each in map(claim, names):
            judgements = []
            for reading in self.readings().values():
                experiments = each.experiments.items()
                results = {label: self._once(reading.job(e), reading.runs_of(e)) for label, e in experiments}
                judgements.append(each.judge(results, preset=reading.preset))
            report(judgements, self.requests)

    def _once(self, job: Job, runs: int) -> Result:
        if (name := key(job, runs)) not in self.finished:
            self.finished[name] = run_or_load(job, runs, shared_folder())
        return self.finished[name]


def slip_sweep(reading: Reading, slips: Sequence[float] | None = None) -> Iterator[Entry]:
    return _entries("slip_sweep", reading.varied(requests={**reading.requests, "slips": slips}))


def strips(reading: Reading) -> Iterator[Entry]:
    return _entries("strips", reading)


def ablation(reading: Reading, preset: str) -> Iterator[Entry]:
    return _entries(f"ablation_{preset}", Reading(preset, reading.seed, reading.runs))


def open_choice_scores(reading: Reading) -> Iterator[Entry]:
    shown = ("S11", "S12") if "1999" in reading.preset else ("M3", "M7", "M11")
    for row in _open_choices(reading).to_dict("records"):
        varied = reading.varied(choices=json.loads(row["choices"]))
        for label, experiment in (pair for name in shown for pair in claim(name).experiments.items()):
            labels = {"preset": reading.preset, "variant": row["variant"], "series": label}
            yield labels, varied.job(experiment), reading.runs


def open_choice_verdicts(reading: Reading) -> Reading:
    return reading


def flips(table: pd.DataFrame) -> None:
    """Each variant's count of replicated claims, and which it gains and loses."""
    first = table.sort_values("variant", key=lambda variant: variant != THE_PRESET, kind="stable")
    show_table(first[["variant", "replicated", "gains", "loses"]])


def as_table(learner: XCS) -> XCS:
    """The same updates and exploration with one specific rule per situation and action, and no discovery."""
    bits = min(learner.memory_bits, 3)  # a larger table would not fit in any population
    full = learner.replace(memory_bits=bits, population_size=limits.POPULATION_SIZE, covering="all_actions")
    specific = full.replace(generalise_in_covering=False, generalise_in_mutation=False)
    return specific.replace(phi=0.0, covered_start="constants", ga_threshold=10**12, specify=False)


def _entries(name: str, reading: Reading) -> Iterator[Entry]:
    return (entry for entry in entries(design(name), reading) if entry[0]["preset"] == reading.preset)


def _open_choices(reading: Reading) -> pd.DataFrame:
    return design(f"open_choices_{reading.preset.removeprefix('lanzi')}")
