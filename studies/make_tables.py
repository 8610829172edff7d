"""Compute the stored tables again: python -m studies.make_tables [TABLE ...]

All of them take about an hour on two cores. Rows whose settings have not changed are kept, unless
--recompute is given, as it must be after a change to the engine's behaviour.
"""

import argparse
from collections.abc import Callable, Iterable

from xcs_core.replication.experiments import Experiments
from xcs_core.replication.tables import FOLDER, Judging, Scoring, fill_table, on_other_seeds

from xcs_core.replication import wide
from xcs_core.replication.open_choices import CLAIMS
from xcs_core.replication.papers import PAPERS

Cells = Iterable[Scoring | Judging]


def tables() -> dict[str, Callable[[], Cells]]:
    """Each table's cells, as its notebook asks for them by default."""
    study = {year: Experiments(paper, paper.preset) for year, paper in PAPERS.items()}
    both = {year: each.readings().values() for year, each in study.items()}
    few = {year: each.varied(runs=wide.OPEN_CHOICE_RUNS) for year, each in study.items()}

    def other_seeds(year: int) -> Cells:
        return [
            cell
            for each in both[year]
            for claim in CLAIMS[year].values()
            for cell in on_other_seeds(each, claim)
        ]

    return {
        "slip_sweep": lambda: [cell for each in both[1999] for cell in wide.slip_sweep(each)],
        "strips": lambda: wide.strips(study[1999]),
        "other_seeds_1999": lambda: other_seeds(1999),
        "other_seeds_1998": lambda: other_seeds(1998),
        "open_choice_verdicts_1999": lambda: wide.open_choice_verdicts(few[1999]),
        "open_choice_scores_1999": lambda: wide.open_choice_scores(few[1999]),
        "open_choice_verdicts_1998": lambda: wide.open_choice_verdicts(few[1998]),
        "open_choice_scores_1998": lambda: wide.open_choice_scores(few[1998]),
        "ablation_slippery": lambda: wide.ablation(study[1999], "slippery"),
        "ablation_aliased": lambda: wide.ablation(study[1998], "aliased"),
    }


def main() -> None:
    known = tables()
    parser = argparse.ArgumentParser(description="Compute the stored tables.")
    parser.add_argument("names", nargs="*", metavar="TABLE", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--recompute", action="store_true")
    given = parser.parse_args()
    if unknown := set(given.names) - set(known):
        parser.error(f"there is no table {min(unknown)!r}")
    for name in given.names or known:
        print(name, flush=True)
        table, _ = fill_table(name, known[name](), given.recompute)
        table.to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
