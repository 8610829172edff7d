"""Stored studies: a notebook's function runs only if its table is not there already."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import pandas as pd

from ..checks import of_kind
from ..files import DATA, written_whole
from ..replication.fingerprints import design_fingerprint
from ..replication.probes import engine_fingerprints
from .show.of_anything import output_folder, show_markdown

STUDY_TYPE = "application/vnd.xcs-core.study+json"
STORED = "*This table is stored. With `recompute = True`, or an edit, it is computed.*"
COMPUTED = "*This table was computed just now.*"


def stored_study(
    study: Callable[..., pd.DataFrame],
    /,
    *arguments: Any,
    recompute: bool = False,
    **keywords: Any,
) -> pd.DataFrame:
    """Read a study's stored table, or else compute it.

    The table comes from the folder `data`, here or among the bundled notebooks, if the
    study's code, the values that it reads and the engine are those that made it. One
    that is computed goes to XCS_CORE_OUTPUT's `data`.

    Args:
        study: a function that returns a table.
        arguments, keywords: for that function.
        recompute: call it even if its table is stored.

    Returns:
        The table.
    """
    if not callable(study) or not hasattr(study, "__name__"):
        raise TypeError(f"stored_study takes a function, not {study!r:.80}.")
    design = design_fingerprint(cast(Any, study), arguments, sorted(keywords.items()))
    name = f"{study.__name__.strip('<>')}-{design}.json"
    for folder in () if recompute else (Path("data"), DATA):
        if (table := _read(folder / name)) is not None:
            show_markdown(STORED, **{STUDY_TYPE: {"file": name}})
            return table

    table = study(*arguments, **keywords)
    of_kind("A study's result", table, pd.DataFrame, "what xc.sweep returns")
    # A sweep's run_id differs between machines.
    table = table.drop(columns="run_id", errors="ignore")
    table = table.reset_index(drop=not any(table.index.names))
    if output := output_folder("data"):
        content = {"engine": engine_fingerprints(), "table": table.to_dict("tight")}
        with written_whole(output / name) as file:
            file.write(json.dumps(content, default=str, separators=(",", ":")).encode())
    show_markdown(COMPUTED, **{STUDY_TYPE: {"file": name}})
    return table


def _read(path: Path) -> pd.DataFrame | None:
    if not path.exists():
        return None
    try:
        content = json.loads(path.read_bytes())
        if not engine_fingerprints().items() <= content["engine"].items():
            return None
        return pd.DataFrame.from_dict(content["table"], orient="tight")
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError(f"{path} is not a stored study. Delete it.") from error
