"""Running a second notebook beside the one whose turn it is.

A notebook spends nearly half of its time on one core: starting, measuring and drawing.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from . import bundle
from .kernel import Watcher, execute
from .plan import Task


class Turn:
    """A task, its scratch folder, and its run if that began ahead of its turn."""

    def __init__(self, task: Task, scratch: Path, cache: dict[str, str]) -> None:
        scratch.mkdir()
        self.task = task
        self.scratch = scratch
        self.executed = scratch / task.file_name
        self.environment = cache | {"XCS_CORE_OUTPUT": str(scratch)}
        self.watcher = Watcher()
        self.ahead: Future[None] | None = None

    @property
    def is_done(self) -> bool:
        return self.ahead is not None and self.ahead.done()

    def execute(self, timeout: int) -> None:
        """Run the notebook now or, if it is running already, wait for it."""
        if self.ahead and self.ahead.cancel():
            self.ahead = None
        with self.watcher.shown():
            if self.ahead is None:
                self.run(timeout)
                return
            try:
                self.ahead.result()
            except KeyboardInterrupt:
                self.watcher.stop()
                wait([self.ahead])  # until it has written as far as it got
                raise

    def run(self, timeout: int) -> None:
        assert self.task.notebook
        notebook, parameters = self.task.notebook, self.task.parameters
        execute(
            notebook, self.executed, parameters, self.environment, timeout, self.watcher
        )


@contextmanager
def turns_of(
    tasks: list[Task], cache: dict[str, str], timeout: int
) -> Iterator[list[Turn]]:
    """Meanwhile a helper works from the last task back, since neighbours share runs."""
    with (
        TemporaryDirectory(prefix="xcs-core-", ignore_cleanup_errors=True) as folder,
        ThreadPoolExecutor(1) as helper,
    ):
        turns = [
            Turn(task, Path(folder, str(number)), cache)
            for number, task in enumerate(tasks)
        ]
        try:
            if all(map(_stands_alone, tasks)):
                for turn in reversed(turns[1:]):
                    turn.ahead = helper.submit(turn.run, timeout)
            yield turns
        finally:
            helper.shutdown(wait=False, cancel_futures=True)
            for turn in turns:
                turn.watcher.stop()


def _stands_alone(task: Task) -> bool:
    """A user's own notebook may need what an earlier one has written."""
    return task.notebook is not None and task.notebook.parent == bundle.FOLDER
