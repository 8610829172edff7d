"""The xcslib preset against measured runs of Lanzi's xcslib 1.3, 20 seeds a setting."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import xcs_core as xc

# (maze, slip): the median of the runs' last 500 tests, and mean macroclassifiers.
XCSLIB = {
    ("maze4", 0.0): (3.519, 355.95),
    ("maze4", 0.25): (4.430, 698.95),
    ("maze4", 0.5): (18.103, 486.90),
    ("woods1", 0.0): (1.710, 102.35),
    ("woods1", 0.25): (2.416, 207.40),
    ("woods1", 0.5): (6.492, 227.30),
}


def ours(maze, slip):
    learner = xc.XCS.preset("xcslib", population_size=400 if maze == "woods1" else 1600)
    result = xc.run(
        learner, xc.load_maze(maze, slip=slip), xc.Schedule.preset("xcslib"), runs=20
    )
    return np.median(result.final_steps()), np.mean(
        [len(result.population(run)) for run in range(20)]
    )


@pytest.mark.parametrize("maze", ["woods1", "maze4"])
@pytest.mark.parametrize("slip", [0.0, 0.25])
def test_we_agree_where_xcslib_learns(maze, slip):
    steps, rules = ours(maze, slip)
    assert steps == pytest.approx(XCSLIB[maze, slip][0], rel=0.07)
    assert rules == pytest.approx(XCSLIB[maze, slip][1], rel=0.2)


@pytest.mark.parametrize("maze", ["woods1", "maze4"])
def test_we_fail_where_xcslib_fails(maze):
    steps, _ = ours(maze, 0.5)
    assert steps > 1.8 * xc.optimal_steps(xc.load_maze(maze, slip=0.5))
    assert 0.5 < steps / XCSLIB[maze, 0.5][0] < 2


@pytest.mark.skipif(
    "XCS_OUTSIDE_DATA" not in os.environ, reason="XCS_OUTSIDE_DATA is not set"
)
def test_the_figures_above_are_those_of_the_runs():
    runs = pd.read_csv(
        Path(os.environ["XCS_OUTSIDE_DATA"]) / "xcslib-runs.csv"
    ).groupby(["maze", "slip"])
    for setting, group in runs:
        assert XCSLIB[setting] == pytest.approx(
            (group.last_500.median(), group.macroclassifiers.mean())
        )
