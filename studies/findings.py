"""What the committed notebooks have found: their verdicts, figures and tables."""

import base64
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from xcs_core.files import DATA, NOTEBOOKS
from xcs_core.notebook.show.of_claims import VERDICT_TYPE
from xcs_core.notebook.studies import STUDY_TYPE

ROOT = NOTEBOOKS.parent


def outputs() -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        for cell in json.loads(path.read_bytes())["cells"]:
            yield from ((path.name, output) for output in cell.get("outputs", []))


def shown(kind: str) -> Iterator[tuple[str, Any]]:
    """Each output of this MIME type, with its notebook's name."""
    for name, output in outputs():
        if kind in output.get("data", {}):
            yield name, output["data"][kind]


@cache
def verdict_links() -> dict[str, str]:
    """From the top folder to each claim's verdict."""
    return {
        record["claim"]: f"notebooks/{name}#{record['claim'].lower()}"
        for name, record in shown(VERDICT_TYPE)
    }


def stored_files() -> set[Path]:
    return {DATA / record["file"] for _, record in shown(STUDY_TYPE)}


@cache
def study(function: str) -> pd.DataFrame:
    """The stored tables of the notebooks' function with this name."""
    paths = sorted(DATA.glob(f"{function}-*.json"))
    tables = [json.loads(path.read_bytes())["table"] for path in paths]
    return pd.concat(pd.DataFrame.from_dict(each, "tight") for each in tables)


def picture(figure: str) -> bytes:
    by_name = {each.get("metadata", {}).get("name"): each for _, each in outputs()}
    return base64.b64decode(by_name[figure]["data"]["image/png"])
