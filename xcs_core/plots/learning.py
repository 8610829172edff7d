"""`plot`: learning curves, of the steps in a maze or of the return in a task."""

from matplotlib.axes import Axes

from ..checks import one_of
from ..results.comparing import check_results, one_score
from ..results.result import Result
from .curves import MEASURES, Results, draw_curves, draw_measure, fit_steps_axis
from .style import axes_for, keep_as_text


def plot(
    results: Result | Results,
    ax: Axes | None = None,
    *,
    window: int = 50,
    measure: str | None = None,
) -> Axes:
    """Draw learning curves. With five runs or more, each has a 95% band.

    Args:
        results: one result, or several by label.
        ax: Matplotlib axes to draw on. By default a new figure is made.
        window: each point is the mean over this many tests.
        measure: in a task, "return", "macroclassifiers" or "system_error". A new figure
            has all three by default.

    Returns:
        The axes.
    """
    labelled = {results.name: results} if isinstance(results, Result) else results
    check_results(labelled)
    score = one_score(result._place.score for result in labelled.values())
    if measure or score in MEASURES:
        ax = _draw_measures(labelled, ax, window, measure)
    else:
        ax = axes_for(ax, (8, 4))
        draw_curves(ax, labelled, window)
        fit_steps_axis([ax])
        ax.set_ylabel(f"steps to food (mean of {window} tests)")
    if ax.figure.get_layout_engine():  # only then is room made beside the axes
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    else:
        ax.legend()
    keep_as_text(ax.get_legend())
    return ax


def _draw_measures(
    results: Results, ax: Axes | None, window: int, measure: str | None
) -> Axes:
    """Given neither axes nor a measure, it draws all three, and returns the first."""
    has_three = ax is None and measure is None
    all_axes = [axes_for(ax, (8, 6 if has_three else 4))]
    if has_three:
        figure = all_axes[0].figure
        figure.clear()
        all_axes = list(figure.subplots(3, sharex=True, height_ratios=(2, 1, 1)))
    names = [one_of("measure", measure, MEASURES)] if measure else MEASURES
    for axes, name in zip(all_axes, names, strict=False):
        draw_measure(axes, results, name, window)
        if has_three:
            axes.label_outer()
    return all_axes[0]
