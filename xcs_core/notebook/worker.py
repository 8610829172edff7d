"""Work in the background, so that the kernel stays free to hear the next slider or the Stop button."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from comm import get_comm_manager
from ipywidgets import Widget

from ..runs.progress import running_kernel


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
        self._thread, self._task = ThreadPoolExecutor(1), Task()
        self._future = self._thread.submit(lambda: None)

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
        self._future.result()


@cache
def on_interrupt_or_reload(stop: Callable[..., Any]) -> None:
    """Have the kernel call `stop`. An idle one ignores interrupts, and a reload may lose the Stop button."""
    if kernel := running_kernel():
        kernel.saved_sigint_handler = stop  # what it installs between cells
        interrupted = lambda cell: (
            isinstance(cell.error_in_exec, KeyboardInterrupt) and stop()
        )  # noqa: E731
        kernel.shell.events.register("post_run_cell", interrupted)
        targets, page_opens = (
            get_comm_manager().targets,
            Widget.handle_control_comm_opened,
        )
        targets["jupyter.widget.control"] = lambda *message: (
            page_opens(*message) or stop()
        )
