"""The published verdicts, from the stored scores of their runs.

`python -m studies.verdicts` writes those: a row per run, and a column per measure.
"""

from functools import cache

import pandas as pd

from ..files import DATA
from ..results.bootstrap import Floats
from .claims import Claim, Judgement
from .parts import Measure
from .readings import PUBLISHED_SEED


def column(claim: Claim, label: str, measure: Measure) -> str:
    return f"{claim.name} | {label} | {measure.name}"


@cache
def stored_runs(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / f"runs_{name}.csv", index_col="run")


def published(claim: Claim, name: str = "") -> Judgement:
    """Of the paper's preset, or else of the control with this name."""
    runs = stored_runs(name or claim.preset)

    def values_of(label: str, measure: Measure) -> Floats:
        return runs[column(claim, label, measure)].to_numpy(float)

    return claim.decide(values_of, claim.preset, PUBLISHED_SEED)
