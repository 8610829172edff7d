"""Everything that can be refused before the first kernel starts."""

import json
from dataclasses import dataclass
from pathlib import Path

from xcs_core.checks import suggestion
from xcs_core.parameters import READERS, as_number, assigned_names, convert

_PAPERMILL_CONSTANTS = {"True": True, "False": False, "None": None}


@dataclass(frozen=True)
class Job:
    """One notebook to run, where its executed copy goes, and the parameters that are meant for it."""

    source: Path
    target: Path
    parameters: dict[str, object]


def plan(sources: list[Path], out: Path, parameters: dict[str, str]) -> list[Job]:
    declared = {source: _declared_names(source) for source in sources}
    known = dict.fromkeys(name for names in declared.values() for name in names)
    for name in parameters:
        if name not in known:
            advice = suggestion(name, known) if known else "They have no parameters."
            raise ValueError(f"None of the chosen notebooks has a parameter {name!r}. {advice}")
    values = {name: _value(name, text) for name, text in parameters.items()}

    jobs = []
    for source, names in declared.items():
        own_values = {name: value for name, value in values.items() if name in names}
        jobs.append(Job(source, out / f"{source.stem}.ipynb", own_values))
    _refuse_overwriting(jobs)
    return jobs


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
    return list(value) if isinstance(value, tuple) else value  # papermill writes a tuple as a string


def _refuse_overwriting(jobs: list[Job]) -> None:
    sources: dict[str, Path] = {}
    for job in jobs:
        # Names that differ only in case are one file on macOS and Windows.
        namesake = sources.setdefault(job.target.name.casefold(), job.source)
        if namesake != job.source:
            raise ValueError(f"{namesake} and {job.source} would both be written to {job.target}.")
        if not job.target.exists():
            continue
        if any(job.target.samefile(other.source) for other in jobs) or not _is_earlier_output(job.target):
            raise ValueError(f"This would write over the notebook {job.target}. Choose another --out.")


def _is_earlier_output(notebook: Path) -> bool:
    try:
        return "papermill" in json.loads(notebook.read_bytes())["metadata"]
    except (ValueError, KeyError, TypeError):
        return notebook.stat().st_size == 0  # what a command killed while saving leaves
