"""Telling the user of the command what is taking its time."""

from contextlib import ExitStack
from threading import Event, Thread
from typing import Self

from tqdm import tqdm

from ..runs.progress import after_a_while, notices_in_logs


class Status:
    """A terminal shows the present step beside a clock. A log gets each slow step."""

    def __init__(self, first_step: str) -> None:
        self._line = tqdm(
            bar_format="    [{elapsed}] {desc}", leave=False, disable=None
        )
        self._log_entry = ExitStack()
        self._ended = Event()
        self._clock = Thread(target=self._tick, daemon=True)
        self.begin(first_step)

    def __enter__(self) -> Self:
        self._clock.start()
        notices_in_logs.set(True)
        return self

    def __exit__(self, *_: object) -> None:
        self._log_entry.close()
        notices_in_logs.set(False)
        self._ended.set()
        self._clock.join()
        self._line.close()

    def begin(self, step: str) -> None:
        self._line.set_description_str(step)
        self._log_entry.close()
        if self._line.disable:
            self._log_entry.enter_context(after_a_while(lambda: print(f"    {step}")))

    def _tick(self) -> None:
        while not self._ended.wait(0.5):
            self._line.refresh()
