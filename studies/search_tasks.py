"""The searches for settings in tasks: python -m studies.search_tasks

Each tries the values of one setting at a time, and keeps the best. The preset
`gymnasium` is scored by the least share of the gap from a random policy to the optimum
that it closes in four environments. Three learners for the ice get the same values to
try, and are scored by their mean share on two lakes. It takes about five minutes, and
writes every trial to results/search_tasks.csv.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

import xcs_core as xc

from .toy_text import Tabled, yardsticks

SEED = 1000
TRIALS = Path(__file__).parent / "results/search_tasks.csv"
LAKES = ("FrozenLake-v1", "FrozenLake8x8-v1")
ON_THE_ICE = {
    "XCS": xc.XCS(wildcards=0.1),
    "XCSμ": xc.XCS(wildcards=0.1, estimate_noise=True),
    "Q-learning": xc.QLearning(),
}
# Each environment's γ, population and number of problems.
SEEN = {
    "FrozenLake-v1": (0.99, 800, 30_000),
    "CliffWalking-v1": (0.99, 1600, 3000),
    "Taxi-v4": (0.95, 16_000, 15_000),
    "Blackjack-v1": (1.0, 4000, 150_000),
}
START = xc.XCS.preset("slippery", learning_step_limit=0)
# The first value of each is where a search starts.
FOR_THE_PRESET: dict[str, tuple[Any, ...]] = {
    "ga_threshold": (10_000, 1000, 100_000),
    "wildcards": (0.0, 0.1),
    "mutation": ("niche", "free"),
    "beta": (0.01, 0.005, 0.02),
    "exploration_rate": (0.5, 0.3, 1.0),
    "initial_prediction": (10.0, 1000.0),
}
FOR_THE_ICE: dict[str, tuple[Any, ...]] = {
    "beta": (0.02, 0.005, 0.05, 0.2),
    "exploration_rate": (0.3, 0.1, 1.0),
    "gamma": (0.99, 0.95),
}


def closed(learner: Any, run: int, problems: int, name: str, **options: Any) -> float:
    task = Tabled(name, **options)
    schedule = xc.Schedule(problems=problems, max_steps=task.max_steps)
    agent = xc.run(learner, task, schedule, 1, SEED + run).agent()
    found = task.exact_return(
        lambda state: agent.predictions(state)["action"][:1].tolist() or [0]
    )
    random, best = yardsticks(name, **options)
    return (found - random) / (best - random)


def of_the_preset(changes: dict[str, Any]) -> float:
    shares = Parallel(-1)(
        delayed(closed)(
            START.replace(gamma=gamma, population_size=size, **changes),
            run,
            problems,
            name,
        )
        for name, (gamma, size, problems) in SEEN.items()
        for run in range(2)
    )
    return min(map(fmean, zip(shares[::2], shares[1::2], strict=True)))


def on_the_ice(learner: Any, changes: dict[str, Any]) -> float:
    shares = Parallel(-1)(
        delayed(closed)(learner.replace(**changes), run, 10_000, name, success_rate=0.7)
        for name in LAKES
        for run in range(3)
    )
    return fmean(shares)


def search(
    score: Callable[[dict[str, Any]], float], values: dict[str, tuple[Any, ...]]
) -> dict[str, float]:
    """The score of each trial, by its changes as JSON."""
    best = {name: each[0] for name, each in values.items()}
    trials = {json.dumps(best): score(best)}
    for name, each in values.items():
        for value in each[1:]:
            trials[json.dumps(best | {name: value})] = score(best | {name: value})
        best = json.loads(max(trials, key=trials.__getitem__))
    print(best, max(trials.values()), flush=True)
    return trials


def main() -> None:
    found = {"gymnasium": search(of_the_preset, FOR_THE_PRESET)}
    for label, learner in ON_THE_ICE.items():
        found[label] = search(partial(on_the_ice, learner), FOR_THE_ICE)
    rows = [(label, *trial) for label in found for trial in found[label].items()]
    table = pd.DataFrame(rows, columns=["learner", "changes", "share closed"])
    table.to_csv(TRIALS, index=False, float_format="%.4f", lineterminator="\n")


if __name__ == "__main__":
    main()
