"""Sliders that rerun an experiment, only when touched and in the background."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any, ClassVar, Self
from weakref import WeakSet

import ipywidgets as widgets
import pandas as pd

from ..checks import AdvisedError, one_of
from ..mazes import Cell, load_maze, notices
from ..mazes.maze import Noise
from ..plots.figures import curves_figure, errors_figure
from ..plots.style import VERMILION
from ..replication.readings import maze_settings
from ..results.result import Result
from ..runs.parallel import listener
from ..runs.simulation import is_compiled
from ..settings import Schedule
from .controls import control
from .displaying import display_live
from .setups import Q_LEARNING, Learners, Setup
from .show.of_anything import as_png
from .show.of_results import scores
from .worker import Task, Worker, on_interrupt_or_reload

NOT_SETTINGS = ("preset", "maze", "slip", "problems", "runs", "seed", *Noise._fields)
CHARTS = {"steps": curves_figure, "error": errors_figure}
RULES_SHOWN = 12
RUNNING = "Running…"
LOADING = "Loading the learner, which takes about 15 seconds the first time…"


class Panel:
    """`compare` maps a label to changes of the preset, or to None for Q-learning.

    Each keyword makes a control that starts at its value. `preset` and `maze` take a
    list of names, or names by label. The others are `slip`, `problems`, `runs`, `seed`,
    the arguments of `with_noise` and the learner's settings.
    """

    _shown: ClassVar[WeakSet[Self]] = WeakSet()

    def __init__(
        self,
        compare: Mapping[str, Mapping[str, Any] | None],
        *,
        chart: str = "steps",
        final_tests: int = 0,
        slippery_cells: Sequence[Cell] | None = None,
        **start: Any,
    ) -> None:
        self._compare = compare
        self.chart = one_of("chart", chart, CHARTS)
        self._final_tests = final_tests
        self._slippery_cells = None if slippery_cells is None else list(slippery_cells)
        self._worker = Worker()
        self._problems_done = 0
        self.results: dict[str, Result] = {}

        start.setdefault("runs", 5)
        start.setdefault("seed", 0)
        self.controls = {name: control(name, value) for name, value in start.items()}
        for each in self.controls.values():
            each.observe(self._touched, "value")
        self._stop_button = widgets.Button(description="Stop", disabled=True)
        self._stop_button.add_class("xcs-stop").on_click(self.stop)
        self.progress = widgets.FloatProgress(
            max=1, layout={"width": "10em", "flex": "none"}
        )
        self.status = widgets.HTML("Move a slider, or press Run.")
        self.status.add_class("xcs-status")
        self.picture = hidden_image()
        self.numbers = widgets.HTML().add_class("xcs-numbers")
        self.code = widgets.HTML()

    def __repr__(self) -> str:
        return "Sliders: run this cell in JupyterLab to use them."

    def _ipython_display_(self) -> None:
        _stop_all()  # this cell's earlier panel has left the page, with its Stop button
        Panel._shown.add(self)
        on_interrupt_or_reload(_stop_all)
        choices = list(self.controls.values())
        run_button = widgets.Button(description="Run", button_style="primary")
        run_button.on_click(self._touched)
        rows = [
            widgets.Box(choices, layout={"flex_flow": "row wrap"}),
            *self._inputs(),
            widgets.HBox([run_button, self._stop_button, self.progress]),
            self.status,
            self.picture,
            self.numbers,
            *self._outputs(),
            widgets.Accordion([self.code], titles=["The code that reproduces this"]),
        ]
        display_live(rows, repr(self))

    def setup(self) -> Setup:
        values = self._values()
        preset = values["preset"]
        shared = maze_settings(preset, load_maze(values["maze"]).name)
        shared |= {name: values[name] for name in values if name not in NOT_SETTINGS}
        learners = {
            label: (Q_LEARNING, {}) if own is None else (preset, {**shared, **own})
            for label, own in self._compare.items()
        }
        return self._setup(values["maze"], learners)

    def refresh(self) -> None:
        """Run with the controls as they are, and wait for the result."""
        self._start(preview=False)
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

    def _values(self) -> dict[str, Any]:
        return {name: each.value for name, each in self.controls.items()}

    def _setup(self, maze_source: str, learners: Learners) -> Setup:
        values = self._values()
        schedule = Schedule(problems=values["problems"], final_tests=self._final_tests)
        noisy = filter(values.get, Noise._fields)
        # A slider's steps add up to 0.30000000000000004.
        return Setup(
            maze_source,
            slip=round(values.get("slip", 0.0), 10),
            slippery_cells=self._slippery_cells,
            noise={name: round(values[name], 10) for name in noisy},
            learners=learners,
            schedule=schedule,
            runs=values["runs"],
            seed=values["seed"],
        )

    def _touched(self, _change: Any) -> None:
        self._start(preview=True)

    def _start(self, preview: bool) -> None:
        self._worker.cancel()
        self._problems_done = 0
        self.progress.value = 0
        self.status.value = RUNNING if is_compiled() else LOADING
        self._stop_button.disabled = False
        self._worker.start(partial(self._compute, preview))

    def _compute(self, preview: bool, task: Task) -> None:
        """On the worker's thread, where nobody else would ever see an error."""
        task.check()
        notes: list[str] = []
        notices.collected.set(notes)
        try:
            setup = self.setup()
            caption = self._caption()
            if preview:
                self._show_beginning(setup, caption, task)
            listener.set(partial(self._advance, task, setup.total_problems()))
            results = setup.run()
            listener.set(task.check)
            picture = self._draw(caption, results)
            numbers = html_table(pd.DataFrame(scores(results)))
            show_details = self._details(results)
            with task.showing():
                self.results = results
                self.numbers.value = numbers
                self.code.value = f"<pre>{escape(setup.code())}</pre>"
                show_image(self.picture, picture)
                show_details()
                self.status.value = escape(" ".join(["Done.", *dict.fromkeys(notes)]))
                self._stop_button.disabled = True
        except Exception as error:
            with task.showing():  # which raises again if the error is Cancelled
                self._clear(f"<b style='color: {VERMILION}'>{_describe(error)}</b>")

    def _show_beginning(self, setup: Setup, caption: str, task: Task) -> None:
        listener.set(task.check)
        picture = self._draw(f"The beginning of: {caption}", setup.beginning().run())
        with task.showing():
            self._clear(RUNNING, running=True)
            show_image(self.picture, picture)

    def _draw(self, title: str, results: dict[str, Result]) -> bytes:
        figure, _ = CHARTS[self.chart](textwrap.fill(title, 72), results)
        return as_png(figure)

    def _advance(self, task: Task, total: int, problems: int) -> None:
        with task.showing():
            self._problems_done += problems
            # Only a new value is sent to the page.
            self.progress.value = round(self._problems_done / total, 2)

    def _clear(self, status: str, running: bool = False) -> None:
        self.results = {}
        self.picture.layout.display = "none"
        self.numbers.value = ""
        self.code.value = ""
        self.status.value = status
        self.progress.value = 0
        self._stop_button.disabled = not running

    def _caption(self) -> str:
        """The settings, as the controls show them. No line breaks inside one."""
        settings = []
        for each in self.controls.values():
            if each.disabled or each.value is None:
                continue
            value = getattr(each, "label", each.value)
            text = f"{value:g}" if isinstance(value, float) else value
            settings.append(f"{each.description} {text}".replace(" ", "\xa0"))
        return ", ".join(settings)

    def _details(self, results: Mapping[str, Result]) -> Callable[[], None]:
        """Prepare whatever else there is to see, and return what shows it."""
        return lambda: None

    def _inputs(self) -> list[Any]:
        return []

    def _outputs(self) -> list[Any]:
        return []


class Snapshots:
    """A slider across a run's snapshots, which shows each one's most numerous rules."""

    def __init__(self, result: Result, run: int = 0) -> None:
        self._rules = result.snapshots(run)
        self.slider = widgets.SelectionSlider(
            options=self._rules["problems"].unique().tolist(),
            description="after problem",
            style={"description_width": "initial"},
            layout={"width": "36em"},
        )
        self.table = widgets.HTML()
        self.slider.observe(self._show, "value")
        self._show()

    def _ipython_display_(self) -> None:
        note = "A slider: run this cell in JupyterLab to use it."
        display_live([self.slider, self.table], note)

    def _show(self, *_: Any) -> None:
        rules = self._rules[self._rules["problems"] == self.slider.value]
        rules = rules.drop(columns=["problems", "noise", "set_size"])
        self.table.value = most_numerous(rules, RULES_SHOWN)


def hidden_image() -> Any:
    layout = {"display": "none", "max_width": "800px", "object_fit": "contain"}
    return widgets.Image(layout=layout)


def show_image(image: Any, png: bytes) -> None:
    image.value = png
    image.layout.display = None


def html_table(frame: pd.DataFrame, style: str = "") -> str:
    table = frame.to_html(index=False, border=0, float_format="{:.2f}".format)
    style += "max-height: 26em; overflow: auto"
    return f"<div class='jp-RenderedHTMLCommon' style='{style}'>{table}</div>"


def most_numerous(rules: pd.DataFrame, most: int) -> str:
    shown = rules.head(most)
    table = html_table(shown, "font-family: monospace; ")
    return f"The {len(shown)} most numerous of {len(rules)} classifiers.{table}"


def _stop_all(*_: Any) -> None:
    for panel in Panel._shown:
        if not panel._stop_button.disabled:
            panel.stop()


def _describe(error: Exception) -> str:
    if isinstance(error, AdvisedError):
        return escape(error.cause)
    if isinstance(error, ValueError):
        return escape(str(error))
    return escape(f"{type(error).__name__}: {error}")
