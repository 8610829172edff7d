"""Search the settings of xcsm_lambda: python -m studies.search_lambda [TRIALS]

Optuna's TPE proposes settings, and each gets a run per task on a seed of its own.
A search that is stopped goes on from its journal.
It ends by writing studies/results/xcsm_lambda.csv.
"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import optuna
import pandas as pd
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

import xcs_core as xc

HERE = Path(__file__).parent
FIRST_SEED = 1000
# The benchmark's, as in notebook 14.
SLIP = 0.25
SCHEDULE = xc.Schedule(problems=10_000, alternate=True, max_steps=100, final_tests=500)
FIXED: dict[str, Any] = {
    "lambda_returns": True,
    "accuracy": "relative",
    "ga_subsumption": False,
    "action_mutation": "whole",
    "child_start": "quartered",
    "population_size": 8000,
    "write_on_change": True,
}
CHOICES: dict[str, tuple[Any, ...]] = {
    "memory_bits": (3, 4),
    "return_lambda": (0.8, 0.9, 1.0),
    "return_horizon": (4, 8, 20),
    "untried_action_rate": (0.12, 0.2, 0.3),
    "exploration_rate": (0.0, 0.1, 0.2),
    "learning_step_limit": (30, 100),
    "covering": ("empty", "all_moves"),
    "initial_prediction": (10.0, 300.0, 600.0),
    "beta": (0.005, 0.01, 0.02),
    "gamma": (0.9, 0.93, 0.96),
    "error_threshold": (0.1, 1.0),
    "ga_threshold": (2000, 8000),
    "wildcards": (0.0, 0.1),
    "internal_wildcards": (0.0, 0.15, 0.35),
    "internal_action_wildcards": (0.0, 0.2, 0.5),
}
LONG = xc.Schedule(problems=50_000, max_steps=100, final_tests=2500)
# A maze, a slip and a schedule. These are the tasks that tell settings apart.
TASKS = [
    *(
        (name, 0.0, SCHEDULE)
        for name in ("littman57", "mazee2", "woods102", "maze10", "woods14")
    ),
    *((name, SLIP, SCHEDULE) for name in ("littman57", "mazef4", "maze7")),
    ("maze10", 0.0, LONG),
]


def ratio(learner: xc.XCS, maze: xc.Maze, schedule: xc.Schedule, seed: int) -> float:
    """Steps over the optimum or, under slip, the lower bound. Starts count alike."""
    result = xc.run(learner, maze, schedule, 1, seed, progress=False)
    steps = xc.lower_bound(maze) + np.nanmean(xc.measures.detours(result))
    return float(
        steps / (xc.lower_bound(maze) if any(maze.slips) else xc.optimal_steps(maze))
    )


def mean_log_ratio(trial: optuna.Trial) -> float:
    learner = xc.XCS(
        **FIXED,
        **{name: trial.suggest_categorical(name, CHOICES[name]) for name in CHOICES},
    )
    seed, ratios = FIRST_SEED + trial.number, {}
    for name, slip, schedule in TASKS:
        maze = xc.load_maze(name).with_slip(slip, model="uniform")
        ratios[f"{name}, slip {slip:g}, {schedule.problems}"] = round(
            ratio(learner, maze, schedule, seed), 3
        )
    value = float(np.mean(np.log(list(ratios.values()))))
    trial.set_user_attr(
        "row", {"seed": seed, "mean log ratio": round(value, 4), **ratios}
    )
    return value


def main() -> None:
    parser = argparse.ArgumentParser(description="Search the settings of xcsm_lambda.")
    parser.add_argument("trials", nargs="?", type=int, default=200)
    trials = parser.parse_args().trials
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    (HERE / "journals").mkdir(exist_ok=True)
    storage = JournalStorage(JournalFileBackend(str(HERE / "journals/xcsm_lambda.log")))
    study = optuna.create_study(study_name="λ", storage=storage, load_if_exists=True)
    finished = partial(study.get_trials, states=[TrialState.COMPLETE])
    while (done := len(finished())) < trials:
        study.sampler = optuna.samplers.TPESampler(
            seed=FIRST_SEED + done, n_startup_trials=100
        )
        study.optimize(mean_log_ratio, n_trials=min(10, trials - done))
    table = pd.DataFrame(each.params | each.user_attrs["row"] for each in finished())
    table.to_csv(HERE / "results" / "xcsm_lambda.csv", index=False)


if __name__ == "__main__":
    main()
