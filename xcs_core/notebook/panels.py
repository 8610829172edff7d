"""A panel of sliders that reruns an experiment. It computes only when touched, and in the background."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any, ClassVar, Self

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from ..checks import AdvisedError, one_of
from ..mazes import Cell, load_maze, notices
from ..mazes.maze import Noise
from ..plots.figures import curves_figure, errors_figure
from ..plots.style import VERMILION
from ..replication.readings import maze_settings
from ..results.result import Result
from ..runs.parallel import is_compiled, listener
from ..settings import Schedule
from .controls import LABEL_WIDTH, control
from .setups import Q_LEARNING, Setup
from .show.of_anything import as_png
from .show.of_results import scores
from .worker import Cancelled, Task, Worker, on_interrupt_or_reload

NOT_LEARNER_SETTINGS = (
    "preset",
    "maze",
    "slip",
    "problems",
    "runs",
    "seed",
    *Noise._fields,
)
CHARTS = {"steps": curves_figure, "error": errors_figure}
RULES_SHOWN = 12
# A saved notebook keeps this note and loses the widget. A live widget hides the note.
NOTE = """<span class="xcs-note">{}</span><style>.jp-OutputArea:has(.xcs-live) .xcs-note,
.jp-OutputArea:has(.xcs-note):not(:has(.xcs-live)) .jupyter-widgets {{display: none}}</style>"""


class Panel:
    """`compare` maps a label to changes of the preset, or to None for Q-learning.

    Each keyword makes a control that starts at its value: `preset` and `maze` take a list of names, or
    names by label. The others are `slip`, `problems`, `runs`, `seed`, `with_noise`'s and the learner's.
    """

    _shown: ClassVar[list[Self]] = []

    def __init__(
        self,
        compare: Mapping[str, Mapping[str, Any] | None],
        *,
        chart: str = "steps",
        final_tests: int = 0,
        slippery_cells: Sequence[Cell] | None = None,
        **start: Any,
    ) -> None:
        self._compare, self._final_tests = compare, final_tests
        self._chart = CHARTS[one_of("chart", chart, CHARTS)]
        self._slippery_cells = None if slippery_cells is None else tuple(slippery_cells)
        self.results: dict[str, Result] = {}
        start = start | {
            name: value
            for name, value in (("runs", 2), ("seed", 0))
            if name not in start
        }
        self.controls = {name: control(name, value) for name, value in start.items()}
        for each in self.controls.values():
            each.observe(self._touched, "value")
        self._worker, self._problems_done = Worker(), 0
        self._run_button = widgets.Button(description="Run", button_style="primary")
        self._run_button.on_click(self._touched)
        self._stop_button = widgets.Button(description="Stop", disabled=True).add_class(
            "xcs-stop"
        )
        self._stop_button.on_click(self.stop)
        self.progress = widgets.FloatProgress(
            max=1, layout=widgets.Layout(width="10em", flex="none")
        )
        self.status = widgets.HTML("Move a slider, or press Run.").add_class(
            "xcs-status"
        )
        self.picture = hidden_image()
        self.numbers = widgets.HTML().add_class("xcs-numbers")
        self.code = widgets.HTML()

    def __repr__(self) -> str:
        return "Sliders: run this cell in JupyterLab to use them."

    def _ipython_display_(self) -> None:
        several = [
            each
            for each in self.controls.values()
            if len(getattr(each, "options", "..")) > 1
        ]
        _stop_all()  # this cell's earlier panel is gone from the page, and its Stop button with it
        Panel._shown.append(self)
        on_interrupt_or_reload(_stop_all)
        controls = widgets.Box(several, layout={"flex_flow": "row wrap"})
        buttons = widgets.HBox([self._run_button, self._stop_button, self.progress])
        code = widgets.Accordion([self.code], titles=["The code that reproduces this"])
        found = [self.status, self.picture, self.numbers, *self._outputs()]
        _display([controls, *self._inputs(), buttons, *found, code], repr(self))

    def setup(self) -> Setup:
        values = {name: each.value for name, each in self.controls.items()}
        shared = maze_settings(values["preset"], load_maze(values["maze"]).name)
        shared |= {
            name: value
            for name, value in values.items()
            if name not in NOT_LEARNER_SETTINGS
        }
        learners = {
            label: (Q_LEARNING, {})
            if changed is None
            else (values["preset"], {**shared, **changed})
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

    def _setup(
        self, source: str, learners: Mapping[str, tuple[str, Mapping[str, Any]]]
    ) -> Setup:
        values = {name: each.value for name, each in self.controls.items()}
        schedule = Schedule(problems=values["problems"], final_tests=self._final_tests)
        slip = round(values.get("slip", 0.0), 10)
        noise = {
            name: round(values[name], 10) for name in Noise._fields if values.get(name)
        }
        runs, seed = values["runs"], values["seed"]
        return Setup(
            source, slip, self._slippery_cells, learners, schedule, runs, seed, noise
        )

    def _touched(self, _change: Any) -> None:
        self._worker.cancel()
        self.status.value = (
            "Running…"
            if is_compiled()
            else "Loading the learner, in up to half a minute…"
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
            beginning = as_png(
                self._chart(f"The beginning of: {caption}", setup.run(preview=True))[0]
            )
            with task.showing():
                self._clear("Running…", running=True)
                show_image(self.picture, beginning)
            listener.set(partial(self._advance, task, setup.total_problems()))
            results = setup.run()
            listener.set(lambda _: task.check())
            picture, show_details = (
                as_png(self._chart(caption, results)[0]),
                self._details(results),
            )
            numbers = html_table(pd.DataFrame(scores(results)))
            with task.showing():
                self.results, self.numbers.value = results, numbers
                self.code.value = f"<pre>{escape(setup.code())}</pre>"
                show_image(self.picture, picture)
                show_details()
                self.status.value = escape(" ".join(["Done.", *dict.fromkeys(notes)]))
                self._stop_button.disabled = True
        except Cancelled:
            raise
        except Exception as error:  # on this thread, nobody else would ever see it
            name = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            cause = error.cause if isinstance(error, AdvisedError) else error
            with task.showing():
                self._clear(
                    f"<b style='color: {VERMILION}'>{escape(f'{name}{cause}')}</b>"
                )

    def _advance(self, task: Task, total: int, problems: int) -> None:
        task.check()
        self._problems_done += problems
        if (share := self._problems_done / total) >= min(self.progress.value + 0.02, 1):
            with task.showing():
                self.progress.value = share

    def _clear(self, status: str, running: bool = False) -> None:
        self.results, self._problems_done = {}, 0
        self.picture.layout.display, self.numbers.value, self.code.value = (
            "none",
            "",
            "",
        )
        self.status.value, self.progress.value, self._stop_button.disabled = (
            status,
            0,
            not running,
        )

    def _caption(self) -> str:
        """The settings, as the controls show them."""
        shown = [
            f"{each.description} {getattr(each, 'label', None) or _brief(each.value)}".replace(
                " ", "\xa0"
            )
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


class Snapshots:
    """A slider across a run's snapshots, which shows the most numerous rules of each."""

    def __init__(self, result: Result, run: int = 0) -> None:
        self._rules = result.snapshots(run)
        self.slider = widgets.SelectionSlider(
            options=self._rules["problems"].unique().tolist(),
            description="after problem",
            style=LABEL_WIDTH,
        )
        self.slider.layout.width = "36em"
        self.table = widgets.HTML()
        self.slider.observe(self._show, "value")
        self._show(None)

    def _ipython_display_(self) -> None:
        _display(
            [self.slider, self.table],
            "A slider: run this cell in JupyterLab to use it.",
        )

    def _show(self, _change: Any) -> None:
        rules = self._rules[self._rules["problems"] == self.slider.value]
        shown = rules.drop(columns=["problems", "noise", "set_size"]).head(RULES_SHOWN)
        table = html_table(shown).replace(
            "<table", "<table style='font-family: monospace'", 1
        )
        self.table.value = (
            f"The {len(shown)} most numerous of {len(rules)} rules.{table}"
        )


def _display(children: list[Any], note: str) -> None:
    display({"text/html": NOTE.format(note), "text/plain": note}, raw=True)
    display(
        widgets.VBox(children).add_class("xcs-live")._repr_mimebundle_()
        | {"text/plain": ""},
        raw=True,
    )


def _stop_all(*_: Any) -> None:
    for panel in Panel._shown:
        if not panel._stop_button.disabled:
            panel.stop()


def hidden_image() -> Any:
    return widgets.Image(
        layout=widgets.Layout(display="none", max_width="800px", object_fit="contain")
    )


def show_image(image: Any, png: bytes) -> None:
    image.value, image.layout.display = png, None


def html_table(frame: pd.DataFrame) -> str:
    table = frame.to_html(
        index=False, border=0, float_format="{:.2f}".format, escape=True
    )
    return f"<div class='jp-RenderedHTMLCommon' style='max-height: 26em; overflow: auto'>{table}</div>"


def _brief(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
