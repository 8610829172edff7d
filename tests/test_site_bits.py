"""Every live panel gives the library's bits, and Python that gives them too."""

import ast
import json
import random
from urllib.parse import urlencode

import numpy as np
import pytest
from ipywidgets import Checkbox, Dropdown

from xcs_core.mazes import yardstick
from xcs_core.notebook import Panel

from .browsing import NEEDS_THE_SITE, ROOT, finished, open_page, page_of, visit

pytestmark = NEEDS_THE_SITE

# Only these decide how long a case takes, so most cases hold them down.
BRIEF = {"problems": 500, "runs": 1}


def panel_cells():
    """Each is named by its notebook's number and its place among that one's panels."""
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(each["source"]) for each in cells if "outputs" in each]
        panels = [source for source in sources if "notebook.Panel(" in source]
        for place, source in enumerate(panels):
            yield path.name[:2], place, source


CELLS = {(number, place): source for number, place, source in panel_cells()}


@pytest.fixture(scope="module")
def page():
    with open_page() as page:
        yield page


@pytest.fixture(autouse=True)
def controls_start_no_run(monkeypatch):
    monkeypatch.setattr(Panel, "_touched", lambda *_: None)


def panel_in_jupyter(number, place):
    *before, last = map(ast.unparse, ast.parse(CELLS[number, place]).body)
    names = {}
    exec("\n".join(before), names)
    return eval(last, names)


def positions(widget):
    if isinstance(widget, Dropdown):
        options = widget.options
        return list(options.values() if isinstance(options, dict) else options)
    if isinstance(widget, Checkbox):
        return [False, True]
    values = np.arange(widget.min, widget.max + widget.step / 2, widget.step)
    return values.round(10).tolist()


def as_in_a_link(widget):
    if isinstance(widget, Checkbox):
        return "on" if widget.value else "off"
    return widget.label if isinstance(widget, Dropdown) else widget.value


def check(page, number, place, values):
    panel = panel_in_jupyter(number, place)
    for name, value in values.items():
        panel.controls[name].value = value
    prefix = f"{place + 1}." if place else ""
    link = {prefix + name: as_in_a_link(each) for name, each in panel.controls.items()}
    visit(page, page_of(number), ending=f"?{urlencode(link)}#panel-{place + 1}")
    results = panel.setup().run()
    box = finished(page, place)

    assert not box.locator(".complaint").is_visible()
    in_browser = [
        (run["steps"], run["mean_error"]) for run in page.evaluate("window.runs")
    ]
    assert sorted(in_browser) == sorted(logs_of(results)), link
    check_table(box, results)
    names = {}
    exec(box.locator(".python").text_content(), names)
    assert logs_of(names["panel_results"]) == logs_of(results)


def logs_of(results):
    return [
        (
            log.problems["steps"].tolist(),
            np.nan_to_num(log.problems["mean_error"]).tolist(),
        )
        for result in results.values()
        for log in result._logs
    ]


def check_table(box, results):
    rows = box.locator("tbody tr").all()
    for row, (label, result) in zip(rows, results.items(), strict=True):
        name, best = yardstick(result.maze)
        steps = result.final_steps().mean()
        assert row.locator("th").text_content() == label
        for heading, expected in {
            "final steps": steps,
            f"÷ {name}": steps / best,
        }.items():
            shown = row.locator(f"[data-label='{heading}'] data")
            assert float(shown.get_attribute("value")) == pytest.approx(expected, 1e-12)
            is_bound = result._final_mean("capped").any()
            assert shown.text_content().startswith("≥") == is_bound


@pytest.mark.parametrize(("number", "place"), CELLS)
@pytest.mark.parametrize("setting", ["lowest", "highest", "random"])
def test_a_panel_gives_the_librarys_bits(page, number, place, setting):
    chance = random.Random(f"{number} {place}")
    choose = {
        "lowest": lambda values: values[0],
        "highest": lambda values: values[-1],
        "random": chance.choice,
    }[setting]
    controls = panel_in_jupyter(number, place).controls
    values = {name: choose(positions(each)) for name, each in controls.items()}
    check(page, number, place, values | BRIEF)


@pytest.mark.parametrize(
    ("number", "values"),
    [
        ("00", {"problems": 50_000, "runs": 1}),
        ("00", {"problems": 500, "runs": 30, "seed": 99}),
        ("03", {"runs": 1}),  # long enough to collapse
        ("09", {"problems": 0, "runs": 2}),
    ],
)
def test_so_does_the_longest_run_the_last_run_and_one_of_tests_alone(
    page, number, values
):
    check(page, number, 0, values)
