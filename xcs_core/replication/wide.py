"""The wide studies. None of them decides a verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..mazes import Maze, load_maze, yardstick
from ..mazes.maze import SLIP_MODELS
from ..runs.bootstrap import interval
from ..runs.jobs import Job
from ..runs.progress import with_progress
from ..settings import XCS, QLearning, Schedule
from . import benchmark
from .claims import Judgement
from .claims_1999 import LEARNERS, STRIPS, strip_maze
from .criteria import REPLICATED
from .open_choices import single_changes
from .papers import CLAIMS, claims_of
from .parts import SCORED
from .readings import PRESETS, Reading
from .scores import Scores, describe

PARAMETERS = ("slips", "population_size", "problems", "final_tests")
SLIPS = (0.0, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6)
STRIP_SLIPS = (0.5, 0.75, 1.0)
SWEEP_RUNS, OPEN_CHOICE_RUNS = 10, 20
THE_PRESET = "the preset"

SLIPPERY_SCHEDULE = Schedule(problems=20_000)
# A variant that loops would spend most of the study's time at the usual cap.
ALIASED_SCHEDULE = Schedule(problems=50_000, final_tests=2500, max_steps=50)
# For each preset of ours: the mazes, the slip and the schedule of its ablation.
ABLATION_TASKS = {
    "slippery": (("woods1", "maze4", "maze6"), 0.5, SLIPPERY_SCHEDULE),
    "aliased": (("maze7", "woods102", "maze10"), 0.0, ALIASED_SCHEDULE),
    "xcsm_lambda": (("maze7", "woods102", "maze10"), 0.0, ALIASED_SCHEDULE.replace(problems=20_000)),
}
ABLATIONS: dict[str, dict[str, dict[str, Any]]] = {
    "slippery": {
        "the papers' error, not relative error": {"accuracy": "exponential", "error_threshold": 10.0},
        "μ, not relative error": {"accuracy": "exponential", "error_threshold": 10.0, "estimate_noise": True},
        "β 0.2, not a falling rate": {"beta": 0.2},
        "θ 25, not a rare GA": {"ga_threshold": 25},
        "with GA subsumption": {"ga_subsumption": True},
        "γ 0.71": {"gamma": 0.71},
        "half the population": {"population_size": 1600},
        "no teletransportation": {"learning_step_limit": 0},
    },
    "aliased": {
        "4 register bits": {"memory_bits": 4},
        "4 bits that rules write, not a digest": {
            "memory_bits": 4,
            "register": "rules",
            "covering": "all_moves",
        },
        "the digest is written at every step": {"write_on_change": False},
        "the papers' error, not relative error": {"accuracy": "exponential", "error_threshold": 10.0},
        "β 0.2, not a falling rate": {"beta": 0.2},
        "θ 25, not a rare GA": {"ga_threshold": 25},
        "a fifth of the population": {"population_size": 1600},
        "wholly random exploration": {"exploration_rate": 1.0},
    },
    "xcsm_lambda": {
        "one-step payoffs (λ 0)": {"return_lambda": 0.0},
        "random actions from [M] only": {"untried_action_rate": 0.0, "exploration_rate": 0.25},
        "β 0.2, not a falling rate": {"beta": 0.2},
        "the papers' error, not relative error": {"accuracy": "exponential", "error_threshold": 10.0},
        "γ 0.71": {"gamma": 0.71},
        "the register is written at every step": {"write_on_change": False},
        "1 register bit": {"memory_bits": 1},
        "no # from covering": {"generalise_in_covering": False},
        "a frequent GA (θ 500)": {"ga_threshold": 500},
        "no GA": {"ga_threshold": 10**12},
    },
}


@dataclass(frozen=True)
class Scoring:
    """One experiment of a wide study, with the labels of its rows."""

    preset: str
    variant: str
    series: str
    job: Job
    runs: int


def score_table(scores: Scores, cells: Iterable[Scoring]) -> pd.DataFrame:
    """A row per experiment and run."""
    tables = []
    for cell in with_progress(list(cells), "experiments"):
        job, (kind, optimum) = cell.job, yardstick(cell.job.maze)
        (steps,) = scores.of(job, [SCORED.steps], cell.runs)
        labels = {
            "preset": cell.preset,
            "variant": cell.variant,
            "series": cell.series,
            "maze": job.maze.name,
        }
        setup = {"slip": max(job.maze.slips), "seed": job.seed, "runs": cell.runs, "settings": describe(job)}
        numbers = {"run": range(cell.runs), "steps": steps, "optimum": optimum, "ratio": steps / optimum}
        tables.append(pd.DataFrame({**labels, **setup, **numbers, "yardstick": kind}))
    return pd.concat(tables, ignore_index=True)


def distance_table(scores: Scores, reading: Reading) -> pd.DataFrame:
    """A row per single change of the preset: its distance to the paper, and that less the preset's."""
    variants = {THE_PRESET: {}, **single_changes(reading.preset)}
    judged = {
        variant: scores.judge(claims_of(reading.preset), reading.varied(choices=variants[variant]))
        for variant in with_progress(list(variants), "readings")
    }
    usual, rows = judged[THE_PRESET], []
    for variant, found in judged.items():
        distance = sum(each.distance for each in found)
        low, high = interval(_distance_draws(found) - _distance_draws(usual))
        has, had = ([each.claim.name for each in one if each.verdict == REPLICATED] for one in (found, usual))
        rows.append(
            {
                "variant": variant,
                "distance": distance,
                "change": distance - sum(each.distance for each in usual),
                "low": low,
                "high": high,
                "replicated": len(has),
                "gains": " ".join(name for name in has if name not in had),
                "loses": " ".join(name for name in had if name not in has),
            }
        )
    return pd.DataFrame(rows).assign(seed=reading.seed, runs=reading.runs)


def slip_sweep(reading: Reading, slips: Sequence[float] | None = None) -> Iterator[Scoring]:
    for name, slip in product(("woods1", "maze4"), slips or reading.given("slips", SLIPS)):
        maze = load_maze(name, slip=slip)
        yield from _compared(reading, reading.preset, maze, ("XCS", "XCS without generalisation", "XCSμ"))


def strips(reading: Reading) -> Iterator[Scoring]:
    for model, strip, slip in product(SLIP_MODELS, STRIPS, STRIP_SLIPS):
        maze = strip_maze(slip, strip, model)
        yield from _compared(reading, f"{strip}, {model}, slip {slip:g}", maze, ("XCS", "XCSμ"))


def ablation(reading: Reading, preset: str) -> Iterator[Scoring]:
    names, slip, schedule = ABLATION_TASKS[preset]
    mazes = [load_maze(name, slip) for name in names]
    for variant, maze in product((THE_PRESET, *ABLATIONS[preset]), mazes):
        job = Job(XCS.preset(preset, **ABLATIONS[preset].get(variant, {})), maze, schedule, reading.seed)
        yield Scoring(preset, variant, preset, job, min(reading.runs, SWEEP_RUNS))


def benchmark_mazes(reading: Reading) -> Iterator[Scoring]:
    few = min(reading.runs, SWEEP_RUNS)
    entrants = (
        ("xcsm_lambda", "xcsm_lambda", benchmark.SCHEDULE, reading.runs),
        ("xcsm_lambda, shorter", "xcsm_lambda", benchmark.EQUAL_SCHEDULE, few),
        ("aliased", "aliased", benchmark.SCHEDULE, few),
    )
    tasks = [*product(benchmark.PUBLISHED, (0, benchmark.SLIP)), *product(benchmark.WITHOUT_RESULTS, [0])]
    for (name, slip), (series, preset, schedule, runs) in product(tasks, entrants):
        maze = load_maze(name).with_slip(slip, model="uniform")
        yield Scoring(preset, name, series, Job(XCS.preset(preset), maze, schedule, reading.seed), runs)


def _benchmark(scores: Scores, seed: int, runs: int, _requests: Mapping[str, Any]) -> pd.DataFrame:
    cells = benchmark_mazes(Reading("xcsm_lambda", seed, runs))
    return benchmark.beside_the_published(score_table(scores, cells))


def _compared(reading: Reading, variant: str, maze: Maze, labels: Sequence[str]) -> Iterator[Scoring]:
    for label in (*labels, "Q-learning"):
        changes = LEARNERS[label]
        learner = QLearning() if changes is None else reading.learner(maze, **changes)
        job = Job(learner, maze, reading.schedule(maze), reading.seed)
        yield Scoring(reading.preset, variant, label, job, min(reading.runs, SWEEP_RUNS))


def _distance_draws(judgements: Iterable[Judgement]) -> np.ndarray:
    parts = [part for each in judgements for part in each.parts]
    return np.asarray(sum(part.criterion.distance(part.draws, part.runs) for part in parts))


def _scored(
    cells: Callable[[Reading], Iterable[Scoring]],
    presets: Sequence[str],
    scores: Scores,
    seed: int,
    runs: int,
    requests: Mapping[str, Any],
) -> pd.DataFrame:
    return score_table(
        scores, (c for preset in presets for c in cells(Reading(preset, seed, runs, requests)))
    )


def _open_choices(
    preset: str, scores: Scores, seed: int, runs: int, requests: Mapping[str, Any]
) -> pd.DataFrame:
    return distance_table(scores, Reading(preset, seed, min(runs, OPEN_CHOICE_RUNS), requests))


STUDIES: dict[str, Callable[[Scores, int, int, Mapping[str, Any]], pd.DataFrame]] = {
    "slip_sweep": partial(_scored, slip_sweep, PRESETS[1999]),
    "strips": partial(_scored, strips, PRESETS[1999]),
    "open_choices_1999": partial(_open_choices, "lanzi1999"),
    "open_choices_1998": partial(_open_choices, "lanzi1998"),
    **{f"ablation_{name}": partial(_scored, partial(ablation, preset=name), [name]) for name in ABLATIONS},
    "benchmark": _benchmark,
}


# The rest of this file serves the notebooks of 1.0.
def open_choice_scores(reading: Reading) -> Iterator[Scoring]:
    shown = [CLAIMS[name] for name in (("S11", "S12") if "1999" in reading.preset else ("M3", "M7", "M11"))]
    for (variant, choices), claim in product(
        {THE_PRESET: {}, **single_changes(reading.preset)}.items(), shown
    ):
        for label, experiment in claim.experiments.items():
            job = reading.varied(choices=choices).job(experiment)
            yield Scoring(reading.preset, variant, label, job, reading.runs)


def open_choice_verdicts(reading: Reading) -> Reading:
    return reading


def as_table(learner: XCS) -> XCS:
    """The same updates and exploration with one specific rule per situation and action, and no discovery."""
    return learner.replace(
        memory_bits=min(learner.memory_bits, 3),  # a larger table would not fit in any population
        covering="all_actions",
        phi=0.0,
        covered_start="constants",
        generalise_in_covering=False,
        generalise_in_mutation=False,
        ga_threshold=10**12,
        specify=False,
        population_size=limits.POPULATION_SIZE,
    )
