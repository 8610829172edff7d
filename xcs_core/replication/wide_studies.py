"""The wide studies, none of which decides a verdict. Each is a table of experiments in data/designs/."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..mazes import yardstick
from ..results.bootstrap import interval
from ..runs.jobs import Job
from ..runs.progress import with_progress
from . import claims_of
from .claims import Judgement
from .criteria import REPLICATED
from .parts import SCORED
from .readings import Reading
from .scores import FOLDER, Scores, describe, job_of

DESIGNS = FOLDER / "designs"
PARAMETERS = ("slips", "population_size", "problems", "final_tests")
THE_PRESET = "the preset"
# One experiment of a study: a row of its design, with the job and the number of runs.
Entry = tuple[Mapping[Any, Any], Job, int]


def design(name: str) -> pd.DataFrame:
    """A row has a preset, a variant, the most runs, and either an experiment or changed choices."""
    return pd.read_csv(DESIGNS / f"{name}.csv")


def study_table(
    name: str, scores: Scores, seed: int, runs: int, requests: Mapping[str, Any]
) -> pd.DataFrame:
    """`requests` are a reader's parameters. One that is None leaves the design as it is."""
    rows = design(name)
    if requests.get("slips") is not None and "slips" not in rows:
        raise ValueError(
            f"The study {name!r} is no sweep over slip, so it takes no slips."
        )
    if "choices" in rows:
        return distance_table(
            scores, rows, Reading(rows["preset"][0], seed, runs, requests)
        )
    return score_table(scores, entries(rows, Reading("", seed, runs, requests)))


def entries(rows: pd.DataFrame, reading: Reading) -> Iterator[Entry]:
    def as_asked(settings: Any) -> Any:
        names = vars(settings).keys() & PARAMETERS
        return settings.replace(
            **{name: reading.given(name, getattr(settings, name)) for name in names}
        )

    for row in rows.to_dict("records"):
        job, runs = (
            job_of(row.pop("experiment")),
            min(reading.runs, row.pop("most_runs")),
        )
        job = replace(
            job,
            learner=as_asked(job.learner),
            schedule=as_asked(job.schedule),
            seed=reading.seed,
        )
        if "slips" in row:
            for slip in reading.given("slips", json.loads(row.pop("slips"))):
                yield row, replace(job, maze=job.maze.with_slip(slip)), runs
        else:
            yield row, job, runs


def score_table(scores: Scores, chosen: Iterable[Entry]) -> pd.DataFrame:
    """A row per experiment and run."""
    tables = []
    for row, job, runs in with_progress(list(chosen), "experiments"):
        steps, (kind, optimum) = scores.of(job, SCORED.steps, runs), yardstick(job.maze)
        labels = {name: row[name] for name in ("preset", "variant", "series")} | {
            "maze": job.maze.name
        }
        setup = {
            "slip": max(job.maze.slips),
            "seed": job.seed,
            "runs": runs,
            "settings": describe(job),
        }
        numbers = {
            "run": range(runs),
            "steps": steps,
            "optimum": optimum,
            "ratio": steps / optimum,
        }
        tables.append(
            pd.DataFrame({**labels, **setup, **numbers, "yardstick": kind, **row})
        )
    return pd.concat(tables, ignore_index=True)


def distance_table(
    scores: Scores, variants: pd.DataFrame, reading: Reading
) -> pd.DataFrame:
    """A row per single change of the preset: its distance to the paper, and that less the preset's."""
    reading, judged = (
        reading.varied(runs=min(reading.runs, variants["most_runs"][0])),
        {},
    )
    for row in with_progress(variants.to_dict("records"), "readings"):
        varied = reading.varied(choices=json.loads(row["choices"]))
        judged[row["variant"]] = [
            each.decide(scores.values(each, varied), reading.preset, reading.seed)
            for each in claims_of(reading.preset)
            if not each.reconstructed
        ]
    usual, rows = judged[THE_PRESET], []
    for variant, found in judged.items():
        distance = sum(each.distance for each in found)
        low, high = interval(distance_draws(found) - distance_draws(usual))
        has, had = (
            [each.claim.name for each in one if each.verdict == REPLICATED]
            for one in (found, usual)
        )
        gains, loses = (
            " ".join(name for name in a if name not in b)
            for a, b in ((has, had), (had, has))
        )
        change = distance - sum(each.distance for each in usual)
        rows.append((variant, distance, change, low, high, len(has), gains, loses))
    columns = [
        "variant",
        "distance",
        "change",
        "low",
        "high",
        "replicated",
        "gains",
        "loses",
    ]
    return pd.DataFrame(rows, columns=columns).assign(
        seed=reading.seed, runs=reading.runs
    )


def distance_draws(judgements: Iterable[Judgement]) -> np.ndarray:
    parts = [part for each in judgements for part in each.parts]
    return np.asarray(
        sum(part.criterion.distance(part.draws, part.runs) for part in parts)
    )
