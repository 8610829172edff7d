"""Results on disk: a zip of NumPy arrays and a JSON header. docs/files.md describes the format."""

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
from ..variants.base import check_rule_fields
from .log import RunLog
from .rules import extended, own_fields, rule_columns
from .soundness import check_run

FORMAT, FORMAT_VERSION = "xcs-core result", 3
LEARNERS = {"XCS": XCS, "QLearning": QLearning}
# A file may lack only what came after its format version. That takes its default, which does nothing.
ADDED_IN_VERSION = {
    **dict.fromkeys(
        ("untried_action_rate", "lambda_returns", "return_lambda", "return_horizon"), 2
    ),
    **dict.fromkeys(
        ("covering_rounds", "initial_prediction", "specify_in_tests", "slip_model"), 2
    ),
    "noise": 3,
}
MOST_ROWS = {
    "problems": limits.PROBLEMS_TIMES_RUNS,
    "rules": limits.RULES_TIMES_RUNS,
    "steps": limits.RECORDED_STEPS,
    "snapshots": limits.RULES_TIMES_RUNS,
}
OF_A_VARIANT = {"implementation": str, "parameters": dict, "source": str}
MOST_HEADER_BYTES = 10_000_000
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    OSError,
    RuntimeError,
)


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
    header = _header(result)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            with zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as archive:
                archive.writestr("header.json", json.dumps(header))
                for table, dtype in _tables(header).items():
                    for column in dtype.names or ():
                        values = np.concatenate(
                            [getattr(log, table)[column] for log in result["_logs"]]
                        )
                        with archive.open(
                            f"{table}/{column}.npy", "w", force_zip64=True
                        ) as member:
                            np.save(member, values, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _header(result: Mapping[str, Any]) -> dict[str, Any]:
    kind, logs = (
        XCS if isinstance(result["learner"], XCS) else QLearning,
        result["_logs"],
    )  # not a subclass
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "package_version": result["version"],
        **{name: result[name] for name in ("seed", "kind", *OF_A_VARIANT)},
        **{name: asdict(result[name]) for name in ("schedule", "maze")},
        "learner_type": kind.__name__,
        "learner": {
            each.name: getattr(result["learner"], each.name) for each in fields(kind)
        },
        "rule_fields": own_fields(logs[0].rules.dtype),
        "own_origins": "own_origin" in logs[0].rules.dtype.names,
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
        except DAMAGE as error:
            raise ValueError(f"{path} is damaged or cut short: {error}") from None


def _read_header(archive: zipfile.ZipFile) -> dict[str, Any]:
    header = None
    if (
        "header.json" in archive.namelist()
        and archive.getinfo("header.json").file_size < MOST_HEADER_BYTES
    ):
        header = json.loads(archive.read("header.json"))
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _NotForUsError("is not an xcs-core result.")
    if (
        version := checks.whole_number("version", header["format_version"], 1, 10**9)
    ) > FORMAT_VERSION:
        readable = f"this xcs-core reads up to {FORMAT_VERSION}"
        raise _NotForUsError(
            f"has format version {version}, and {readable}. Upgrade xcs-core."
        )
    return header


def _read(archive: zipfile.ZipFile, header: dict[str, Any]) -> dict[str, Any]:
    if header["format_version"] < 2:
        header["implementation"] = ""
        header["rows_per_run"]["snapshots"] = [0] * len(
            header["rows_per_run"]["problems"]
        )
    if header["format_version"] < 3:
        header |= {
            "parameters": {},
            "source": "",
            "rule_fields": [],
            "own_origins": False,
        }
    tables = [_read_table(archive, header, name) for name in MOST_ROWS]
    checks.whole_number(
        "the number of runs", len(header["rows_per_run"]["problems"]), 1, limits.RUNS
    )
    if len(set(map(len, tables))) > 1:
        raise ValueError("its tables differ in their number of runs")
    learner = _built(LEARNERS[header["learner_type"]], header, "learner")
    maze, schedule = _built(Maze, header, "maze"), _built(Schedule, header, "schedule")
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
        **{name: kind(header[name]) for name, kind in OF_A_VARIANT.items()},
    }


def _tables(header: dict[str, Any]) -> dict[str, Any]:
    check_rule_fields(header["rule_fields"])
    rule = rule_columns(header["rule_fields"], header["own_origins"])
    snapshot = extended(rule, {"problems": "i4"})
    return {
        "problems": layout.PROBLEM,
        "rules": rule,
        "steps": layout.STEP,
        "snapshots": snapshot,
    }


def _built(kind: Any, header: dict[str, Any], part: str) -> Any:
    values, known = (
        dict(header[part]),
        {each.name: each.metadata.get("allowed") for each in fields(kind)},
    )
    newer = {
        name
        for name, version in ADDED_IN_VERSION.items()
        if version > header["format_version"]
    }
    for name, value in values.items():
        if name not in known or (
            isinstance(value, str) and value not in (known[name] or [value])
        ):
            raise _NotForUsError(
                f"has the setting {name}={value!r:.40}, which this xcs-core does not know. It was saved "
                f"by version {header['package_version']!s:.40}: use that one, or a later one."
            )
    if missing := known.keys() - values.keys() - newer:
        raise ValueError(f"its {part} lacks {', '.join(sorted(missing))}")
    return kind(**values)


def _read_table(
    archive: zipfile.ZipFile, header: dict[str, Any], table: str
) -> list[layout.Array]:
    rows_per_run = [
        checks.whole_number(table, n, 0, limits.SEED)
        for n in header["rows_per_run"][table]
    ]
    count, kind = sum(rows_per_run), _tables(header)[table]
    if count > MOST_ROWS[table]:
        raise _NotForUsError(
            f"has {count:,} rows of {table}, past the limit of {MOST_ROWS[table]:,}."
        )
    rows = np.zeros(count, kind)
    for column in kind.names if count else ():
        with archive.open(f"{table}/{column}.npy") as member:
            np.lib.format.read_magic(member)
            shape, _, dtype = np.lib.format.read_array_header_1_0(member)
            if shape != (count,) or not np.can_cast(dtype, rows[column].dtype, "equiv"):
                raise ValueError(f"{table}/{column} does not match the header")
            rows[column] = np.frombuffer(
                member.read(count * dtype.itemsize + 1), dtype
            ).reshape(count)
    return np.split(rows, np.cumsum(rows_per_run)[:-1])
