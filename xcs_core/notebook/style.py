"""One look for every figure. A colour always means the same learner."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.figure import Figure

from ..settings import XCS, Learner

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# From the colour-blind safe palettes of Okabe and Ito, and of Paul Tol.
VERMILION, BLUE, GREEN, ORANGE, SKY, PINK = "#D55E00", "#0072B2", "#009E73", "#E69F00", "#56B4E9", "#CC79A7"
WINE, INDIGO, OLIVE, SAND, TEAL, PURPLE = "#882255", "#332288", "#999933", "#DDCC77", "#44AA99", "#AA4499"
INK, GREY, PALE = "#222222", "#8A8A8A", "#DDDDDD"
BY_MEMORY_BITS = (VERMILION, SKY, PINK, OLIVE, TEAL, PURPLE, "#117733", "#661100", "#6699CC")

LOOK: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 9.5,
    "figure.titlesize": 11.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#EEEEEE",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "figure.facecolor": "white",
    "text.parse_math": False,  # a $ in a maze's name is a $
}


def colour_of(learner: Learner) -> str:
    if not isinstance(learner, XCS):
        return GREY
    if learner.accuracy == "relative":
        return INDIGO
    if learner.estimate_noise:
        return BLUE
    if not learner.generalise_in_covering:
        return ORANGE if learner.generalise_in_mutation else GREEN
    return WINE if learner.specify else BY_MEMORY_BITS[learner.memory_bits]


def styled(draw: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Draw in the project's look, and leave the reader's own Matplotlib settings alone."""

    @wraps(draw)
    def draw_styled(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        with mpl.rc_context(LOOK):
            return draw(*arguments, **keywords)

    return draw_styled


def new_figure(
    title: str, columns: int, size: tuple[float, float], rows: int = 1, **sharing: Any
) -> tuple[Figure, Any]:
    figure = Figure(figsize=size, layout="constrained")
    if title:
        figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing).ravel()
