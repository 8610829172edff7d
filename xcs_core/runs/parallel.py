"""Independent runs, in parallel, that an interrupt stops at once."""

import multiprocessing
import os
import threading
import uuid
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any

from joblib import Parallel, delayed
from joblib.externals.loky.backend.process import LokyProcess
from joblib.parallel import get_active_backend

from ..engine.layout import REWARD
from ..mazes import Maze, warn_if_food_is_far
from ..results.log import RunLog
from ..results.result import Result
from ..settings import XCS, LearnerSettings, QLearning, Schedule
from ..variants.base import parameters_of, source_of
from ..variants.plain.xcs import PlainXCS
from ..version import __version__
from .jobs import Job, check_job
from .plain_runs import simulate_plain
from .progress import notice_if_slow, progress_bar
from .simulation import simulate

COMPILING = (
    "Compiling the learner. This takes about half a minute, and only the first time."
)
# Hears, after each slice of a run, how many more problems are done. It stops the runs by raising.
listener: ContextVar[Callable[[int], None] | None] = ContextVar(
    "listener", default=None
)


def run_job(
    job: Job, runs: int, n_jobs: int | None = -1, progress: bool = True
) -> Result:
    logs = run_logs(job, runs, n_jobs, progress)
    kind = "frozen" if job.frozen else "fresh" if job.rules is None else "continued"
    variant = job.variant
    own = (
        (type(variant).__name__, parameters_of(variant), source_of(variant))
        if variant
        else ()
    )
    return Result(
        job.learner,
        job.maze,
        job.schedule,
        int(job.seed),
        logs,
        kind,
        __version__,
        *own,
        _variant=variant,
    )


def run_logs(
    job: Job, runs: int, n_jobs: int | None = -1, progress: bool = True
) -> tuple[RunLog, ...]:
    check_job(job, runs, n_jobs)
    numbers = range(int(runs))
    if isinstance(job.learner, XCS) and not job.frozen:
        warn_if_food_is_far(
            job.maze, job.learner.gamma, job.learner.error_threshold, REWARD
        )
    if not (is_plain := isinstance(job.variant, PlainXCS)):
        _compile(XCS() if isinstance(job.learner, XCS) else QLearning())
        if job.variant:  # its methods compile, or fail to, before any run starts
            simulate(job, 0, lambda _: False)
    problems, token, logs = (
        job.schedule.problems + job.schedule.final_tests,
        uuid.uuid4().hex,
        [],
    )
    with progress_bar(len(numbers) * problems, "problems", progress) as bar:
        watch = _WATCHES[token] = _Watch(bar, listener.get())
        try:
            workers = (n_jobs and int(n_jobs)) if len(numbers) > 1 else 1
            prefer = "processes" if is_plain else "threads"  # Python code holds the GIL
            one_by_one = get_active_backend(prefer=prefer)[0].supports_return_generator
            parallel = Parallel(
                workers, prefer=prefer, return_as="generator" if one_by_one else "list"
            )
            for run, log in enumerate(
                parallel(delayed(_work)(job, k, token) for k in numbers)
            ):
                logs.append(log)
                watch.report(run, problems)
        finally:
            watch.stopped = True
            del _WATCHES[token]
    return tuple(logs)


class _Watch:
    """The link between a call of `run` and its workers in the same process."""

    def __init__(self, bar: Any, listen: Callable[[int], None] | None) -> None:
        self.bar, self.listen, self.stopped, self.lock = (
            bar,
            listen,
            False,
            threading.Lock(),
        )
        self.done: dict[int, int] = {}

    def report(self, run: int, problems: int) -> bool:
        with self.lock:
            more, self.done[run] = problems - self.done.get(run, 0), problems
            if self.bar is not None and not self.stopped:
                self.bar.update(more)
            if self.listen is not None:
                self.listen(more)
        return not self.stopped


# Tasks carry a token instead of the watch, so that they can be pickled and sent to another machine.
_WATCHES: dict[str, _Watch] = {}


def _work(job: Job, run: int, token: str) -> RunLog:
    watch = _WATCHES.get(token)
    simulator = simulate_plain if isinstance(job.variant, PlainXCS) else simulate
    return simulator(
        job,
        run,
        lambda problems: watch.report(run, problems) if watch else _exit_if_orphaned(),
    )


def _exit_if_orphaned() -> bool:
    """joblib's processes outlive a parent that is killed, and would work through their queue for nobody."""
    parent = multiprocessing.parent_process()
    is_joblibs = os.name == "posix" and isinstance(
        multiprocessing.current_process(), LokyProcess
    )
    if is_joblibs and parent and parent.pid != os.getppid():
        os._exit(1)
    return True


@cache
def _compile(learner: LearnerSettings) -> None:
    """Compile on the calling thread, where an interrupt can reach it."""
    with notice_if_slow(COMPILING):
        simulate(Job(learner, Maze((".F",)), Schedule(problems=1), 0), 0)


def is_compiled() -> bool:
    return _compile.cache_info().currsize > 0
