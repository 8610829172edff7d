"""Cells from the notebooks and docs of version 1.0, which users have copies of."""

import json

import pytest

import xcs_core as xc
from xcs_core.notebook import Study, charts, maps, show_table, summaries
from xcs_core.replication import measures, wide
from xcs_core.replication.claims_1998 import exploitation_only, exploitation_runs
from xcs_core.replication.claims_1999 import strip_maze


@pytest.fixture(autouse=True)
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("XCS_CORE_OUTPUT", str(tmp_path))
    return tmp_path


def test_cells_of_the_slip_notebooks(out):
    study = Study(1999, seed=0, runs="2", slip=None, population_size=None, problems=40, recompute=False)
    maze = strip_maze(study.given("slip", 0.5), "row 3")
    results = study.both(
        lambda paper: {"XCSμ": paper.run(maze, estimate_noise=True), "Q": paper.q_learning(maze)}
    )
    charts.curves("1999-fig13", "Figure 13", results)
    study.verdicts("S13")
    show_table([{"μ": measures.noise_by_niche(results["all actions covered"]["XCSμ"])["mu"].mean()}])
    summaries.variants("sweep", "Sweep", study.table("slip_sweep", wide.slip_sweep(study, [0.1])))

    assert study.learner(xc.load_maze("woods1")).population_size == 400
    assert json.loads((out / "verdicts/S13.json").read_bytes())["departure_verdict"] == "not applicable"
    assert {path.stem for path in out.glob("figures/*.pdf")} == {"1999-fig13", "sweep"}


def test_cells_of_the_memory_notebooks(out):
    study = Study(1998, seed=0, runs=2, memory_bits=None, problems=40, final_tests=10, exploration_rate=None)
    maze = xc.load_maze("maze7")
    only_tests = exploitation_only(study.schedule(maze))
    greedy = study.run(
        maze, schedule=only_tests, runs=exploitation_runs(study.runs), memory_bits=1, record_steps=5
    )
    table = study.run_learner(wide.as_table(greedy.learner), maze)
    maps.vector_field("moves", "Moves", maze, {"XCS": greedy.recorded_steps()})
    maps.walk("walk", "A walk", table.agent(), (4, 3))
    charts.dots("dots", "Runs", charts.dot_rows(maze.name, "a table", "", table))

    assert [len(each) for each in greedy.test_steps()] == [10, 10]
    assert {path.stem for path in out.glob("figures/*.png")} == {"moves", "walk", "dots"}


def test_the_example_of_changing_an_equation(out):
    before = xc.run(xc.XCS.preset("lanzi1999"), xc.load_maze("woods1"), xc.Schedule(problems=40), runs=2)
    charts.curves("my-change", "ε0 or 0", {"before": before, "after": before})
    assert "after" in (out / "figures/my-change.csv").read_text("utf-8")
