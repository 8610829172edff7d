"""The slip that replaces a move by any of the eight."""

import pickle

import numpy as np
import pytest

import xcs_core as xc
from xcs_core.mazes import MOVES, OFFSETS, payoff_noise

from .bench import assert_frequencies

BESIDE_FOOD = xc.Maze(("TTTT", "T.FT", "TTTT"))


@pytest.mark.parametrize(("slip", "steps"), [(0.4, 1 / 0.65), (1, 8)])
def test_one_cell_by_hand(slip, steps):
    assert xc.optimal_steps(
        BESIDE_FOOD.with_slip(slip, model="uniform")
    ) == pytest.approx(steps)


def test_values_and_noise_by_hand():
    # Any move feeds one time in eight, and pays 1000 or ½ Q: Q = 125 + 7/16 Q.
    maze, value = BESIDE_FOOD.with_slip(1, model="uniform"), 2000 / 9
    assert xc.action_values(maze, 0.5) == pytest.approx(np.full((1, 8), value))
    assert payoff_noise(maze, 0.5)[0, 0] == pytest.approx(
        (1000 - value) / 8 + 7 / 8 * value / 2
    )


def test_the_optimum_agrees_with_plain_value_iteration():
    maze = xc.load_maze("maze4")
    maze = maze.with_slip(0.25, model="uniform").with_slip(1, [(3, 2), (3, 4)])
    steps, slips = np.zeros(len(maze.cells)), np.array(maze.slips)
    for _ in range(1000):
        after = np.append(steps, 0)[maze.next_cell]
        steps = 1 + (1 - slips) * after.min(axis=1) + slips * after.mean(axis=1)
    assert xc.optimal_steps(maze) == pytest.approx(steps.mean())


def test_the_engine_slips_as_the_solver_says():
    field = xc.Maze(("TTTTTT", "T...TT", "T...TT", "T...FT", "TTTTTT")).with_slip(
        0.4, [(2, 2)], "uniform"
    )
    north = [{"condition": "#" * 16, "action": "N"}]
    schedule = xc.Schedule(problems=0, final_tests=30_000, max_steps=2)
    steps = xc.run(
        xc.XCS(covering="empty"), field, schedule, 1, rules=north, record_steps=30_000
    ).recorded_steps()
    cells = steps[["row", "column"]].to_numpy().reshape(-1, 2, 2)
    offsets = cells[(cells[:, 0] == (2, 2)).all(axis=1), 1] - (2, 2)
    assert_frequencies(
        [OFFSETS.index(tuple(each)) for each in offsets],
        [0.65] + [0.05] * (len(MOVES) - 1),
    )


def test_the_model_stays_with_the_maze(tmp_path):
    maze = xc.load_maze("woods1").with_slip(0.2, model="uniform")
    assert maze != xc.load_maze("woods1", slip=0.2)
    assert (
        pickle.loads(pickle.dumps(maze)) == maze.with_slip(0.5).with_slip(0.2) == maze
    )
    assert "uniform slip 0.2" in repr(maze)
    result = xc.run(xc.QLearning(), maze, xc.Schedule(problems=10), runs=1)
    result.save(tmp_path / "saved")
    assert xc.load_result(tmp_path / "saved").maze == maze


def test_an_unknown_model_and_a_mixture_are_refused():
    with pytest.raises(ValueError, match="Did you mean 'uniform'"):
        BESIDE_FOOD.with_slip(0.1, model="unifrom")
    with pytest.raises(ValueError, match="one slip model"):
        xc.load_maze("woods1", slip=0.1).with_slip(0.5, [(0, 0)], "uniform")
