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
BROWSER = (
    shutil.which("chromium")
    or shutil.which("chromium-browser")
    or shutil.which("google-chrome")
)
QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 240_000  # a cold compilation on a busy machine
TAB = "window.jupyterapp?.shell.currentWidget"
KERNEL = f"{TAB}?.sessionContext?.session?.kernel"
TWO_BARS = """import pathlib, time
from xcs_core.runs.progress import with_progress

for _ in with_progress([1], "items"):
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
xc.run(xc.XCS(), xc.load_maze("maze4"), xc.Schedule(problems=1_000_000))
"""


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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A JupyterLab, which listens on loopback only: its folder, address and token."""
    if BROWSER is None:
        pytest.skip("no Chromium on PATH, so the sliders were not tried in a browser")
    root = tmp_path_factory.mktemp("lab")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = uuid.uuid4().hex
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        f"--LabApp.app_settings_dir={NOTEBOOKS.parent / '.jupyter'}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    private = {
        name: str(root / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    }
    process = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=root,
        env=os.environ | private,
    )
    try:
        wait_for(port)
        yield root, f"http://127.0.0.1:{port}", token
    finally:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="module")
def browser(server):
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=BROWSER, args=QUIET)
        yield chromium.new_context(viewport={"width": 1300, "height": 1500})
        chromium.close()


@pytest.fixture
def folder(server):
    """A copy of the notebooks for one test."""
    root, _, _ = server
    copy = root / uuid.uuid4().hex
    copy_notebooks(copy)
    return copy


@pytest.fixture
def open_in_lab(server, browser, folder):
    _, address, token = server
    page = browser.new_page()
    page.set_default_timeout(PATIENCE_MS)

    def open_notebook(name):
        workspace = f"{address}/lab/workspaces/{folder.name}"
        page.goto(f"{workspace}/tree/{folder.name}/{name}?token={token}")
        wait_until_idle(page)
        return page

    yield open_notebook
    page.evaluate("window.jupyterapp.serviceManager.kernels.shutdownAll()")
    page.close()


def wait_for(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise TimeoutError("JupyterLab did not start")


def wait_until_idle(lab):
    lab.wait_for_function(f"{KERNEL}?.status == 'idle'")


def wait_for_status(lab, text):
    lab.locator(".xcs-status:visible", has_text=text).wait_for()


def command(lab, name, **arguments):
    lab.evaluate(
        "([name, given]) => { window.jupyterapp.commands.execute(name, given) }",
        [name, arguments],
    )


def save(lab):
    lab.evaluate(f"{TAB}.context.save()")


def reload(lab):
    lab.reload()
    wait_until_idle(lab)


def go_to_cell(lab, index):
    lab.evaluate(
        f"""async index => {{
            const notebook = {TAB}.content;
            notebook.activeCellIndex = notebook.widgets.indexOf(
                notebook.widgets.at(index));
            await notebook.scrollToItem(notebook.activeCellIndex, "start");
        }}""",
        index,
    )


def run_cell(lab, index):
    go_to_cell(lab, index)
    command(lab, "notebook:run-cell")


def press(lab, key, *sliders):
    for slider in sliders:
        lab.locator(f".xcs-{slider} .noUi-handle").press(key)


def type_value(lab, slider, value):
    lab.locator(f".xcs-{slider} .widget-readout").fill(value)
    lab.keyboard.press("Enter")


def printed_code(lab):
    return lab.locator(".jupyter-widgets pre", has_text="panel_maze").text_content()


def busy_panels(lab):
    """Asks the kernel, since a panel that has left the page cannot say."""
    code = "assert all(each._stop_button.disabled for each in xc.notebook.Panel._shown)"
    request = f"{KERNEL}.requestExecute({{code, silent: true}})"
    status = lab.evaluate(f"async code => (await {request}.done).content.status", code)
    return status != "ok"


def test_the_playground_answers_stops_survives_a_reload_and_notes_a_restart(
    open_in_lab,
):
    lab = open_in_lab("13_playground.ipynb")
    command(lab, "notebook:run-all-cells")
    numbers = ""
    for slider, key in (("slip", "ArrowRight"), ("population_size", "PageUp")):
        press(lab, key, slider)
        lab.wait_for_function(
            """before => ![before, ''].includes(
                document.querySelector('.xcs-numbers').textContent.trim())""",
            arg=numbers,
        )
        numbers = lab.locator(".xcs-numbers").text_content().strip()
    wait_for_status(lab, "Done.")
    lab.get_by_text("The code that reproduces this").click()
    assert "with_slip(0.3)" in printed_code(lab)
    assert "population_size=" in printed_code(lab)

    press(lab, "End", "problems", "runs", "population_size", "memory_bits")
    wait_for_status(lab, "Running")  # for many minutes
    lab.locator(".xcs-stop").click()
    wait_for_status(lab, "Stopped.")
    press(lab, "Home", "memory_bits", "population_size", "runs")
    type_value(lab, "problems", "500")
    wait_for_status(lab, "Done.")

    save(lab)
    reload(lab)
    go_to_cell(lab, -1)
    pages = {"Walk": "This walk", "Classifiers": "most numerous of"}
    for title, content in pages.items():
        lab.locator(".jupyter-widget-Collapse-header", has_text=title).click()
        lab.get_by_text(content).wait_for()
    assert not lab.get_by_text("model not found").count()
    assert not lab.locator(".xcs-note").is_visible()

    lab.evaluate(f"{KERNEL}.restart()")
    reload(lab)
    go_to_cell(lab, -1)
    lab.get_by_text("model not found").wait_for(state="attached")
    assert not lab.get_by_text("model not found").is_visible()
    assert lab.locator(".xcs-note", has_text="run this cell").is_visible()


def test_choosing_xcs_after_xcsm_takes_the_bits_away(open_in_lab):
    lab = open_in_lab("13_playground.ipynb")
    run_cell(lab, -1)
    type_value(lab, "problems", "20")
    lab.locator(".xcs-learner select").select_option(label="XCSM")
    # The kernel answers with XCSM's own bit, which would replace a half-typed value.
    bits = lab.locator(".xcs-memory_bits .widget-readout")
    bits.filter(has_text="1").wait_for()
    type_value(lab, "memory_bits", "2")
    lab.locator(".jupyter-widgets pre", has_text="memory_bits=2").wait_for(
        state="attached"
    )
    lab.locator(".xcs-learner select").select_option(label="XCS")
    lab.locator(".jupyter-widgets pre", has_text="'XCS':").wait_for(state="attached")
    assert bits.text_content() == "0"
    assert "memory_bits" not in printed_code(lab)


def test_the_lab_explains_a_wrong_answer_below_its_cell(open_in_lab, folder):
    cells = nbformat.read(folder / "17_lab.ipynb", 4).cells
    vote = [cell.source.startswith("def vote(") for cell in cells].index(True)
    lab = open_in_lab("17_lab.ipynb")
    go_to_cell(lab, vote)
    command(lab, "notebook:run-all-above")
    for answer, words in {
        "print(950)": "vote([1000, 500], [0.9, 0.1]) gives None, and should give 950",
        "predictions[2]": "vote([1000, 500], [0.9, 0.1]) raises IndexError",
    }.items():
        go_to_cell(lab, vote)
        lab.evaluate(
            f"text => {TAB}.content.activeCell.model.sharedModel.setSource(text)",
            cells[vote].source.replace("...", answer),
        )
        command(lab, "notebook:run-cell")
        lab.locator(".jp-mod-active .jp-OutputArea", has_text=words).wait_for()


def test_sliders_run_alone_progress_leaves_no_widget_and_links_open(
    open_in_lab, folder
):
    path = folder / "03_xcsmu_global.ipynb"
    notebook = nbformat.read(path, 4)
    panel = ["Panel(" in cell.source for cell in notebook.cells].index(True)
    notebook.cells.insert(panel + 1, nbformat.v4.new_code_cell(TWO_BARS))
    nbformat.write(notebook, path)
    lab = open_in_lab(path.name)

    run_cell(lab, panel)
    type_value(lab, "problems", "500")
    wait_for_status(lab, "Done.")

    press(lab, "End", "problems", "runs")
    wait_for_status(lab, "Running")
    run_cell(lab, panel + 1)
    outputs = lab.locator(".jp-OutputArea")
    outputs.get_by_text("items/s").wait_for(state="attached")
    (folder / "go").touch()
    outputs.get_by_text("problems/s").wait_for(state="attached")
    command(lab, "notebook:interrupt-kernel")
    wait_until_idle(lab)
    assert not busy_panels(lab)
    save(lab)
    saved = nbformat.read(path, 4).cells[panel + 1].outputs
    assert [output.get("data") for output in saved] == [{}, {}, None]
    assert saved[-1].ename == "KeyboardInterrupt"

    command(lab, "docmanager:open", path=f"{folder.name}/10_open_choices.ipynb")
    lab.get_by_role("link", name="searched").click()
    lab.locator(".jp-MarkdownViewer h1", has_text="Our choices").wait_for()
    lab.locator(".jp-MarkdownViewer a[href*='11_beyond_slip']").first.click()
    lab.wait_for_function(f"{TAB}.title.label.startsWith('11')")


def test_no_run_outlives_its_stop_button(open_in_lab):
    lab = open_in_lab("13_playground.ipynb")

    def show_a_new_panel():
        run_cell(lab, -1)
        wait_for_status(lab, "Move a slider")

    def start_a_long_run():
        press(lab, "End", "problems", "runs", "population_size")
        wait_for_status(lab, "Running")

    show_a_new_panel()  # alone, in a fresh kernel
    assert not lab.locator(".xcs-note").is_visible()
    type_value(lab, "population_size", "700")
    wait_for_status(lab, "Done.")
    assert "population_size=700" in printed_code(lab)

    start_a_long_run()
    assert busy_panels(lab)
    command(lab, "notebook:interrupt-kernel")
    wait_for_status(lab, "Stopped.")

    show_a_new_panel()
    start_a_long_run()
    show_a_new_panel()
    assert not busy_panels(lab)

    start_a_long_run()
    reload(lab)
    # The page asks for its widgets a moment after it has connected.
    for _ in range(100):
        if not busy_panels(lab):
            break
        time.sleep(0.2)
    assert not busy_panels(lab)
