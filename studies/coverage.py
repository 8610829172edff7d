"""How often a 95% interval holds the true mean: python -m studies.coverage

Each of the papers' experiments has the scores of its 1000 published runs. We take those
for the whole population, draw some runs from it many times, and count how often their
interval holds its mean.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import skew

from xcs_core.replication.parts import SCORED
from xcs_core.replication.published import stored_runs
from xcs_core.replication.readings import PRESETS
from xcs_core.results.bootstrap import Floats, mean_and_interval

RUNS = (5, 10, 30, 1000)
VERY_SKEWED = 2  # as when a rare run collapses


def populations() -> Iterator[Floats]:
    for preset in PRESETS.values():
        ratios = stored_runs(preset).filter(like=SCORED.to_optimum.name)
        yield from ratios.T.drop_duplicates().to_numpy()


def coverage(samples: int = 400, resamples: int = 1000) -> pd.DataFrame:
    """A row per experiment: its skewness, and the coverage with so many runs."""
    generator = np.random.default_rng(1)
    rows = []
    for scores in populations():
        row: dict[object, float] = {"skewness": float(skew(scores))}
        for runs in RUNS:
            drawn = generator.choice(scores, (runs, samples))
            _, low, high = mean_and_interval(drawn, resamples)
            row[runs] = np.mean((low <= scores.mean()) & (scores.mean() <= high))
        rows.append(row)
    return pd.DataFrame(rows)


def main() -> None:
    table = coverage()
    skewed = table.pop("skewness") > VERY_SKEWED
    means = {
        f"all {len(table)} experiments": table.mean(),
        f"the {skewed.sum()} that are very skewed": table[skewed].mean(),
    }
    print(pd.DataFrame(means).rename_axis("runs").round(3))


if __name__ == "__main__":
    main()
