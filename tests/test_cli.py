"""The `xcs-core` command, on a bundle of tiny notebooks."""

import csv
import errno
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from studies.refresh_notebooks import refresh
from xcs_core.cli import bundle, main
from xcs_core.cli.kernel import NotebookError, shared_cache
from xcs_core.cli.output import AUTHORS, LEDGER, LOCK, OutputFolder
from xcs_core.cli.tables import update_tables

REAL_NOTEBOOKS = bundle.NOTEBOOKS
REAL_NAMES = bundle.NAMES
COMMAND = [sys.executable, "-m", "xcs_core"]
PRELUDE = """
import json, os, pathlib, sys, time

def save(name, text):
    path = pathlib.Path(os.environ["XCS_CORE_OUTPUT"], name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)

def judge(claim, **columns):
    part = {"claim": claim, "value": -0.5}
    row = {"claim": claim, "verdict": "yes", "parts": [part], **columns}
    save(f"verdicts/{claim}.json", json.dumps(row))
    save(f"figures/{claim}.png", ascii(columns))
"""


def write_notebook(path, *sources, parameters="runs = 30", text=None):
    cells = [
        nbformat.v4.new_code_cell(each) for each in (parameters, PRELUDE, *sources)
    ]
    cells[0].metadata.tags = ["parameters"]
    for cell in cells:
        if cell.source.endswith("# meant"):
            cell.metadata.tags = ["raises-exception"]
    if text:
        cells.insert(2, nbformat.v4.new_markdown_cell(text))
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def reproduce(arguments, out="out"):
    return main(["reproduce", *arguments.split(), "--out", out])


def read_table(path, *columns):
    with Path(path).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [tuple(row[name] for name in columns) for row in rows] if columns else rows


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in Path(folder).rglob("*")
        if path.is_file() and path.name not in (AUTHORS, LEDGER, LOCK)
    }


@pytest.fixture(autouse=True)
def bundled(tmp_path, monkeypatch):
    folder = tmp_path / "bundle"
    write_notebook(folder / "01_first.ipynb", "judge('M1', runs=runs)")
    write_notebook(
        folder / "02_second.ipynb",
        "judge('S1', runs=runs)",
        parameters="runs = 30\nslip = None  # ε = 0",
    )
    monkeypatch.setattr(bundle, "NOTEBOOKS", folder)
    monkeypatch.setattr(bundle, "NAMES", ["01_first", "02_second"])
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XCS_CORE_CACHE", raising=False)
    return folder


@pytest.fixture
def no_kernel(monkeypatch):
    """Runs the cells in this process, for tests of what the command does with files."""

    def execute(source, target, parameters, environment, _timeout):
        notebook = nbformat.read(source, 4)
        notebook.metadata.papermill = {"parameters": parameters}
        nbformat.write(notebook, target)
        names = {}
        with mock.patch.dict(os.environ, environment):
            for cell in notebook.cells:
                try:
                    exec(cell.source if cell.cell_type == "code" else "", names)
                except ZeroDivisionError as error:
                    raise NotebookError("division by zero") from error
                names |= parameters

    monkeypatch.setattr("xcs_core.cli.reproduce.execute", execute)


@pytest.fixture
def bare_pages(monkeypatch):
    """Pages that take no time to make."""

    def export(_exporter, notebook, _resources):
        return f"<p>{notebook.metadata.papermill}</p>", {}

    monkeypatch.setattr("nbconvert.HTMLExporter.from_notebook_node", export)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("01_frist", "Did you mean '01_first'?"),
        ("0", "01_first, 02_second"),
        ("elsewhere/01_first.ipynb", "no notebook file"),
        ("S99", "Unknown claim 'S99'"),
        ("S15 -p slip 0.5", "has a parameter 'slip'"),
        ("-p rnus 2", "Did you mean 'runs'?"),
        ("01 -p slip 0.5", "has a parameter 'slip'"),
        ("-p slip 0,5", "write 0.5"),
        ("-p slip 0.2 -p slip 0.3", "-p slip is given twice"),
        ("-p runs -1", "runs must be a whole number"),
        ("-p slip -1e-3", "slip must be a number from 0 to 1"),
        ("--timeout 0", "--timeout must be"),
        ("--htlm", "--html"),
        ("notes.txt", "not a Jupyter notebook"),
        ("01 mine/01_first.ipynb", "would both be written"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(
    arguments, message, capsys
):
    Path("notes.txt").write_text("notes")
    write_notebook(Path("mine/01_first.ipynb"))
    assert reproduce(arguments) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize(
    ("text", "meant"), [("-1e-3", -0.001), ("-1,2", "-1,2"), ("--html", "--html")]
)
def test_a_value_may_begin_with_a_dash(text, meant):
    cell = "judge('S2', seen=[shift])"
    write_notebook(Path("mine.ipynb"), cell, parameters="shift = 0")
    assert reproduce(f"01 -p shift {text} mine.ipynb") == 0
    assert read_table("out/claims.csv", "seen") == [(str([meant]),), ("",)]


@pytest.mark.parametrize("out", ["bundle", "mine", "papermill", "tables"])
def test_a_file_that_the_command_never_wrote_is_not_written_over(out, capsys):
    write_notebook(Path("mine/01_first.ipynb"), "'edited'")
    Path("papermill").mkdir()
    Path("papermill/01_first.ipynb").write_text('{"metadata": {"papermill": {}}}')
    Path("tables").mkdir()
    Path("tables/claims.csv").write_text("claim,verdict\nS1,replicated\n")
    before = contents(out)
    assert reproduce("01", out) == 2
    assert "would write over" in capsys.readouterr().err
    assert contents(out) == before


@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize("name", ["01_first.ipynb", "claims.csv", "claim_parts.csv"])
def test_an_edited_notebook_or_table_is_refused_until_it_is_moved(name, capsys):
    assert reproduce("01") == 0
    with Path("out", name).open("a") as file:
        file.write("\n")
    before = contents("out")
    assert reproduce("01 -p runs 2") == 2
    assert f"would write over {name} in" in capsys.readouterr().err
    assert contents("out") == before
    Path("out", name).rename("out/annotated")
    assert reproduce("01 -p runs 2") == 0


@pytest.mark.usefixtures("no_kernel", "bare_pages")
@pytest.mark.parametrize("name", ["figures/M1.png", "01_first.html"])
def test_an_edited_figure_or_page_stays_and_the_new_one_goes_beside_it(name, capsys):
    assert reproduce("01 --html") == 0
    edited = Path("out", name)
    edited.write_text("edited")
    beside = edited.with_suffix(f".new{edited.suffix}")
    for runs in (2, 3):
        assert reproduce(f"01 --html -p runs {runs}") == 1
        assert f"'runs': {runs}" in beside.read_text()
        assert str(beside) in capsys.readouterr().err
    assert edited.read_text() == "edited"


@pytest.mark.usefixtures("no_kernel")
def test_a_table_that_is_edited_during_the_run_stays(bundled):
    edit = "pathlib.Path('out/claims.csv').write_text('edited')"
    write_notebook(bundled / "02_second.ipynb", edit, "judge('S1')")
    assert reproduce("") == 1
    assert Path("out/claims.csv").read_text() == "edited"
    assert read_table("out/claims.new.csv", "claim") == [("S1",), ("M1",)]


@pytest.mark.usefixtures("no_kernel", "bare_pages")
def test_a_command_replaces_its_own_claims_and_pages_and_keeps_the_others():
    for arguments in ("01 --html", "02 -p runs 5", "01 -p runs 2"):
        assert reproduce(arguments) == 0
    assert read_table("out/claims.csv", "claim", "runs") == [("S1", "5"), ("M1", "2")]
    parts = read_table("out/claim_parts.csv", "claim", "value")
    assert parts == [("S1", "-0.5"), ("M1", "-0.5")]
    assert "'runs': 2" in Path("out/01_first.html").read_text()
    assert not Path("out/02_second.html").exists()


@pytest.mark.usefixtures("no_kernel", "bare_pages")
@pytest.mark.parametrize(
    ("mishap", "exit_status"), [("1 / 0", 1), ("raise KeyboardInterrupt", 130)]
)
def test_a_mishap_leaves_earlier_results_whole(bundled, mishap, exit_status):
    cells = ("judge('M1', runs=runs)", f"if runs == 2: {mishap}")
    write_notebook(bundled / "01_first.ipynb", *cells)
    Path("out/verdicts").mkdir(parents=True)
    Path("out/verdicts/M5.json").write_text('{"claim": "M5"}')  # from plain papermill
    assert reproduce("--html") == 0
    before = contents("out")
    assert "verdicts/M5.json" in before

    assert reproduce("01 --html -p runs 2") == exit_status
    after = contents("out")
    assert b'"runs": 2' in after.pop("01_first.unfinished.ipynb")
    assert after == before

    assert reproduce("01") == 0
    assert contents("out") == before


@pytest.mark.usefixtures("no_kernel")
def test_a_disk_that_fills_up_leaves_no_half_of_a_file(monkeypatch):
    def write_half(descriptor):
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        raise OSError("No space left on device")

    assert reproduce("01") == 0
    before = contents("out")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", write_half)
        assert reproduce("01 -p runs 2") == 2
        assert main(["notebooks", "copy"]) == 2
    assert contents("out") == before
    assert contents("copy") == {}
    assert reproduce("01 -p runs 2") == 0


def test_notebooks_restores_what_is_missing_and_keeps_what_was_edited(bundled, capsys):
    assert main(["notebooks", "a/b"]) == 0
    Path("a/b/01_first.ipynb").write_text("edited")
    Path("a/b/02_second.ipynb").unlink()
    assert main(["notebooks", "a/b"]) == 0
    copies = contents("a/b")
    assert copies["01_first.ipynb"] == b"edited"
    assert copies["02_second.ipynb"] == (bundled / "02_second.ipynb").read_bytes()
    assert "kept" in capsys.readouterr().out


def test_every_link_in_a_copy_stays_within_it(monkeypatch):
    monkeypatch.setattr(bundle, "NOTEBOOKS", REAL_NOTEBOOKS)
    monkeypatch.setattr(bundle, "NAMES", REAL_NAMES)
    assert main(["notebooks", "copy"]) == 0
    files = {path.resolve() for path in Path("copy").rglob("*.*")}
    link = re.compile(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)")
    linked = {
        (file.parent / target).resolve()
        for file in files
        if file.suffix in (".md", ".ipynb")
        for target in link.findall(file.read_text("utf-8"))
    }
    assert Path("copy/docs/choices.md").resolve() in linked
    assert linked <= files
    assert contents("copy/data") == contents(REAL_NOTEBOOKS / "data")


def test_a_claim_runs_alone_and_a_grid_of_slips_gathers_into_one_table(capsys):
    for slip in ("0.2", "0.4"):
        arguments = f"s11 --html -p slip {slip} -p runs 5 -p problems 60"
        assert reproduce(arguments, f"out/{slip}") == 0
    parts = pd.concat(map(pd.read_csv, Path("out").glob("*/claim_parts.csv")))
    assert parts.groupby(["slip", "preset"]).size().tolist() == [2, 2]
    assert parts["value"].between(parts["low"], parts["high"]).all()
    rows = read_table("out/0.4/claims.csv", "claim", "verdict", "slip", "runs")
    assert rows == [("S11", "not applicable", "0.4", "5")]
    assert Path("out/0.4/figures/S11.png").exists()
    assert set(parts["preset"]) == {"lanzi1999_v3"}
    printed = capsys.readouterr().out
    assert "Published, on 1000 runs: replicated. Here, on 5: not applicable." in printed
    assert "XCSμ: slip 0.4, not slip 0.5" in printed
    assert "A claim has no web page" in printed
    assert str(Path("out/0.4/figures/S11.png").resolve()) in printed


@pytest.mark.usefixtures("no_kernel")
def test_a_readers_copy_beside_the_bundled_notebooks_is_not_one_of_them(bundled):
    for name in ("01_first-Copy1", "01_mine"):
        write_notebook(bundled / f"{name}.ipynb", "judge('S9')")
    assert reproduce("01") == reproduce("") == 0
    assert read_table("out/claims.csv", "claim") == [("S1",), ("M1",)]


def test_the_bundled_names_are_those_of_the_notebooks():
    assert sorted(path.stem for path in REAL_NOTEBOOKS.glob("*.ipynb")) == REAL_NAMES


@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize(
    "commands", [["one.ipynb two.ipynb"], ["one.ipynb", "two.ipynb"]]
)
def test_two_notebooks_keep_their_files_of_one_name_and_replace_their_own(commands):
    draws = "save('figures/curve.png', f'{} {{runs}}')"
    write_notebook(Path("one.ipynb"), draws.format("one"))
    others = "save('figures/curve.csv', 'numbers'); save('figures/bars.png', 'bars')"
    write_notebook(Path("two.ipynb"), draws.format("two"), others)
    for arguments in commands:
        assert reproduce(arguments) == 0
    expected = {
        "curve.png": b"one 30",
        "two/curve.png": b"two 30",
        "two/curve.csv": b"numbers",
        "bars.png": b"bars",
    }
    assert contents("out/figures") == expected
    for name, figure in (("two", "two/curve.png"), ("one", "curve.png")):
        assert reproduce(f"{name}.ipynb -p runs 2") == 0
        expected[figure] = f"{name} 2".encode()
        assert contents("out/figures") == expected


@pytest.fixture(params=["with flock", "without flock"])
def file_system(request, monkeypatch):
    if request.param == "without flock":
        missing = mock.Mock(side_effect=OSError(errno.ENOSYS, "not implemented"))
        monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", missing)


@pytest.mark.filterwarnings("ignore:flock not supported")
@pytest.mark.usefixtures("no_kernel", "file_system")
def test_a_second_command_is_refused_while_the_first_has_the_folder(bundled, capsys):
    second = "from xcs_core.cli import main; s = main('reproduce 02 --out out'.split())"
    write_notebook(bundled / "01_first.ipynb", second, "judge('M1', status=s)")
    assert reproduce("01") == 0
    assert read_table("out/claims.csv", "claim", "status") == [("M1", "2")]
    assert "Another command is writing" in capsys.readouterr().err
    assert reproduce("02") == 0


def test_a_console_without_mu_does_not_stop_the_command():
    done = subprocess.run(
        [*COMMAND, "notebooks", "XCSμ"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_pages_link_to_pages_and_a_failed_one_stops_no_other(
    bundled, monkeypatch, capsys
):
    from nbconvert import HTMLExporter

    def export(exporter, notebook, resources, usual=HTMLExporter.from_notebook_node):
        if resources["metadata"]["name"] == "00_broken":
            raise KeyError("no template")
        return usual(exporter, notebook, resources)

    monkeypatch.setattr(HTMLExporter, "from_notebook_node", export)
    monkeypatch.setattr("xcs_core.cli.pages.DOCS", bundled)
    (bundled / "files.md").write_text("[back](../notebooks/01_first.ipynb)")
    write_notebook(bundled / "00_broken.ipynb", "judge('S2')")
    links = "[next](02_second.ipynb) [how](../docs/files.md)"
    write_notebook(bundled / "01_first.ipynb", "judge('S3')", text=links)

    bundle.NAMES.append("00_broken")
    assert reproduce("00 01 --html") == 1

    assert "00_broken has no web page. KeyError" in capsys.readouterr().err
    assert read_table("out/claims.csv", "claim") == [("S2",), ("S3",)]
    linked = set()
    for page in Path("out").rglob("*.html"):
        soup = BeautifulSoup(page.read_bytes(), "html.parser")
        for link in soup.select("a[href]:not([href^='#'])"):
            linked.add((page.parent / link["href"]).resolve(strict=True))
    pages = ["01_first.html", "reference/02_second.html", "reference/files.html"]
    assert linked == {Path("out", name).resolve() for name in pages}


def test_claims_are_in_reading_order_and_text_is_never_a_formula(tmp_path):
    out = OutputFolder(tmp_path, needed=[])
    update_tables([{"claim": "S2", "maze": "=1+1", "gain": -0.5}], out)
    update_tables([{"claim": claim} for claim in ("M10", "A1", "M2", "S16")], out)
    rows = read_table("claims.csv")
    assert [row["claim"] for row in rows] == ["S2", "S16", "M2", "M10", "A1"]
    assert rows[0] == {
        "claim": "S2",
        "verdict": "",
        "published_verdict": "",
        "maze": "'=1+1",
        "gain": "-0.5",
    }


def test_a_users_cache_is_used_and_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XCS_CORE_CACHE", str(tmp_path))
    with shared_cache() as folder:
        assert folder == str(tmp_path)
    assert tmp_path.exists()


def test_importing_the_command_loads_nothing_heavy():
    heavy = "{'numba', 'pandas', 'matplotlib', 'papermill', 'IPython'}"
    script = f"import sys, xcs_core.cli; print(*{heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script]).split() == []


@pytest.mark.slow
def test_reproduce_gives_each_notebook_its_parameters_in_this_interpreter(
    bundled, tmp_path, monkeypatch, caplog
):
    stranger = tmp_path / "jupyter/kernels/python3"
    stranger.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other"}
    (stranger / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    Path("my maze.txt").write_text("TTTT\nT.FT\nTTTT\n")
    cache = "cache=os.environ['XCS_CORE_CACHE']"
    write_notebook(
        bundled / "01_first.ipynb",
        f"judge('M1', seen=repr((runs, 'own' in dir())), {cache})",
    )
    write_notebook(
        Path("mine {a}.ipynb"),
        "seen = slips, own, size, os.path.exists(maze), sys.executable",
        f"judge('S1', seen=repr(seen), {cache}); print(own)",
        parameters="slips = None\nown = 'a=b'\nsize = 0\nmaze = None",
    )
    text = '<script>"μ" \\n {x}\n'
    values = {
        "runs": "1e1",
        "slips": "0.1,0.2",
        "own": text,
        "size": "3",
        "maze": "my maze.txt",
    }
    arguments = ["reproduce", "01", "mine {a}.ipynb", "--out", "out {a}", "--html"]
    for name, value in values.items():
        arguments += ["-p", name, value]

    assert main(arguments) == 0

    mine, first = read_table("out {a}/claims.csv")
    assert first["seen"] == "(10, False)"
    assert mine["seen"] == repr(([0.1, 0.2], text, 3, True, sys.executable))
    assert first["cache"] == mine["cache"]
    assert not Path(first["cache"]).exists()
    assert "unknown parameter" not in caplog.text
    assert '&lt;script&gt;"μ"' in Path("out {a}/mine {a}.html").read_text("utf-8")


@pytest.mark.slow
def test_reproduce_carries_on_and_counts_only_notebooks_that_finished(bundled, capsys):
    write_notebook(bundled / "00_dies.ipynb", "judge('S7')", "os._exit(1)")
    write_notebook(bundled / "00_exits.ipynb", "judge('S6')", "sys.exit(0)", "1")
    hang = ("judge('S8')", "time.sleep(60)")
    write_notebook(bundled / "00_blocks.ipynb", *hang)
    write_notebook(bundled / "01_first.ipynb", "judge('S9')", "1 / 0")

    bundle.NAMES[:0] = "00_blocks", "00_dies", "00_exits"
    assert reproduce("--timeout 3") == 1

    printed, errors = capsys.readouterr()
    assert "00_dies failed. DeadKernelError" in errors
    assert "00_exits failed. In [4]: SystemExit: 0" in errors
    assert "00_blocks failed. A cell took more than 3 s" in errors
    assert "01_first failed. In [4]: ZeroDivisionError" in errors
    assert "1 of 5 ran to the end" in printed
    assert read_table("out/claims.csv", "claim") == [("S1",)]
    assert b"ZeroDivisionError" in contents("out")["01_first.unfinished.ipynb"]
    assert list(contents("out/figures")) == ["S1.png"]
    assert not Path("out/verdicts").exists()


@pytest.mark.slow
def test_an_error_that_is_meant_is_no_failure_and_hides_no_other(capsys):
    write_notebook(Path("meant.ipynb"), "1 / 0  # meant", "judge('S1')")
    write_notebook(Path("both.ipynb"), "1 / 0  # meant", "[][0]", "judge('S2')")
    write_notebook(Path("magic.ipynb"), "%no_such_magic", "judge('S3')")
    assert reproduce("meant.ipynb both.ipynb magic.ipynb") == 1

    errors = capsys.readouterr().err
    assert "Failed: both, magic" in errors
    assert "both failed. In [4]: IndexError" in errors
    assert "magic failed. In [3]: UsageError: Line magic function `%no_such" in errors
    assert read_table("out/claims.csv", "claim") == [("S1",)]
    cells = nbformat.read("out/meant.ipynb", 4).cells
    assert [cell.get("execution_count") for cell in cells] == [1, 2, 3, 4]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_the_kernel_and_keeps_what_has_finished(ending, tmp_path):
    ending = signal.Signals[ending]
    (tmp_path / "scratch").mkdir()
    write_notebook(Path("long.ipynb"), "judge('S1', runs=1)")
    assert reproduce("long.ipynb") == 0
    write_notebook(Path("short.ipynb"), "judge('S2')")
    announce = "pathlib.Path('a').write_text(str(os.getpid())); os.rename('a', 'pid')"
    write_notebook(Path("long.ipynb"), f"judge('S1'); {announce}; time.sleep(60)")
    with subprocess.Popen(
        [*COMMAND, "reproduce", "short.ipynb", "long.ipynb", "--out", "out"],
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
        stderr=subprocess.PIPE,
        text=True,
        # Background jobs ignore the signal.
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as process:
        while not Path("pid").exists() and process.poll() is None:
            time.sleep(0.05)
        before = contents("out")
        process.send_signal(ending)
        _, errors = process.communicate(timeout=60)

    # The kernel shares stderr, and on rare occasions libzmq aborts as it is stopped.
    ours = [line for line in errors.splitlines() if line and "signaler.cpp" not in line]
    assert (process.returncode, ours) == (130, ["xcs-core: interrupted."])
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
    assert read_table("out/claims.csv", "claim", "runs") == [("S1", "1"), ("S2", "")]
    assert not list(Path("scratch").iterdir())
    assert contents("out") == before | {"long.unfinished.ipynb": mock.ANY}


@pytest.mark.usefixtures("no_kernel")
def test_a_users_notebook_finds_what_the_one_before_it_wrote(bundled):
    reads = "judge('S2', seen=pathlib.Path('out/figures/M1.png').read_text())"
    write_notebook(bundled / "mine.ipynb", reads)
    assert reproduce("01 bundle/mine.ipynb") == 0
    assert read_table("out/claims.csv", "seen")[0] == ("{'runs': 30}",)


@pytest.mark.slow
def test_a_refreshed_notebook_is_bare_and_strict_nbval_guards_its_numbers(tmp_path):
    cells = ("import ipywidgets; ipywidgets.Button()", "print(6 * 7)", "print(7 * 8)")
    path = write_notebook(tmp_path / "shown.ipynb", *cells)
    refresh(path, str(tmp_path))
    text = path.read_text("utf-8")
    for word in ("papermill", "iopub", "model_id", "widget-state"):
        assert word not in text

    path.write_text(text.replace('"56\\n"', '"57\\n"'), "utf-8")
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", path]
    report = subprocess.run(nbval, capture_output=True, text=True, timeout=120).stdout
    assert "FAILED shown.ipynb::Cell 4" in report
    assert "1 failed, 4 passed" in report
