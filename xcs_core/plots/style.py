"""Colours, axes and legends, the same for every plot."""

import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial, wraps
from itertools import chain, count
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import hsv_to_rgb, to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from ..settings import XCS, Learner

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# From the colour-blind safe palettes of Okabe and Ito, and of Paul Tol.
VERMILION, BLUE, GREEN, ORANGE, SKY, PINK = "#d55e00", "#0072b2", "#009e73", "#e69f00", "#56b4e9", "#cc79a7"
WINE, INDIGO, OLIVE, SAND, TEAL, PURPLE = "#882255", "#332288", "#999933", "#ddcc77", "#44aa99", "#aa4499"
INK, GREY, PALE = "#222222", "#8a8a8a", "#dddddd"
BY_MEMORY_BITS = (VERMILION, SKY, PINK, OLIVE, TEAL, PURPLE, "#117733", "#661100", "#6699cc")
SPARE = (ORANGE, INDIGO, GREEN, PINK, SKY, WINE, OLIVE, BLUE, VERMILION, TEAL, PURPLE, SAND)

DRAWING = threading.RLock()  # sliders draw on threads of their own, and Matplotlib's settings are global
PLAIN_TEXT: dict[Any, Any] = {"text.parse_math": False}  # a $ in a label is a $
LOOK: dict[Any, Any] = {
    **PLAIN_TEXT,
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
}


def colour_of(learner: Learner) -> str:
    """The colour that usually means this kind of learner."""
    if not isinstance(learner, XCS):
        return GREY
    if learner.accuracy == "relative":
        return TEAL if learner.lambda_returns else INDIGO
    if learner.estimate_noise:
        return BLUE
    if not learner.generalise_in_covering:
        return ORANGE if learner.generalise_in_mutation else GREEN
    return WINE if learner.specify else BY_MEMORY_BITS[learner.memory_bits]


def distinct_colours(learners: Iterable[Learner], taken: Collection[str] = ()) -> list[str]:
    """Each learner's usual colour, unless that is in use already."""
    usual = [colour_of(learner) for learner in learners]
    endless = (to_hex(tuple(hsv_to_rgb((0.618034 * k % 1, 0.7, 0.55 + 0.15 * (k % 3))))) for k in count())
    spare = (colour for colour in chain(SPARE, endless) if colour not in usual and colour not in taken)
    return [
        next(spare) if colour in taken or colour in usual[:i] else colour for i, colour in enumerate(usual)
    ]


def with_settings(
    settings: dict[Any, Any],
) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
    """Draw under these Matplotlib settings, and leave the reader's own alone."""

    def decorate(draw: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        @wraps(draw)
        def decorated(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
            with DRAWING:
                before = {name: mpl.rcParams[name] for name in settings}
                # Not rc_context: it would undo the interactive mode that pyplot turns on in a notebook.
                mpl.rcParams.update(settings)
                try:
                    return draw(*arguments, **keywords)
                finally:
                    mpl.rcParams.update(before)

        return decorated

    return decorate


styled, plain_text = with_settings(LOOK), with_settings(PLAIN_TEXT)


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The axes given, or those of a new pyplot figure. Either way, the figure saves TrueType fonts."""
    if ax is None:
        from matplotlib import pyplot  # chooses a backend, which a figure of our own does not need

        ax = pyplot.subplots(figsize=size, layout="compressed")[1]
    elif not isinstance(ax, Axes):
        raise TypeError(f"ax must be one Matplotlib Axes, not {ax!r:.80}.")
    embed_truetype(ax.figure.figure)
    return ax


def embed_truetype(figure: Any) -> None:
    """Journals refuse Type 3 fonts, and Matplotlib chooses them only at the time of saving."""
    figure.savefig = partial(_save, figure)


def _save(figure: Figure, fname: Any, **options: Any) -> None:
    # PdfPages writes its fonts when it closes, so there the reader's own setting has to hold throughout.
    fonts: Any = {} if hasattr(fname, "savefig") else {"pdf.fonttype": 42, "ps.fonttype": 42}
    with mpl.rc_context(fonts):
        type(figure).savefig(figure, fname, **options)


def new_figure(
    title: str, columns: int, size: tuple[float, float], rows: int = 1, **sharing: Any
) -> tuple[Figure, Any]:
    figure = Figure(figsize=size, layout="constrained")
    embed_truetype(figure)
    if title:
        figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing).ravel()


def legend_label(label: object) -> str:
    """Matplotlib leaves out a label that starts with an underscore, unless something comes before it."""
    return f"\N{ZERO WIDTH SPACE}{label}" if str(label).startswith("_") else str(label)


def shared_legend(figure: Figure, all_axes: Sequence[Axes], columns: int = 5) -> None:
    """One legend under the figure, in place of one in each panel."""
    entries: dict[str, Any] = {}
    for axes in all_axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
        if legend := axes.get_legend():
            legend.remove()
    if entries:
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=min(len(entries), columns))


def log_scale(axes: Axes, which: str, span: float) -> None:
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    subs = (1, 2, 3, 5) if span < 30 else (1, 3) if which == "x" else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=subs, numticks=20))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def steps_axis(axes: Axes, lowest: float, highest: float) -> None:
    """Linear while all is well; logarithmic once a curve fails, so that the others stay readable."""
    if highest > 4 * lowest:
        log_scale(axes, "y", highest / lowest)
        axes.set_ylim(0.8 * lowest, 1.15 * highest)
    else:
        axes.set_ylim(0.8 * lowest, max(1.05 * highest, 1.5 * lowest))
