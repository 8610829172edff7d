"""The sliders, through their callbacks; and users' text in pages and files."""

import os
import subprocess
import sys
import threading
from html import unescape
from types import SimpleNamespace

import pytest
from ipywidgets.widgets import widget as widget_module

import xcs_core as xc
from xcs_core.notebook import Panel, Playground, displaying
from xcs_core.notebook.parameters import READERS, convert
from xcs_core.notebook.playground import _TYPED, LEARNERS, OWN_MAZE
from xcs_core.notebook.setups import Setup
from xcs_core.notebook.show.of_anything import markdown_table

COMPARE = {"XCSμ": {"estimate_noise": True}, "Q-learning": None}


@pytest.fixture(autouse=True)
def no_typed_mazes():
    _TYPED.clear()


@pytest.fixture
def blank_pictures(monkeypatch):
    """Drawing takes most of a small panel's time, and other tests look at pictures."""
    for module in ("panels", "playground"):
        monkeypatch.setattr(f"xcs_core.notebook.{module}.as_png", lambda _: b"")


def panel(**controls):
    return Panel(
        COMPARE,
        **{
            "preset": ["lanzi1999"],
            "maze": ["woods1", "maze4"],
            "slip": 0.0,
            "problems": 100,
        }
        | controls,
    )


def move(sliders, **values):
    for name, value in values.items():
        sliders.controls[name].value = value
    sliders.wait()


def results_of_its_code(some_panel):
    names = {}
    exec(some_panel.setup().code(), names)
    return names["panel_results"]


@pytest.mark.parametrize("chart", ["steps", "error"])
def test_a_panel_computes_when_touched_and_prints_code_that_gives_the_same(chart):
    sliders = panel(
        chart=chart,
        slippery_cells=[(0, 0), (1, 1)],
        mutation=["free", "niche"],
        noise_beta=0.05,
    )
    assert not sliders.results
    move(sliders, mutation="niche")
    picture = bytes(sliders.picture.value)
    move(sliders, slip=0.1 + 0.2)
    assert picture.startswith(b"\x89PNG")
    assert picture != bytes(sliders.picture.value)
    assert sliders.results["XCSμ"].learner == xc.XCS.preset(
        "lanzi1999", estimate_noise=True, mutation="niche", population_size=400
    )
    assert sorted(sliders.results["XCSμ"].maze.slips)[-3:] == [0, 0.3, 0.3]
    assert results_of_its_code(sliders) == sliders.results


@pytest.mark.usefixtures("blank_pictures")
def test_an_error_appears_in_the_panel_and_goes_away():
    sliders = panel(preset=["xcslib"], memory_bits=0)
    move(sliders, memory_bits=6)
    assert "needs 6,561 classifiers" in sliders.status.value
    assert "covering='empty'" not in unescape(sliders.status.value)
    assert (sliders.numbers.value, sliders.picture.layout.display) == ("", "none")
    move(sliders, memory_bits=1)
    assert (sliders.status.value, sliders.picture.layout.display) == ("Done.", None)


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_playground_shows_every_learner(learner):
    playground = Playground(
        "woods101", "xcs" if learner != "xcs" else "xcsm", problems=200
    )
    move(playground, learner=convert("learner", learner))
    assert playground.status.value == "Done."
    (result,) = playground.results.values()
    assert result.learner.memory_bits == {
        "xcsm": 1,
        "aliased": 8,
        "xcsm_lambda": 3,
    }.get(learner, 0)
    assert results_of_its_code(playground) == playground.results
    assert result.population().condition[0] in playground.rules.value
    playground.start.value = (3, 1)
    playground.step.value = 1
    assert result.maze.sensors((3, 1)) in playground.step_details.value


@pytest.mark.usefixtures("blank_pictures")
def test_a_typo_clears_the_walk_and_mending_it_brings_back_its_start():
    playground = Playground("woods1", "q_learning", problems=20)
    playground.grid.value = "TTTTTT\nT...FT\nTTTTTT"
    playground.wait()
    playground.start.value = (1, 1)
    assert playground.step.max >= 3
    playground.grid.value = "TTTTTT\nT..XFT\nTTTTTT"
    playground.wait()
    assert (playground.start.options, playground.step.max) == ((), 1)
    assert playground.walk.layout.display == "none"
    assert not playground.step_details.value
    playground.grid.value = "TTTTTT\nT...FT\nTTTTTT"
    playground.wait()
    assert playground.start.value == (1, 1)
    assert "This walk" in playground.step_details.value


def test_the_playground_takes_a_file_or_a_typed_grid_and_keeps_text_as_text(tmp_path):
    (tmp_path / "mine.txt").write_text("#####\n#..F#\n#####\n")
    playground = Playground(str(tmp_path / "mine.txt"), problems=50)
    assert playground.controls["maze"].value == OWN_MAZE
    assert playground.setup().maze().rows == ("TTTTT", "T..FT", "TTTTT")
    playground.grid.value = "TTTT\nT<FT\nTTTT"
    playground.wait()
    assert "legend" not in playground.status.value
    assert "&lt;" in playground.status.value
    assert not playground.results
    playground.grid.value = 'My <script> "maze" isn\'t big\n\nTTTT\nT.FT\nTTTT'
    playground.wait()
    assert playground.status.value.startswith("Done. ")
    assert "<script>" not in playground.status.value + playground.code.value
    with pytest.warns(UserWarning, match="maze"):
        assert results_of_its_code(playground) == playground.results


@pytest.fixture
def full_runs(monkeypatch):
    """The slips for which a whole run was begun, and an event that the first sets."""
    begun = []
    event = threading.Event()
    total_problems = Setup.total_problems

    def noted(setup):
        begun.append(setup.slip)
        event.set()
        return total_problems(setup)

    monkeypatch.setattr(Setup, "total_problems", noted)
    return begun, event


def test_a_change_cancels_the_run_and_only_the_last_values_are_computed(full_runs):
    sliders, (begun, event) = panel(problems=3_000_000, runs=30), full_runs
    sliders.controls["slip"].value = 0.1
    assert event.wait(300)
    move(sliders, slip=0.2, runs=1, problems=100)
    assert begun[-1] == 0.2
    assert sliders.results["XCSμ"].schedule.problems == 100
    assert sliders.progress.value == 1
    assert {"slip 0.2", "problems 100", "runs 1"} <= set(
        " ".join(sliders._caption().split()).split(", ")
    )


def test_stop_ends_the_run_and_leaves_no_picture(full_runs):
    sliders, (_, event) = panel(problems=3_000_000, runs=30), full_runs
    sliders.controls["slip"].value = 0.1
    assert event.wait(300)
    sliders.stop()
    sliders.wait()
    assert (sliders.status.value, sliders.results, sliders.picture.layout.display) == (
        "Stopped.",
        {},
        "none",
    )


@pytest.mark.usefixtures("blank_pictures")
def test_a_cell_that_runs_again_frees_its_earlier_panel(monkeypatch):
    def run_cell(cell, some_panel):
        request = {"metadata": {"cellId": cell}, "msg_id": object()}
        kernel = SimpleNamespace(get_parent=lambda: request)
        monkeypatch.setattr(displaying, "running_kernel", lambda: kernel)
        some_panel._ipython_display_()
        some_panel.refresh()
        return len(widget_module._instances)

    elsewhere = panel(problems=2)
    run_cell("other", elsewhere)
    run_cell("other", elsewhere)
    threads = set(threading.enumerate())
    counts = {run_cell("this", panel(problems=2)) for _ in range(3)}
    assert len(counts) == 1
    assert elsewhere.status.comm is not None
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()


@pytest.mark.usefixtures("blank_pictures")
def test_any_error_is_named_and_clears_the_picture(monkeypatch):
    def out_of_memory(*_, **__):
        raise MemoryError

    sliders = panel()
    sliders.refresh()
    monkeypatch.setattr(Setup, "run", out_of_memory)
    move(sliders, slip=0.1)
    assert "MemoryError" in sliders.status.value
    assert (sliders.numbers.value, sliders.picture.layout.display) == ("", "none")


@pytest.mark.usefixtures("blank_pictures")
def test_the_playground_depends_on_its_controls_and_not_on_their_order():
    one, other = (
        Playground("Woods1", problems=20),
        Playground("maze7", "aliased", problems=20),
    )
    assert one.setup().learner("XCSμ").population_size == 400
    move(one, memory_bits=2, learner="xcsm", maze="maze7")
    move(other, learner="xcsm", memory_bits=2)
    assert one.setup() == other.setup()
    assert one.results["XCSM"].learner.memory_bits == 2


@pytest.mark.usefixtures("blank_pictures")
def test_a_typed_maze_survives_a_bundled_one_and_a_lost_walk_says_so():
    playground = Playground("woods14", "q_learning", problems=1)
    playground.grid.value = corridor = "T" * 40 + "\nTF" + "." * 38
    move(playground, maze="woods1")
    assert playground.grid.value == str(xc.load_maze("woods1"))
    move(playground, maze=OWN_MAZE, problems=4)
    assert playground.grid.value == corridor
    playground.start.value = (1, 38)
    assert "gives up after 30 steps" in playground.step_details.value


def test_a_mazes_name_stays_text_in_figures_tables_and_csv(tmp_path, monkeypatch):
    monkeypatch.setenv("XCS_CORE_OUTPUT", str(tmp_path))
    xc.show.mazes(
        "mine", "A maze", xc.Maze.from_text("TTTT\nT.FT\nTTTT", name=r"=1+1 $\broken$")
    )
    assert {path.name for path in (tmp_path / "figures").iterdir()} == {
        "mine.png",
        "mine.pdf",
        "mine.csv",
    }
    assert "\n'=1+1" in (tmp_path / "figures" / "mine.csv").read_text("utf-8")
    assert markdown_table([{"maze": "<b>|*a*\n[x]"}]).endswith(
        r"| &lt;b>\|\*a\* \[x\] |"
    )


@pytest.mark.usefixtures("blank_pictures")
def test_typed_mazes_outlast_an_edit_of_a_bundled_one_and_their_panel():
    playground = Playground("woods1", "q_learning", problems=1)
    playground.grid.value = first = "TTTT\nT.FT\nTTTT"
    move(playground, maze="maze4")
    playground.grid.value = second = playground.grid.value.replace(".", "T", 1)
    playground.wait()
    again = Playground("woods1", "q_learning", problems=1)
    for name, grid in ((OWN_MAZE, first), (f"{OWN_MAZE} 2", second)):
        move(again, maze=name)
        assert again.grid.value == grid


@pytest.mark.usefixtures("blank_pictures")
def test_a_slider_follows_the_learner_until_it_is_moved_and_after_it_is_moved_back():
    playground = Playground("maze7", "xcsm", problems=20)
    bits = playground.controls["memory_bits"]
    for values, expected in (
        ({"learner": "xcsm_lambda"}, 3),
        ({"memory_bits": 2, "learner": "xcsm"}, 2),
    ):
        move(playground, **values)
        assert (
            bits.value
            == next(iter(playground.results.values())).learner.memory_bits
            == expected
        )
    move(playground, memory_bits=1, learner="aliased")
    assert bits.value == 8


def test_noise_has_sliders_and_the_pasted_code_spares_the_notebooks_parameters():
    sliders = panel(sensors=0.0, reward=0, irrelevant_bits=2)
    move(sliders, sensors=0.05)
    assert sliders.results["XCSμ"].maze.noise == (0.05, 0, 2)
    names = {}
    exec(sliders.setup().code(), names)
    assert names["panel_results"] == sliders.results
    assert not names.keys() & READERS.keys()


@pytest.mark.usefixtures("blank_pictures")
def test_a_learners_name_agrees_with_its_bits():
    playground = Playground("maze7", "xcsm", problems=20, memory_bits=2)
    for values, name, bits in (
        ({"learner": "xcs"}, "XCS", 0),
        ({"memory_bits": 1}, "XCS with memory", 1),
    ):
        move(playground, **values)
        assert playground.results[name].learner.memory_bits == bits


STOP_WHILE_COMPILING = """
import time
from xcs_core.notebook import Panel, panels

sliders = Panel({"XCS": {}}, preset=["xcslib"], maze=["woods1"], problems=20)
sliders.controls["seed"].value = 1
time.sleep(1)
assert sliders.status.value == panels.LOADING and not panels.is_compiled()
sliders.stop()
assert sliders.status.value == "Stopped." and not panels.is_compiled()
sliders.wait()
assert sliders.status.value == "Stopped." and not sliders.results
sliders.refresh()
assert sliders.results
"""


@pytest.mark.slow
def test_stop_answers_while_the_engine_first_compiles(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", STOP_WHILE_COMPILING]
    subprocess.run(command, env=environment, check=True)
