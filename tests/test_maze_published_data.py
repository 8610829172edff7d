"""Other people's maze files and action values, from the folder XCS_OUTSIDE_DATA."""

import ast
import csv
import os
import re
from pathlib import Path

import nbformat
import pytest

from xcs_core.files import NOTEBOOKS
from xcs_core.mazes import action_values, load_maze, optimal_steps

FOLDER = os.environ.get("XCS_OUTSIDE_DATA", "")
pytestmark = pytest.mark.skipif(not FOLDER, reason="XCS_OUTSIDE_DATA is not set")


@pytest.mark.parametrize("name", ["woods1", "maze4", "maze5"])
def test_action_values_match_lanzis_tables(name):
    maze = load_maze(name)
    values = action_values(maze, discount=0.7)
    computed = {
        (maze.sensors(cell), f"{move:03b}"): value
        for cell in maze.cells
        for move, value in enumerate(values[maze.index(cell)])
    }
    with Path(FOLDER, "q-tables", f"{name}.csv").open(newline="") as file:
        published = {
            (row["condition"], row["action"]): float(row["prediction"])
            for row in csv.DictReader(file)
        }
    assert computed == pytest.approx(published, abs=1e-4)


@pytest.mark.filterwarnings("ignore::xcs_core.mazes.SkippedLinesWarning")
def test_every_file_loads_as_the_maze_it_is_named_after():
    paths = [
        path
        for path in Path(FOLDER, "maze-files").glob("*-*")
        if "woods2" not in path.name
    ]
    assert paths
    for path in paths:
        maze, bundled = load_maze(path), load_maze(path.stem.partition("-")[2])
        # Not the rows, since in one file the top wall serves as the bottom one too.
        assert maze.inputs.tolist() == bundled.inputs.tolist(), path.name
        assert maze.next_cell.tolist() == bundled.next_cell.tolist(), path.name


@pytest.mark.parametrize("slip", [0, 0.25, 0.5])
def test_woods2_is_woods1_with_three_bit_sensors(slip):
    woods2 = load_maze(Path(FOLDER, "maze-files", "lanzi-woods2.map"), slip)
    assert (woods2.input_bits, len(woods2.cells)) == (24, 288)
    assert optimal_steps(woods2) == pytest.approx(
        optimal_steps(load_maze("woods1", slip))
    )


def test_the_benchmarks_mazes_are_the_bundled_ones():
    paths = list(Path(FOLDER, "benchmark").glob("*.txt"))
    assert len(paths) == 13
    for path in paths:
        assert load_maze(path).rows == load_maze(path.stem).rows, path.name


def test_the_benchmarks_figures_are_quoted_rightly_and_its_optima_are_ours():
    with Path(FOLDER, "benchmark", "published-best.csv").open(newline="") as file:
        rows = {row["maze"]: row for row in csv.DictReader(file)}
    cells = nbformat.read(NOTEBOOKS / "14_benchmark.ipynb", 4).cells
    code = "\n".join(cell.source for cell in cells)
    quoted = ast.literal_eval(re.search("PUBLISHED = ({.*?})", code, re.DOTALL)[1])
    assert rows.keys() == quoted.keys()
    for name, row in rows.items():
        assert quoted[name] == (float(row["best_no_slip"]), float(row["best_slip_025"]))
        assert optimal_steps(load_maze(name)) == pytest.approx(
            float(row["exact_optimum"]), abs=5e-5
        )
