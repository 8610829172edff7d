"""What is published agrees with what is computed: pages, examples, verdicts."""

import json
import random
import re
from dataclasses import fields

import nbformat
import pandas as pd
import pytest

import xcs_core as xc
from studies import findings, scorecard, verdicts
from studies.search_preset import FINAL_SEED
from studies.topics import SETTINGS_BY_TOPIC
from xcs_core.notebook.parameters import READERS, assigned_names
from xcs_core.notebook.setups import CODE
from xcs_core.notebook.show.of_claims import VERDICT_TYPE
from xcs_core.replication import CLAIMS
from xcs_core.replication.choices import OPEN_CHOICES
from xcs_core.replication.published import published, stored_runs
from xcs_core.replication.readings import PRESETS

from .cells import code_of, run_cell

NOTEBOOKS = sorted((scorecard.ROOT / "notebooks").glob("*.ipynb"))
PAGES = [scorecard.ROOT / "README.md", *sorted((scorecard.ROOT / "docs").glob("*.md"))]


def test_the_scorecard_is_that_of_the_committed_notebooks():
    for path, content in scorecard.generated().items():
        found = (
            path.read_text("utf-8").encode()
            if path.suffix == ".md"
            else path.read_bytes()
        )
        assert found == content, (
            f"{path.name} is out of date: python -m studies.scorecard"
        )


def test_a_notebook_judges_every_claim_beside_its_published_verdict():
    records = {each["claim"]: each for _, each in findings.shown(VERDICT_TYPE)}
    assert records.keys() == CLAIMS.keys()
    for name, each in records.items():
        official = published(CLAIMS[name])
        assert (official.runs, official.verdict) == (1000, each["published_verdict"])
        assert (each["seed"], each["preset"]) == (0, official.preset)
        assert each["verdict"] != "not applicable"


@pytest.mark.slow
@pytest.mark.parametrize("name", verdicts.READINGS)
def test_a_sampled_run_of_each_published_experiment_recomputes(name):
    stored = stored_runs(name)
    chance = random.Random(1)
    found = {}
    for key in verdicts.experiments(name):
        run = chance.randrange(len(stored))
        found |= {
            heading: (f"{value:.7g}", f"{stored[heading][run]:.7g}")
            for heading, (value,) in verdicts.scores(name, key, [run]).items()
        }
    assert found.keys() == set(stored)
    assert {name: pair for name, pair in found.items() if pair[0] != pair[1]} == {}


def test_the_published_runs_begin_with_those_that_a_notebook_makes():
    result = xc.claim("S11").run(runs=3)["XCSμ"]
    stored = stored_runs("lanzi1999_v3")["S11 | XCSμ | steps, last 500 tests"]
    assert stored[:3].tolist() == pytest.approx(result.final_steps())


def test_every_figure_of_both_papers_is_there():
    titles = [
        (name, "".join(output["data"]["text/plain"]))
        for name, output in findings.outputs()
        if "image/png" in output.get("data", {})
    ]
    numbers = [
        (name < "06", int(match[1]))
        for name, title in titles
        if (match := re.match(r"Figure (\d+)", title))
    ]
    assert sorted(numbers) == [(False, n) for n in range(1, 12)] + [
        (True, n) for n in range(1, 15)
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_has_run_and_checks_every_parameter(path):
    parameters, following, *rest = (
        cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"
    )
    names = assigned_names(parameters.source)
    assert parameters.metadata.tags == ["parameters"]
    assert {"seed", "runs"} <= set(names) <= READERS.keys()
    assert all(f'"{name}"' in following.source for name in names)
    assert all(cell.execution_count for cell in rest)
    assert not any(
        output.get("name") == "stderr" for cell in rest for output in cell.outputs
    )


def results_in(names):
    for name, value in names.items():
        if isinstance(value, xc.Result):
            yield value
        elif isinstance(value, dict) and name != "__builtins__":
            yield from results_in(value)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_code_that_a_panel_shows_takes_no_name_of_a_notebook(path):
    taken = set(assigned_names(CODE))
    assert len(taken) == 4
    for cell in nbformat.read(path, 4).cells:
        assert not taken & set(re.findall(r"\w+", cell.source))


@pytest.mark.parametrize(
    "path",
    [each for each in NOTEBOOKS if "01" < each.name < "10"],
    ids=lambda p: p.stem,
)
@pytest.mark.slow
def test_a_papers_notebook_runs_at_the_smallest_size_and_its_sliders_run_alone(path):
    parameters, _, *cells = code_of(path)
    names = {"xc": xc, "__name__": "__main__"}
    for cell in (
        parameters,
        "runs, problems, final_tests, slips = 1, 16, 4, [0.1]",
        *cells,
    ):
        run_cell(cell, {} if "Panel(" in cell else names)
    lengths = {len(result.to_frame()) for result in results_in(names)}
    assert 4 <= max(lengths) <= 20  # one run, of the problems that were asked for


@pytest.mark.slow
def test_the_study_of_variants_gives_no_p_value_on_two_runs(capsys):
    path = scorecard.ROOT / "notebooks/15_your_own_variant.ipynb"
    parameters, _, *cells = code_of(path)
    names = {"xc": xc}
    for cell in (parameters, "runs, problems = 2, 40", *cells):
        exec(cell, names)
    assert "need five runs, and there are 2" in capsys.readouterr().out
    assert names["summary"]["p_value"].isna().all()


def test_a_learners_name_is_text_in_the_latex_table(capsys):
    path = scorecard.ROOT / "notebooks/15_your_own_variant.ipynb"
    row = dict.fromkeys(("steps", "capped", "ratio", "p_value"), 1.0)
    rows = [{"maze": "Woods1", "learner": each, **row} for each in ("a_b & 5%", "μ λ")]
    exec(code_of(path)[-1], {"icy": pd.DataFrame(rows)})
    latex = capsys.readouterr().out
    assert r"Woods1 & a\_b \& 5\% & 1.0000" in latex
    assert r"Woods1 & $\mu$ $\lambda$ & 1.0000" in latex
    assert "Ratio & $p$" in latex


def test_editing_a_cells_learner_changes_its_figure_and_its_verdict(
    tmp_path, monkeypatch
):
    cells = nbformat.read(scorecard.ROOT / "notebooks/03_xcsmu_global.ipynb", 4).cells
    parameters, experiment = (
        cells[1].source,
        next(each.source for each in cells if '"S11"' in each.source),
    )
    for folder, change in (("usual", ""), ("edited", ", noise_beta=0")):
        monkeypatch.setenv("XCS_CORE_OUTPUT", str(tmp_path / folder))
        edited = experiment.replace(
            "estimate_noise=True", f"estimate_noise=True{change}"
        )
        exec(f"{parameters}\nruns = 2\n{edited}", {"xc": xc})
    usual, edited = (
        json.loads((each / "verdicts/S11.json").read_bytes())
        for each in (tmp_path / "usual", tmp_path / "edited")
    )
    assert (usual["verdict"], edited["verdict"]) == ("inconclusive", "not applicable")
    assert edited["differences"] == "XCSμ: noise_beta is 0.0, not 0.05"
    assert usual["values"] != edited["values"]
    assert (
        len({each.read_bytes() for each in tmp_path.glob("*/figures/1999-fig09.png")})
        == 2
    )


@pytest.mark.parametrize("year", PRESETS)
def test_a_papers_preset_went_through_the_final_of_its_search(year):
    judged = pd.read_csv(scorecard.ROOT / f"studies/results/search_{year}.csv")
    finalists = judged.query(f"seed == {FINAL_SEED} and not behind")
    learner = vars(xc.XCS.preset(PRESETS[year]))
    choices = {name: learner[name] for name in OPEN_CHOICES[year]}
    assert choices in finalists[list(choices)].to_dict("records")


def test_links_lead_somewhere():
    for path in (*PAGES, *NOTEBOOKS):
        for target in re.findall(
            r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text("utf-8")
        ):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["README.md", "docs/library.md", "docs/variants.md", "docs/tasks.md"]
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (scorecard.ROOT / page).read_text("utf-8"), re.DOTALL
    ):
        if "dask" not in example:
            exec(example, names)
    assert isinstance(names["result"], xc.Result)


def test_the_docs_list_every_setting_once():
    listed = " ".join(SETTINGS_BY_TOPIC.values()).split()
    assert sorted(listed) == sorted(each.name for each in fields(xc.XCS))
