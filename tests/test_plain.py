"""PlainXCS: against the engine, through `run`, and in Gymnasium's environments."""

import numpy as np
import pandas as pd
import pytest

import xcs_core as xc
from xcs_core.variants.plain.rules import Rule

from .bench import as_bits

WOODS1, SHORT = (
    xc.load_maze("woods1", slip=0.25),
    xc.Schedule(problems=30, max_steps=20, final_tests=5),
)
SMALL = xc.XCS(population_size=60)
BUSY = {
    "population_size": 100,
    "ga_threshold": 10,
    "mutation_rate": 0.04,
    "wildcards": 0.5,
}
CASES = {
    "XCS": (
        xc.XCS(**BUSY, subsumption_experience=5, error_threshold=50),
        xc.load_maze("woods1"),
    ),
    "XCSμ": (xc.XCS(**BUSY, estimate_noise=True), xc.load_maze("woods1", slip=0.5)),
    "XCSM with Specify": (
        xc.XCS(
            **BUSY | {"population_size": 300},
            memory_bits=1,
            specify=True,
            specify_experience=2,
        ),
        xc.load_maze("woods101"),
    ),
}


class HalfRate(xc.PlainXCS):
    def update(self, action_set, payoff):
        super().update(action_set, payoff / 2)


def statistics(result):
    """By run: how it did, and what its rules are like."""
    rows = []
    for run in range(result.runs):
        rules = result.population(run)
        means = rules[["prediction", "error", "noise", "set_size"]].assign(
            log_experience=np.log1p(rules["experience"]),
            generality=rules["condition"].str.count("#"),
            **{origin: rules["origin"] == origin for origin in ("GA", "Specify")},
        )
        weighted = (
            means.mul(rules["numerosity"], axis=0).sum() / rules["numerosity"].sum()
        )
        rows.append(
            {"rules": len(rules), "fitness": rules["fitness"].sum(), **weighted}
        )
    return pd.DataFrame(rows).assign(steps=result.final_steps())


def disagreement(kind, case, runs=16, problems=120):
    """For each statistic: by how many standard errors the two means differ."""
    (settings, maze), schedule = (
        CASES[case],
        xc.Schedule(problems=problems, max_steps=15),
    )
    plain = statistics(xc.run(kind(settings), maze, schedule, runs, n_jobs=1))
    engine = statistics(xc.run(settings, maze, schedule, 5 * runs))
    return (
        ((plain.mean() - engine.mean()) / np.hypot(plain.sem(), engine.sem()))
        .dropna()
        .abs()
    )


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_it_agrees_with_the_engine_in_distribution(case):
    found = disagreement(xc.PlainXCS, case)
    assert len(found) >= 9
    assert found.max() < 3.5, found


@pytest.mark.slow
def test_that_comparison_notices_another_algorithm():
    assert disagreement(HalfRate, "XCS", runs=6).max() > 3.5


def test_an_update_by_hand():
    learner = xc.PlainXCS(xc.XCS(estimate_noise=True))
    rules = [
        Rule("1#", ("N", ""), 500, error, 0.5, noise=20, experience=9)
        for error in (40, 100)
    ]
    learner.update(rules, 600)
    # μ = 20 + 0.05 (40 − 20); ε = 40 + 0.2 (100 − 21 − 40); p = 500 + 0.2 × 100
    assert (rules[0].noise, rules[0].error, rules[0].prediction) == pytest.approx(
        (21, 47.8, 520)
    )
    assert learner.accuracy(Rule("1", ("N", ""), 0, error=20)) == pytest.approx(
        0.1 / 32
    )


def test_another_reading_is_refused_by_name():
    with pytest.raises(ValueError, match=r"mutation='free' \(it has 'niche'\)"):
        xc.PlainXCS(xc.XCS(mutation="free"))
    with pytest.raises(TypeError, match="settings must be"):
        xc.PlainXCS(xc.QLearning())


def test_overriding_the_settings_class_points_to_the_plain_one(tmp_path):
    with pytest.raises(TypeError, match=r"Mine.accuracy.*PlainXCS"):
        type("Mine", (xc.XCS,), {"accuracy": lambda self, rule: 1})
    xc.run(type("Named", (xc.XCS,), {})(beta=0.1), WOODS1, SHORT, runs=1).save(
        tmp_path / "saved"
    )
    assert xc.load_result(tmp_path / "saved").learner == xc.XCS(beta=0.1)


def test_a_subclass_gives_a_result_like_any_other(tmp_path, monkeypatch):
    monkeypatch.setenv("XCS_CORE_CACHE", str(tmp_path))
    settings, options = (
        xc.XCS(population_size=500, memory_bits=1),
        {"n_jobs": 1, "record_steps": 3, "snapshots": [5, 35]},
    )
    learner = HalfRate(settings)
    mine = xc.run(learner, WOODS1, SHORT, 2, **options)
    assert not learner.population
    assert mine._logs[:1] == xc.run(learner, WOODS1, SHORT, 1, **options)._logs
    assert (
        mine._logs != xc.run(xc.PlainXCS(settings), WOODS1, SHORT, 2, **options)._logs
    )
    assert mine.population()["prediction"].max() <= 500

    mine.save(tmp_path / "mine.xcs")
    loaded = xc.load_result(tmp_path / "mine.xcs")
    assert loaded == mine
    assert xc.plot(loaded).get_legend_handles_labels()[1][0] == "XCSM1 (HalfRate)"
    assert (
        xc.compare({"mine": loaded}).loc["mine", "steps"] == mine.final_steps().mean()
    )
    with pytest.raises(ValueError, match="learned by HalfRate"):
        loaded.agent().train(SHORT)
    further = xc.run(
        learner,
        WOODS1,
        SHORT.replace(problems=0, final_tests=1),
        1,
        rules=mine.population(),
    )
    assert (
        further.population()["experience"].max()
        >= mine.population()["experience"].max()
        > 5
    )


@pytest.mark.slow
def test_a_class_that_no_module_holds_runs_in_parallel_to_the_same_bits():
    class Fittest(xc.PlainXCS):
        def select(self, action_set):
            return max(action_set, key=lambda rule: rule.fitness)

    assert xc.run(Fittest(SMALL), WOODS1, SHORT, 3, n_jobs=2) == xc.run(
        Fittest(SMALL), WOODS1, SHORT, 3, n_jobs=1
    )


@pytest.mark.parametrize(
    "learner", [SMALL, xc.QLearning(), xc.PlainXCS(SMALL)], ids=["engine", "Q", "plain"]
)
def test_a_snapshot_is_where_a_shorter_run_would_end_and_changes_nothing(learner):
    result = xc.run(learner, WOODS1, SHORT, 1, snapshots=np.array([12, 3]))
    assert result.to_frame().equals(xc.run(learner, WOODS1, SHORT, 1).to_frame())
    for moment in (3, 12):
        shorter = xc.run(
            learner, WOODS1, SHORT.replace(problems=moment, final_tests=0), 1
        )
        kept = (
            result.snapshots().query(f"problems == {moment}").drop(columns="problems")
        )
        assert sorted(kept.to_numpy().tolist()) == sorted(
            shorter.population().to_numpy().tolist()
        )
    for bad in ([36], 5, range(10**9)):
        with pytest.raises(ValueError, match="snapshots"):
            xc.run(learner, WOODS1, SHORT, 1, snapshots=bad)


def test_observations_become_bits():
    spaces = pytest.importorskip("gymnasium").spaces
    space = spaces.Tuple(
        [
            spaces.Discrete(5, start=-1),
            spaces.MultiBinary(2),
            spaces.MultiDiscrete([2, 4]),
        ]
    )
    assert (
        as_bits(space, (2, np.array([1, 0]), np.array([0, 3]))) == "011" + "10" + "011"
    )
    assert (
        as_bits(
            spaces.Dict(a=spaces.Box(0, 255, (1,), np.uint8)), {"a": np.uint8([255])}
        )
        == "1" * 8
    )


def test_it_learns_a_gymnasium_environment_and_refuses_a_continuous_one():
    gymnasium = pytest.importorskip("gymnasium")
    lake = gymnasium.make(
        "FrozenLake-v1", desc=["SFF", "FHF", "FFG"], is_slippery=False
    )
    learner = xc.PlainXCS(
        xc.XCS(
            population_size=150, error_threshold=0.01, initial_prediction=1, wildcards=0
        )
    )
    log = learner.learn(lake, xc.Schedule(problems=600, max_steps=15, final_tests=10))
    assert log.tail(10)[["steps", "reward"]].to_numpy().tolist() == [[4, 1]] * 10
    with pytest.raises(ValueError, match="needs cuts"):
        learner.learn(gymnasium.make("CartPole-v1"), SHORT)
    with pytest.raises(ValueError, match="Discrete actions"):
        learner.learn(gymnasium.make("Pendulum-v1"), SHORT)
