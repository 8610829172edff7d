"""The wide studies, as lists of cells for `tables.fill_table`. None of them decides a verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from .. import limits
from ..mazes import Maze, load_maze
from ..presets import maze_settings
from ..settings import XCS, QLearning, Schedule
from .claims_1999 import LEARNERS, STRIPS, strip_maze
from .experiments import Experiments
from .open_choices import CLAIMS, READINGS
from .tables import Judging, Scoring

SLIPS = (0.0, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6)
STRIP_SLIPS = (0.5, 0.75)
SWEEP_RUNS, OPEN_CHOICE_RUNS, ABLATION_RUNS = 10, 6, 10
THE_PRESET = "the preset"

SLIPPERY_SCHEDULE = Schedule(problems=20_000)
# A variant that loops would spend most of the study's time at the usual cap.
ALIASED_SCHEDULE = Schedule(problems=50_000, final_tests=2500, max_steps=50)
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
}
# The experiments whose scores the open choices' figures show: a maze, its slip, a label and its changes.
HEADLINES: dict[int, list[tuple[str, float, str, dict[str, Any]]]] = {
    1999: [(maze, 0.5, label, LEARNERS[label]) for maze in ("woods1", "maze4") for label in ("XCS", "XCSμ")],
    1998: [
        ("woods101", 0.0, "XCSM1", {"memory_bits": 1}),
        ("woods102", 0.0, "XCSM with Specify", {"memory_bits": 2, "specify": True}),
        ("maze7", 0.0, "XCSM with Specify", {"memory_bits": 1, "specify": True}),
    ],
}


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


def slip_sweep(study: Experiments, slips: Sequence[float] = SLIPS) -> Iterator[Scoring]:
    study = study.varied(runs=min(study.runs, SWEEP_RUNS))
    for maze in (load_maze(name, slip=slip) for name in ("woods1", "maze4") for slip in slips):
        yield from _compared(study, study.preset, maze, ("XCS", "XCS without generalisation", "XCSμ"))


def strips(study: Experiments) -> Iterator[Scoring]:
    study = study.varied(runs=min(study.runs, SWEEP_RUNS))
    for strip in STRIPS:
        for slip in STRIP_SLIPS:
            yield from _compared(study, f"{strip}, slip {slip}", strip_maze(slip, strip), ("XCS", "XCSμ"))


def open_choice_scores(study: Experiments) -> Iterator[Scoring]:
    for variant, choices in _variants(study.preset, study.paper.year).items():
        varied = study.varied(choices=choices)
        for name, slip, label, changed in HEADLINES[study.paper.year]:
            maze = load_maze(name, slip=slip)
            yield Scoring(
                varied, variant, label, varied.learner(maze, **changed), maze, varied.schedule(maze)
            )


def open_choice_verdicts(study: Experiments) -> Iterator[Judging]:
    for variant, choices in _variants(study.preset, study.paper.year).items():
        for claim in CLAIMS[study.paper.year].values():
            yield Judging(study.varied(choices=choices), variant, claim)


def ablation(study: Experiments, preset: str) -> Iterator[Scoring]:
    study = study.varied(runs=min(study.runs, ABLATION_RUNS))
    if preset == "slippery":
        mazes, schedule = (
            [load_maze(name, slip=0.5) for name in ("woods1", "maze4", "maze6")],
            SLIPPERY_SCHEDULE,
        )
    else:
        mazes, schedule = [load_maze(name) for name in ("maze7", "woods102", "maze10")], ALIASED_SCHEDULE
    for variant in (THE_PRESET, *ABLATIONS[preset]):
        learner = XCS.preset(preset, **ABLATIONS[preset].get(variant, {}))
        for maze in mazes:
            yield Scoring(study, variant, preset, learner, maze, schedule)


def _compared(study: Experiments, variant: str, maze: Maze, labels: Sequence[str]) -> Iterator[Scoring]:
    for label in labels:
        yield Scoring(
            study, variant, label, study.learner(maze, **LEARNERS[label]), maze, study.schedule(maze)
        )
    yield Scoring(study, variant, "Q-learning", QLearning(), maze, study.schedule(maze))


def _variants(preset: str, year: int) -> dict[str, dict[str, Any]]:
    """The preset, and then each other reading of each open choice on its own."""
    variants: dict[str, dict[str, Any]] = {THE_PRESET: {}}
    for choice, readings in READINGS[year].items():
        maze, _, name = choice.rpartition(" ")
        current = getattr(XCS.preset(preset, **maze_settings(preset, maze)), name)
        for reading in readings:
            if reading != current:
                variants[
                    f"{choice} = {reading:.2g}" if isinstance(reading, float) else f"{choice} = {reading}"
                ] = {choice: reading}
    return variants
