"""Every public measure, for every kind of learner, against a plain computation."""

import re

import numpy as np
import pytest

import xcs_core as xc
from xcs_core import measures
from xcs_core.mazes import MOVES, optimal_moves, steps_to_food

MAZE, SCHEDULE = (
    xc.load_maze("woods101", slip=0.1),
    xc.Schedule(problems=40, max_steps=25, final_tests=60),
)
SPARSE = xc.XCS(
    population_size=120, covering="empty", untried_action_rate=0.2, estimate_noise=True
)
LEARNERS = {
    "XCSμ": SPARSE,
    "XCSM": SPARSE.replace(memory_bits=2),
    "digest": SPARSE.replace(memory_bits=3, register="digest"),
    "gated": SPARSE.replace(memory_bits=3, register="gated"),
    "Q-learning": xc.QLearning(),
    "PlainXCS": xc.PlainXCS(xc.XCS(population_size=300, memory_bits=1)),
}


@pytest.fixture(scope="module", params=LEARNERS)
def result(request):
    return xc.run(LEARNERS[request.param], MAZE, SCHEDULE, 1, record_steps=100)


def advocates(result, cell, move):
    rules = result.population()
    matches = [
        bool(re.fullmatch(each.replace("#", "."), MAZE.sensors(cell)))
        for each in rules["condition"]
    ]
    return rules[np.array(matches) & (rules["action"] == move)]


def test_noise_by_niche(result):
    niches = {
        (*cell, move): advocates(result, cell, move)
        for cell in MAZE.cells
        for move in MOVES
    }
    for row in measures.noise_by_niche(result).itertuples():
        rules = niches[row.row, row.column, row.action]
        means = (
            np.average(rules[["noise", "error"]], 0, rules["fitness"])
            if len(rules)
            else [0, 0]
        )
        assert [row.mu, row.error] == pytest.approx(means)


def test_lacks_optimal_move(result):
    policy = {
        (row.row, row.column): row.action
        for row in result.agent().policy().itertuples()
    }
    best = [
        {move for move, good in zip(MOVES, each, strict=True) if good}
        for each in optimal_moves(MAZE)
    ]
    lacks = [
        policy.get(cell) not in moves
        for cell, moves in zip(MAZE.cells, best, strict=True)
    ]
    assert measures.lacks_optimal_move(result)[0].tolist() == lacks


def test_a_null_move_is_not_an_optimal_one():
    rules = [{"condition": "#" * 16, "action": "null"}]
    learner, one_step = (
        xc.XCS(memory_bits=1, covering="empty"),
        xc.Schedule(problems=0, final_tests=1, max_steps=1),
    )
    assert measures.lacks_optimal_move(
        xc.run(learner, MAZE, one_step, 1, rules=rules)
    ).all()


def test_windows_and_detours(result):
    tests = result.to_frame().query("phase == 'test'")
    assert (
        measures.window_mean(result, slice(-5, None), before=3)[0]
        == tests["steps"].iloc[-8:-3].mean()
    )
    assert np.isnan(measures.window_mean(result, before=len(tests) + 1)[0])
    assert np.isnan(measures.detours(result, before=len(tests) + 1)).all()
    assert (
        measures.per_problem(result, "steps")[0].tolist()
        == result.to_frame()["steps"].tolist()
    )
    scored = tests.iloc[len(tests) // 2 :]
    by_start = scored.groupby(["start_row", "start_column"])["steps"]
    means = by_start.mean().reindex(MAZE.cells)
    assert measures.detours(result)[0] == pytest.approx(
        (means - steps_to_food(MAZE)).to_numpy(), nan_ok=True
    )
    with pytest.raises(ValueError, match="before"):
        measures.window_mean(result, before=-1)


# Three cells in a row, with the food to the east. The cell beside it senses it.
CORRIDOR = xc.Maze(("TTTTTT", "T...FT", "TTTTTT"))
BESIDE_FOOD = "####11" + "#" * 10
ANYWHERE = "#" * 16


def walking(rules, tests=40, **settings):
    learner = xc.XCS(covering="empty", **{"update_in_tests": False} | settings)
    schedule = xc.Schedule(problems=0, final_tests=tests, max_steps=4)
    return xc.run(learner, CORRIDOR, schedule, 1, rules=rules, record_steps=tests)


def test_move_shares_of_an_agent_that_turns_back_beside_the_food():
    """It ends up going to and fro: east from the middle cell, west from the last."""
    result = walking(
        [
            {"condition": ANYWHERE, "action": "E", "prediction": 500},
            {"condition": BESIDE_FOOD, "action": "W", "prediction": 900},
        ]
    )
    assert measures.recorded_problems(result) == 40
    assert measures.move_shares(result, [(1, 3)]).loc[0, "W"] == 1
    # From the first cell its four steps are E E W E, and from the others two are W.
    scored = result.to_frame()["start_column"].tail(20)
    west = (2 * len(scored) - sum(scored == 1)) / (4 * len(scored))
    shares = measures.move_shares(result, CORRIDOR.cells).loc[0]
    assert shares[shares > 0].to_dict() == pytest.approx({"E": 1 - west, "W": west})


def test_error_spread_of_errors_that_halve_at_each_step():
    """Both rules predict rightly, so at β 0.5 their errors 8 and 80 halve."""
    rule = {"action": "E", "prediction": 1000, "experience": 99}
    rules = [
        rule | {"condition": ANYWHERE, "error": 8, "fitness": 0.001},
        rule | {"condition": BESIDE_FOOD, "error": 80, "fitness": 100},
    ]
    learner = xc.XCS(covering="empty", beta=0.5)
    one_cell = xc.Maze(("TTTT", "T.FT", "TTTT"))
    schedule = xc.Schedule(problems=0, final_tests=3)
    result = xc.run(learner, one_cell, schedule, 1, rules=rules, record_steps=3)
    spread = measures.error_spread(result, last=3).loc[0]
    assert spread.tolist() == pytest.approx([3.055, 30.55], rel=1e-3)  # of 8, 4 and 2


def test_the_rules_behind_a_policy_that_walks_east():
    """One rule serves all three cells, a fitter one the last, and a third none."""
    east = {"action": "E", "prediction": 900}
    result = walking(
        [
            east | {"condition": ANYWHERE, "fitness": 0.2, "origin": "covering"},
            east | {"condition": BESIDE_FOOD, "fitness": 0.4, "origin": "GA"},
            {"condition": ANYWHERE, "action": "W", "fitness": 1, "origin": "Specify"},
        ]
    )
    shares = measures.fitness_by_origin(result).loc[0].to_dict()
    assert shares == pytest.approx({"covering": 0.6, "GA": 0.4, "Specify": 0})


def test_every_kind_of_learner_has_shares_that_add_up(result):
    assert measures.move_shares(result, MAZE.cells).sum(axis=None) == pytest.approx(1)
    assert measures.fitness_by_origin(result).sum(axis=None) == pytest.approx(1)
