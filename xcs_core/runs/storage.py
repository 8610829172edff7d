"""Results on disk: a zip of NumPy arrays and a JSON header. docs/files.md describes the format."""

from __future__ import annotations

import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from .. import checks, limits
from ..engine import layout
from ..mazes import Maze
from ..settings import XCS, QLearning, Schedule
from .rules import SAVED_RULE, SNAPSHOT_RULE
from .simulation import RunLog
from .soundness import check_run

FORMAT, FORMAT_VERSION = "xcs-core result", 2
TABLES = {"problems": layout.PROBLEM, "rules": SAVED_RULE, "steps": layout.STEP, "snapshots": SNAPSHOT_RULE}
LEARNERS = {"XCS": XCS, "QLearning": QLearning}
# A file may lack only what came after its format version. That takes its default, which does nothing.
ADDED_IN_VERSION_2 = {
    *("untried_action_rate", "lambda_returns", "return_lambda", "return_horizon"),
    *("covering_rounds", "initial_prediction", "specify_in_tests", "slip_model"),
}
MOST_ROWS = {
    "problems": limits.PROBLEMS_TIMES_RUNS,
    "rules": limits.RULES_TIMES_RUNS,
    "steps": limits.RECORDED_STEPS,
    "snapshots": limits.RULES_TIMES_RUNS,
}
MOST_HEADER_BYTES = 10_000_000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, OSError, RuntimeError)


class _NotForUsError(ValueError):
    """The file is sound, but it is not one that this version reads."""


def write_archive(path: str | os.PathLike[str], result: Mapping[str, Any]) -> None:
    """Write the fields of a result."""
    target = Path(path).expanduser()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {target}: there is no folder {target.parent}.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot save to {target}: it is a folder. Give the name of a file.")
    learner_type = "XCS" if isinstance(result["learner"], XCS) else "QLearning"  # it may be of a subclass
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "package_version": result["version"],
        "learner_type": learner_type,
        "learner": {
            each.name: getattr(result["learner"], each.name) for each in fields(LEARNERS[learner_type])
        },
        "implementation": result["implementation"],
        "schedule": asdict(result["schedule"]),
        "maze": asdict(result["maze"]),
        "seed": result["seed"],
        "kind": result["kind"],
        "rows_per_run": {table: [len(getattr(log, table)) for log in result["_logs"]] for table in TABLES},
    }
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr("header.json", json.dumps(header))
                for table, dtype in TABLES.items():
                    for column in dtype.names or ():
                        values = np.concatenate([getattr(log, table)[column] for log in result["_logs"]])
                        with archive.open(f"{table}/{column}.npy", "w", force_zip64=True) as member:
                            np.save(member, values, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def read_archive(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The fields of a saved result."""
    with Path(path).expanduser().open("rb") as file:
        if file.read(2) != b"PK":
            raise ValueError(f"{path} is not an xcs-core result.")
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, _read_header(archive))
        except _NotForUsError as error:
            raise ValueError(f"{path} {error}") from None
        except DAMAGE as error:
            raise ValueError(f"{path} is damaged or cut short: {error}") from None


def _read_header(archive: zipfile.ZipFile) -> dict[str, Any]:
    header = None
    if "header.json" in archive.namelist() and archive.getinfo("header.json").file_size < MOST_HEADER_BYTES:
        header = json.loads(archive.read("header.json"))
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _NotForUsError("is not an xcs-core result.")
    if checks.whole_number("format_version", header["format_version"], 1, limits.SEED) > FORMAT_VERSION:
        raise _NotForUsError(
            f"has format version {header['format_version']}, and this xcs-core reads up to "
            f"{FORMAT_VERSION}. Upgrade xcs-core."
        )
    return header


def _read(archive: zipfile.ZipFile, header: dict[str, Any]) -> dict[str, Any]:
    old = header["format_version"] == 1
    tables = [
        _read_table(archive, name, header["rows_per_run"][name]) for name in list(TABLES)[: 3 if old else 4]
    ]
    if old:
        tables.append([np.zeros(0, SNAPSHOT_RULE) for _ in tables[0]])
    checks.whole_number("the number of runs", len(header["rows_per_run"]["problems"]), 1, limits.RUNS)
    if len(set(map(len, tables))) > 1:
        raise ValueError("its tables differ in their number of runs")
    learner = _built(LEARNERS[header["learner_type"]], header, "learner")
    maze, schedule = _built(Maze, header, "maze"), _built(Schedule, header, "schedule")
    logs = tuple(RunLog(*parts) for parts in zip(*tables, strict=True))
    for run, log in enumerate(logs):
        try:
            check_run(log, learner, maze, schedule)
        except ValueError as error:
            raise ValueError(f"in run {run}, {error}") from None
    return {
        "learner": learner,
        "maze": maze,
        "schedule": schedule,
        "seed": checks.whole_number("seed", header["seed"], 0, limits.SEED),
        "_logs": logs,
        "kind": checks.one_of("kind", header["kind"], ("fresh", "continued", "frozen")),
        "version": str(header["package_version"]),
        "implementation": "" if old else str(header["implementation"]),
    }


def _built(kind: Any, header: dict[str, Any], part: str) -> Any:
    values, newer = dict(header[part]), ADDED_IN_VERSION_2 if header["format_version"] < 2 else set()
    if missing := {each.name for each in fields(kind)} - values.keys() - newer:
        raise ValueError(f"its {part} lacks {', '.join(sorted(missing))}")
    return kind(
        **{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
    )


def _read_table(archive: zipfile.ZipFile, table: str, rows_per_run: list[int]) -> list[layout.Array]:
    rows_per_run = [checks.whole_number("rows_per_run", rows, 0, limits.SEED) for rows in rows_per_run]
    count = sum(rows_per_run)
    if count > MOST_ROWS[table]:
        raise _NotForUsError(f"has {count:,} rows of {table}, past the limit of {MOST_ROWS[table]:,}.")
    rows = np.zeros(count, TABLES[table])
    for column in TABLES[table].names or ():
        with archive.open(f"{table}/{column}.npy") as member:
            np.lib.format.read_magic(member)
            shape, _, dtype = np.lib.format.read_array_header_1_0(member)
            if shape != (count,) or not np.can_cast(dtype, rows[column].dtype, "equiv"):
                raise ValueError(f"{table}/{column} does not match the header")
            rows[column] = np.frombuffer(member.read(count * dtype.itemsize + 1), dtype).reshape(count)
    return np.split(rows, np.cumsum(rows_per_run)[:-1])
