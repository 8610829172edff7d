"""The `xcs-core` command, on a bundle of tiny notebooks."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from studies.refresh_notebooks import refresh
from xcs_core.cli import bundle, main
from xcs_core.cli.kernel import shared_cache
from xcs_core.cli.verdict_files import take_verdicts, write_claims

REAL_NOTEBOOKS = bundle.FOLDER
PRELUDE = """
import json, os, pathlib, sys, time

def judge(claim, **columns):
    folder = pathlib.Path(os.environ["XCS_CORE_OUTPUT"], "verdicts")
    folder.mkdir(exist_ok=True)
    (folder / f"{claim}.json").write_text(json.dumps({"claim": claim, "verdict": "yes", **columns}))
"""


def write_notebook(path, *sources, parameters="runs = 30"):
    cells = [
        nbformat.v4.new_code_cell(source) for source in (parameters, PRELUDE, *sources)
    ]
    cells[0].metadata.tags = ["parameters"]
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def read_claims(folder):
    with Path(folder, "claims.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(autouse=True)
def bundled(tmp_path, monkeypatch):
    folder = tmp_path / "bundle"
    write_notebook(folder / "01_first.ipynb", "judge('M1')")
    write_notebook(
        folder / "02_second.ipynb",
        "judge('S1')",
        parameters="runs = 30\nslip = None  # ε = 0",
    )
    monkeypatch.setattr(bundle, "FOLDER", folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XCS_CORE_CACHE", raising=False)
    return folder


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("01_frist", "Did you mean '01_first'?"),
        ("0", "01_first, 02_second"),
        ("elsewhere/01_first.ipynb", "no notebook file"),
        ("S17", "Unknown claim 'S17'"),
        ("S15 -p slip 0.5", "has a parameter 'slip'"),
        ("-p rnus 2", "Did you mean 'runs'?"),
        ("01 -p slip 0.5", "has a parameter 'slip'"),
        ("-p slip 0,5", "write 0.5"),
        ("-p runs -1", "runs must be a whole number"),
        ("--timeout 0", "--timeout must be"),
        ("notes.txt", "not a Jupyter notebook"),
        ("01 mine/01_first.ipynb", "would both be written"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(
    arguments, message, capsys
):
    Path("notes.txt").write_text("notes")
    write_notebook(Path("mine/01_first.ipynb"))
    assert main(["reproduce", *arguments.split(), "--out", "out"]) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.parametrize("out", ["bundle", "mine"])
def test_neither_a_source_nor_a_users_copy_is_written_over(out, capsys):
    write_notebook(Path("mine/01_first.ipynb"), "'edited'")
    before = Path(out, "01_first.ipynb").read_bytes()
    assert main(["reproduce", "01", "--out", out]) == 2
    assert "would write over" in capsys.readouterr().err
    assert Path(out, "01_first.ipynb").read_bytes() == before


def test_notebooks_restores_what_is_missing_and_keeps_what_was_edited(bundled, capsys):
    assert main(["notebooks", "a/b"]) == 0
    Path("a/b/01_first.ipynb").write_text("edited")
    Path("a/b/02_second.ipynb").unlink()
    assert main(["notebooks", "a/b"]) == 0
    assert Path("a/b/01_first.ipynb").read_text() == "edited"
    assert (
        Path("a/b/02_second.ipynb").read_bytes()
        == (bundled / "02_second.ipynb").read_bytes()
    )
    assert "kept" in capsys.readouterr().out


def test_every_link_in_a_copy_stays_within_it(monkeypatch):
    monkeypatch.setattr(bundle, "FOLDER", REAL_NOTEBOOKS)
    assert main(["notebooks", "copy"]) == 0
    files = {path.resolve() for path in Path("copy").rglob("*.*")}
    links = [
        (file.parent / target).resolve()
        for file in files
        if file.suffix != ".png"
        for target in re.findall(
            r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", file.read_text("utf-8")
        )
    ]
    assert Path("copy/docs/choices.md").resolve() in links
    assert set(links) <= files


def test_a_claim_runs_alone_and_a_grid_of_slips_gathers_into_one_table():
    for slip in ("0.2", "0.4"):
        options = ["-p", "slip", slip, "-p", "runs", "5", "-p", "problems", "60"]
        assert main(["reproduce", "s11", "--out", f"out/{slip}", *options]) == 0
    parts = pd.concat(
        pd.read_csv(path) for path in sorted(Path("out").glob("*/claim_parts.csv"))
    )
    assert parts.groupby(["slip", "preset"]).size().tolist() == [2] * 4
    assert ((parts["low"] <= parts["value"]) & (parts["value"] <= parts["high"])).all()
    (row,) = read_claims("out/0.4")
    assert (row["claim"], row["verdict"], row["slip"], row["runs"]) == (
        "S11",
        "not applicable",
        "0.4",
        "5",
    )
    assert Path("out/0.4/figures/S11.png").exists()


def test_a_console_without_mu_does_not_stop_the_command():
    command = [sys.executable, "-m", "xcs_core", "notebooks", "XCSμ"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.slow
def test_pages_link_to_pages_and_a_failed_one_stops_no_other(
    bundled, monkeypatch, capsys, caplog
):
    from nbconvert import HTMLExporter

    def export(exporter, notebook, resources, usual=HTMLExporter.from_notebook_node):
        if resources["metadata"]["name"] == "00_broken":
            raise KeyError("no template")
        return usual(exporter, notebook, resources)

    monkeypatch.setattr(HTMLExporter, "from_notebook_node", export)
    monkeypatch.setattr("xcs_core.cli.pages.DOCS", bundled)
    (bundled / "files.md").write_text("[first](../notebooks/01_first.ipynb)")
    write_notebook(bundled / "00_broken.ipynb", "judge('S2')")
    mine = nbformat.read(
        write_notebook(
            Path("mine.ipynb"), "judge('S3', own=own)", parameters="own = 'a=b'"
        ),
        4,
    )
    mine.cells.append(
        nbformat.v4.new_markdown_cell("[next](02_second.ipynb) [how](../docs/files.md)")
    )
    nbformat.write(mine, "mine.ipynb")

    assert (
        main(
            [
                "reproduce",
                "00",
                "mine.ipynb",
                "--out",
                "out",
                "--html",
                "-p",
                "own",
                "c=d",
            ]
        )
        == 1
    )

    assert "00_broken has no web page. KeyError" in capsys.readouterr().err
    assert "unknown parameter" not in caplog.text
    assert [(row["claim"], row["own"]) for row in read_claims("out")] == [
        ("S2", ""),
        ("S3", "c=d"),
    ]
    links = [
        page.parent / link["href"].partition("#")[0]
        for page in Path("out").rglob("*.html")
        for link in BeautifulSoup(page.read_bytes(), "html.parser").select(
            "a[href]:not([href^='#'])"
        )
    ]
    assert {
        Path("out/reference/02_second.html"),
        Path("out/reference/files.html"),
    } <= set(links)
    assert all(each.exists() for each in links)


def test_claims_are_in_reading_order_and_text_is_never_a_formula(tmp_path):
    verdicts = [{"claim": claim} for claim in ("M10", "A1", "M2", "S16")]
    write_claims([*verdicts, {"claim": "S2", "maze": "=1+1", "gain": -0.5}], tmp_path)
    rows = read_claims(tmp_path)
    assert [row["claim"] for row in rows] == ["S2", "S16", "M2", "M10", "A1"]
    assert rows[0] == {
        "claim": "S2",
        "verdict": "",
        "departure_verdict": "",
        "maze": "'=1+1",
        "gain": "-0.5",
    }


def test_a_users_own_file_among_the_verdicts_survives(tmp_path):
    Path("verdicts").mkdir()
    Path("verdicts/mine.json").write_text("[1]")
    assert take_verdicts(tmp_path) == []
    assert Path("verdicts/mine.json").exists()


def test_a_users_cache_is_used_and_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XCS_CORE_CACHE", str(tmp_path))
    with shared_cache() as environment:
        assert environment == {"XCS_CORE_CACHE": str(tmp_path)}
    assert tmp_path.exists()


def test_importing_the_command_loads_nothing_heavy():
    heavy = "{'numba', 'pandas', 'matplotlib', 'papermill', 'IPython'}"
    script = f"import sys, xcs_core.cli; print(*{heavy} & sys.modules.keys())"
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
    )


@pytest.mark.slow
def test_reproduce_gives_each_notebook_its_parameters_in_this_interpreter(
    bundled, tmp_path, monkeypatch
):
    stranger = tmp_path / "jupyter/kernels/python3"
    stranger.mkdir(parents=True)
    (stranger / "kernel.json").write_text(
        json.dumps({"argv": ["no-such-python"], "display_name": "Other"})
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    Path("my maze.txt").write_text("TTTT\nT.FT\nTTTT\n")
    cache = "cache=os.environ['XCS_CORE_CACHE']"
    write_notebook(
        bundled / "01_first.ipynb",
        f"judge('M1', seen=repr((runs, 'own' in dir())), {cache})",
    )
    write_notebook(
        Path("mine.ipynb"),
        f"judge('S1', seen=repr((slips, own, size, os.path.exists(maze), sys.executable)), {cache})",
        "print(own)",
        parameters="slips = None\nown = ''\nsize = 0\nmaze = None",
    )
    text = '<script>"μ" \\n {x}\n'
    values = {
        "runs": "1e1",
        "slips": "0.1,0.2",
        "own": text,
        "size": "3",
        "maze": "my maze.txt",
    }
    options = [word for pair in values.items() for word in ("-p", *pair)]

    assert (
        main(["reproduce", "01", "mine.ipynb", "--out", "out {a}", "--html", *options])
        == 0
    )

    mine, first = read_claims("out {a}")
    assert first["seen"] == "(10, False)"
    assert mine["seen"] == repr(([0.1, 0.2], text, 3, True, sys.executable))
    assert first["cache"] == mine["cache"]
    assert not Path(first["cache"]).exists()
    assert '&lt;script&gt;"μ"' in Path("out {a}/mine.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_reproduce_carries_on_and_counts_only_notebooks_that_finished(bundled, capsys):
    write_notebook(bundled / "00_dies.ipynb", "judge('S7')", "os._exit(1)")
    write_notebook(bundled / "00_hangs.ipynb", "judge('S8')", "time.sleep(60)")
    write_notebook(bundled / "01_first.ipynb", "judge('S9')", "1 / 0")
    Path("out/verdicts").mkdir(parents=True)
    Path("out/verdicts/M5.json").write_text('{"claim": "M5"}')
    Path("out/02_second.ipynb").write_text('{"metadata": {"papermill": {}}}')

    assert main(["reproduce", "--out", "out", "--timeout", "3"]) == 1

    errors = capsys.readouterr().err
    assert "00_dies failed. DeadKernelError" in errors
    assert "00_hangs failed. A cell took more than 3 s" in errors
    assert "01_first failed. In [4]: ZeroDivisionError" in errors
    assert [row["claim"] for row in read_claims("out")] == ["S1"]
    assert not Path("out/verdicts").exists()


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_kernel_without_a_traceback():
    announce = (
        "pathlib.Path('new').write_text(str(os.getpid())); os.rename('new', 'pid')"
    )
    write_notebook(Path("long.ipynb"), f"judge('S1'); {announce}; time.sleep(60)")
    command = [
        sys.executable,
        "-m",
        "xcs_core",
        "reproduce",
        "long.ipynb",
        "--out",
        "out",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # background jobs ignore it
    ) as process:
        deadline = time.monotonic() + 60
        while not Path("pid").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=20)

    assert (process.returncode, errors.strip()) == (130, "xcs-core: interrupted.")
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
    assert read_claims("out") == []
    assert not Path("out/verdicts").exists()


@pytest.mark.slow
def test_a_refreshed_notebook_is_bare_and_strict_nbval_guards_its_numbers(tmp_path):
    path = write_notebook(
        tmp_path / "shown.ipynb",
        "import ipywidgets; ipywidgets.Button()",
        "print(6 * 7)",
    )
    refresh(path, {})
    text = path.read_text(encoding="utf-8")
    assert not any(
        word in text for word in ("papermill", "iopub", "model_id", "widget-state")
    )

    path.with_name("changed.ipynb").write_text(
        text.replace('"42\\n"', '"43\\n"'), encoding="utf-8"
    )
    nbval = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval",
        "--nbval-current-env",
        "shown.ipynb",
        "changed.ipynb",
    ]
    report = subprocess.run(nbval, capture_output=True, text=True, timeout=120).stdout
    assert "FAILED changed.ipynb" in report
    assert "1 failed, 7 passed" in report


def test_a_claim_says_that_it_has_no_page_and_titles_its_panels_in_words(capsys):
    assert (
        main(
            [
                "reproduce",
                "S11",
                "--out",
                "out",
                "--html",
                "-p",
                "runs",
                "1",
                "-p",
                "problems",
                "20",
            ]
        )
        == 0
    )
    assert "A claim has no web page" in capsys.readouterr().out
    assert set(pd.read_csv("out/figures/S11.csv")["panel"]) == {
        "as stated",
        "with the departure",
    }
