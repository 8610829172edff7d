"""The Sphinx extension that makes the panels live, and the front page."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xcs_core.notebook import Panel

from .panels import describe, panels_of
from .scripts import bundle, declaring, engine_script
from .watch import describe_view, views

HERE = Path(__file__).parent
NOTE = re.compile(r'<span class="xcs-note">(.*?)</span>')
PLAYGROUND = (
    "<p>In JupyterLab, a playground stands here, with a grid to edit. "
    "The steps to run this notebook are at the top.</p>"
)
SNAPSHOTS = (
    "<p>In JupyterLab, a slider here moves through the first run's populations.</p>"
)


def compile_engine() -> bytes:
    """In a process and with a cache of its own: NUMBA_OPT must not slow the library."""
    with TemporaryDirectory() as cache:
        return subprocess.check_output(
            [sys.executable, "-m", "live.compiler"],
            cwd=HERE.parent,
            env=os.environ | {"NUMBA_OPT": "0", "NUMBA_CACHE_DIR": cache},
        )


def start_compiling(app: Any) -> None:
    """While Sphinx reads the pages.

    The script must be there before they are written. Its checksum then goes into their
    links, so that no browser pairs a new page with an old engine from its cache.
    """
    compiling = ThreadPoolExecutor(1).submit(compile_engine)

    def finish(_app: Any, _builder: Any) -> None:
        write(app, "engine", engine_script(compiling.result()))

    app.connect("write-started", finish)


def write(app: Any, name: str, script: str) -> None:
    folder = Path(app.outdir, "_static", "live")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.js").write_text(script, "utf-8")


def load(app: Any, name: str, data: Any, module: str) -> None:
    """Give the page that is being written the engine, its data and its module."""
    write(app, name, declaring("xcsPage", data) + bundle(module))
    app.add_css_file("live.css")
    app.add_js_file("live/engine.js", loading_method="defer")
    app.add_js_file(f"live/{name}.js", loading_method="defer")


def add_watch(app: Any, body: str) -> str:
    """After the first paragraph, which says what XCS is."""
    load(app, "front", [describe_view(view) for view in views()], "front-page.js")
    app.add_css_file("watch.css")
    watch = (HERE / "watch.html").read_text("utf-8")
    return body.replace("</p>", f"</p>{watch}", 1)


def add_panels(app: Any, notebook: Path, body: str) -> str:
    """In place of the notes that widgets leave in a saved notebook."""
    panels = panels_of(notebook)
    live = []

    def replacement(note: re.Match[str]) -> str:
        if "Sliders:" not in note[1]:
            return SNAPSHOTS
        panel = next(panels)
        if type(panel) is not Panel:
            return PLAYGROUND
        live.append(describe(panel))
        anchor = f"panel-{len(live)}"
        return (HERE / "panel.html").read_text("utf-8").format(anchor=anchor)

    body = NOTE.sub(replacement, body)
    if live:
        load(app, notebook.stem, live, "notebook-page.js")
    return body


def bring_to_life(
    app: Any, page: str, _template: str, context: dict[str, Any], _tree: Any
) -> None:
    if page == app.config.root_doc:
        context["body"] = add_watch(app, context["body"])
    elif page.startswith("notebooks/"):
        notebook = Path(app.srcdir, f"{page}.ipynb")
        context["body"] = add_panels(app, notebook, context["body"])


def setup(app: Any) -> None:
    app.connect("builder-inited", start_compiling)
    app.connect("html-page-context", bring_to_life)
