"""Search a paper's open choices for the preset under which most claims replicate.

    python -m studies.search_preset 1999

The cross-entropy method: draw presets, judge each on one fresh run, and shift the odds of every
reading towards the best quarter. One run is a noisy judge, but each reading is in many presets.
The finalists then get real verdicts on more runs. All seeds are 1000 or more. Each search writes
studies/results/search_NAME.csv.
"""

import argparse
import itertools
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from xcs_core.replication.experiments import Experiments
from xcs_core.replication.open_choices import CLAIMS, READINGS
from xcs_core.replication.papers import PAPERS
from xcs_core.replication.statistics import REPLICATED

FINAL_SEED = 2000
INERTIA = 0.4
# Readings that did badly in a first screen of random presets start with a fifth of the usual odds.
UNPROMISING: dict[int, list[tuple[str, Any]]] = {
    1999: [("update_in_tests", False), ("low_fitness", 0.0), ("mutation", "niche")],
    1998: [("update_in_tests", False), ("mutation", "niche"), ("phi_compares", "total")],
}
Row = dict[str, Any]


@dataclass(frozen=True)
class Search:
    year: int
    generations: int
    size: int
    finalists: int
    final_runs: int
    screening_cap: int = 500
    screening_claims: tuple[str, ...] = ()  # all, if none are named
    shortlist: tuple[Row, ...] = ()  # further finalists


# For each choice, the reading that a regression on the search "1999" favours.
BY_REGRESSION = {
    **{name: values[0] for name, values in READINGS[1999].items()},
    "phi_compares": "best",
    "covered_start": "population",
    "child_start": "quartered",
    "action_mutation": "whole",
    "ga_subsumption": False,
    "inherited_noise": 0.25,
}
CLOSE_CALLS_1999: list[Row] = [
    {},
    {"covered_start": "constants"},
    {"update_order": "prediction_first"},
    {"action_mutation": "symbols"},
]
# The best finalist of "1998_woods101", with the P# that a regression on the searches favours.
BEST_OF_1998 = {
    **{name: values[0] for name, values in READINGS[1998].items()},
    "phi_compares": "best",
    "phi_replaces": "weakest",
    "covered_start": "population",
    "update_order": "prediction_first",
    "ga_subsumption": False,
    "internal_wildcards": 0.3,
    "specify_experience": 20,
}
CLOSE_CALLS_1998: list[Row] = [
    {},
    {"child_start": "population"},
    {"child_start": "quartered", "phi_replaces": "any"},
]
SEARCHES = {
    "1999": Search(1999, 4, 32, 4, 12),
    "1999_shortlist": Search(
        1999, 0, 0, 0, 12, shortlist=tuple(BY_REGRESSION | each for each in CLOSE_CALLS_1999)
    ),
    # Most random presets loop in the aliased mazes, and a low cap tells that sooner.
    "1998": Search(1998, 5, 40, 4, 8, screening_cap=50),
    # The claims on Woods101 are those that the choices decide, and they are cheap enough for a finer search.
    "1998_woods101": Search(1998, 6, 72, 3, 12, screening_claims=("M3", "M5", "M8")),
    "1998_shortlist": Search(
        1998, 0, 0, 0, 12, shortlist=tuple(BEST_OF_1998 | each for each in CLOSE_CALLS_1998)
    ),
}


def judge(year: int, choices: Row, seed: int, runs: int, cap: int = 500, only: tuple[str, ...] = ()) -> Row:
    """`met` counts the claims whose measured values meet their rules, with a little for each part."""
    experiments = Experiments(PAPERS[year], PAPERS[year].preset, seed, runs, {"max_steps": cap}, choices)
    row = {"seed": seed, "runs": runs, "met": 0.0, "replicated": 0, **choices}
    for name in only or CLAIMS[year]:
        verdict, parts = CLAIMS[year][name].judge(experiments)
        meets = [part.rule.low < part.value <= part.rule.high for part in parts]
        row["met"] += 0.75 * all(meets) + 0.25 * sum(meets) / len(meets)
        row["replicated"] += verdict == REPLICATED
        row[name] = " ".join(f"{part.value:.3f}" for part in parts)
    print(*row.values(), sep=" | ", flush=True)
    return row


def search(plan: Search) -> pd.DataFrame:
    year, size = plan.year, plan.size
    readings, draw, seeds = READINGS[year], random.Random(1000), itertools.count(1000)
    odds = {}
    for name, values in readings.items():
        weights = [0.2 if (name, value) in UNPROMISING[year] else 1.0 for value in values]
        odds[name] = [weight / sum(weights) for weight in weights]

    rows: list[Row] = []
    for _ in range(plan.generations):
        presets = [{name: draw.choices(readings[name], odds[name])[0] for name in odds} for _ in range(size)]
        rows += [
            judge(year, choices, next(seeds), 1, plan.screening_cap, plan.screening_claims)
            for choices in presets
        ]
        best = sorted(rows[-size:], key=lambda row: -row["met"])[: size // 4]
        for name, values in readings.items():
            shares = [sum(row[name] == value for row in best) / len(best) for value in values]
            odds[name] = [INERTIA * a + (1 - INERTIA) * b for a, b in zip(odds[name], shares, strict=True)]

    likeliest = {name: values[odds[name].index(max(odds[name]))] for name, values in readings.items()}
    luckiest = sorted(rows, key=lambda row: (-row["met"], -row["seed"]))
    for finalist in (*[likeliest, *luckiest][: plan.finalists], *plan.shortlist):
        rows.append(judge(year, {name: finalist[name] for name in readings}, FINAL_SEED, plan.final_runs))
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description="Search a paper's open choices.")
    parser.add_argument("name", choices=SEARCHES)
    name = parser.parse_args().name
    search(SEARCHES[name]).round(6).to_csv(
        Path(__file__).parent / "results" / f"search_{name}.csv", index=False
    )


if __name__ == "__main__":
    main()
