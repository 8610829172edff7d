"""A panel's controls, and how each one reaches a run's memory.

Most sliders only set a number. The library prepares the run with a mark in that
number's place, and the page writes the slider's value wherever the mark was found.
Any other control changes the run's layout, so each of its options is prepared apart.
"""

from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from xcs_core.notebook.controls import SLIDERS

# Values that no setting has by chance.
MARKS: dict[str, float] = {
    "slip": 0.1234501,
    "sensors": 0.1234502,
    "reward": 0.1234503,
    "exploration_rate": 0.1234504,
    "wildcards": 0.1234505,
    "noise_beta": 0.1234506,
    "runs": 1234507,
    "seed": 1234508,
}
# These also decide how much is allocated, so their marks lie just past their sliders.
SIZES = ("population_size", "problems")
# These choose a random stream. The site holds one for each pair of their usual values.
STREAMS = ("seed", "runs")


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    kind: str  # "slider", "menu" or "switch"
    options: dict[str, Any]  # by their text, on the page and in its address
    start: str

    @property
    def mark(self) -> float | None:
        if self.name in SIZES:
            return int(max(self.options.values())) + 1
        return MARKS.get(self.name)

    def prepared_as(self, option: str) -> Any:
        """The value with which the library prepares the memory for this option."""
        value = self.options[option]
        # Sensors that never err are matched in another way.
        if self.mark is None or (self.name == "sensors" and value == 0):
            return value
        return self.mark

    @property
    def layouts(self) -> list[Any]:
        """The distinct values that it is prepared with."""
        return list(dict.fromkeys(map(self.prepared_as, self.options)))

    def as_json(self) -> dict[str, Any]:
        layouts = self.layouts
        return {
            "name": self.name,
            "label": self.label,
            "kind": self.kind,
            "options": list(self.options),
            "start": self.start,
            "layouts": [layouts.index(self.prepared_as(each)) for each in self.options],
        }


def read_control(name: str, widget: Any) -> Control:
    if isinstance(widget, widgets.Dropdown):
        options = widget.options
        if not isinstance(options, dict):
            options = {str(each): each for each in options}
        return Control(name, widget.description, "menu", options, widget.label)
    if isinstance(widget, widgets.Checkbox):
        start = "on" if widget.value else "off"
        options = {"off": False, "on": True}
        return Control(name, widget.description, "switch", options, start)
    if name in STREAMS and widget.max > SLIDERS[name][2]:
        raise ValueError(f"On the site, {name} cannot exceed {SLIDERS[name][2]}.")
    steps = round((widget.max - widget.min) / widget.step)
    values = {round(widget.min + step * widget.step, 10) for step in range(steps + 1)}
    options = {f"{value:g}": value for value in sorted({*values, widget.value})}
    return Control(name, widget.description, "slider", options, f"{widget.value:g}")
