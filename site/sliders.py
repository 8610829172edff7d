"""The notebooks' panels, as pictures that the real panels compute while the site is built."""

import ast
import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from xcs_core.notebook import Panel

SLIPS, BITS = [k / 10 for k in range(10)], list(range(9))
# For each notebook whose slider works on its page: the control, and its positions.
SLIDERS: dict[str, tuple[str, list[Any]]] = {
    **dict.fromkeys(("01", "03", "04"), ("slip", SLIPS)),
    **dict.fromkeys(("07", "08"), ("memory_bits", BITS)),
}
COMPUTED = "The real panel computed {} when this site was built. For {}, run the notebook: the steps are at the top."


def panels_of(notebook: Path) -> Iterator[Panel]:
    """A panel's cell needs no other, and ends with the panel."""
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if "Sliders:" in str(cell.get("outputs")):
            *before, last = ast.parse("".join(cell["source"])).body
            names: dict[str, Any] = {}
            exec("\n".join(map(ast.unparse, before)), names)
            yield eval(ast.unparse(last), names)


def frame(panel: Panel, picture: Path, hidden: bool = False) -> str:
    panel.refresh()
    if not panel.results:
        raise RuntimeError(f"The panel for {picture.name} failed: {panel.status.value}")
    picture.write_bytes(panel.picture.value)
    image = f'<img src="../sliders/{picture.name}" alt="{escape(" ".join(panel._caption().split()))}">'
    return f'<div class="frame"{" hidden" * hidden}>{image}{panel.numbers.value}</div>'


def as_html(panel: Panel, number: str, folder: Path) -> str:
    if number not in SLIDERS:
        note = COMPUTED.format("this picture", "its sliders")
        return f'<div class="panel"><p>{note}</p>{frame(panel, folder / f"{number}.png")}</div>'
    name, positions = SLIDERS[number]
    control, frames = panel.controls[name], []
    start = positions.index(control.value)
    for place, control.value in enumerate(positions):
        frames.append(
            frame(panel, folder / f"{number}_{place}.png", hidden=place != start)
        )
    slider = (
        f'<label>{control.description} <input type="range" max="{len(positions) - 1}" value="{start}" '
        f'data-values="{json.dumps(positions)}"> <output>{positions[start]}</output></label>'
    )
    note = COMPUTED.format("a picture for each position", "the other sliders")
    return f'<div class="panel">{slider}<p>{note}</p>{"".join(frames)}</div>'


def replace_notes(
    app: Any, name: str, _template: str, context: dict[str, Any], _tree: Any
) -> None:
    if not name.startswith("notebooks/"):
        return
    page, folder = (
        BeautifulSoup(context["body"], "html.parser"),
        Path(app.outdir) / "sliders",
    )
    folder.mkdir(exist_ok=True)
    panels, number = panels_of(Path(app.srcdir) / f"{name}.ipynb"), Path(name).name[:2]
    for place, note in enumerate(page.select(".xcs-note")):
        shown = "<p>In JupyterLab, a slider here moves through the first run's populations.</p>"
        if "Sliders:" in note.get_text():
            shown = as_html(next(panels), number + "b" * place, folder)
        note.replace_with(BeautifulSoup(shown, "html.parser"))
    context["body"] = str(page)


def setup(app: Any) -> None:
    app.connect("html-page-context", replace_notes)
