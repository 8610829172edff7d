"""Wide studies in a notebook: read from the stored scores where those apply, and otherwise computed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pandas as pd

from ..checks import one_of, suggestion
from ..replication.scores import Scores
from ..replication.stored import made_by_another_engine, stored_scores
from ..replication.wide import PARAMETERS, STUDIES
from .output import show_markdown


def wide_study(name: str, seed: int, runs: int, recompute: bool = False, **parameters: Any) -> pd.DataFrame:
    """The table of a study that decides no verdict. `parameters` are a notebook's, such as `problems`."""
    study = STUDIES[one_of("study", name, STUDIES)]
    for parameter in parameters.keys() - PARAMETERS:
        raise TypeError(f"A wide study has no parameter {parameter!r}. {suggestion(parameter, PARAMETERS)}")
    return from_store(lambda scores: study(scores, seed, runs, parameters), recompute)


def from_store(tabulate: Callable[[Scores], pd.DataFrame], recompute: bool) -> pd.DataFrame:
    """Make a table, and say where its numbers came from."""
    if made_by_another_engine() and not recompute:
        show_markdown("*The stored scores came from another engine, so this study runs again.*")
    scores = Scores() if recompute else stored_scores()
    table = tabulate(scores)
    source = (
        "Computed just now"
        if scores.computed
        else "Read from stored scores; `recompute = True` runs it again"
    )
    show_markdown(f"*{source}. Seed {table['seed'].iloc[0]}, {table['runs'].max()} runs each.*")
    return table
