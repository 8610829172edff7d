"""Keeping finished experiments in a folder, under a key that follows their numbers."""

import hashlib
import os
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryFile

from ..by_value import fingerprint
from ..results.result import Result
from ..variants.base import modules_of, source_of
from .acting import actor_of, load_result, run_job
from .checking import check_job
from .jobs import Job

_FILES = sorted(Path(__file__).parents[1].rglob("*.py"))
_SOURCE_HASH = hashlib.sha256(b"".join(map(Path.read_bytes, _FILES))).hexdigest()


def shared_folder() -> Path | None:
    """Where the notebooks of one command keep the runs that they have in common."""
    folder = os.environ.get("XCS_CORE_CACHE")
    return Path(folder) if folder else None


def run_or_load(
    job: Job,
    runs: int,
    folder: Path | None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Result:
    if folder is None:
        return run_job(job, runs, n_jobs, progress)
    check_job(job, runs, n_jobs)
    folder = folder.expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{key(job, runs)}.xcs"
    with suppress(FileNotFoundError, ValueError):  # what is damaged is computed again
        return replace(load_result(path), maze=job.place.kept(), _actor=actor_of(job))

    TemporaryFile(dir=folder).close()  # refuses an unwritable folder before the work
    result = run_job(job, runs, n_jobs, progress)
    result.save(path)
    return result


def experiment_id(job: Job, *more: object) -> str:
    """A hash of all that the user has chosen, apart from the seed."""
    parts = (
        asdict(job.learner),
        job.place.identity(),
        asdict(job.settled_schedule),
        job.variant and fingerprint(job.variant, modules_of(job.variant)),
        source_of(job.variant),
        *more,
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def key(job: Job, runs: int) -> str:
    asked = int(job.seed), int(runs), int(job.record_steps), job.snapshots
    return experiment_id(job, asked, _SOURCE_HASH)
