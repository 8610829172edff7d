"""The lab's checks accept its solutions, and explain the usual mistakes."""

import io
import re
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path
from unittest import mock

import nbformat
import pytest

from .cells import run_cell

pytestmark = pytest.mark.slow
CELLS = nbformat.read(Path(__file__).parent.parent / "notebooks/17_lab.ipynb", 4).cells
MISTAKES = {
    "check(one_update, 840, 112)": "112, is not right yet. You measured",
    "check(one_update, 840, ...)": "Still missing: error.",
    "check(one_update, '840', 120)": "It should be a number.",
    "check(matching, lambda condition, sensed: condition == sensed)": "'####'",
    "check(matching, lambda c, s: all(a in (b, '#', '0') for a, b in zip(c, s)))": (
        "('00', '01') gives True, and should give False"
    ),
    "check(matching, lambda c, s: all(c[i] in (s[i], '#') for i in range(16)))": (
        "('1010', '1010') raises IndexError"
    ),
    "check(matching, lambda c, s: matches(c[:4], s[:4]))": "gives True, and should",
    "check(voting, lambda p, f: sum(p) / len(p))": "should give 950. Weight each",
    "check(voting, lambda p, f: np.dot(p, f) / len(p))": "and not by their number",
    "check(voting, lambda p, f: round(vote(p, f)))": "Do not round",
    "check(voting, lambda p, f: sum(a * b for a, b in zip(p, f)))": "Divide by the sum",
    "check(voting, lambda p, f: (p[0] * f[0] + p[1] * f[1]) / (f[0] + f[1]))": (
        "gives 450.0, and should give 360. There may be any number"
    ),
    "check(voting, lambda p, f: print(950))": "Is a return missing?",
    "check(general_rule, 1)": "a text of 16 symbols",
    "check(general_rule, '########1#######')": "also matches",
    "check(general_rule, '########11######')": "There is one with more",
    "check(error_floor, 855, 290)": "mean distance",
    "check(experiment, lambda maze: mu)": "gives a learner, and should",
    "check(experiment, lambda maze: plain)": "still runs XCS",
    "check(experiment, lambda maze: xc.run(mu, maze, schedule, 1))": "has runs=1, and",
    "check(experiment, lambda maze: xc.run(mu, icy, schedule, runs))": (
        "runs in Woods1 at slip 0.5, and not in Woods1 at slip 0."
    ),
    "check(experiment, lambda maze: xc.run(mu, maze, xc.Schedule(problems=9), runs))": (
        "has problems=9, and should have 6000"
    ),
    "check(experiment, lambda maze: xcs.replace(mu=True))": (
        "no setting 'mu'. Search the page of settings for XCSμ or XCSM.\n"
    ),
    "check(memory, lambda bits: run_xcsm(1))": "has memory_bits=1, and should have 0",
    "check(memory, lambda bits: run_xcsm(0))": "has memory_bits=0, and should have 1",
    "check(aliasing, ['...F...'])": "one text in quotes",
    "check(aliasing, '....F')": "(1, 2) and (1, 3) look alike",
    "check(aliasing, '..F')": "No two cells",
    "check(aliasing, '...')": "no food",
}
# For a part of exercise 8's solution, what a student may write in its place.
WRONG_UPDATES = [
    (
        "payoff - rule.prediction",
        "1000 - rule.prediction",
        "800 to 791. Yours goes to 820",
    ),
    ("payoff - rule.prediction", "payoff - 800", "300 to 370. Yours goes to 320"),
    ("payoff - rule.prediction", "200", "800 to 791. Yours goes to 820"),
    ("(payoff - rule", "abs(payoff - rule", "800 to 791. Yours goes to 809"),
    ("self.least_rate)", "0.02)", "with least_rate 0.6"),
    ("1 / rule.experience", "0.1", "update number 1000"),
    ("1 / rule.experience", "min(rate, 0.2, 1 / rule.experience)", "update number 2,"),
]


@pytest.fixture(scope="module")
def solved():
    """The names after every solution has run, and what each solution printed."""
    names, printed = {}, {}
    for cell, following in pairwise(CELLS):
        if "exercise" in cell.metadata.get("tags", []):
            solution = re.search(r"```python\n(.*?)```", following.source, re.DOTALL)[1]
            printed[solution] = output_of(solution, names)
        elif cell.cell_type == "code":
            run_cell(cell.source, names)
    names["mu"] = names["xcs"].replace(estimate_noise=True)
    return names, printed


def output_of(code, names):
    with redirect_stdout(io.StringIO()) as output:
        run_cell(code, names)
    return output.getvalue()


def test_the_solutions_are_right_and_the_blanks_are_not(solved):
    _, printed = solved
    assert [each.splitlines()[-1] for each in printed.values()] == ["Right."] * 9
    assert not any("Right." in str(cell.get("outputs")) for cell in CELLS)


def test_the_walks_that_are_drawn_show_what_the_bit_means(solved):
    names, _ = solved
    with mock.patch.object(names["xc"].show, "walks") as walks:
        output_of("check(memory, run_xcsm)", names)
    _, _, agent, *starts = walks.call_args.args
    left, right = (agent.walk(each) for each in starts)
    assert len(left) == len(right) == 4
    assert left["register"][2] != right["register"][2]


@pytest.mark.parametrize(("mistake", "words"), MISTAKES.items())
def test_a_mistake_is_explained(solved, mistake, words):
    names, _ = solved
    assert words in output_of(mistake, names)


@pytest.mark.parametrize(("right", "wrong", "words"), WRONG_UPDATES)
def test_a_wrong_update_gets_a_counter_example(solved, right, wrong, words):
    names, printed = solved
    (solution,) = (each for each in printed if "Patient" in each)
    assert words in output_of(solution.replace(right, wrong), names)


@pytest.mark.parametrize(
    ("name", "prediction", "error"),
    [("one_update", 840, 120), ("error_floor", 855, 145)],
)
def test_a_wrong_number_is_not_given_the_right_one(solved, name, prediction, error):
    names, _ = solved
    for answers in ("1, 1", f"{prediction}, 1"):
        hint = output_of(f"check({name}, {answers})", names)
        assert "is not right yet" in hint
        assert not re.search(f"{prediction}|{error}", hint)
