"""Colours, axes and legends, the same for every plot."""

import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import hsv_to_rgb, to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from ..settings import XCS, LearnerSettings

# From the colour-blind safe palettes of Okabe and Ito, and of Paul Tol.
VERMILION, BLUE, GREEN, ORANGE, SKY, PINK = (
    "#d55e00",
    "#0072b2",
    "#009e73",
    "#e69f00",
    "#56b4e9",
    "#cc79a7",
)
WINE, INDIGO, OLIVE, SAND, TEAL, PURPLE = (
    "#882255",
    "#332288",
    "#999933",
    "#ddcc77",
    "#44aa99",
    "#aa4499",
)
INK, GREY, PALE = "#222222", "#8a8a8a", "#dddddd"
BY_MEMORY_BITS = (
    VERMILION,
    SKY,
    OLIVE,
    PINK,
    TEAL,
    PURPLE,
    "#117733",
    "#661100",
    "#6699cc",
)
SPARE = (
    ORANGE,
    INDIGO,
    GREEN,
    PINK,
    SKY,
    WINE,
    OLIVE,
    BLUE,
    VERMILION,
    TEAL,
    PURPLE,
    SAND,
)

DRAWING = (
    threading.RLock()
)  # sliders draw on threads of their own, and Matplotlib's settings are global
PLAIN_TEXT: dict[Any, Any] = {"text.parse_math": False}  # a $ in a label is a $
LOOK = dict(
    mpl.rc_params_from_file(
        Path(__file__).with_name("look.mplstyle"), use_default_template=False
    )
)


def colour_of(learner: LearnerSettings) -> str:
    """The colour that usually means this kind of learner."""
    if not isinstance(learner, XCS):
        return GREY
    if learner.accuracy == "relative":
        return TEAL if learner.lambda_returns else INDIGO
    if learner.estimate_noise:
        return BLUE
    if not learner.generalise_in_covering:
        return PURPLE if learner.generalise_in_mutation else GREEN
    return WINE if learner.specify else BY_MEMORY_BITS[learner.memory_bits]


def distinct_colours(
    learners: Iterable[LearnerSettings], taken: Collection[str] = ()
) -> list[str]:
    """Each learner's usual colour, unless that is in use already."""
    usual = [colour_of(learner) for learner in learners]
    endless = (
        to_hex(tuple(hsv_to_rgb((0.618034 * k % 1, 0.7, 0.55 + 0.15 * (k % 3)))))
        for k in count()
    )
    spare = (
        colour
        for colour in chain(SPARE, endless)
        if colour not in usual and colour not in taken
    )
    return [
        next(spare) if each in taken or each in usual[:i] else each
        for i, each in enumerate(usual)
    ]


@contextmanager
def _with_settings(settings: dict[Any, Any]) -> Iterator[None]:
    """Draw under these Matplotlib settings, and leave the reader's own alone."""
    with DRAWING:
        before = {name: mpl.rcParams[name] for name in settings}
        # Not rc_context: it would undo the interactive mode that pyplot turns on in a notebook.
        mpl.rcParams.update(settings)
        try:
            yield
        finally:
            mpl.rcParams.update(before)


styled, plain_text = _with_settings(LOOK), _with_settings(PLAIN_TEXT)  # as decorators


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The axes given, or those of a new pyplot figure. Either way, the figure saves TrueType fonts."""
    if ax is None:
        from matplotlib import (
            pyplot,  # chooses a backend, which a figure of our own does not need
        )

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
    fonts: Any = (
        {} if hasattr(fname, "savefig") else {"pdf.fonttype": 42, "ps.fonttype": 42}
    )
    with mpl.rc_context(fonts):
        type(figure).savefig(figure, fname, **options)


@contextmanager
def new_figure(
    title: str,
    panels: int,
    size: tuple[float, float],
    rows: int = 1,
    legend_columns: int = 5,
    **sharing: Any,
) -> Iterator[tuple[Figure, list[Axes]]]:
    """Axes to draw on in our look. Afterwards they get one legend, under the figure."""
    with _with_settings(LOOK):
        figure = Figure(figsize=size, layout="constrained")
        embed_truetype(figure)
        if title:
            figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
        all_axes = list(
            figure.subplots(rows, -(-panels // rows), squeeze=False, **sharing).ravel()
        )
        for axes in all_axes[panels:]:
            axes.set_axis_off()
        yield figure, all_axes[:panels]
        entries: dict[str, Any] = {}
        for axes in all_axes:
            handles, labels = axes.get_legend_handles_labels()
            entries.update(zip(labels, handles, strict=True))
            if legend := axes.get_legend():
                legend.remove()
        if entries:
            columns = min(len(entries), legend_columns)
            figure.legend(
                entries.values(), entries, loc="outside lower center", ncols=columns
            )


def legend_label(label: object) -> str:
    """Matplotlib leaves out a label that starts with an underscore, unless something comes before it."""
    return f"\N{ZERO WIDTH SPACE}{label}" if str(label).startswith("_") else str(label)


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
