"""Keeping finished experiments in a folder, under a key that follows their numbers."""

import hashlib
import math
import os
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryFile

from ..engine import entry
from ..results.result import Result, load_result
from ..variants import by_value
from ..variants.base import Variant, modules_of, name_of, parameters_of, source_of
from ..variants.compiled.building import Compiled, compiled_identity
from ..variants.plain.xcs import PlainXCS
from ..version import __version__
from .jobs import Job, check_job
from .parallel import after_the_run, run_job
from .plain_runs import simulate_plain

REPLAYED_SHARE = 0.02
FEWEST_REPLAYED = 10
_PACKAGE = Path(__file__).parents[1]
_DECIDES_THE_NUMBERS = (
    "settings.py",
    "runs/simulation.py",
    "runs/plain_runs.py",
    "results/rules.py",
    "variants/**/*.py",
    "mazes/*.py",
)
_SOURCE = b"".join(
    path.read_bytes()
    for pattern in _DECIDES_THE_NUMBERS
    for path in sorted(_PACKAGE.glob(pattern))
)


def shared_folder() -> Path | None:
    """Where the notebooks of one command keep the runs that they have in common."""
    folder = os.environ.get("XCS_CORE_CACHE")
    return Path(folder) if folder else None


def run_or_load(
    job: Job,
    runs: int,
    folder: Path | None,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Result:
    if folder is None:
        return run_job(job, runs, n_jobs, progress)
    check_job(job, runs, n_jobs)
    folder = folder.expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{key(job, runs)}.xcs"
    kept = None
    with suppress(FileNotFoundError, ValueError):  # what is damaged is computed again
        kept = load_result(path)
    if kept is not None and _begins_alike(job, kept):
        return replace(kept, maze=job.maze, _variant=after_the_run(job))

    TemporaryFile(dir=folder).close()  # refuses an unwritable folder before the work
    result = run_job(job, runs, n_jobs, progress)
    result.save(path)
    return result


def key(job: Job, runs: int) -> str:
    maze = job.maze
    parts = (
        asdict(job.learner),
        (maze.rows, maze.slips, maze.slip_model, maze.noise),
        asdict(job.schedule),
        int(job.record_steps),
        job.snapshots,
        _describe(job.variant) if job.variant else None,
        int(job.seed),
        int(runs),
        entry.SOURCE_HASH,
        __version__,
    )
    return hashlib.sha256(repr(parts).encode() + _SOURCE).hexdigest()[:32]


def _describe(variant: Variant) -> tuple[object, ...]:
    if isinstance(variant, Compiled):
        code = compiled_identity(variant)
    else:
        code = by_value.fingerprint(variant, modules_of(variant))
    return code, name_of(variant), parameters_of(variant), source_of(variant)


def _begins_alike(job: Job, kept: Result) -> bool:
    """Ordinary Python may read what no key holds, such as a file. So replay a part."""
    if not isinstance(job.variant, PlainXCS):
        return True
    count = max(math.ceil(REPLAYED_SHARE * job.problems), FEWEST_REPLAYED)
    replayed = simulate_plain(job, 0, lambda done: done < count)
    beginning = kept._logs[0].problems[:count]
    return bool(replayed.problems[:count].tolist() == beginning.tolist())
