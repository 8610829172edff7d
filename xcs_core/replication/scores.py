"""Per-run numbers of many experiments, each computed once. Wide studies and searches read these."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..mazes import load_maze
from ..mazes.maze import slippery_cells
from ..runs.bootstrap import Floats
from ..runs.jobs import Job
from ..runs.results import run_job
from ..settings import XCS, QLearning, Schedule, changes
from .claims import Claim, Judgement
from .parts import SCORED, Measure
from .readings import NEEDS, Reading

DIGITS = 7


def describe(job: Job) -> str:
    """An experiment in a bundled maze as JSON, without defaults and settings that do nothing."""
    maze, learner = job.maze, changes(job.learner)
    idle = {name for feature, names in NEEDS.items() if feature not in learner for name in names}
    described: dict[str, Any] = {
        type(job.learner).__name__: {name: learner[name] for name in learner.keys() - idle},
        "maze": maze.name,
        "schedule": changes(job.schedule),
        "seed": job.seed,
    }
    if any(maze.slips):
        described["slip"] = [
            max(maze.slips),
            None if all(maze.slips) else slippery_cells(maze),
            maze.slip_model,
        ]
    return json.dumps(described, sort_keys=True, separators=(",", ":"))


def job_of(description: str) -> Job:
    """The experiment that `describe` wrote."""
    found = json.loads(description)
    learner = XCS(**found["XCS"]) if "XCS" in found else QLearning(**found["QLearning"])
    maze = load_maze(found["maze"]).with_slip(*found.get("slip", [0]))
    return Job(learner, maze, Schedule(**found["schedule"]), found["seed"])


class NotStored(LookupError):
    """An experiment would have to be run, and may not be."""


@dataclass
class Scores:
    """`known` maps an experiment's description and a measure's name to the values of its first runs."""

    known: dict[tuple[str, str], list[float]] = field(default_factory=dict)
    may_compute: bool = True
    used: dict[tuple[str, str], int] = field(default_factory=dict)
    computed: int = 0

    def of(self, job: Job, measures: Sequence[Measure], runs: int) -> list[Floats]:
        """Each measure's values. Only the runs that are not known yet are made."""
        keys = [(describe(job), measure.name) for measure in measures]
        first = min(len(self.known.get(key, ())) for key in keys)
        if first < runs:
            if not self.may_compute:
                raise NotStored(keys[0][0])
            result = run_job(job, runs, progress=False, first=first)
            for key, measure in zip(keys, measures, strict=True):
                new = [float(f"{value:.{DIGITS}g}") for value in measure.of(result)]
                old = self.known.get(key, [])
                self.known[key] = old + new[len(old) - first :]
            self.computed += runs - first
        self.used |= {key: max(runs, self.used.get(key, 0)) for key in keys}
        return [np.array(self.known[key][:runs]) for key in keys]

    def judge(self, claims: Iterable[Claim], reading: Reading) -> list[Judgement]:
        """These claims under a reading, which is taken for the paper's experiment whatever its choices."""
        claims = list(claims)
        wanted: dict[str, tuple[Job, int, dict[Measure, None]]] = {}
        names = {}
        for claim in claims:
            for label, experiment in claim.experiments.items():
                job = reading.job(experiment)
                name = names[claim.name, label] = describe(job)
                other, runs, measures = wanted.get(
                    name, (job, reading.runs_of(experiment), {SCORED.steps: None})
                )
                measures |= {m: None for part in claim.parts for used, m in part.samples if used == label}
                job = replace(job, record_steps=max(job.record_steps, other.record_steps))
                wanted[name] = job, runs, measures
        values = {
            name: dict(zip(measures, self.of(job, list(measures), runs), strict=True))
            for name, (job, runs, measures) in wanted.items()
        }
        return [
            Judgement(
                claim,
                reading.preset,
                tuple(
                    part.measure(
                        [values[names[claim.name, label]][m] for label, m in part.samples], reading.seed
                    )
                    for part in claim.parts
                ),
                (),
                reading.seed,
                reading.runs,
            )
            for claim in claims
        ]
