"""Our mazes as a Gymnasium environment."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import xcs_core as xc
from xcs_core.mazes import optimal_moves

gymnasium = pytest.importorskip("gymnasium")
NAME = "xcs_core.gym:XCSMaze-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("maze", ["woods1", xc.Maze(("OQF", "..G"))])
def test_it_passes_gymnasiums_checker(maze):
    from gymnasium.utils.env_checker import check_env

    environment = gymnasium.make(NAME, maze=maze, slip=0.5, render_mode="rgb_array")
    check_env(environment.unwrapped)
    assert environment.unwrapped.maze.slips[0] == 0.5


def test_a_step_by_hand():
    environment = gymnasium.make(
        NAME, maze=xc.Maze(("TTTT", "T.FT", "TTTT")), render_mode="ansi"
    )
    sensed, _ = environment.reset(seed=0)
    assert "".join(map(str, sensed)) == "1010111010101010"
    assert environment.step(0)[1:] == (0, False, False, {"cell": (1, 1)})
    assert environment.render() == "TTTT\nTAFT\nTTTT"
    with pytest.raises(ValueError, match="0 to 7"):
        environment.step(8)
    assert environment.step(2)[1:] == (1000, True, False, {"cell": (1, 2)})


@pytest.mark.parametrize(
    ("model", "chances"), [("turn", [0.6, 0.2, 0.2]), ("uniform", [0.65, *[0.05] * 7])]
)
def test_moves_end_where_the_solver_has_them(model, chances):
    field = xc.Maze(("F....", *["....."] * 4)).with_slip(0.4, model=model)
    environment = gymnasium.make(NAME, maze=field).unwrapped
    environment.reset(seed=0)
    ends = Counter()
    for _ in range(4000):
        environment.reset(options={"start": (3, 3)})
        ends[environment.step(0)[4]["cell"]] += 1
    assert ends.most_common(1)[0][0] == (2, 3)
    assert chisquare(sorted(ends.values()), 4000 * np.sort(chances)).pvalue > 0.001

    maze = xc.load_maze("maze4").with_slip(0.4, model=model)
    environment, best, steps = (
        gymnasium.make(NAME, maze=maze),
        optimal_moves(maze).argmax(axis=1),
        [],
    )
    for problem in range(2000):
        info, fed, count = environment.reset(seed=None if problem else 0)[1], False, 0
        while not fed:
            *_, fed, _, info = environment.step(best[maze.index(info["cell"])])
            count += 1
        steps.append(count)
    assert np.mean(steps) == pytest.approx(
        xc.optimal_steps(maze), abs=3.5 * np.std(steps) / np.sqrt(2000)
    )
