"""Keeping finished experiments in a folder, under a key that changes whenever their numbers could."""

import hashlib
import os
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryFile

from ..engine import entry
from ..results.result import Result, load_result
from ..settings import QLearning
from ..variants.base import parameters_of, source_of
from ..variants.compiled.xcs import code_identity
from ..variants.plain.xcs import PlainXCS
from ..version import __version__
from .jobs import Job, check_job
from .parallel import run_job

_PACKAGE = Path(__file__).parents[1]
_FEEDS_THE_ENGINE = (
    "settings.py",
    "runs/simulation.py",
    "results/rules.py",
    "variants/**/*.py",
    "mazes/*.py",
)
_SOURCE = b"".join(
    path.read_bytes()
    for each in _FEEDS_THE_ENGINE
    for path in sorted(_PACKAGE.glob(each))
)


def shared_folder() -> Path | None:
    """Where the notebooks of one command keep the runs that they have in common."""
    folder = os.environ.get("XCS_CORE_CACHE")
    return Path(folder) if folder else None


def key(job: Job, runs: int) -> str:
    maze = (job.maze.rows, job.maze.slips, job.maze.slip_model, job.maze.noise)
    experiment = (
        asdict(job.learner),
        maze,
        asdict(job.schedule),
        int(job.record_steps),
        job.snapshots,
    )
    engine = (
        entry.run_q_learning if isinstance(job.learner, QLearning) else entry.run_xcs
    )
    variant = job.variant and (
        code_identity(job.variant),
        parameters_of(job.variant),
        source_of(job.variant),
    )
    text = repr(
        (experiment, variant, int(job.seed), int(runs), engine.identity, __version__)
    )
    return hashlib.sha256(text.encode() + _SOURCE).hexdigest()[:32]


def run_or_load(
    job: Job,
    runs: int,
    folder: Path | None,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Result:
    if folder is None or isinstance(
        job.variant, PlainXCS
    ):  # ordinary Python can depend on anything
        return run_job(job, runs, n_jobs, progress)
    check_job(job, runs, n_jobs)
    folder = folder.expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{key(job, runs)}.xcs"
    try:
        return replace(load_result(path), maze=job.maze)
    except (FileNotFoundError, ValueError):
        pass  # a damaged file holds nothing that cannot be computed again
    TemporaryFile(
        dir=folder
    ).close()  # an unwritable folder is refused before the work, not after it
    result = run_job(job, runs, n_jobs, progress)
    result.save(path)
    return result
