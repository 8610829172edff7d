"""Search a paper's open choices for the preset under which most claims replicate.

    python -m studies.search_preset 1999

The cross-entropy method: draw presets, judge each on one fresh run, and shift the odds of every
reading towards the best quarter. One run is a noisy judge, but each reading is in many presets.
The finalists then get real verdicts on more runs. All seeds are 1000 or more.
"""

import argparse
import itertools
import random
from pathlib import Path
from typing import Any

import pandas as pd

from xcs_core.replication.experiments import Experiments
from xcs_core.replication.open_choices import CLAIMS, READINGS
from xcs_core.replication.papers import PAPERS
from xcs_core.replication.statistics import REPLICATED

FINAL_SEED = 2000
INERTIA = 0.4
# Most random presets loop in the aliased mazes, and a lower cap tells that ten times sooner.
SCREENING_CAP = {1999: 500, 1998: 50}
# Readings that did badly in a first screen of random presets start with a fifth of the usual odds.
UNPROMISING: dict[int, list[tuple[str, Any]]] = {
    1999: [("update_in_tests", False), ("low_fitness", 0.0), ("mutation", "niche")],
    1998: [("update_in_tests", False), ("mutation", "niche"), ("phi_compares", "total")],
}
Row = dict[str, Any]


def judge(year: int, choices: Row, seed: int, runs: int) -> Row:
    """`met` counts the claims whose measured values meet their rules, with a little for each part."""
    requests = {"max_steps": SCREENING_CAP[year]} if runs == 1 else {}
    experiments = Experiments(PAPERS[year], PAPERS[year].preset, seed, runs, requests, choices)
    row = {"seed": seed, "runs": runs, "met": 0.0, "replicated": 0, **choices}
    for name, claim in CLAIMS[year].items():
        verdict, parts = claim.judge(experiments)
        meets = [part.rule.low < part.value <= part.rule.high for part in parts]
        row["met"] += 0.75 * all(meets) + 0.25 * sum(meets) / len(meets)
        row["replicated"] += verdict == REPLICATED
        row[name] = " ".join(f"{part.value:.3f}" for part in parts)
    print(*row.values(), sep=" | ", flush=True)
    return row


def search(year: int, generations: int, size: int, finalists: int, final_runs: int) -> pd.DataFrame:
    readings, draw, seeds = READINGS[year], random.Random(1000), itertools.count(1000)
    odds = {}
    for name, values in readings.items():
        weights = [0.2 if (name, value) in UNPROMISING[year] else 1.0 for value in values]
        odds[name] = [weight / sum(weights) for weight in weights]

    rows: list[Row] = []
    for _ in range(generations):
        presets = [{name: draw.choices(readings[name], odds[name])[0] for name in odds} for _ in range(size)]
        rows += [judge(year, choices, next(seeds), runs=1) for choices in presets]
        best = sorted(rows[-size:], key=lambda row: -row["met"])[: size // 4]
        for name, values in readings.items():
            shares = [sum(row[name] == value for row in best) / len(best) for value in values]
            odds[name] = [INERTIA * a + (1 - INERTIA) * b for a, b in zip(odds[name], shares, strict=True)]

    likeliest = {name: values[odds[name].index(max(odds[name]))] for name, values in readings.items()}
    luckiest = sorted(reversed(rows), key=lambda row: -row["met"])[: finalists - 1]
    for finalist in (likeliest, *luckiest):
        rows.append(judge(year, {name: finalist[name] for name in readings}, FINAL_SEED, final_runs))
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description="Search a paper's open choices.")
    parser.add_argument("year", type=int, choices=PAPERS)
    for flag, default in (("--generations", 4), ("--size", 32), ("--finalists", 4), ("--final-runs", 12)):
        parser.add_argument(flag, type=int, default=default)
    given = parser.parse_args()
    table = search(given.year, given.generations, given.size, given.finalists, given.final_runs)
    table.round(6).to_csv(Path(__file__).parent / "results" / f"search_{given.year}.csv", index=False)


if __name__ == "__main__":
    main()
