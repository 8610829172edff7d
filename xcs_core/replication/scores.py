"""Per-run numbers of many experiments, each computed once, and those that come stored with the package.

A stored row holds an experiment's settings and seed, the engine that ran it, and one measure of each run.
It is used only for that experiment and by that engine. `python -m studies.make_tables` writes the files.
"""

import hashlib
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..mazes import load_maze
from ..mazes.maze import slippery_cells
from ..results.bootstrap import Floats
from ..results.result import Result
from ..runs.jobs import Job
from ..runs.parallel import run_job
from ..settings import XCS, QLearning, Schedule, changes
from .claims import Claim, Judgement, Values
from .parts import Measure
from .readings import NEEDS, PUBLISHED_SEED, Reading

FOLDER = Path(__file__).parent / "data"
DIGITS = 7
OTHER_SEEDS = (1, 2)
EXPERIMENTS_OF_A_PAPER = (
    32  # so many results are kept, since several claims measure the same one
)


def describe(job: Job) -> str:
    """An experiment in a bundled maze as JSON, without defaults and settings that do nothing."""
    maze, learner = job.maze, changes(job.learner)
    idle = {
        name
        for feature, names in NEEDS.items()
        if feature not in learner
        for name in names
    }
    described: dict[str, Any] = {
        type(job.learner).__name__: {
            name: learner[name] for name in learner.keys() - idle
        },
        "maze": maze.name,
        "schedule": changes(job.schedule),
        "seed": job.seed,
    }
    if any(maze.slips):
        cells = None if all(maze.slips) else slippery_cells(maze)
        described["slip"] = [max(maze.slips), cells, maze.slip_model]
    if any(maze.noise):
        described["noise"] = maze.noise
    return json.dumps(described, sort_keys=True, separators=(",", ":"))


def job_of(description: str, record_steps: int = 0) -> Job:
    """The experiment that `describe` wrote."""
    found = json.loads(description)
    learner = XCS(**found["XCS"]) if "XCS" in found else QLearning(**found["QLearning"])
    maze = (
        load_maze(found["maze"])
        .with_slip(*found.get("slip", [0]))
        .with_noise(*found.get("noise", []))
    )
    return Job(
        learner, maze, Schedule(**found["schedule"]), found["seed"], record_steps
    )


@cache
def engine_fingerprint() -> str:
    """The bits of short runs that use every mechanism. A hash of the source would change with any comment."""
    digest = hashlib.sha256()
    for line in (FOLDER / "probes.jsonl").read_text("utf-8").splitlines():
        (log,) = _run(line, record_steps=20, runs=1)._logs
        for table in (log.problems, log.rules, log.steps):
            digest.update(
                repr([table[column].tolist() for column in table.dtype.names]).encode()
            )
    return digest.hexdigest()[:12]


class NotStored(LookupError):
    """An experiment would have to be run, and may not be."""


class Scores:
    """`known` maps an experiment's description and a measure's name to the values of its first runs."""

    def __init__(self, stored: bool = False, may_compute: bool = True) -> None:
        self.known = dict(_stored_values(engine_fingerprint())) if stored else {}
        self.may_compute, self.computed = may_compute, False
        self.used: dict[tuple[str, str], int] = {}
        self._run = lru_cache(EXPERIMENTS_OF_A_PAPER)(_run)

    def of(self, job: Job, measure: Measure, runs: int) -> Floats:
        key = describe(job), measure.name
        if len(self.known.get(key, ())) < runs:
            if not self.may_compute:
                raise NotStored(key[0])
            values = measure.of(self._run(key[0], job.record_steps, runs))
            self.known[key], self.computed = (
                [float(f"{each:.{DIGITS}g}") for each in values],
                True,
            )
        self.used[key] = max(runs, self.used.get(key, 0))
        return np.array(self.known[key][:runs])

    def values(self, claim: Claim, reading: Reading) -> Values:
        """What `claim.decide` needs, from the claim's experiments under this reading."""

        def values_of(label: str, measure: Measure) -> Floats:
            experiment = claim.experiments[label]
            return self.of(
                reading.job(experiment), measure, reading.runs_of(experiment)
            )

        return values_of


def _run(description: str, record_steps: int, runs: int) -> Result:
    return run_job(job_of(description, record_steps), runs, progress=False)


@cache
def stored_rows() -> pd.DataFrame:
    tables = [
        pd.read_csv(path, dtype=str).assign(study=path.stem)
        for path in sorted(FOLDER.glob("*.csv"))
    ]
    return pd.concat(tables, ignore_index=True)


@cache
def _stored_values(engine: str) -> dict[tuple[str, str], list[float]]:
    """Where two studies have the same experiment, the one with more runs comes last, and stays."""
    rows = stored_rows()[stored_rows()["engine"] == engine]
    found = zip(
        rows["experiment"], rows["measure"], rows["values"].str.split(), strict=True
    )
    return {
        row[:2]: list(map(float, row[2]))
        for row in sorted(found, key=lambda row: len(row[2]))
    }


def on_other_seeds(judgement: Judgement) -> list[Judgement]:
    """The stored judgements to set beside a published one. There are none for any other."""
    claim, preset = judgement.claim, judgement.preset
    runs = min(map(Reading(preset).runs_of, claim.experiments.values()))
    if judgement.differences or (judgement.seed, judgement.runs) != (
        PUBLISHED_SEED,
        runs,
    ):
        return []
    scores = Scores(stored=True, may_compute=False)
    try:
        return [
            claim.decide(scores.values(claim, Reading(preset, k)), preset, k)
            for k in OTHER_SEEDS
        ]
    except NotStored:
        return []


def pooled(judgement: Judgement) -> Judgement | None:
    """What the runs of the published seed and of the others reach together."""
    if len(seeds := [judgement, *on_other_seeds(judgement)]) == 1:
        return None
    values = {
        key: np.concatenate([each.values[key] for each in seeds])
        for key in judgement.values
    }
    return judgement.claim.decide(
        lambda *key: values[key], judgement.preset, judgement.seed
    )
