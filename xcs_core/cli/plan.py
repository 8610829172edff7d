"""Everything that can be refused before the first kernel starts."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..checks import as_number, suggestion
from ..notebook.parameters import READERS, assigned_names, convert
from .bundle import find_notebooks

_PAPERMILL_CONSTANTS = {"True": True, "False": False, "None": None}


@dataclass(frozen=True)
class NotebookTask:
    """One notebook to run, where its executed copy goes, and the parameters that are meant for it."""

    source: Path
    target: Path
    parameters: dict[str, object]

    @property
    def name(self) -> str:
        return self.source.stem


@dataclass(frozen=True)
class ClaimTask:
    """One claim to run without its notebook."""

    name: str
    parameters: dict[str, object]


def plan(
    requests: Sequence[str], out: Path, parameters: dict[str, str]
) -> list[NotebookTask | ClaimTask]:
    """The claims that were asked for, and then the notebooks."""
    claims = [
        each
        for each in requests
        if re.fullmatch(r"[SsMm]\d+", each) and not Path(each).is_file()
    ]
    others = [each for each in requests if each not in claims]
    declared: dict[str | Path, list[str]] = {}
    if claims:
        from ..replication import claim  # brings Numba, which most commands never need

        declared |= {each.name: each.parameters for each in map(claim, claims)}
    if others or not claims:
        declared |= {
            source: _declared_names(source) for source in find_notebooks(others)
        }
    known = dict.fromkeys(name for names in declared.values() for name in names)
    for name in parameters:
        if name not in known:
            advice = suggestion(name, known) if known else "They have no parameters."
            raise ValueError(
                f"None of the chosen notebooks or claims has a parameter {name!r}. {advice}"
            )
    values = {name: _value(name, text) for name, text in parameters.items()}

    tasks: list[NotebookTask | ClaimTask] = []
    for source, names in declared.items():
        own_values = {name: value for name, value in values.items() if name in names}
        if isinstance(source, Path):
            tasks.append(NotebookTask(source, out / f"{source.stem}.ipynb", own_values))
        else:
            tasks.append(ClaimTask(source, own_values))
    _refuse_overwriting([task for task in tasks if isinstance(task, NotebookTask)])
    return tasks


def _declared_names(notebook: Path) -> list[str]:
    try:
        for cell in json.loads(notebook.read_bytes())["cells"]:
            if "parameters" in cell["metadata"].get("tags", []):
                return assigned_names("".join(cell["source"]))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{notebook} is not a Jupyter notebook.") from None
    return []


def _value(name: str, text: str) -> object:
    if name not in READERS:
        return _PAPERMILL_CONSTANTS.get(text, as_number(text))
    value = convert(name, text)
    return (
        list(value) if isinstance(value, tuple) else value
    )  # papermill writes a tuple as a string


def _refuse_overwriting(jobs: list[NotebookTask]) -> None:
    sources: dict[str, Path] = {}
    for job in jobs:
        # Names that differ only in case are one file on macOS and Windows.
        namesake = sources.setdefault(job.target.name.casefold(), job.source)
        if namesake != job.source:
            raise ValueError(
                f"{namesake} and {job.source} would both be written to {job.target}."
            )
        if not job.target.exists():
            continue
        if any(
            job.target.samefile(other.source) for other in jobs
        ) or not _is_earlier_output(job.target):
            raise ValueError(
                f"This would write over the notebook {job.target}. Choose another --out."
            )


def _is_earlier_output(notebook: Path) -> bool:
    try:
        return "papermill" in json.loads(notebook.read_bytes())["metadata"]
    except (ValueError, KeyError, TypeError):
        return notebook.stat().st_size == 0  # what a command killed while saving leaves
