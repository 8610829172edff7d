"""The scores that come with the package, for studies too wide to run each time a notebook opens.

A row holds an experiment's settings and seed, the engine that ran it, and one measure of each run. It
is used only for that experiment and by that engine. `python -m studies.make_tables` writes the files.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import pandas as pd

from .claims import Judgement
from .fingerprint import engine_fingerprint
from .readings import PUBLISHED_SEED, Reading
from .scores import NotStored, Scores

FOLDER = Path(__file__).parent / "data"
COLUMNS = ["experiment", "measure", "engine", "values"]
OTHER_SEEDS = (1, 2)


@cache
def stored_rows() -> pd.DataFrame:
    tables = [pd.read_csv(path, dtype=str).assign(study=path.stem) for path in sorted(FOLDER.glob("*.csv"))]
    return pd.concat([pd.DataFrame(columns=[*COLUMNS, "study"]), *tables], ignore_index=True)


def made_by_another_engine() -> bool:
    return bool((stored_rows()["engine"] != engine_fingerprint()).any())


def stored_scores(may_compute: bool = True) -> Scores:
    rows = stored_rows()[stored_rows()["engine"] == engine_fingerprint()]
    known: dict[tuple[str, str], list[float]] = {}
    for experiment, measure, text in zip(rows["experiment"], rows["measure"], rows["values"], strict=True):
        values = [float(each) for each in text.split()]
        known[experiment, measure] = max(values, known.get((experiment, measure), []), key=len)
    return Scores(known, may_compute)


def write_study(name: str, scores: Scores) -> None:
    """Store what `scores` was asked for."""
    rows = [
        (*key, engine_fingerprint(), " ".join(f"{value:.7g}" for value in scores.known[key][:runs]))
        for key, runs in sorted(scores.used.items())
    ]
    pd.DataFrame(rows, columns=COLUMNS).to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")
    stored_rows.cache_clear()


def verdicts_on_other_seeds(judgement: Judgement) -> dict[int, str]:
    """The stored verdicts to set beside a published one. There are none for any other."""
    published = judgement.seed == PUBLISHED_SEED and judgement.runs == _runs_of(judgement)
    if judgement.differences or not published:
        return {}
    scores = stored_scores(may_compute=False)
    try:
        return {
            seed: scores.judge([judgement.claim], Reading(judgement.preset, seed))[0].verdict
            for seed in OTHER_SEEDS
        }
    except NotStored:
        return {}


def _runs_of(judgement: Judgement) -> int:
    return min(map(Reading(judgement.preset).runs_of, judgement.claim.experiments.values()))
