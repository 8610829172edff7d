"""Every public measure, for every kind of learner, against a plain computation; and comparing a sweep."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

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
    means = (
        tests.groupby(["start_row", "start_column"])["steps"].mean().reindex(MAZE.cells)
    )
    assert measures.detours(result)[0] == pytest.approx(
        (means - steps_to_food(MAZE)).to_numpy(), nan_ok=True
    )
    with pytest.raises(ValueError, match="before"):
        measures.window_mean(result, before=-1)


def test_the_measures_of_recorded_steps(result):
    steps = result.recorded_steps()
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


def table_of(samples):
    rows = [
        {
            "learner": learner,
            "slip": slip,
            "run": run,
            "final_steps": steps,
            "optimum": 2 + slip,
        }
        for (learner, slip), values in samples.items()
        for run, steps in enumerate(values)
    ]
    return pd.DataFrame(rows).assign(
        capped=0.0, macroclassifiers=1, lower_bound=lambda each: each["optimum"]
    )


def test_a_sweep_meets_its_baseline_at_the_same_settings_with_holms_correction():
    base, shifts = (
        np.arange(10.0, 16),
        {("a", 0): 0, ("a", 1): 10, ("b", 0): 7, ("b", 1): 12.5, ("c", 0): 0.5},
    )
    table = xc.compare(
        table_of({key: base + shift for key, shift in shifts.items()}), baseline="a"
    )
    assert table["ratio"].tolist() == pytest.approx(
        [1, 1, 19.5 / 12.5, 25 / 22.5, 13 / 12.5]
    )
    middling = mannwhitneyu(base + 2.5, base).pvalue
    apart = 2 / len(list(itertools.combinations(range(12), 6)))
    expected = [
        np.nan,
        np.nan,
        3 * apart,
        2 * middling,
        mannwhitneyu(base + 0.5, base).pvalue,
    ]
    assert table["p_value"].tolist() == pytest.approx(expected, nan_ok=True)
    by_slip = xc.compare(
        table_of({("a", 0): base, ("a", 1): 2 * base}), baseline={"slip": 0}
    )
    assert by_slip.loc[("a", 1), "ratio"] == 2


def test_a_sweeps_table_compares_as_its_results_do_and_a_wrong_one_is_refused():
    learners = {"XCS": SPARSE, "Q": xc.QLearning()}
    table = xc.sweep(learners, MAZE, SCHEDULE, runs=5)
    results = {
        label: xc.run(each, MAZE, SCHEDULE, 5) for label, each in learners.items()
    }
    assert xc.compare(table, "Q").rename_axis("label").equals(xc.compare(results, "Q"))
    assert "p_value" not in xc.compare(table)
    for wrong, baseline, words in (
        (table, "QQ", "Did you mean 'Q'"),
        (table, {"lerner": "Q"}, "Did you mean 'learner'"),
        (table.assign(mine=np.arange(10)), None, "do not tell the experiments apart"),
        (table[["run", "final_steps"]], None, "that sweep gives"),
    ):
        with pytest.raises(ValueError, match=words):
            xc.compare(wrong, baseline)
