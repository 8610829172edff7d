"""Independent runs, in parallel, that an interrupt stops at once."""

import multiprocessing
import os
import threading
import uuid
from collections.abc import Callable
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from joblib import Parallel, delayed
from joblib.externals.loky.backend.process import LokyProcess
from joblib.parallel import get_active_backend

from ..engine.layout import REWARD
from ..mazes import Maze, warn_if_food_is_far
from ..results.log import RunLog
from ..results.result import Result
from ..settings import XCS, LearnerSettings, QLearning, Schedule
from ..variants.base import Variant, name_of, parameters_of, source_of
from ..variants.plain.xcs import PlainXCS
from .jobs import Job, as_it_is, check_job
from .plain_runs import simulate_plain
from .progress import notice_if_slow, progress_bar
from .simulation import simulate

COMPILING = (
    "Compiling the learner. This takes about 20 seconds, and only the first time."
)
# Hears, after each slice of a run, how many more problems are done.
# It stops the runs by raising.
listener: ContextVar[Callable[[int], None] | None] = ContextVar(
    "listener", default=None
)


def run_job(
    job: Job, runs: int, n_jobs: int | None = -1, progress: bool = True
) -> Result:
    if job.variant:
        job = replace(job, variant=as_it_is(job.variant))
    check_job(job, runs, n_jobs)
    learner = job.learner
    if isinstance(learner, XCS) and not job.frozen:
        warn_if_food_is_far(job.maze, learner.gamma, learner.error_threshold, REWARD)
    if not isinstance(job.variant, PlainXCS):
        _compile(XCS() if isinstance(learner, XCS) else QLearning())
        if job.variant:  # its methods compile, or fail to, before any run starts
            simulate(job, 0, lambda _: False)
    return result_of(job, _run_all(job, int(runs), n_jobs, progress))


def result_of(job: Job, logs: tuple[RunLog, ...]) -> Result:
    kind = "fresh"
    if job.rules is not None:
        kind = "frozen" if job.frozen else "continued"
    result = Result(job.learner, job.maze, job.schedule, int(job.seed), logs, kind)
    if job.variant is None:
        return result
    return replace(
        result,
        implementation=name_of(job.variant),
        parameters=parameters_of(job.variant),
        source=source_of(job.variant),
        _variant=after_the_run(job),
    )


def after_the_run(job: Job) -> Variant | None:
    """The variant for a result's agents, which later changes do not reach."""
    if job.variant is None:
        return None
    variant = deepcopy(job.variant)
    vars(variant).update(parameters_of(variant))  # those of its class too
    if not job.frozen:
        variant._problems_before = job.problems
    return variant


@dataclass
class _Watch:
    """The link between a call of `run` and its workers in the same process."""

    bar: Any
    listen: Callable[[int], None] | None
    stopped: bool = False
    done: dict[int, int] = field(default_factory=dict)  # problems, by run
    lock: Any = field(default_factory=threading.Lock)

    def report(self, run: int, problems: int) -> bool:
        """Note how far a run has come, and say whether it is to go on."""
        with self.lock:
            more = problems - self.done.get(run, 0)
            self.done[run] = problems
            if self.bar is not None and not self.stopped:
                self.bar.update(more)
            if self.listen is not None:
                self.listen(more)
        return not self.stopped


# A task carries a token in place of its watch, so that it can go to another machine.
_WATCHES: dict[str, _Watch] = {}


def _run_all(
    job: Job, runs: int, n_jobs: int | None, progress: bool
) -> tuple[RunLog, ...]:
    workers = None if n_jobs is None else int(n_jobs)
    # Python code holds the GIL, and the engine does not.
    prefer = "processes" if isinstance(job.variant, PlainXCS) else "threads"
    backend, _ = get_active_backend(prefer=prefer)
    return_as = "generator" if backend.supports_return_generator else "list"
    parallel = Parallel(workers if runs > 1 else 1, prefer=prefer, return_as=return_as)

    token = uuid.uuid4().hex
    tasks = (delayed(_work)(job, run, token) for run in range(runs))
    logs = []
    with progress_bar(runs * job.problems, "problems", progress) as bar:
        watch = _Watch(bar, listener.get())
        _WATCHES[token] = watch
        try:
            for run, log in enumerate(parallel(tasks)):
                logs.append(log)
                watch.report(run, job.problems)
        finally:
            watch.stopped = True
            del _WATCHES[token]
    return tuple(logs)


def _work(job: Job, run: int, token: str) -> RunLog:
    watch = _WATCHES.get(token)
    keep_going = partial(watch.report, run) if watch else _exit_if_orphaned
    if isinstance(job.variant, PlainXCS):
        return simulate_plain(job, run, keep_going)
    return simulate(job, run, keep_going)


def _exit_if_orphaned(_problems: int) -> bool:
    """joblib's processes outlive a parent that is killed, and would work for nobody."""
    parent = multiprocessing.parent_process()
    is_joblibs = isinstance(multiprocessing.current_process(), LokyProcess)
    if os.name == "posix" and is_joblibs and parent and parent.pid != os.getppid():
        os._exit(1)
    return True


@cache
def _compile(learner: LearnerSettings) -> None:
    """Compile on the calling thread, where an interrupt can reach it."""
    with notice_if_slow(COMPILING):
        simulate(Job(learner, Maze((".F",)), Schedule(problems=1), 0), 0)


def is_compiled() -> bool:
    return _compile.cache_info().currsize > 0
