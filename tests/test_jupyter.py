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

pytestmark = pytest.mark.slow
NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 240_000  # a cold compilation on a busy machine


def python_module(*arguments, cwd):
    return subprocess.run([sys.executable, "-m", *arguments], cwd=cwd, capture_output=True, encoding="utf-8")


def papermill(tmp_path, *parameters):
    flags = [word for pair in parameters for word in ("-p", *pair.split())]
    done = python_module("papermill", NOTEBOOKS / "03_xcsmu_global.ipynb", "out.ipynb", *flags, cwd=tmp_path)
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
    first_output = next(i for i, cell in enumerate(notebook.cells) if cell.get("outputs"))
    notebook.cells = notebook.cells[: first_output + 1]
    (tmp_path / "changed.ipynb").write_text(nbformat.writes(notebook).replace("5.9736", "5.9737"), "utf-8")
    done = python_module("pytest", "--nbval", "--nbval-current-env", "changed.ipynb", cwd=tmp_path)
    assert "1 failed, 2 passed" in done.stdout
    assert "5.9736" in done.stdout


@pytest.fixture
def lab(tmp_path):
    """The playground, open in a JupyterLab that listens on loopback only."""
    if BROWSER is None:
        pytest.skip("no Chromium on PATH, so the sliders were not tried in a browser")
    playwright = pytest.importorskip("playwright.sync_api")
    shutil.copy(NOTEBOOKS / "13_playground.ipynb", tmp_path)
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
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    private = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=os.environ | private
    )
    try:
        wait_for(port)
        with playwright.sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=BROWSER, args=QUIET)
            page = browser.new_page(viewport={"width": 1300, "height": 1500})
            page.set_default_timeout(PATIENCE_MS)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/13_playground.ipynb?token={token}")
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


def test_moving_sliders_in_jupyterlab_changes_the_results(lab):
    lab.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    lab.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    seen = [""]
    for slider in ("slip", "memory_bits"):
        lab.locator(f".xcs-{slider} .noUi-handle").press("ArrowRight")
        lab.wait_for_function(
            "before => ![before, ''].includes(document.querySelector('.xcs-numbers').textContent.trim())",
            arg=seen[-1],
        )
        seen.append(lab.locator(".xcs-numbers").text_content().strip())
    assert len(set(seen)) == 3
    assert lab.locator(".xcs-status").text_content().strip() == "Done."
    lab.get_by_text("The code that reproduces this").click()
    code = lab.locator(".jp-OutputArea pre", has_text="memory_bits=1").text_content()
    assert "with_slip(0.3)" in code
