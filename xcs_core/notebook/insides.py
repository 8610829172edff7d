"""Looking inside the algorithm: its source, and a population as it evolves."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from ..plots.style import BLUE, new_figure, styled
from ..runs.results import Result
from .controls import LABEL_WIDTH
from .output import show_figure, show_markdown, show_table
from .panels import html_table

RULES_SHOWN = 12


def source(*functions: Callable[..., Any]) -> None:
    """The code of some functions or methods, as it is in the package."""
    code = "\n".join(textwrap.dedent(inspect.getsource(each)) for each in functions)
    show_markdown(f"```python\n{code}```")


@styled
def evolution(name: str, title: str, result: Result) -> None:
    """From a result's snapshots: each run's share of #, its number of distinct rules, and its error."""
    rules = pd.concat(result.snapshots(run).assign(run=run) for run in range(result.runs))
    weighted = pd.DataFrame(
        {
            "% of # in the conditions": 100 * rules["condition"].str.count("#") / result.maze.input_bits,
            "mean error ε": rules["error"],
        }
    ).mul(rules["numerosity"], axis=0)
    moments = [rules["run"], rules["problems"]]
    numbers = weighted.groupby(moments).sum().div(rules["numerosity"].groupby(moments).sum(), axis=0)
    numbers["distinct rules"] = rules.groupby(["run", "problems"]).size()
    means = numbers.groupby("problems").mean()

    figure, all_axes = new_figure(title, len(numbers.columns), (10, 3.3))
    for axes, column in zip(all_axes, numbers, strict=True):
        axes.plot(numbers[column].unstack("run"), color=BLUE, alpha=0.2, linewidth=0.6)
        axes.plot(means[column], "o-", color=BLUE, markersize=3)
        axes.set(title=column, xlabel="problems", xscale="log", ylim=(0, None))
        axes.xaxis.set_major_formatter("{x:g}")
    changes = "; ".join(f"{c}: from {means[c].iloc[0]:.0f} to {means[c].iloc[-1]:.0f}" for c in means)
    show_figure(name, figure, numbers.reset_index(), f"A thin line per run, and their mean. {changes}.")
    show_table(means.reset_index(), digits=1)


class Snapshots:
    """A slider across a run's snapshots, which shows the most numerous rules of each."""

    def __init__(self, result: Result, run: int = 0) -> None:
        self._rules = result.snapshots(run)
        self.slider = widgets.SelectionSlider(
            options=self._rules["problems"].unique().tolist(), description="after problem", style=LABEL_WIDTH
        )
        self.slider.layout.width = "36em"
        self.table = widgets.HTML()
        self.slider.observe(self._show, "value")
        self._show(None)

    def _ipython_display_(self) -> None:
        box, text = widgets.VBox([self.slider, self.table]), "A slider: run this notebook in JupyterLab."
        display(box._repr_mimebundle_() | {"text/plain": text}, raw=True)

    def _show(self, _change: Any) -> None:
        rules = self._rules[self._rules["problems"] == self.slider.value]
        shown = rules.drop(columns=["problems", "noise", "set_size"]).head(RULES_SHOWN)
        table = html_table(shown).replace("<table", "<table style='font-family: monospace'", 1)
        self.table.value = f"The {len(shown)} most numerous of {len(rules)} rules.{table}"
