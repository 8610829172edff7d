"""Values arrive as they were meant, or not at all."""

import subprocess
import sys

import nbformat
import numpy as np
import pytest
from jupyter_client.manager import run_kernel

from xcs_core.notebook.parameters import convert

DEFAULTS = "seed = 0\nruns = 30  # n = 30\nslips = None\nown = 1"
READ = """
from xcs_core.notebook import check_parameters
check_parameters(globals(), "seed", "runs", "slips")
print(dict(seed=seed, runs=runs, slips=slips))
"""


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("seed", str(2**63 - 1), 2**63 - 1),
        ("runs", np.int64(3), 3),
        ("problems", "1e4", 10_000),
        ("problems", 1e4, 10_000),
        ("final_tests", 0, 0),
        ("population_size", "None", None),
        ("slip", "1e-3", 0.001),
        ("slip", 1, 1.0),
        ("exploration_rate", None, None),
        ("slips", "0,0.25, 0.5", (0.0, 0.25, 0.5)),
        ("slips", "[0,1]", (0.0, 1.0)),
        ("slips", ["1e-3", 0.5], (0.001, 0.5)),
        ("slips", 0.3, (0.3,)),
        ("memory_sizes", "1,2,3", (1, 2, 3)),
        ("memory_sizes", "0,1", (0, 1)),
        ("memory_sizes", "[1,2]", (1, 2)),
        ("memory_sizes", range(2), (0, 1)),
        ("recompute", "true", True),
        ("specify", "false", False),
        ("specify", 0, False),
        ("learner", "xcs_mu", "xcs_mu"),
        ("maze", "maze4", "maze4"),
        ("own", "1,2", "1,2"),
    ],
)
def test_a_value_arrives_as_meant(name, given, meant):
    # repr tells 1 from 1.0 and True
    assert repr(convert(name, given)) == repr(meant)


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("seed", -1, "seed must be a whole number"),
        ("seed", None, "seed must be a whole number"),
        ("runs", 0, "runs must be a whole number"),
        ("runs", 2.5, "runs must be a whole number"),
        ("runs", True, "runs must be a whole number"),
        ("problems", "1,000", "problems must be a whole number"),
        ("problems", "inf", "problems must be a whole number"),
        ("memory_bits", 9, "from 0 to 8"),
        ("slip", "0,5", "write 0.5"),
        ("slip", "nan", "from 0 to 1"),
        ("slip", 50, "from 0 to 1"),
        ("slips", "0,1", "ambiguous"),
        ("slips", "0,1 0,5", "Each of slips"),
        ("memory_sizes", "[]", "at least one"),
        ("memory_sizes", "1,1", "none twice"),
        ("recompute", "maybe", "true or false"),
        ("learner", "xcsmu", "Did you mean 'xcs_mu'"),
        ("maze", "maze44", "maze4"),
        ("maze", ["maze4"], "name of a bundled maze"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(name, given, message):
    with pytest.raises(ValueError, match=message):
        convert(name, given)


def papermill(folder, *arguments, defaults=DEFAULTS, read=READ):
    cells = [
        nbformat.v4.new_code_cell(defaults, metadata={"tags": ["parameters"]}),
        nbformat.v4.new_code_cell(read),
        nbformat.v4.new_code_cell("open('computed', 'w').close()"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}),
        folder / "in.ipynb",
    )
    command = [
        sys.executable,
        "-m",
        "papermill",
        "in.ipynb",
        "out.ipynb",
        "--log-output",
        *arguments,
    ]
    return subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=120
    )


@pytest.mark.slow
def test_plain_papermill_stops_at_a_misspelt_name_before_computing(tmp_path):
    finished = papermill(tmp_path, "-p", "rnus", "10")
    assert finished.returncode != 0
    assert "no parameter 'rnus'. Did you mean 'runs'?" in finished.stderr
    assert not (tmp_path / "computed").exists()


@pytest.mark.slow
def test_plain_papermill_may_set_declared_names_the_users_own_and_its_own(tmp_path):
    arguments = [
        "-p",
        "runs",
        "1e1",
        "-p",
        "slips",
        "0.1,0.2",
        "-p",
        "own",
        "2",
        "--inject-paths",
    ]
    finished = papermill(tmp_path, *arguments, defaults=f"# Parameters\n{DEFAULTS}")
    assert finished.returncode == 0, finished.stderr
    assert "{'seed': 0, 'runs': 10, 'slips': (0.1, 0.2)}" in finished.stderr


@pytest.mark.slow
def test_none_from_papermill_is_the_value_in_the_notebooks_own_cell(tmp_path):
    read = """import xcs_core as xc
xc.notebook.check_parameters(globals(), "slip", "slips")
print([slip, slips])"""
    defaults = "slip = 0.5  # a remark\nslips = None"
    finished = papermill(tmp_path, "-p", "slip", "None", defaults=defaults, read=read)
    assert "[0.5, None]" in finished.stderr


@pytest.mark.slow
def test_cells_run_by_hand_are_not_taken_for_papermills():
    with run_kernel() as client:
        for cell in (DEFAULTS, "# Parameters\nscratch = 1", READ):
            reply = client.execute_interactive(cell, allow_stdin=True, timeout=60)
            assert reply["content"]["status"] == "ok"
