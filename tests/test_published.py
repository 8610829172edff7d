"""What is published agrees with what is computed: the scorecard, the docs' examples, the stored tables."""

import json
import random
import re
from dataclasses import fields

import nbformat
import pandas as pd
import pytest

import xcs_core as xc
from studies import make_tables, scorecard
from xcs_core.notebook import studies
from xcs_core.notebook.parameters import READERS, assigned_names
from xcs_core.replication import stored
from xcs_core.replication.fingerprint import probes
from xcs_core.replication.open_choices import OPEN_CHOICES
from xcs_core.replication.papers import CLAIMS
from xcs_core.replication.parts import SCORED
from xcs_core.replication.scores import NotStored, job_of
from xcs_core.settings import changes

NOTEBOOKS = sorted((scorecard.ROOT / "notebooks").glob("*.ipynb"))
PAGES = [scorecard.ROOT / "README.md", *sorted((scorecard.ROOT / "docs").glob("*.md"))]


def test_the_scorecard_is_that_of_the_committed_notebooks():
    for path, content in scorecard.generated().items():
        found = path.read_text("utf-8").encode() if path.suffix == ".md" else path.read_bytes()
        assert found == content, f"{path.name} is out of date: python -m studies.scorecard"


def test_every_claim_is_published_on_seed_0_and_checked_on_other_seeds():
    records = scorecard.records()
    assert records.keys() == CLAIMS.keys()
    for name, each in records.items():
        assert (each["seed"], each["runs"]) == (0, 100 if name == "M13" else 30)
        assert None not in (each["fragile"], each["departure_fragile"])
        assert "not applicable" not in (each["verdict"], each["departure_verdict"])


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
    assert all(f"{name}=" in following.source for name in names)
    assert all(cell.execution_count for cell in rest)
    assert not any(output.get("name") == "stderr" for cell in rest for output in cell.outputs)


@pytest.mark.parametrize(
    "path", [each for each in NOTEBOOKS if "01" < each.name < "10"], ids=lambda p: p.stem
)
@pytest.mark.slow
def test_each_cell_of_a_papers_notebook_runs_with_only_the_import_and_the_parameters(path):
    parameters, _, *cells = (each.source for each in nbformat.read(path, 4).cells if each.cell_type == "code")
    for cell in cells:
        names = {"xc": xc}
        exec(f"{parameters}\nruns, problems, final_tests, slips = 1, 16, 4, [0.1]", names)
        exec(cell, names)


def test_editing_a_cells_learner_changes_its_figure_and_its_verdict(tmp_path, monkeypatch):
    cells = nbformat.read(scorecard.ROOT / "notebooks/03_xcsmu_global.ipynb", 4).cells
    parameters, experiment = cells[1].source, next(each.source for each in cells if '"S11"' in each.source)
    for folder, change in (("usual", ""), ("edited", ", noise_beta=0")):
        monkeypatch.setenv("XCS_CORE_OUTPUT", str(tmp_path / folder))
        edited = experiment.replace("estimate_noise=True", f"estimate_noise=True{change}")
        exec(f"{parameters}\nruns = 2\n{edited}", {"xc": xc})
    usual, edited = (
        json.loads((each / "verdicts/S11.json").read_bytes())
        for each in (tmp_path / "usual", tmp_path / "edited")
    )
    assert (usual["verdict"], edited["verdict"]) == ("inconclusive", "not applicable")
    assert edited["differences"] == "XCSμ: noise_beta is 0.0, not 0.05"
    assert usual["values"] != edited["values"]
    assert len({each.read_bytes() for each in tmp_path.glob("*/figures/1999-fig09.png")}) == 2


def test_every_preset_is_a_finalist_of_its_search():
    for preset, choices in OPEN_CHOICES.items():
        finalists = pd.read_csv(scorecard.ROOT / f"studies/results/{preset}.csv").query("stage == 'final'")
        readings = {name: getattr(xc.XCS.preset(preset), name) for name in choices}
        assert readings in finalists[list(choices)].to_dict("records")


def test_the_docs_give_the_presets_that_version_1_0_saved():
    names = {}
    exec(
        re.search(
            r"```python\n(.*?)```", (scorecard.ROOT / "docs/settings.md").read_text("utf-8"), re.DOTALL
        )[1],
        names,
    )
    for preset in ("lanzi1999", "lanzi1999_departure", "lanzi1998", "slippery"):
        saved = xc.load_result(scorecard.ROOT / f"tests/data/saved_by_1_0/{preset}.xcs").learner
        assert changes(saved, names[preset]).keys() <= {
            "population_size",
            "estimate_noise",
            "memory_bits",
            "specify",
        }


def test_links_lead_somewhere():
    for path in (*PAGES, *NOTEBOOKS):
        for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/variants.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (scorecard.ROOT / page).read_text("utf-8"), re.DOTALL):
        if "dask" not in example:
            exec(example, names)
    assert isinstance(names["result"], xc.Result)


@pytest.mark.parametrize("name", make_tables.TABLES)
def test_a_stored_study_has_the_rows_of_todays_settings_and_no_others(name):
    scores = stored.stored_scores(may_compute=False)
    make_tables.TABLES[name](scores)
    rows = stored.stored_rows().query("study == @name")
    assert scores.used.keys() == set(zip(rows["experiment"], rows["measure"], strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("name", make_tables.TABLES)
def test_sampled_scores_recompute_from_their_recorded_settings(name):
    rows = stored.stored_rows().query("study == @name and measure == @SCORED.steps.name")
    for row in random.Random(1).sample(rows.to_dict("records"), 3):
        job = job_of(row["experiment"])
        result = xc.run(job.learner, job.maze, job.schedule, 2, job.seed)
        assert [f"{steps:.7g}" for steps in SCORED.mean(result)] == row["values"].split()[:2]


def test_stored_scores_serve_neither_other_settings_nor_another_engine(monkeypatch):
    arguments = {"name": "slip_sweep", "seed": 0, "runs": 1, "slips": [0.1]}
    shown = []
    monkeypatch.setattr(studies, "show_markdown", shown.append)
    table = studies.wide_study(**arguments)
    studies.wide_study(**arguments, problems=20)
    monkeypatch.setattr(stored, "engine_fingerprint", lambda: "edited")
    assert studies.wide_study(**arguments).equals(table)
    assert [text.split()[0] for text in shown] == ["*Read", "*Computed", "*The", "*Computed"]
    with pytest.raises(NotStored):
        make_tables.other_seeds("lanzi1999", stored.stored_scores(may_compute=False))


def test_the_engines_fingerprint_tries_every_reading_of_every_choice():
    learners = [job.learner for job in probes() if isinstance(job.learner, xc.XCS)]
    for field in fields(xc.XCS):
        if isinstance(field.default, bool | str):
            readings = set(field.metadata["allowed"] or (False, True))
            assert {getattr(each, field.name) for each in learners} == readings, field.name


def test_a_wide_studys_lower_bound_is_not_called_the_optimum(monkeypatch):
    figures = []
    monkeypatch.setattr(
        "xcs_core.notebook.charts.show_figure", lambda _, figure, *rest: figures.append(figure)
    )
    table = studies.wide_study("benchmark", 0, 1).query("maze == 'Maze7' and slip > 0")
    xc.show.variants("name", "title", table)
    assert figures[0].axes[0].get_xlabel() == "final steps ÷ lower bound"
