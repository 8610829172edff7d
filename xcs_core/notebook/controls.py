"""The sliders and menus that panels are made of, by the name of what they set."""

from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from .. import limits

# A label, and the slider's lowest value, highest value and step.
SLIDERS: dict[str, tuple[str, float, float, float]] = {
    "slip": ("slip", 0.0, 0.9, 0.05),
    "memory_bits": ("memory bits", 0, limits.MEMORY_BITS, 1),
    "population_size": ("population size", 100, 8000, 100),
    "exploration_rate": ("exploration rate", 0.0, 1.0, 0.05),
    "wildcards": ("P#", 0.0, 0.9, 0.05),
    "noise_beta": ("μ's learning rate", 0.0, 0.3, 0.01),
    "problems": ("problems", 0, 50_000, 500),
    "runs": ("runs", 1, 30, 1),
    "seed": ("seed", 0, 99, 1),
}
OWN = "its own"
LABEL_WIDTH = {"description_width": "8.5em"}


@dataclass(frozen=True)
class Optional:
    """The start of a control that can also leave a setting to the learner, with the value None."""

    value: Any


def control(name: str, start: Any) -> Any:
    """A list makes a menu, a bool a tick box, and a number a slider that reports when it is let go."""
    look = {
        "style": LABEL_WIDTH,
        "layout": widgets.Layout(width="26em"),
        "description": name.replace("_", " "),
    }
    if isinstance(start, Optional):
        made = _optional(name, start.value, look)
    elif isinstance(start, list):
        made = widgets.Dropdown(options=start, **look)
    elif isinstance(start, bool):
        made = widgets.Checkbox(value=start, **look)
    else:
        look["description"], low, high, step = SLIDERS[name]
        kind = widgets.FloatSlider if isinstance(step, float) else widgets.IntSlider
        made = kind(
            start, min=min(low, start), max=max(high, start), step=step, continuous_update=False, **look
        )
    made.add_class(f"xcs-{name}")
    return made


def _optional(name: str, start: Any, look: dict[str, Any]) -> Any:
    if name not in SLIDERS:
        return widgets.Dropdown(
            options=[(OWN, None), ("on", True), ("off", False)],
            label=OWN if start is None else "on" if start else "off",
            **look,
        )
    _, low, high, step = SLIDERS[name]
    values = sorted({*range(int(low), int(high) + 1, int(step)), start} - {None})
    return widgets.SelectionSlider(
        options=[(OWN, None), *((str(each), each) for each in values)],
        index=0 if start is None else 1 + values.index(start),
        continuous_update=False,
        **look,
    )
