"""The notebooks' panels, as pictures that the real panels compute during the build."""

import ast
import json
import re
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from html import escape
from pathlib import Path
from typing import Any

from xcs_core.notebook import Panel
from xcs_core.plots.style import steps_axis

SLIP = ("slip", [tenths / 10 for tenths in range(10)])
BITS = ("memory_bits", list(range(9)))
# For each notebook whose slider works on its page: the control, and its positions.
SLIDERS: dict[str, tuple[str, list[Any]]] = {
    "01": SLIP,
    "03": SLIP,
    "04": SLIP,
    "07": BITS,
    "08": BITS,
}
# At slip 0.5 only some runs of XCS collapse, and a panel's usual two may miss them.
RUNS = {"03": 4}
STEPS_WITH_MEMORY = (2, 60)
COMPUTED = (
    "<p>The real panel computed {} when this site was built. "
    "For {}, run the notebook: the steps are at the top.</p>"
)
SNAPSHOTS = (
    "<p>In JupyterLab, a slider here moves through the first run's populations.</p>"
)
NOTE = re.compile(r'<span class="xcs-note">(.*?)</span>')

# For each notebook, its panels as HTML.
computing: dict[str, Future[list[str]]] = {}


def panels_of(notebook: Path) -> Iterator[Panel]:
    """A panel's cell needs no other, and ends with the panel."""
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if "Sliders:" in str(cell.get("outputs")):
            *before, last = ast.parse("".join(cell["source"])).body
            names: dict[str, Any] = {}
            exec("\n".join(map(ast.unparse, before)), names)
            yield eval(ast.unparse(last), names)


def frame(panel: Panel, picture: Path, shown: bool = True) -> str:
    panel.refresh()
    if not panel.results:
        raise RuntimeError(f"The panel for {picture.name} failed: {panel.status.value}")
    picture.write_bytes(panel.picture.value)
    caption = panel._caption().replace("\xa0", " ")
    image = f'<img src="../sliders/{picture.name}" alt="{escape(caption)}">'
    hidden = "" if shown else " hidden"
    return f'<div class="frame"{hidden}>{image}{panel.numbers.value}</div>'


def hold_axes(panel: Panel) -> None:
    chart = panel._chart

    def steady(title: str, panels: Any) -> Any:
        figure, numbers = chart(title, panels)
        steps_axis(figure.axes[0], *STEPS_WITH_MEMORY)
        return figure, numbers

    panel._chart = steady


def with_slider(panel: Panel, name: str, folder: Path) -> str:
    control_name, positions = SLIDERS[name]
    control = panel.controls[control_name]
    start = positions.index(control.value)
    panel.controls["runs"].value = RUNS.get(name, panel.controls["runs"].value)
    if SLIDERS[name] == BITS:
        hold_axes(panel)
    html = (
        f'<label>{control.description} <input type="range" value="{start}" '
        f'autocomplete="off" max="{len(positions) - 1}" data-values="{positions}"> '
        f"<output>{positions[start]}</output></label>"
    )
    html += COMPUTED.format("a picture for each position", "the other sliders")
    for place, position in enumerate(positions):
        control.value = position
        html += frame(panel, folder / f"{name}_{place}.png", shown=place == start)
    return html


def panels_as_html(notebook: Path, folder: Path) -> list[str]:
    number = notebook.name[:2]
    panels = []
    for place, panel in enumerate(panels_of(notebook)):
        name = f"{number}-{place}" if place else number
        if name in SLIDERS:
            html = with_slider(panel, name, folder)
        else:
            html = COMPUTED.format("this picture", "its sliders")
            html += frame(panel, folder / f"{name}.png")
        panels.append(f'<div class="panel">{html}</div>')
    return panels


def start_computing(app: Any) -> None:
    """In another process, while Sphinx reads and writes the pages."""
    folder = Path(app.outdir) / "sliders"
    folder.mkdir(exist_ok=True)
    process = ProcessPoolExecutor(1)
    for path in sorted(Path(app.srcdir).glob("notebooks/*.ipynb")):
        page = f"notebooks/{path.stem}"
        computing[page] = process.submit(panels_as_html, path, folder)
    app.connect("build-finished", lambda *_: process.shutdown(cancel_futures=True))


def replace_notes(
    _app: Any, page: str, _template: str, context: dict[str, Any], _tree: Any
) -> None:
    if page not in computing:
        return
    panels = iter(computing[page].result())

    def replacement(note: re.Match[str]) -> str:
        return next(panels) if "Sliders:" in note[1] else SNAPSHOTS

    context["body"] = NOTE.sub(replacement, context["body"])


def setup(app: Any) -> None:
    app.connect("builder-inited", start_computing)
    app.connect("html-page-context", replace_notes)
