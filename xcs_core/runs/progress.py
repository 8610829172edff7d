"""Telling a person how a computation is going, and saying nothing when no person is watching."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")

NOTICE_AFTER_SECONDS = 2.0


def running_kernel() -> Any:
    """The Jupyter kernel that this code runs in, or None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return getattr(shell, "kernel", None)


def someone_is_watching() -> bool:
    """True in a terminal and in a live notebook; false in a pipe, and under papermill or nbval."""
    if kernel := running_kernel():
        # JupyterLab offers to answer input() with every request, and papermill never does.
        return bool(kernel.get_parent().get("content", {}).get("allow_stdin", True))
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress_bar(total: int, unit: str, wanted: bool) -> Iterator[Any]:
    """A bar that appears after half a second and leaves nothing behind, or None."""
    if not (wanted and someone_is_watching()):
        yield None
        return
    from tqdm import tqdm

    place: Any = (
        {"file": _Output(), "ncols": 90, "ascii": False, "position": 0}
        if running_kernel()
        else {}
    )
    with tqdm(
        total=total,
        unit=f" {unit}",
        unit_scale=total > 9999,
        delay=0.5,
        leave=False,
        **place,
    ) as bar:
        yield bar


class _Output:
    """A line of a cell's output that tqdm rewrites. A widget would be saved as "model not found"."""

    def __init__(self) -> None:
        self.handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        shown = {"text/plain": text.strip()}
        if self.handle is None:
            self.handle = display(shown, raw=True, display_id=True)
        else:
            self.handle.update(shown, raw=True)

    def flush(self) -> None:
        pass


def with_progress(
    items: Sequence[Item], unit: str, wanted: bool = True
) -> Iterator[Item]:
    with progress_bar(len(items), unit, wanted) as bar:
        for item in items:
            yield item
            if bar is not None:
                bar.update()


@contextmanager
def notice_if_slow(message: str) -> Iterator[None]:
    timer = threading.Timer(
        NOTICE_AFTER_SECONDS, lambda: print(message, file=sys.stderr, flush=True)
    )
    if someone_is_watching():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
