"""Work in the background, so that the kernel stays free to hear the next slider or the Stop button."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress


class Cancelled(Exception):
    """Something newer has been asked for."""


class Task:
    """One request's right to go on, and to show what it finds."""

    def __init__(self) -> None:
        self._cancelled, self._showing = False, threading.Lock()

    def check(self) -> None:
        # Python waits for this thread before it exits, so the end of the main one cancels too.
        if self._cancelled or not threading.main_thread().is_alive():
            raise Cancelled

    def cancel(self) -> None:
        with self._showing:
            self._cancelled = True

    @contextmanager
    def showing(self) -> Iterator[None]:
        """Once `cancel` has returned, nothing in such a block happens any more."""
        with self._showing:
            self.check()
            yield


class Worker:
    """Does one thing at a time. A new request cancels all earlier ones, begun or not."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._task = Task()
        self._future: Future[None] | None = None

    def start(self, work: Callable[[Task], None]) -> None:
        def unless_cancelled(task: Task) -> None:
            with suppress(Cancelled):
                task.check()
                work(task)

        self.cancel()
        self._task = Task()
        self._future = self._thread.submit(unless_cancelled, self._task)

    def cancel(self) -> None:
        self._task.cancel()

    def wait(self) -> None:
        if self._future is not None:
            self._future.result()
