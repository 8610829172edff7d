"""The search behind notebook 19's three changes: python -m studies.search_exploration

Each row of results/search_exploration.csv is a trial of XCSM with Specify. The trials
were chosen one batch after another, in that order, by what the last batch had shown.
This runs them all again, in about four minutes of one core, and writes their ratios.
To try something else, add a row.
"""

import json
from pathlib import Path
from typing import Any

import pandas as pd

import xcs_core as xc

from .exploring_memory import XCSM, schedule
from .notebook_variants import variants

TRIALS = Path(__file__).parent / "results/search_exploration.csv"


def ratio(trial: Any) -> float:
    """The mean final steps over the optimum."""
    learner = XCSM.replace(
        memory_bits=trial.bits,
        population_size=trial.population,
        **json.loads(trial.changes),
    )
    if trial.best_write:
        learner = variants()["BestWrite"](learner)
    maze = xc.load_maze(trial.maze)
    result = xc.run(learner, maze, schedule(trial.maze), trial.runs, trial.seed)
    return float(result.final_steps().mean() / xc.optimal_steps(maze))


def main() -> None:
    trials = pd.read_csv(TRIALS)
    trials["ratio"] = [ratio(trial) for trial in trials.itertuples()]
    trials.to_csv(TRIALS, index=False, float_format="%.3f", lineterminator="\n")


if __name__ == "__main__":
    main()
