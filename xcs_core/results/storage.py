"""Results on disk: a zip of NumPy arrays and a JSON header. See docs/files.md."""

import json
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import IO, Any

import numpy as np

from .. import checks, limits
from ..engine import layout
from ..files import written_whole
from ..mazes import Maze
from ..settings import XCS, QLearning, Schedule
from ..tasks.in_task import task_from
from ..tasks.places import Place, place_of
from ..variants.base import check_rule_fields
from ..variants.compiled.xcs import METHODS
from .log import RunLog
from .rules import extended, own_fields, rule_columns
from .soundness import check_run

FORMAT = "xcs-core result"
FORMAT_VERSION = 5
LEARNERS = {"XCS": XCS, "QLearning": QLearning}
# A file may lack only what came after its format. That takes its default, which is off.
ADDED_IN_VERSION = {
    "untried_action_rate": 2,
    "lambda_returns": 2,
    "return_lambda": 2,
    "return_horizon": 2,
    "covering_rounds": 2,
    "initial_prediction": 2,
    "specify_in_tests": 2,
    "slip_model": 2,
    "noise": 3,
    "population_counts": 5,
}
MOST_ROWS = {
    "problems": limits.PROBLEMS_TIMES_RUNS,
    "rules": limits.RULES_TIMES_RUNS,
    "steps": limits.RECORDED_STEPS,
    "snapshots": limits.RULES_TIMES_RUNS,
    "returns": limits.PROBLEMS_TIMES_RUNS,
    "observed": limits.RECORDED_STEPS,
}
MOST_HEADER_BYTES = 10_000_000


class _NotForUsError(ValueError):
    """The file is sound, but it is not one that this version reads."""


def write_archive(path: str | os.PathLike[str], result: Mapping[str, Any]) -> None:
    """Write the fields of a result."""
    target = Path(path).expanduser()
    if not target.parent.is_dir():
        raise FileNotFoundError(
            f"Cannot save {target}: there is no folder {target.parent}."
        )
    if target.is_dir():
        raise IsADirectoryError(
            f"Cannot save to {target}: it is a folder. Give the name of a file."
        )
    with written_whole(target) as file:
        _write(file, _header(result), result["_logs"])


def _write(file: IO[bytes], header: dict[str, Any], logs: Sequence[RunLog]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", json.dumps(header))
        for table in MOST_ROWS:
            for column in getattr(logs[0], table).dtype.names:
                values = np.concatenate([getattr(log, table)[column] for log in logs])
                name = f"{table}/{column}.npy"
                with archive.open(name, "w", force_zip64=True) as member:
                    np.save(member, values, allow_pickle=False)


def _header(result: Mapping[str, Any]) -> dict[str, Any]:
    learner = result["learner"]
    kind = XCS if isinstance(learner, XCS) else QLearning  # and not a user's subclass
    logs = result["_logs"]
    rule_type = logs[0].rules.dtype
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "package_version": result["version"],
        "seed": result["seed"],
        "kind": result["kind"],
        "implementation": result["implementation"],
        "parameters": result["parameters"],
        "source": result["source"],
        "own_methods": result["_own_methods"],
        "schedule": asdict(result["schedule"]),
        **place_of(result["maze"]).facts(),
        "learner_type": kind.__name__,
        "learner": {each.name: getattr(learner, each.name) for each in fields(kind)},
        "rule_fields": own_fields(rule_type),
        "own_origins": "own_origin" in rule_type.names,
        "rows_per_run": {
            table: [len(getattr(log, table)) for log in logs] for table in MOST_ROWS
        },
    }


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
        except Exception as error:  # zipfile, zlib and NumPy each have their own
            raise ValueError(f"{path} is damaged or cut short: {error}") from None


def _read_header(archive: zipfile.ZipFile) -> dict[str, Any]:
    header = None
    for member in archive.infolist():
        if member.filename == "header.json" and member.file_size < MOST_HEADER_BYTES:
            header = json.loads(archive.read(member))
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _NotForUsError("is not an xcs-core result.")
    version = checks.whole_number("version", header["format_version"], 1, 10**9)
    if version > FORMAT_VERSION:
        raise _NotForUsError(
            f"has format version {version}, and this xcs-core reads up to "
            f"{FORMAT_VERSION}. Upgrade xcs-core."
        )
    rows_per_run = header["rows_per_run"]
    if version < 2:
        rows_per_run["snapshots"] = [0] * len(rows_per_run["problems"])
        header["implementation"] = ""
    if version < 3:
        header.update(parameters={}, source="", rule_fields=[], own_origins=False)
    if version < 4:
        rows_per_run["returns"] = [0] * len(rows_per_run["problems"])
        # Each method's text began with its name. A CompiledXCS's helpers do not count.
        names = re.findall(r"(?m)^(?:\s*def|# .* text of) (\w+)", header["source"])
        is_plain = header["own_origins"]
        header["own_methods"] = [name for name in names if is_plain or name in METHODS]
    if version < 5:
        rows_per_run["observed"] = [0] * len(rows_per_run["problems"])
        header.get("task", {}).update(parts=[], max_steps=0)  # neither is known
    return header


def _read(archive: zipfile.ZipFile, header: dict[str, Any]) -> dict[str, Any]:
    maze = (
        task_from(header["task"]) if "task" in header else _built(Maze, header, "maze")
    )
    kinds = _tables(header, place_of(maze))
    tables = [_read_table(archive, header, name, kind) for name, kind in kinds.items()]
    runs = len(header["rows_per_run"]["problems"])
    checks.whole_number("the number of runs", runs, 1, limits.RUNS)
    if len(set(map(len, tables))) > 1:
        raise ValueError("its tables differ in their number of runs")
    learner = _built(LEARNERS[header["learner_type"]], header, "learner")
    schedule = _built(Schedule, header, "schedule")
    logs = tuple(RunLog(*parts) for parts in zip(*tables, strict=True))
    for run, log in enumerate(logs):
        try:
            check_run(log, learner, maze, schedule, bool(header["implementation"]))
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
        "implementation": str(header["implementation"]),
        "parameters": dict(header["parameters"]),
        "source": str(header["source"]),
        "_own_methods": tuple(header["own_methods"]),
    }


def _tables(header: dict[str, Any], place: Place) -> dict[str, Any]:
    check_rule_fields(header["rule_fields"])
    rule = rule_columns(header["rule_fields"], header["own_origins"])
    snapshot = extended(rule, {"problems": "i4"})
    return {
        "problems": layout.PROBLEM,
        "rules": rule,
        "steps": layout.STEP,
        "snapshots": snapshot,
        "returns": layout.RETURN,
        "observed": place.observed_type,
    }


def _built(kind: Any, header: dict[str, Any], part: str) -> Any:
    values = dict(header[part])
    allowed = {each.name: each.metadata.get("allowed") for each in fields(kind)}
    for name, value in values.items():
        choices = allowed.get(name) if isinstance(value, str) else None
        if name not in allowed or (choices and value not in choices):
            raise _NotForUsError(
                f"has the setting {name}={value!r:.40}, which this xcs-core does not "
                f"know. It was saved by version {header['package_version']!s:.40}: "
                "use that one, or a later one."
            )
    missing = [
        name
        for name in sorted(allowed.keys() - values.keys())
        if ADDED_IN_VERSION.get(name, 1) <= header["format_version"]
    ]
    if missing:
        raise ValueError(f"its {part} lacks {', '.join(missing)}")
    return kind(**values)


def _read_table(
    archive: zipfile.ZipFile, header: dict[str, Any], table: str, kind: Any
) -> list[layout.Array]:
    rows_per_run = [
        checks.whole_number(table, count, 0, limits.SEED)
        for count in header["rows_per_run"][table]
    ]
    count = sum(rows_per_run)
    if count > MOST_ROWS[table]:
        raise _NotForUsError(
            f"has {count:,} rows of {table}, past the limit of {MOST_ROWS[table]:,}."
        )
    rows: layout.Array = np.zeros(count, kind)
    if count:
        for column in rows.dtype.names:
            _read_column(archive, f"{table}/{column}", rows[column])
    return np.split(rows, np.cumsum(rows_per_run)[:-1])


def _read_column(archive: zipfile.ZipFile, name: str, column: layout.Array) -> None:
    """np.load would allocate whatever size a damaged file claims."""
    with archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        shape, _, kind = np.lib.format.read_array_header_1_0(member)
        if shape != column.shape or not np.can_cast(kind, column.dtype, "equiv"):
            raise ValueError(f"{name} does not match the header")
        data = member.read(column.nbytes + 1)  # to the end, where the checksum is tried
        column[:] = np.frombuffer(data, kind).reshape(shape)
