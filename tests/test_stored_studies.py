"""A stored table serves only the study, the arguments and the engine that made it."""

import ast
import json
import random
from collections import UserList
from contextlib import suppress
from dataclasses import fields

import pandas as pd
import pytest

import xcs_core as xc
from studies import findings
from xcs_core.files import DATA, NOTEBOOKS
from xcs_core.notebook import studies
from xcs_core.notebook.show import of_results
from xcs_core.replication import probes
from xcs_core.replication.fingerprints import design_fingerprint
from xcs_core.tasks import parts

from .cells import code_of, run_cell

STUDY = '''
GAIN = 2
UNREAD = 3
LEARNER = xc.XCS(beta=0.1)
MAZE = xc.load_maze("woods1", slip=0.1)
LONG = np.arange(5000)

class Mine(xc.CompiledXCS):
    strength = 4

    def accuracy(self, rule):
        return GAIN

    @staticmethod
    def aside():
        return 5

VARIANT = Mine(strength=6)

def helper(depth=7):
    return helper(depth - 1) if depth else LONG

def unused():
    return 8

def study(sizes, runs):
    """Its docstring."""
    calls.append(runs)  # its comment
    _ = [(LEARNER, MAZE, VARIANT, helper()) for _ in sizes]
    return pd.DataFrame({"label": ["0101", "=1", "NA"], "x": [1 / 3, 1e-300, None]})
'''


class Calls(UserList):
    def __reduce_ex__(self, _):
        return Calls, ()  # so that counting is no edit


def defined(old="", new=""):
    assert not old or STUDY.count(old) == 1
    names = {"__name__": "__main__", "xc": xc, "pd": pd, "calls": Calls()}
    run_cell(f"import numpy as np\n{STUDY.replace(old, new)}", names)
    return names["study"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("its comment", "another"),
        ("Its docstring", "Another"),
        ("sizes, runs)", "sizes: list,\n    runs) -> object"),
        ('"label"', "'label'"),
        ("UNREAD = 3", "UNREAD = 0"),
        ("return 8", "return 0"),
    ],
)
def test_an_edit_that_changes_no_design_keeps_the_table(old, new):
    assert design_fingerprint(defined(old, new)) == design_fingerprint(defined())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1 / 3", "1 / 4"),
        ("GAIN = 2", "GAIN = 2.5"),
        ("beta=0.1", "beta=0.3"),
        ("slip=0.1", "slip=0.2"),
        ("np.arange(5000)", "np.arange(5000) * (np.arange(5000) != 2500)"),
        ("strength=6", "strength=0"),
        ("return GAIN", "return -GAIN"),
        ("return 5", "return 0"),
        ("xc.CompiledXCS", "xc.PlainXCS"),
        ("depth=7", "depth=0"),
        ("depth - 1", "depth // 2"),
    ],
)
def test_an_edit_to_anything_that_the_study_reads_changes_its_design(old, new):
    assert design_fingerprint(defined(old, new)) != design_fingerprint(defined())


def test_a_study_runs_only_when_its_table_would_differ(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XCS_CORE_OUTPUT", ".")
    study = defined()
    calls = study.__globals__["calls"]
    computed = xc.notebook.stored_study(study, [1], runs=1)
    pd.testing.assert_frame_equal(
        xc.notebook.stored_study(study, [1], runs=1), computed, check_exact=True
    )
    assert calls == [1]
    xc.notebook.stored_study(study, [1], runs=2)
    xc.notebook.stored_study(study, [2], runs=1)
    xc.notebook.stored_study(study, [1], runs=1, recompute=True)
    assert calls == [1, 2, 1, 1]

    engine = probes.engine_fingerprints()
    without_gymnasium = {"mazes": engine["mazes"]}
    monkeypatch.setattr(studies, "engine_fingerprints", lambda: without_gymnasium)
    xc.notebook.stored_study(study, [1], runs=2)
    assert len(calls) == 4
    monkeypatch.setattr(studies, "engine_fingerprints", lambda: engine | {"tasks": ""})
    xc.notebook.stored_study(study, [1], runs=2)
    assert len(calls) == 5


def test_a_mistake_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XCS_CORE_OUTPUT", ".")
    with pytest.raises(TypeError, match="takes a function, not 'longer_runs'"):
        xc.notebook.stored_study("longer_runs", 0, 30)
    with pytest.raises(TypeError, match="A study's result must be"):
        xc.notebook.stored_study(defined("return pd.DataFrame(", "return ("), [], 1)
    xc.notebook.stored_study(defined(), [], 1)
    (path,) = tmp_path.glob("data/study-*.json")
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(ValueError, match=f"{path.name} is not a stored study"):
        xc.notebook.stored_study(defined(), [], 1)


def test_the_engines_fingerprint_tries_every_reading_of_every_choice():
    for field in fields(xc.XCS):
        if isinstance(field.default, bool | str):
            tried = {getattr(each, field.name) for each in probes.LEARNERS}
            assert tried == set(field.metadata["allowed"] or (False, True)), field.name


def test_an_edit_to_the_code_of_tasks_changes_the_fingerprint(monkeypatch):
    usual, ranges = probes.engine_fingerprints(), parts._ranges
    monkeypatch.setattr(
        parts,
        "_ranges",
        lambda space: [(low - 1, count + 1) for low, count in ranges(space)],
    )
    edited = probes.engine_fingerprints.__wrapped__()
    assert edited["mazes"] == usual["mazes"]
    assert edited["tasks"] != usual["tasks"]


def test_the_stored_tables_are_those_that_the_notebooks_read():
    assert set(DATA.glob("*.json")) == findings.stored_files()
    for path in findings.stored_files():
        assert json.loads(path.read_bytes())["engine"] == probes.engine_fingerprints()


def one_of_each(argument, chance):
    """A study's cases are its lists and dicts."""
    if isinstance(argument, dict):
        return dict([chance.choice(list(argument.items()))])
    return [chance.choice(argument)] if isinstance(argument, list) else argument


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::xcs_core.mazes.DistantFoodWarning")
@pytest.mark.parametrize(
    "notebook", sorted({name for name, _ in findings.shown(studies.STUDY_TYPE)})
)
def test_sampled_rows_of_each_stored_study_recompute(notebook, monkeypatch):
    chance = random.Random(1)
    checked = []

    def rows_of(table):
        return table.astype(object).where(table.notna(), None).to_numpy().tolist()

    def check(study, *arguments, recompute, **keywords):
        stored = studies.stored_study(study, *arguments, **keywords)
        with monkeypatch.context() as allowed:
            allowed.setattr(xc, "run", run)
            sampled = [one_of_each(each, chance) for each in arguments]
            table = study(*sampled, **dict.fromkeys(keywords, 1))
        checked.append((rows_of(table[list(stored)]), rows_of(stored)))
        return stored

    run = xc.run
    monkeypatch.setattr(xc, "run", None)
    monkeypatch.setattr(xc.notebook, "stored_study", check)
    names = {"__name__": "__main__"}
    for cell in code_of(NOTEBOOKS / notebook):
        for statement in map(ast.unparse, ast.parse(cell).body):
            if not any(live in statement for live in ("xc.show", "plt.", ".run(runs")):
                with suppress(Exception):  # of what follows from a live experiment
                    run_cell(statement, names)
    shown = [name for name, _ in findings.shown(studies.STUDY_TYPE)]
    assert len(checked) == shown.count(notebook)
    for computed, stored in checked:
        assert computed
        assert [row for row in computed if row not in stored] == []


@pytest.fixture(scope="module")
def swept():
    learners = {"XCS": xc.XCS(), "Q-learning": xc.QLearning()}
    grid = {"maze": ["woods1", "maze7"], "slip": [0.2]}
    schedule = xc.Schedule(problems=10)
    return xc.sweep(learners, xc.load_maze("woods1"), schedule, grid=grid, runs=1)


def test_a_sweeps_lower_bound_is_not_called_the_optimum(swept, monkeypatch):
    figures = []
    monkeypatch.setattr(
        of_results, "show_figure", lambda _, figure, *rest: figures.append(figure)
    )
    xc.show.variants("name", "title", swept)
    assert [axes.get_xlabel() for axes in figures[0].axes] == [
        "final steps ÷ exact optimum",
        "final steps ÷ lower bound",
    ]


@pytest.mark.filterwarnings("error")
def test_a_study_that_leaves_out_a_combination_has_a_blank_cell(swept, monkeypatch):
    tables = []
    monkeypatch.setattr(of_results, "show_table", tables.append)
    for _ in range(5):  # Python's comparison of NaN changes once it has warmed up
        xc.show.variants("name", "title", swept[:-1])
    assert (tables[-1] == "").sum(axis="columns").tolist() == [0, 1]
