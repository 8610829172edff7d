"""Compute the stored scores: python -m studies.make_tables [STUDY ...]

All of them take about 90 minutes on two cores. Runs that this engine has made already are kept, so the
command can be stopped and started again.
"""

import argparse
from collections.abc import Callable
from functools import partial

from xcs_core.replication.papers import claims_of
from xcs_core.replication.readings import PRESETS, PUBLISHED_RUNS, PUBLISHED_SEED, Reading
from xcs_core.replication.scores import Scores
from xcs_core.replication.stored import FOLDER, OTHER_SEEDS, stored_scores, write_study
from xcs_core.replication.wide import STUDIES


def other_seeds(preset: str, scores: Scores) -> None:
    for seed in OTHER_SEEDS:
        scores.judge(claims_of(preset), Reading(preset, seed))


def as_published(name: str, scores: Scores) -> None:
    STUDIES[name](scores, PUBLISHED_SEED, PUBLISHED_RUNS, {})


TABLES: dict[str, Callable[[Scores], None]] = {
    **{f"other_seeds_{name}": partial(other_seeds, name) for both in PRESETS.values() for name in both},
    **{name: partial(as_published, name) for name in STUDIES},
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Compute the stored scores.")
    parser.add_argument("names", nargs="*", metavar="STUDY", help=f"default: all of {', '.join(TABLES)}")
    parser.add_argument("--recompute", action="store_true", help="keep nothing")
    given = parser.parse_args()
    if unknown := set(given.names) - set(TABLES):
        parser.error(f"there is no study {min(unknown)!r}")
    for name in given.names or TABLES:
        print(name, flush=True)
        scores = Scores() if given.recompute else stored_scores()
        try:
            TABLES[name](scores)
        except KeyboardInterrupt:
            write_study(f"{name}.unfinished", scores)
            raise
        write_study(name, scores)
        (FOLDER / f"{name}.unfinished.csv").unlink(missing_ok=True)


if __name__ == "__main__":
    main()
