"""Stored tables, for studies too wide to run each time a notebook opens.

Every row records the settings and the seed that made it. A row is used only if these are the ones
asked for; otherwise it is computed. `python -m studies.make_tables` writes the tables.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from ..mazes import Maze, optimal_steps
from ..mazes.maze import slippery_cells
from ..presets import LEARNER_PRESETS, PER_MAZE
from ..progress import progress_bar
from ..settings import XCS, Learner, QLearning, Schedule, Settings
from .claims import Claim
from .experiments import Experiments

FOLDER = Path(__file__).parent.parent / "tables"
PUBLISHED_SEED, PUBLISHED_RUNS, OTHER_SEEDS = 0, 30, (1, 2)
ALTERABLE = (
    "slip",
    "memory_bits",
    "population_size",
    "exploration_rate",
    "problems",
    "final_tests",
    "max_steps",
)


def changes(settings: Settings) -> dict[str, Any]:
    """What differs from the defaults."""
    defaults = asdict(type(settings)())
    return {name: value for name, value in asdict(settings).items() if value != defaults[name]}


def learner_of(recorded_settings: str) -> Learner:
    """The learner that a row of scores records."""
    settings = json.loads(recorded_settings)
    return (XCS if settings["kind"] == "XCS" else QLearning)(**settings["learner"])


@dataclass(frozen=True)
class Scoring:
    """One experiment of a wide study. It gives a row per run."""

    study: Experiments
    variant: str
    series: str
    learner: Learner
    maze: Maze
    schedule: Schedule

    def identity(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"learner": changes(self.learner), "schedule": changes(self.schedule)}
        settings["kind"] = type(self.learner).__name__
        if len(set(self.maze.slips)) > 1:
            settings["cells"] = slippery_cells(self.maze)
        return {
            "variant": self.variant,
            "series": self.series,
            "maze": self.maze.name,
            "slip": max(self.maze.slips),
            "seed": self.study.seed,
            "runs": self.study.runs,
            "settings": json.dumps(settings, sort_keys=True),
        }

    def compute(self) -> list[dict[str, Any]]:
        result = self.study.run_learner(self.learner, self.maze, self.schedule)
        return [
            {"run": run, "steps": steps, "ratio": round(steps / optimal_steps(self.maze), 5)}
            for run, steps in enumerate(result.final_steps())
        ]


@dataclass(frozen=True)
class Judging:
    """One claim under one variant of a preset. It gives one row."""

    study: Experiments
    variant: str
    claim: Claim

    def identity(self) -> dict[str, Any]:
        study = self.study
        settings = {"preset": LEARNER_PRESETS[study.preset], "per_maze": PER_MAZE[study.paper.preset]}
        settings |= {name: study.requests[name] for name in ALTERABLE if study.requests.get(name) is not None}
        return {
            "variant": self.variant,
            "claim": self.claim.name,
            "seed": study.seed,
            "runs": study.runs,
            "settings": json.dumps(settings | {"choices": study.choices}, sort_keys=True),
        }

    def compute(self) -> list[dict[str, Any]]:
        verdict, parts = self.claim.judge(self.study)
        return [{"verdict": verdict, "values": "; ".join(f"{part.value:.4f}" for part in parts)}]


@cache
def read_table(name: str) -> pd.DataFrame:
    path = FOLDER / f"{name}.csv"
    if not path.exists():
        return pd.DataFrame()
    return pd.read_csv(path, dtype={"values": str}, converters={"steps": float}, keep_default_na=False)


def stored_rows(name: str, cell: Scoring | Judging) -> list[dict[str, Any]]:
    table, identity = read_table(name), cell.identity()
    if table.empty:
        return []
    rows = table[(table[list(identity)] == pd.Series(identity)).all(axis=1)]
    return [{str(key): value for key, value in row.items()} for row in rows.to_dict("records")]


def fill_table(
    name: str, cells: Iterable[Scoring | Judging], recompute: bool = False
) -> tuple[pd.DataFrame, bool]:
    """The rows for these cells, and whether all of them came from the stored table."""
    rows, all_stored, wanted = [], True, list(cells)
    with progress_bar(len(wanted), "experiments", True) as bar:
        for cell in wanted:
            found = [] if recompute else stored_rows(name, cell)
            all_stored &= bool(found)
            rows += found or [cell.identity() | row for row in cell.compute()]
            if bar is not None:
                bar.update()
    return pd.DataFrame(rows), all_stored


def on_other_seeds(study: Experiments, claim: Claim) -> list[Judging]:
    return [Judging(study.varied(seed=seed), study.preset, claim) for seed in OTHER_SEEDS]


def verdicts_on_other_seeds(study: Experiments, claim: Claim) -> dict[int, str]:
    """The stored verdicts to set beside a published one. There are none for a reader's own rerun."""
    if study.altered or (study.seed, study.runs) != (PUBLISHED_SEED, PUBLISHED_RUNS):
        return {}
    rows = [
        row
        for cell in on_other_seeds(study, claim)
        for row in stored_rows(f"other_seeds_{study.paper.year}", cell)
    ]
    return {row["seed"]: row["verdict"] for row in rows}
