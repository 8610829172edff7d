"""A panel of sliders that reruns an experiment. It computes only when touched."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from ..checks import one_of
from ..mazes import Cell, load_maze
from ..plots.style import VERMILION
from ..replication.readings import maze_settings
from ..runs.parallel import is_compiled
from ..runs.results import Result
from ..settings import Schedule
from . import charts
from .controls import control
from .output import as_png
from .setups import Q_LEARNING, Setup

NOT_LEARNER_SETTINGS = ("preset", "maze", "slip", "problems", "runs", "seed")
CHARTS = {"steps": charts.draw_curves, "error": charts.draw_errors}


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
        self._button = widgets.Button(description="Run", button_style="primary")
        self._button.on_click(self.refresh)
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
                widgets.HBox([self._button, self.status]),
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
        """Show the beginning of the curves at once, and then the whole."""
        self.status.value = (
            "Running…" if is_compiled() else "Loading the learner. The first time ever takes 30 s…"
        )
        self.results = {}
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                setup = self.setup()
                self.code.value = f"<pre>{escape(setup.code())}</pre>"
                self._draw(setup.run(preview=True))
                self.status.value = "Running the rest…"
                self.results = setup.run()
                self._draw(self.results)
        except (ValueError, TypeError) as error:
            self.status.value = f"<b style='color: {VERMILION}'>{escape(str(error))}</b>"
            self.picture.layout.display, self.code.value = "none", ""
        except KeyboardInterrupt:
            self.status.value = "Stopped."
        else:
            notes = dict.fromkeys(
                str(each.message) for each in caught if issubclass(each.category, UserWarning)
            )
            self.status.value = escape(" ".join(["Done.", *notes]))
        self._show_results()

    def _setup(self, maze_source: str, learners: Mapping[str, tuple[str, Mapping[str, Any]]]) -> Setup:
        values = {name: each.value for name, each in self.controls.items()}
        schedule = Schedule(problems=values["problems"], final_tests=self._final_tests)
        slip = round(values.get("slip", 0.0), 10)
        return Setup(
            maze_source, slip, self._slippery_cells, learners, schedule, values["runs"], values["seed"]
        )

    def _touched(self, _change: Any) -> None:
        self.refresh()

    def _draw(self, results: Mapping[str, Result]) -> None:
        show_image(self.picture, self._chart("", results)[0])

    def _show_results(self) -> None:
        self.numbers.value = html_table(pd.DataFrame(charts.scores(self.results))) if self.results else ""

    def _inputs(self) -> list[Any]:
        return []

    def _outputs(self) -> list[Any]:
        return []


def hidden_image() -> Any:
    return widgets.Image(layout=widgets.Layout(display="none", max_width="800px", object_fit="contain"))


def show_image(image: Any, figure: Any) -> None:
    image.value, image.layout.display = as_png(figure), None


def html_table(frame: pd.DataFrame) -> str:
    table = frame.to_html(index=False, border=0, float_format="{:.2f}".format, escape=True)
    return f"<div class='jp-RenderedHTMLCommon' style='max-height: 26em; overflow: auto'>{table}</div>"
