"""Write the wide studies' designs and compute their scores: python -m studies.make_tables [STUDY ...]

All of them take about two hours on two cores. Runs that this engine has made already are kept, so the
command can be stopped and started again.
"""

import argparse

import pandas as pd

from xcs_core.replication import claims_of
from xcs_core.replication.readings import PUBLISHED_RUNS, PUBLISHED_SEED, Reading
from xcs_core.replication.scores import (
    DIGITS,
    FOLDER,
    OTHER_SEEDS,
    Scores,
    describe,
    engine_fingerprint,
)
from xcs_core.replication.wide_studies import DESIGNS, study_table
from xcs_core.settings import LEARNER_PRESETS

from .designs import designs
from .probes import probes

OTHER = "other_seeds_"
TABLES = [
    *(OTHER + preset for preset in LEARNER_PRESETS if claims_of(preset)),
    *designs(),
]


def use(name: str, scores: Scores) -> None:
    """Ask `scores` for all that a table holds."""
    if name.startswith(OTHER):
        preset = name.removeprefix(OTHER)
        for seed in OTHER_SEEDS:
            for claim in claims_of(preset):
                claim.decide(scores.values(claim, Reading(preset, seed)), preset, seed)
    else:
        study_table(name, scores, PUBLISHED_SEED, PUBLISHED_RUNS, {})


def write(name: str, scores: Scores) -> None:
    rows = [
        (
            *key,
            engine_fingerprint(),
            " ".join(f"{value:.{DIGITS}g}" for value in scores.known[key][:runs]),
        )
        for key, runs in sorted(scores.used.items())
    ]
    table = pd.DataFrame(rows, columns=["experiment", "measure", "engine", "values"])
    table.to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Compute the stored scores.")
    parser.add_argument(
        "names", nargs="*", metavar="STUDY", help=f"default: all of {', '.join(TABLES)}"
    )
    parser.add_argument("--recompute", action="store_true", help="keep nothing")
    given = parser.parse_args()
    if unknown := set(given.names) - set(TABLES):
        parser.error(f"there is no study {min(unknown)!r}")
    (FOLDER / "probes.jsonl").write_text(
        "".join(f"{describe(job)}\n" for job in probes()), "utf-8", newline="\n"
    )
    for name, design in designs().items():
        design.to_csv(DESIGNS / f"{name}.csv", index=False, lineterminator="\n")
    scores = Scores(stored=not given.recompute)
    for name in given.names or TABLES:
        print(name, flush=True)
        scores.used.clear()
        try:
            use(name, scores)
        except KeyboardInterrupt:
            write(f"{name}.unfinished", scores)
            raise
        write(name, scores)
        (FOLDER / f"{name}.unfinished.csv").unlink(missing_ok=True)


if __name__ == "__main__":
    main()
