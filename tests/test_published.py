"""What is published agrees with what is computed: the scorecard, the docs' examples, the stored tables."""

import json
import random
import re

import nbformat
import pytest
from xcs_core.replication.experiments import Experiments
from xcs_core.replication.tables import Judging, fill_table, learner_of, read_table, stored_rows

import xcs_core as xc
from studies import make_tables, scorecard
from xcs_core.notebook.parameters import READERS, assigned_names
from xcs_core.replication import wide
from xcs_core.replication.open_choices import CLAIMS
from xcs_core.replication.papers import PAPERS

NOTEBOOKS = sorted((scorecard.ROOT / "notebooks").glob("*.ipynb"))
PAGES = [scorecard.ROOT / "README.md", *sorted((scorecard.ROOT / "docs").glob("*.md"))]
TABLES = make_tables.tables()
QUICK_CLAIMS = ("S3", "S9", "S11", "M4", "M5")


def test_the_scorecard_is_that_of_the_committed_notebooks():
    for path, content in scorecard.generated().items():
        found = path.read_text("utf-8").encode() if path.suffix == ".md" else path.read_bytes()
        assert found == content, f"{path.name} is out of date: python -m studies.scorecard"


def test_every_claim_is_published_on_seed_0_and_checked_on_other_seeds():
    records = scorecard.records()
    assert records.keys() == CLAIMS[1999].keys() | CLAIMS[1998].keys()
    assert {(each["seed"], each["runs"]) for each in records.values()} == {(0, 30)}
    assert all(each["fragile"] is not None for each in records.values())


def test_every_figure_of_both_papers_is_there():
    titles = [
        (name, "".join(data["text/plain"])) for name, data in scorecard.outputs() if "image/png" in data
    ]
    numbers = [
        (name < "06", int(match[1])) for name, title in titles if (match := re.match(r"Figure (\d+)", title))
    ]
    assert sorted(numbers) == [(False, n) for n in range(1, 12)] + [(True, n) for n in range(1, 15)]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_has_run_and_checks_every_parameter(path):
    parameters, following, *rest = (cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    names = assigned_names(parameters.source)
    assert parameters.metadata.tags == ["parameters"]
    assert {"seed", "runs"} <= set(names) <= READERS.keys()
    assert all(f"{name}={name}" in following.source for name in names)
    assert all(cell.execution_count for cell in rest)
    assert not any(output.get("name") == "stderr" for cell in rest for output in cell.outputs)


def test_stored_rows_are_not_used_for_other_settings():
    study = Experiments(PAPERS[1999], "lanzi1999", runs=6, requests={"problems": 20})
    for name, cells in (("scores", wide.open_choice_scores), ("verdicts", wide.open_choice_verdicts)):
        assert stored_rows(f"open_choice_{name}_1999", next(cells(study.varied(requests={}))))
        assert not stored_rows(f"open_choice_{name}_1999", next(cells(study)))


def test_links_lead_somewhere():
    for path in (*PAGES, *NOTEBOOKS):
        for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (scorecard.ROOT / page).read_text("utf-8"), re.DOTALL):
        if "dask" not in example:
            exec(example, names)
    assert isinstance(names["result"], xc.Result)


@pytest.mark.parametrize("name", TABLES)
def test_a_stored_table_has_the_rows_of_todays_settings_and_no_others(name):
    counts = [len(stored_rows(name, cell)) for cell in TABLES[name]()]
    assert min(counts) > 0
    assert sum(counts) == len(read_table(name))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in TABLES if "steps" in read_table(name)])
def test_sampled_scores_recompute_from_their_recorded_settings(name):
    for row in read_table(name).query("run < 2").sample(3, random_state=1).itertuples():
        settings = json.loads(row.settings)
        cells = [tuple(cell) for cell in settings["cells"]] if "cells" in settings else None
        maze = xc.load_maze(row.maze.lower()).with_slip(row.slip, cells=cells)
        result = xc.run(
            learner_of(row.settings), maze, xc.Schedule(**settings["schedule"]), row.run + 1, row.seed
        )
        assert result.final_steps()[row.run] == row.steps


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in TABLES if "verdict" in read_table(name)])
def test_a_sampled_verdict_recomputes(name):
    quick = [cell for cell in TABLES[name]() if isinstance(cell, Judging) and cell.claim.name in QUICK_CLAIMS]
    cell = random.Random(1).choice(quick)
    table, stored = fill_table(name, [cell], recompute=True)
    assert not stored
    assert table.to_dict("records") == stored_rows(name, cell)
