"""Every public measure, for every kind of learner, against a plain computation."""

import re

import numpy as np
import pandas as pd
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


def test_missing_moves_and_noise_by_niche(result):
    niches = {
        (*cell, move): advocates(result, cell, move)
        for cell in MAZE.cells
        for move in MOVES
    }
    assert measures.missing_moves(result)[0] == pytest.approx(
        np.mean([each.empty for each in niches.values()])
    )
    for row in measures.noise_by_niche(result).itertuples():
        rules = niches[row.row, row.column, row.action]
        means = (
            np.average(rules[["noise", "error"]], 0, rules["fitness"])
            if len(rules)
            else [0, 0]
        )
        assert [row.mu, row.error] == pytest.approx(means)


def test_lacks_optimal_move_and_generality(result):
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
    rules = result.population()
    whole = rules["condition"] + rules.get("internal_condition", "")
    share = np.average(
        whole.str.count("#") / whole.str.len(), weights=rules["numerosity"]
    )
    assert measures.generality(result)[0] == pytest.approx(share)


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


def test_the_measures_of_recorded_steps(result):
    steps = result.recorded_steps().query("problem >= 50")  # the later half
    moves = steps.query("phase == 'test' and row == 1 and column == 2")["action"]
    shares = measures.move_shares(result, [(1, 2)]).iloc[0]
    assert shares[shares > 0].to_dict() == pytest.approx(
        moves.value_counts(normalize=True).to_dict()
    )
    niches = steps.groupby(["row", "column", "register", "action", "internal_action"])[
        "least_error"
    ]
    spread = pd.Series([each.std() for _, each in niches]).mean()
    assert measures.error_spread(result)["least_error"][0] == pytest.approx(
        spread, nan_ok=True
    )
    assert measures.recorded_problems(result) == 100


def test_the_measures_of_the_policy(result):
    agent, sets = result.agent(), []
    steps = measures.policy_steps(agent)
    for step in steps.itertuples():
        rules = agent.match_set((step.row, step.column), step.register)
        sets.append(
            rules[
                (rules["action"] == step.action)
                & (rules.get("internal_action", "") == step.internal_action)
            ]
        )
    fitness = pd.concat(sets).groupby("origin")["fitness"].sum()
    shares = measures.fitness_by_origin(result).iloc[0]
    assert shares[shares > 0].to_dict() == pytest.approx(
        (fitness / fitness.sum()).to_dict()
    )
    met = {
        (MAZE.sensors((step.row, step.column)), step.register)
        for step in steps.itertuples()
    }
    assert (
        0 < measures.rules_needed(agent) <= measures.situations_met(agent) == len(met)
    )
