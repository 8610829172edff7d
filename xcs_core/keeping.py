"""Keeping finished experiments in a folder, under a key that changes whenever their numbers could."""

import hashlib
from dataclasses import replace
from pathlib import Path

from .engine.compiling import SOURCE_HASH
from .results import Result
from .running import run_job
from .simulation import Job
from .storage import load_result
from .version import __version__

_HERE = Path(__file__).parent
_FEEDS_THE_ENGINE = b"".join(
    (_HERE / name).read_bytes()
    for name in ("simulation.py", "settings.py", "rules.py", "mazes/maze.py", "mazes/grid.py")
)


def key(job: Job, runs: int) -> str:
    experiment = (job.learner, job.maze.rows, job.maze.slips, job.maze.slip_model, job.schedule, job.record_steps)
    text = repr((experiment, int(job.seed), int(runs), SOURCE_HASH, __version__))
    return hashlib.sha256(text.encode() + _FEEDS_THE_ENGINE).hexdigest()[:32]


def run_or_load(job: Job, runs: int, folder: Path | None, n_jobs: int = -1, progress: bool = True) -> Result:
    if folder is None:
        return run_job(job, runs, n_jobs, progress)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{key(job, runs)}.xcs"
    try:
        return replace(load_result(path), maze=job.maze)
    except (FileNotFoundError, ValueError):
        # A damaged file holds nothing that cannot be computed again.
        result = run_job(job, runs, n_jobs, progress)
    result.save(path)
    return result
