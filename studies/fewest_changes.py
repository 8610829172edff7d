"""What Woods102 needs beside λ-returns: python -m studies.fewest_changes

It starts from the 1998 departure, and puts back `lanzi1998`'s value of one setting
after another, keeping each step that leaves XCSM2 with Specify optimal.
It ends when no single setting can be put back.
"""

from pathlib import Path
from typing import Any

import pandas as pd

import xcs_core as xc
from xcs_core.settings import changes

SEED, RUNS, OPTIMAL = (
    1000,
    16,
    1.04,
)  # a margin, so that the mean of other runs stays within 1.05
MAZE, SCHEDULE = (
    xc.load_maze("woods102"),
    xc.Schedule(problems=15_000, final_tests=2500),
)
LAMBDA_ALONE = xc.XCS.preset(
    "lanzi1998", memory_bits=2, specify=True, lambda_returns=True
)


def main() -> None:
    departure = xc.XCS.preset("lanzi1998_departure", memory_bits=2, specify=True)
    kept: dict[str, Any] = changes(departure, LAMBDA_ALONE)
    rows, needed = [], set[str]()
    while untried := [name for name in reversed(kept) if name not in needed]:
        without = {name: value for name, value in kept.items() if name != untried[0]}
        result = xc.run(
            LAMBDA_ALONE.replace(**without), MAZE, SCHEDULE, RUNS, SEED, progress=False
        )
        ratio = result.final_steps().mean() / xc.optimal_steps(MAZE)
        rows.append(
            {
                "put back": untried[0],
                "still changed": " ".join(without),
                "ratio": round(ratio, 3),
            }
        )
        print(rows[-1], flush=True)
        if ratio <= OPTIMAL:
            kept = without
        else:
            needed.add(untried[0])
        if needed == kept.keys() and any(
            row["ratio"] <= OPTIMAL for row in rows[-len(kept) :]
        ):
            needed.clear()  # a later step may have made an earlier setting needless
    pd.DataFrame(rows).to_csv(
        Path(__file__).parent / "results/fewest_changes.csv", index=False
    )
    print(kept)


if __name__ == "__main__":
    main()
