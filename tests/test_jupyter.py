"""The real notebooks under papermill, nbval and JupyterLab."""

import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import nbformat
import pytest

from xcs_core.cli.bundle import copy_notebooks

pytestmark = pytest.mark.slow
NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))),
    None,
)
QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 240_000  # a cold compilation on a busy machine


def python_module(*arguments, cwd):
    return subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
    )


def papermill(tmp_path, *parameters):
    flags = [word for pair in parameters for word in ("-p", *pair.split())]
    done = python_module(
        "papermill",
        NOTEBOOKS / "03_xcsmu_global.ipynb",
        "out.ipynb",
        *flags,
        cwd=tmp_path,
    )
    return done, (tmp_path / "out.ipynb").read_text("utf-8")


def test_a_rerun_with_other_settings_measures_but_gives_no_verdict(tmp_path):
    done, executed = papermill(tmp_path, "runs 2", "slip 0.3", "problems 1e2")
    assert done.returncode == 0, done.stderr
    assert "Figure 10. Maze4, slip 0.3" in executed
    assert '"verdict": "not applicable"' in executed


def test_a_misspelt_parameter_stops_the_notebook_before_it_computes(tmp_path):
    done, executed = papermill(tmp_path, "slipp 0.3")
    assert done.returncode != 0
    assert "Did you mean 'slip'" in done.stderr
    assert "image/png" not in executed


def test_a_changed_number_fails_the_check_of_a_notebook(tmp_path):
    notebook = nbformat.read(NOTEBOOKS / "03_xcsmu_global.ipynb", 4)
    first_output = next(
        i for i, cell in enumerate(notebook.cells) if cell.get("outputs")
    )
    notebook.cells = notebook.cells[: first_output + 1]
    (tmp_path / "changed.ipynb").write_text(
        nbformat.writes(notebook).replace("5.9736", "5.9737"), "utf-8"
    )
    done = python_module(
        "pytest", "--nbval", "--nbval-current-env", "changed.ipynb", cwd=tmp_path
    )
    assert "1 failed, 2 passed" in done.stdout
    assert "5.9736" in done.stdout


@pytest.fixture
def lab(tmp_path):
    """A JupyterLab on a copy of the notebooks, which listens on loopback only."""
    if BROWSER is None:
        pytest.skip("no Chromium on PATH, so the sliders were not tried in a browser")
    playwright = pytest.importorskip("playwright.sync_api")
    copy_notebooks(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], uuid.uuid4().hex
    options = [
        *(
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            f"--IdentityProvider.token={token}",
        ),
        *(
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
        ),
        f"--LabApp.app_settings_dir={NOTEBOOKS.parent / '.jupyter'}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    private = {
        name: str(tmp_path / name)
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    }
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=tmp_path,
        env=os.environ | private,
    )
    try:
        wait_for(port)
        with playwright.sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=BROWSER, args=QUIET)
            page = browser.new_page(viewport={"width": 1300, "height": 1500})
            page.set_default_timeout(PATIENCE_MS)
            page.goto(
                f"http://127.0.0.1:{port}/lab/tree/13_playground.ipynb?token={token}"
            )
            wait_until_idle(page)
            yield page
            browser.close()
    finally:
        server.terminate()
        server.wait(60)


def wait_for(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise TimeoutError("JupyterLab did not start")


def wait_until_idle(lab):
    lab.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def command(lab, name, **arguments):
    lab.evaluate(
        "([name, given]) => { window.jupyterapp.commands.execute(name, given) }",
        [name, arguments],
    )


def wait_for_status(lab, text):
    lab.locator(".xcs-status:visible", has_text=text).wait_for()


def test_the_playground_answers_stops_and_survives_a_reload(lab):
    command(lab, "notebook:run-all-cells")
    seen = [""]
    for slider, key in (("slip", "ArrowRight"), ("population_size", "PageUp")):
        lab.locator(f".xcs-{slider} .noUi-handle").press(key)
        lab.wait_for_function(
            "before => ![before, ''].includes(document.querySelector('.xcs-numbers').textContent.trim())",
            arg=seen[-1],
        )
        seen.append(lab.locator(".xcs-numbers").text_content().strip())
    wait_for_status(lab, "Done.")
    lab.get_by_text("The code that reproduces this").click()
    assert (
        "with_slip(0.3)"
        in lab.locator(".jp-OutputArea pre", has_text="population_size=").text_content()
    )

    for slider in (
        "problems",
        "runs",
        "population_size",
        "memory_bits",
    ):  # many minutes of work
        lab.locator(f".xcs-{slider} .noUi-handle").press("End")
    wait_for_status(lab, "Running")
    lab.locator(".xcs-stop").click()
    wait_for_status(lab, "Stopped.")
    for slider in ("memory_bits", "population_size", "runs"):
        lab.locator(f".xcs-{slider} .noUi-handle").press("Home")
    lab.locator(".xcs-problems .widget-readout").fill("500")
    lab.keyboard.press("Enter")
    wait_for_status(lab, "Done.")

    lab.evaluate("window.jupyterapp.shell.currentWidget.context.save()")
    lab.reload()
    wait_until_idle(lab)
    go_to_last_cell(lab)
    for title, content in (("Walk", "This walk"), ("Rules", "most numerous of")):
        lab.locator(".jupyter-widget-Collapse-header", has_text=title).click()
        lab.get_by_text(content).wait_for()
    assert not lab.get_by_text("model not found").count()


def test_sliders_run_alone_progress_leaves_no_widget_and_links_open(lab, tmp_path):
    command(lab, "docmanager:open", path="03_xcsmu_global.ipynb")
    lab.wait_for_function(
        "window.jupyterapp.shell.currentWidget.title.label.startsWith('03')"
    )
    wait_until_idle(lab)
    sources = [
        cell.source
        for cell in nbformat.read(tmp_path / "03_xcsmu_global.ipynb", 4).cells
    ]

    def run_cell(words):
        index = next(i for i, source in enumerate(sources) if words in source)
        lab.evaluate(
            "index => { window.jupyterapp.shell.currentWidget.content.activeCellIndex = index }",
            index,
        )
        command(lab, "notebook:run-cell")

    run_cell("Panel(")
    lab.locator(".xcs-slip .noUi-handle").press("ArrowLeft")
    wait_for_status(lab, "Done.")

    run_cell("runs = 30")
    run_cell('"S11"')
    lab.get_by_text("problems/s").first.wait_for(state="attached")
    wait_until_idle(lab)
    lab.evaluate("window.jupyterapp.shell.currentWidget.context.save()")
    saved = (tmp_path / "03_xcsmu_global.ipynb").read_text("utf-8")
    assert (saved.count("widget-view"), saved.count("problems/s")) == (1, 0)

    command(lab, "docmanager:open", path="10_open_choices.ipynb")
    lab.get_by_role("link", name="a search").click()
    lab.locator(".jp-MarkdownViewer h1", has_text="Our choices").wait_for()
    lab.locator(".jp-MarkdownViewer a[href*='07_xcsm_woods']").first.click()
    lab.wait_for_function(
        "window.jupyterapp.shell.currentWidget.title.label.startsWith('07')"
    )


def go_to_last_cell(lab):
    lab.evaluate(
        """async () => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.length - 1;
            await notebook.scrollToItem(notebook.activeCellIndex, "start");
        }"""
    )


def start_a_long_run(lab):
    for slider in ("problems", "runs", "population_size"):
        lab.locator(f".xcs-{slider} .noUi-handle").press("End")
    wait_for_status(lab, "Running")


def busy_panels(lab):
    """Asks the kernel, since a panel that has left the page cannot say."""
    code = "assert all(each._stop_button.disabled for each in xc.notebook.Panel._shown)"
    return lab.evaluate(
        """async code => (await window.jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({code, silent: true}).done).content.status != "ok" """,
        code,
    )


def test_no_run_outlives_its_stop_button(lab):
    def run_last_cell():
        go_to_last_cell(lab)
        command(lab, "notebook:run-cell")
        wait_for_status(lab, "Move a slider")

    run_last_cell()  # alone, in a fresh kernel
    assert not lab.locator(".xcs-note").is_visible()
    lab.locator(".xcs-population_size .widget-readout").fill("700")
    lab.keyboard.press("Enter")
    wait_for_status(lab, "Done.")
    assert (
        "population_size=700"
        in lab.locator(".jp-OutputArea pre", has_text="my_maze").last.text_content()
    )

    start_a_long_run(lab)
    assert busy_panels(lab)
    command(lab, "notebook:interrupt-kernel")
    wait_for_status(lab, "Stopped.")

    run_last_cell()
    start_a_long_run(lab)
    run_last_cell()
    assert not busy_panels(lab)

    start_a_long_run(lab)
    lab.reload()
    wait_until_idle(lab)
    for _ in range(
        100
    ):  # the page asks for its widgets a moment after it has connected
        if not (busy := busy_panels(lab)):
            break
        time.sleep(0.2)
    assert not busy


def test_a_panel_that_has_lost_its_kernel_says_to_run_the_cell(lab):
    command(lab, "notebook:run-all-cells")
    wait_for_status(lab, "Move a slider")
    lab.evaluate("window.jupyterapp.shell.currentWidget.context.save()")
    lab.evaluate(
        "window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.restart()"
    )
    lab.reload()
    wait_until_idle(lab)
    go_to_last_cell(lab)
    lab.get_by_text("model not found").wait_for(state="attached")
    assert not lab.get_by_text("model not found").is_visible()
    assert lab.locator(".xcs-note", has_text="run this cell").is_visible()
