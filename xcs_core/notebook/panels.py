"""A panel of sliders that reruns an experiment. It computes only when touched, and in the background."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from ..checks import one_of
from ..mazes import Cell, load_maze, notices
from ..plots.style import VERMILION
from ..replication.readings import maze_settings
from ..runs.parallel import is_compiled, listener
from ..runs.results import Result
from ..settings import Schedule
from . import charts
from .controls import control
from .output import as_png
from .setups import Q_LEARNING, Setup
from .worker import Cancelled, Task, Worker

NOT_LEARNER_SETTINGS = ("preset", "maze", "slip", "problems", "runs", "seed")
CHARTS = {"steps": charts.draw_curves, "error": charts.draw_errors}
# Advice in the library's messages that a panel has no control for, and what can be done there instead.
ADVICE = {
    r"(If it is an empty cell,|Correct it, or) pass legend=.*?('food'|})\.": "Write cells as T, F or a dot.",
    r", or use covering='empty'": "",
    r" Raise the discount, or lower the error threshold\.": "",
    r"Raise population_size": "Take fewer memory bits, or a larger population",
    r"problems and final_tests are both 0": "problems is 0",
}


class Panel:
    """`compare` maps a label to changes of the preset, or to None for Q-learning.

    Each keyword makes a control that starts at its value: `preset` and `maze` take a list of names,
    and the others are `slip`, `problems`, `runs`, `seed` and the learner's settings.
    """

    def __init__(
        self,
        compare: Mapping[str, Mapping[str, Any] | None],
        *,
        chart: str = "steps",
        final_tests: int = 0,
        slippery_cells: Sequence[Cell] | None = None,
        **start: Any,
    ) -> None:
        self._compare, self._chart, self._final_tests = (
            compare,
            CHARTS[one_of("chart", chart, CHARTS)],
            final_tests,
        )
        self._slippery_cells = None if slippery_cells is None else tuple(slippery_cells)
        self.results: dict[str, Result] = {}
        start = start | {name: value for name, value in (("runs", 2), ("seed", 0)) if name not in start}
        self.controls = {name: control(name, value) for name, value in start.items()}
        for each in self.controls.values():
            each.observe(self._touched, "value")
        self._worker, self._problems_done = Worker(), 0
        self._run_button = widgets.Button(description="Run", button_style="primary")
        self._run_button.on_click(self._touched)
        self._stop_button = widgets.Button(description="Stop", disabled=True).add_class("xcs-stop")
        self._stop_button.on_click(self.stop)
        self.progress = widgets.FloatProgress(max=1, layout=widgets.Layout(width="10em", flex="none"))
        self.status = widgets.HTML("Move a slider, or press Run.").add_class("xcs-status")
        self.picture = hidden_image()
        self.numbers = widgets.HTML().add_class("xcs-numbers")
        self.code = widgets.HTML()

    def __repr__(self) -> str:
        return "Sliders: run this notebook in JupyterLab to use them."

    def _ipython_display_(self) -> None:
        several = [each for each in self.controls.values() if len(getattr(each, "options", "..")) > 1]
        box = widgets.VBox(
            [
                widgets.Box(several, layout=widgets.Layout(flex_flow="row wrap")),
                *self._inputs(),
                widgets.HBox([self._run_button, self._stop_button, self.progress]),
                self.status,
                self.picture,
                self.numbers,
                *self._outputs(),
                widgets.Accordion([self.code], titles=["The code that reproduces this"]),
            ]
        )
        display(box._repr_mimebundle_() | {"text/plain": repr(self)}, raw=True)

    def setup(self) -> Setup:
        values = {name: each.value for name, each in self.controls.items()}
        shared = maze_settings(values["preset"], load_maze(values["maze"]).name)
        shared |= {name: value for name, value in values.items() if name not in NOT_LEARNER_SETTINGS}
        learners = {
            label: (Q_LEARNING, {}) if changed is None else (values["preset"], {**shared, **changed})
            for label, changed in self._compare.items()
        }
        return self._setup(values["maze"], learners)

    def refresh(self, *_: Any) -> None:
        """Run with the controls as they are, and wait for the result."""
        self._touched(None)
        self.wait()

    def wait(self) -> None:
        """Until the run that was last asked for has ended."""
        try:
            self._worker.wait()
        except KeyboardInterrupt:
            self.stop()

    def stop(self, *_: Any) -> None:
        self._worker.cancel()
        self._clear("Stopped.")

    def _setup(self, maze_source: str, learners: Mapping[str, tuple[str, Mapping[str, Any]]]) -> Setup:
        values = {name: each.value for name, each in self.controls.items()}
        schedule = Schedule(problems=values["problems"], final_tests=self._final_tests)
        slip = round(values.get("slip", 0.0), 10)
        return Setup(
            maze_source, slip, self._slippery_cells, learners, schedule, values["runs"], values["seed"]
        )

    def _touched(self, _change: Any) -> None:
        self._worker.cancel()
        self.status.value = (
            "Running…" if is_compiled() else "Loading the learner. The first time ever takes 30 s…"
        )
        self.progress.value, self._stop_button.disabled = 0, False
        self._worker.start(self._compute)

    def _compute(self, task: Task) -> None:
        """On the worker's thread: show the beginning of the curves at once, and then the whole."""
        notes: list[str] = []
        notices.collected.set(notes)
        try:
            setup, caption = self.setup(), self._caption()
            listener.set(lambda _: task.check())
            beginning = as_png(self._chart(f"The beginning of: {caption}", setup.run(preview=True))[0])
            with task.showing():
                self._clear("Running…", running=True)
                show_image(self.picture, beginning)
            listener.set(partial(self._advance, task, setup.total_problems()))
            results = setup.run()
            listener.set(lambda _: task.check())
            picture, show_details = as_png(self._chart(caption, results)[0]), self._details(results)
            numbers = html_table(pd.DataFrame(charts.scores(results)))
            with task.showing():
                self.results, self.numbers.value = results, numbers
                self.code.value = f"<pre>{escape(setup.code())}</pre>"
                show_image(self.picture, picture)
                show_details()
                self.status.value = _for_a_panel(" ".join(["Done.", *dict.fromkeys(notes)]))
                self._stop_button.disabled = True
        except Cancelled:
            raise
        except Exception as error:  # on this thread, nobody else would ever see it
            name = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            with task.showing():
                self._clear(f"<b style='color: {VERMILION}'>{_for_a_panel(f'{name}{error}')}</b>")

    def _advance(self, task: Task, total: int, problems: int) -> None:
        task.check()
        self._problems_done += problems
        if (share := self._problems_done / total) >= min(self.progress.value + 0.02, 1):
            with task.showing():
                self.progress.value = share

    def _clear(self, status: str, running: bool = False) -> None:
        self.results, self._problems_done = {}, 0
        self.picture.layout.display, self.numbers.value, self.code.value = "none", "", ""
        self.status.value, self.progress.value, self._stop_button.disabled = status, 0, not running

    def _caption(self) -> str:
        """The settings, as the controls show them."""
        shown = [
            f"{each.description} {getattr(each, 'label', None) or _brief(each.value)}".replace(" ", "\xa0")
            for each in self.controls.values()
            if not each.disabled and each.value is not None
        ]
        return textwrap.fill(", ".join(shown), 72)

    def _details(self, results: Mapping[str, Result]) -> Callable[[], None]:
        """Prepare whatever else there is to see, and return what shows it."""
        return lambda: None

    def _inputs(self) -> list[Any]:
        return []

    def _outputs(self) -> list[Any]:
        return []


def hidden_image() -> Any:
    return widgets.Image(layout=widgets.Layout(display="none", max_width="800px", object_fit="contain"))


def show_image(image: Any, png: bytes) -> None:
    image.value, image.layout.display = png, None


def html_table(frame: pd.DataFrame) -> str:
    table = frame.to_html(index=False, border=0, float_format="{:.2f}".format, escape=True)
    return f"<div class='jp-RenderedHTMLCommon' style='max-height: 26em; overflow: auto'>{table}</div>"


def _brief(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _for_a_panel(message: str) -> str:
    for advice, instead in ADVICE.items():
        message = re.sub(advice, instead, message)
    return escape(message)
