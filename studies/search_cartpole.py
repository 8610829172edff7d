"""The search for CartPole's settings: python -m studies.search_cartpole

XCS and a Q-table get the same cuts, and the same number of trials by Optuna's TPE. A
trial is one run on a seed of its own. Each learner's best trials then get more runs.
It takes about 45 minutes, goes on where it was stopped, and writes every trial to
results/search_cartpole.csv.
"""

from pathlib import Path
from typing import Any

import gymnasium
import optuna
import pandas as pd
from optuna.storages.journal import JournalFileBackend, JournalStorage

import xcs_core as xc

HERE = Path(__file__).parent
SEED = 1000
TRIALS = 200
FINALISTS = 5
FINAL_RUNS = 6
SCHEDULE = xc.Schedule(problems=3000)
CUTS = {
    "position": [-0.8, 0.8],
    "speed": [-0.5, 0.5],
    "angle": [-0.1, -0.05, -0.02, 0, 0.02, 0.05, 0.1],
    "spin": [-0.9, -0.45, -0.15, 0, 0.15, 0.45, 0.9],
}
FOR_BOTH: dict[str, tuple[Any, ...]] = {
    "beta": (0.01, 0.02, 0.05, 0.1, 0.2, 0.4),
    "gamma": (0.9, 0.95, 0.97, 0.99, 0.997),
    "exploration_rate": (0.1, 0.2, 0.35, 0.5, 0.7, 1.0),
    "update_in_tests": (False, True),
}
FOR_XCS: dict[str, tuple[Any, ...]] = {
    "wildcards": (0.0, 0.3, 0.6, 0.8),
    "ga_threshold": (100, 1000, 5000, 100_000),
    "population_size": (1600, 6400),
    "accuracy": ("power", "relative"),
    "error_threshold": (1.0, 100.0, 1000.0),
    "lambda_returns": (False, True),
    "return_horizon": (4, 30),
    "initial_prediction": (10.0, 30_000.0),
}
LEARNERS = {"XCS": (xc.XCS, FOR_BOTH | FOR_XCS), "Q-learning": (xc.QLearning, FOR_BOTH)}


def score(learner: Any, seed: int, runs: int = 1) -> float:
    task = xc.Task(gymnasium.make("CartPole-v1"), cuts=CUTS)
    result = xc.run(learner, task, SCHEDULE, runs, seed, n_jobs=1, progress=False)
    return float(result.final_returns().mean())


def search(label: str) -> pd.DataFrame:
    kind, options = LEARNERS[label]

    def objective(trial: optuna.Trial) -> float:
        values = {
            name: trial.suggest_categorical(name, each)
            for name, each in options.items()
        }
        return score(kind(**values), SEED + 1 + trial.number)

    journal = HERE / "journals/cartpole.log"
    journal.parent.mkdir(exist_ok=True)
    study = optuna.create_study(
        storage=JournalStorage(JournalFileBackend(str(journal))),
        sampler=optuna.samplers.TPESampler(seed=SEED, n_startup_trials=30),
        study_name=label,
        direction="maximize",
        load_if_exists=True,
    )
    study.optimize(objective, TRIALS - len(study.trials))
    trials = [each for each in study.trials if each.values]
    table = pd.DataFrame(each.params | {"return": each.value} for each in trials)

    # A setting that was tried often is ranked by its mean, and not by its luckiest run.
    means = table.groupby(list(options))["return"].transform("mean")
    ranked = table.loc[means.sort_values(ascending=False).index, list(options)]
    for index in ranked.drop_duplicates().index[:FINALISTS]:
        final = score(kind(**trials[index].params), SEED, FINAL_RUNS)
        table.loc[index, "final return"] = final
    return table.assign(learner=label)


def main() -> None:
    table = pd.concat(map(search, LEARNERS))
    print(table.dropna(subset="final return").to_string())
    path = HERE / "results/search_cartpole.csv"
    table.to_csv(path, index=False, float_format="%.6g", lineterminator="\n")


if __name__ == "__main__":
    main()
