"""N may count copies or distinct classifiers, wherever it is used."""

import numpy as np
import pytest

import xcs_core as xc
from xcs_core import limits

MAZE = xc.load_maze("woods1")
BRIEF = xc.Schedule(problems=20)
DISTINCT = xc.XCS(population_size=3, population_counts="distinct", covering="empty")


def rules(*numerosities):
    return [
        {"condition": "#" * 16, "action": move, "numerosity": copies}
        for move, copies in zip(xc.mazes.MOVES, numerosities, strict=False)
    ]


def test_distinct_classifiers_fill_the_population_and_copies_come_on_top():
    learner = xc.XCS.preset("lanzi1999_v3", population_size=200)
    distinct, copies = (
        xc.run(each, MAZE, xc.Schedule(problems=2000), 1).population()
        for each in (learner, learner.replace(population_counts="copies"))
    )
    assert len(distinct) == 200 < distinct["numerosity"].sum()
    assert len(copies) < 200 == copies["numerosity"].sum()


def test_given_rules_are_counted_as_the_learner_counts():
    result = xc.run(DISTINCT, MAZE, BRIEF, 1, rules=rules(50, 50, 50))
    assert result.kind == "continued"
    with pytest.raises(ValueError, match="4 distinct rules, but population_size is 3"):
        xc.run(DISTINCT, MAZE, BRIEF, 1, rules=rules(1, 1, 1, 1))
    with pytest.raises(ValueError, match="add up to 4, but population_size is 3"):
        xc.run(DISTINCT.replace(population_counts="copies"), MAZE, rules=rules(2, 2))
    with pytest.raises(ValueError, match="1,000,001, but the limit is 1,000,000"):
        xc.run(DISTINCT, MAZE, BRIEF, 1, rules=rules(limits.COPIES, 1))


def test_a_long_run_that_only_copies_stops_at_the_limit_and_is_saved(tmp_path):
    copying = xc.XCS(
        population_counts="distinct", ga_threshold=0, mutation_rate=0, crossover_rate=0
    )
    result = xc.run(copying, MAZE, xc.Schedule(problems=45_000), 1)
    population = result.population()
    assert population["numerosity"].sum() == limits.COPIES
    assert np.isfinite(population[["prediction", "fitness", "set_size"]]).all(axis=None)
    result.save(tmp_path / "long.xcs")
    loaded = xc.load_result(tmp_path / "long.xcs")
    assert loaded == result
    assert loaded.agent().train(BRIEF).population()["numerosity"].sum() == limits.COPIES


def test_the_plain_learner_refuses_to_count_distinct_classifiers():
    with pytest.raises(ValueError, match="cannot run population_counts='distinct'"):
        xc.PlainXCS(xc.XCS(population_counts="distinct"))
