"""The exact solvers, against known optima, hand-worked values and brute force."""

import random
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from xcs_core.mazes import (
    FOOD,
    MOVES,
    Maze,
    OptimumUnavailable,
    action_values,
    aliased_cells,
    load_maze,
    look_alikes,
    lower_bound,
    optimal_moves,
    optimal_steps,
    payoff_noise,
    steps_to_food,
)

EAST, NORTH_EAST, WEST = (MOVES.index(move) for move in ("E", "NE", "W"))
CORRIDOR = Maze(("TTTTT", "T..FT", "TTTTT"))


@pytest.mark.parametrize(
    ("name", "shortest_path", "optimum"),
    [
        ("woods1", 27 / 16, 27 / 16),
        ("maze4", 91 / 26, 91 / 26),
        ("maze5", 166 / 36, 166 / 36),
        ("maze6", 187 / 36, 187 / 36),
        ("woods14", 9.5, 9.5),
        ("woods101", 27 / 10, 29 / 10),
        ("maze7", 37 / 9, 39 / 9),
        ("woods102", 72 / 26, 84 / 26),
        ("woods101.5", 56 / 20, 62 / 20),
        ("maze10", 82 / 18, 91 / 18),
    ],
)
def test_optima_without_slip(name, shortest_path, optimum):
    maze = load_maze(name)
    assert (lower_bound(maze), optimal_steps(maze)) == pytest.approx(
        (shortest_path, optimum)
    )


@pytest.mark.parametrize(
    ("slip", "woods1", "maze4"),
    [
        (0.1, 1.8446, 3.7995),
        (0.25, 2.1456, 4.3766),
        (0.35, 2.4108, 4.8871),
        (0.5, 2.9766, 5.9736),
    ],
)
def test_optima_under_slip(slip, woods1, maze4):
    optima = [optimal_steps(load_maze(name, slip)) for name in ("woods1", "maze4")]
    assert optima == pytest.approx([woods1, maze4], abs=5e-5)


def test_optimum_with_a_slippery_strip():
    strip = load_maze("maze4").with_slip(0.5, cells=[(3, 2), (3, 4), (3, 5)])
    assert optimal_steps(strip) == pytest.approx(3.8590, abs=5e-5)


@pytest.mark.parametrize(
    ("slip", "steps", "best"),
    [
        (0, 1, ["E"]),
        (0.5, 2, ["E"]),
        (2 / 3, 3, ["NE", "E", "SE"]),
        (1, 2, ["NE", "SE"]),
    ],
)
def test_a_corridor_by_hand(slip, steps, best):
    # East gets through with probability 1 − slip, and a diagonal with slip / 2.
    maze = CORRIDOR.with_slip(slip)
    assert steps_to_food(maze) == pytest.approx([2 * steps, steps])
    assert [MOVES[move] for move in np.flatnonzero(optimal_moves(maze)[0])] == best


def test_action_values_without_slip():
    values = action_values(CORRIDOR)
    assert values[1, [EAST, NORTH_EAST, WEST]] == pytest.approx([1000, 710, 504.1])
    assert not payoff_noise(CORRIDOR).any()


def test_action_values_and_noise_under_slip():
    # Next to food, V = ½ · 300 + ½ · ½ V = 200.
    # So the target is 300 if fed, and 100 if blocked.
    maze = CORRIDOR.with_slip(0.5)
    assert action_values(maze, 0.5, 300)[1, [EAST, NORTH_EAST]] == pytest.approx(
        [200, 150]
    )
    assert payoff_noise(maze, 0.5, 300)[1, [EAST, NORTH_EAST]] == pytest.approx(
        [100, 75]
    )


@pytest.mark.parametrize("slip", [0, 0.5])
def test_the_extreme_discounts(slip):
    maze = CORRIDOR.with_slip(slip)
    assert action_values(maze, discount=1) == pytest.approx(1000)
    assert action_values(maze, discount=0)[:, EAST] == pytest.approx(
        [0, 1000 * (1 - slip)]
    )
    with pytest.raises(ValueError, match="discount"):
        action_values(maze, discount=1.5)


def test_shared_results_cannot_be_changed():
    assert not steps_to_food(CORRIDOR).flags.writeable
    assert not optimal_moves(CORRIDOR).flags.writeable


def test_look_alikes_are_aliased_only_if_they_need_different_moves():
    assert look_alikes(load_maze("woods101")) == (((1, 2), (1, 4)), ((3, 1), (3, 5)))
    assert aliased_cells(load_maze("woods101")) == (((1, 2), (1, 4)),)
    assert aliased_cells(load_maze("maze7")) == (((3, 1), (3, 3)),)
    assert len(look_alikes(load_maze("woods102"))) == 6
    assert len(aliased_cells(load_maze("woods102"))) == 2


@pytest.mark.parametrize("slip", [0, 0.3, 0.5, 1])
def test_harmless_look_alikes_keep_the_exact_optimum(slip):
    woods1 = load_maze("woods1", slip)
    tiled = Maze(tuple(row * 3 for row in woods1.rows) * 2).with_slip(slip)
    assert look_alikes(tiled)
    assert optimal_steps(tiled) == pytest.approx(optimal_steps(woods1))


def test_aliasing_with_slip_has_only_a_bound():
    maze = load_maze("woods101", slip=0.1)
    with pytest.raises(OptimumUnavailable, match=r"Woods101.*aliased cells and slip"):
        optimal_steps(maze)
    assert lower_bound(maze) > 2.7


def test_the_largest_maze_has_a_bound_but_too_long_a_search():
    field = Maze(("F" + "." * 99,) + ("." * 100,) * 99)
    with pytest.raises(OptimumUnavailable, match="past the limit"):
        optimal_steps(field)
    assert lower_bound(field) < lower_bound(field.with_slip(1)) < 2 * lower_bound(field)


def random_mazes(count, seed):
    generator = random.Random(seed)
    while count:
        height, width = generator.randint(1, 5), generator.randint(3, 7)
        symbols = generator.choices(
            "T.", weights=(generator.uniform(0, 2), 1), k=height * width
        )
        symbols[generator.randrange(len(symbols))] = "F"
        try:
            maze = Maze(
                tuple(
                    "".join(symbols[r * width : (r + 1) * width]) for r in range(height)
                )
            )
        except ValueError:
            continue
        count -= 1
        yield maze


def brute_force_optimum(maze, horizon):
    """Try every move after every history of inputs, assuming nothing of beliefs."""
    inputs, next_cell = maze.inputs.tolist(), maze.next_cell.tolist()

    def sense(cells, steps_left):
        groups = defaultdict(list)
        for cell in sorted(cells):
            if cell != FOOD:
                groups[inputs[cell]].append(cell)
        return sum(act(tuple(group), steps_left) for group in groups.values())

    @cache
    def act(cells, steps_left):
        if not steps_left:
            return float("inf")
        return len(cells) + min(
            sense([next_cell[c][m] for c in cells], steps_left - 1) for m in range(8)
        )

    return sense(range(len(maze.cells)), horizon) / len(maze.cells)


def test_the_aliased_optimum_agrees_with_brute_force():
    aliased = [
        maze
        for maze in random_mazes(600, seed=1)
        if aliased_cells(maze) and len(maze.cells) <= 24
    ]
    assert sum(optimal_steps(maze) > lower_bound(maze) for maze in aliased) >= 30
    for maze in aliased:
        assert optimal_steps(maze) == pytest.approx(
            brute_force_optimum(maze, horizon=12)
        ), str(maze)


def test_values_under_uneven_slip_agree_with_plain_value_iteration():
    generator = random.Random(2)
    for grid in random_mazes(15, seed=2):
        maze = Maze(
            grid.rows, [generator.choice([0, 0.2, 0.7, 0.95, 1]) for _ in grid.cells]
        )
        slips, fed = np.array(maze.slips)[:, None], maze.next_cell == FOOD

        def expected(aimed, slips=slips):
            return (1 - slips) * aimed + slips / 2 * (
                np.roll(aimed, 1, axis=1) + np.roll(aimed, -1, axis=1)
            )

        steps, values = np.zeros(len(maze.cells)), np.zeros(fed.shape)
        for _ in range(400):
            steps = 1 + expected(np.where(fed, 0, steps[maze.next_cell])).min(axis=1)
            values = expected(
                np.where(fed, 1000, 0.71 * values.max(axis=1)[maze.next_cell])
            )
        assert steps_to_food(maze) == pytest.approx(steps)
        assert action_values(maze) == pytest.approx(values)


def test_payoff_noise_with_a_noisy_reward():
    """E|U| for U uniform on ±300 is 150, and only a move onto the food is paid it."""
    woods1 = load_maze("woods1")
    noisy = woods1.with_noise(reward=300, irrelevant_bits=4)
    assert payoff_noise(noisy) == pytest.approx(150 * (woods1.next_cell == -1))
    assert payoff_noise(noisy, reward=1).max() == pytest.approx(0.15)
    assert action_values(noisy) == pytest.approx(action_values(woods1))


@pytest.mark.parametrize(("spread", "when_fed"), [(100, 250), (500, 312.5)])
def test_payoff_noise_with_slip_and_a_noisy_reward(spread, when_fed):
    """With γ = 0, Q is 750. A slip misses it by 750, and the food by |250 + U|."""
    maze = Maze(("TTTT", "T.FT", "TTTT")).with_slip(0.25).with_noise(reward=spread)
    expected = 0.25 * 750 + 0.75 * when_fed
    assert payoff_noise(maze, discount=0)[0, EAST] == pytest.approx(expected)


def test_payoff_noise_does_not_pass_over_noisy_sensors():
    with pytest.raises(ValueError, match="sensors are noisy"):
        payoff_noise(load_maze("woods1").with_noise(sensors=0.1))
