"""From runs to verdicts."""

import numpy as np
import pytest
from scipy import stats

import xcs_core as xc
from xcs_core.replication import measures
from xcs_core.replication.claims import Claim
from xcs_core.replication.claims_1999 import STRIPS, strip_maze
from xcs_core.replication.experiments import Experiments
from xcs_core.replication.open_choices import CLAIMS, READINGS
from xcs_core.replication.papers import PAPERS
from xcs_core.replication.statistics import BEATS, EQUALS, FAILS, OPTIMAL, Part, measure


def part(rule, low, high, runs=30):
    return Part("", rule, (low + high) / 2, low, high, runs, 0.0)


@pytest.mark.parametrize(
    ("rule", "low", "high", "verdict"),
    [
        (OPTIMAL, 1.0, 1.05, "replicated"),
        (OPTIMAL, 1.05, 1.1, "inconclusive"),
        (OPTIMAL, 1.051, 1.1, "not replicated"),
        (FAILS, 1.25, 2.0, "inconclusive"),
        (FAILS, 1.0, 1.25, "not replicated"),
        (BEATS, 0.9, 1.0, "inconclusive"),
        (BEATS, 1.0, 1.0, "not replicated"),
        (EQUALS, 0.95, 1.05, "replicated"),
        (EQUALS, 0.9, 1.1, "inconclusive"),
        (EQUALS, 0.8, 0.94, "not replicated"),
        (OPTIMAL, np.nan, np.nan, "inconclusive"),
    ],
)
def test_the_whole_interval_decides(rule, low, high, verdict):
    assert part(rule, low, high).verdict == verdict
    assert part(rule, low, high, runs=4).verdict == "inconclusive"


def test_a_claim_takes_its_worst_part_unless_it_cannot_be_judged():
    good, unsure, bad = part(BEATS, 0, 0.5), part(BEATS, 0, 2), part(BEATS, 2, 3)

    def verdict(parts, reconstructed=False, slip=None):
        study = Experiments(PAPERS[1999], "lanzi1999", requests={"slip": slip})
        study.given("slip", 0.5)
        return Claim("X", "", "", lambda _: iter(parts), reconstructed).judge(study)[0]

    assert [verdict(parts) for parts in ([good], [good, unsure], [bad, unsure, good])] == [
        "replicated",
        "inconclusive",
        "not replicated",
    ]
    assert verdict([bad], reconstructed=True) == "not testable"
    assert (verdict([good], slip=0.3), verdict([good], slip=0.5)) == ("not applicable", "replicated")


@pytest.mark.parametrize("paired", [False, True])
def test_the_bootstrap_agrees_with_scipys(paired):
    draw = np.random.default_rng(1)
    top = draw.gamma(4, size=30)
    bottom = top + draw.gamma(1, size=30)
    ours = measure("", BEATS, np.divide, top, bottom, seed=0, paired=paired)
    theirs = stats.bootstrap(
        (top, bottom),
        lambda a, b, axis: a.mean(axis) / b.mean(axis),
        paired=paired,
        method="percentile",
        random_state=draw,
    )
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), rel=0.02)
    assert ours.value == top.mean() / bottom.mean()


def test_windows_count_tests_and_find_where_exploration_stops():
    study = Experiments(
        PAPERS[1998], "lanzi1998", runs=1, requests={"problems": 1300, "final_tests": 250, "max_steps": 30}
    )
    before, (m14,) = CLAIMS[1998]["M9"].judge(study)[1][0], CLAIMS[1998]["M14"].judge(study)[1]
    (result,) = study.finished.values()
    tests = result.to_frame().query("phase == 'test'")
    exploring, after = (
        tests.query("problem < 1300").steps.tail(500),
        tests.query("1300 <= problem < 1400").steps,
    )
    assert before.value == pytest.approx(exploring.mean() / (39 / 9))
    assert (m14.capped, m14.to_optimum) == (before.capped, before.to_optimum)
    assert m14.value == pytest.approx(exploring.mean() / after.mean())


def test_measures_of_an_optimal_policy():
    result = xc.run(xc.QLearning(), xc.load_maze("maze4"), runs=1, record_steps=400)
    assert not measures.lacks_optimal_move(result).any()
    assert measures.detours(result) == pytest.approx(0)
    assert measures.move_shares(result, [(1, 5)]).E[0] == 1
    assert measures.rules_needed(result.agent()) == 26
    assert measures.missing_moves(result) == measures.generality(result) == 0


@pytest.mark.parametrize(("strip", "cells"), list(zip(STRIPS, (3, 3, 5, 6), strict=True)))
def test_the_strips(strip, cells):
    assert np.count_nonzero(strip_maze(0.5, strip).slips) == cells


@pytest.mark.parametrize(("year", "exploration_rate"), [(1999, 1), (1998, 0.3)])
def test_a_papers_preset_keeps_what_the_paper_states(year, exploration_rate):
    stated = {"beta": 0.2, "gamma": 0.71, "ga_threshold": 25, "error_threshold": 10, "crossover_rate": 0.8}
    stated |= {
        "mutation_rate": 0.01,
        "phi": 0.5,
        "noise_beta": 0.05,
        "accuracy": "exponential",
        "covering": "empty",
    }
    preset = vars(xc.XCS.preset(PAPERS[year].preset))
    assert preset == preset | stated | {
        "exploration_rate": exploration_rate,
        "register": "rules",
        "write_on_change": False,
    }
    assert all(preset[name] in readings for name, readings in READINGS[year].items() if " " not in name)
