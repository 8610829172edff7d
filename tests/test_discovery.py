"""Covering, the GA, Specify and deletion do what they say, as often as they say."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from xcs_core.engine.covering import cover, needs_covering
from xcs_core.engine.deletion import choose_victim
from xcs_core.engine.exploration import choose_action
from xcs_core.engine.genetic import cross, ga_is_due, run_ga, start_child
from xcs_core.engine.layout import GA
from xcs_core.engine.matching import form_action_set
from xcs_core.engine.mutation import mutate
from xcs_core.engine.population import change_numerosity, insert
from xcs_core.engine.specify import specify, specify_is_due
from xcs_core.engine.subsumption import subsumes
from xcs_core.engine.update import update_action_set

from .bench import INPUT, assert_frequencies, learner_with, members, rule, table

ELSEWHERE = {"condition": "0" + "#" * 15, "action": "N"}


def victims(learner, count=6000):
    return [
        choose_victim(learner.population, learner.settings, learner.stream)
        for _ in range(count)
    ]


def mutants(parent, count=3000, **settings):
    learner = learner_with([parent], **settings)
    children = np.repeat(learner.population.rules[:1], count)
    for child in children:
        mutate(learner, child)
    return table(learner, children)


def test_deletion_goes_by_set_size_and_low_fitness():
    rules = [
        rule(0, set_size=10.0, numerosity=2, fitness=1.97, experience=30),
        rule(1, set_size=30.0, fitness=0.5, experience=30),
        rule(
            2, set_size=2.0, fitness=0.02, experience=30
        ),  # 25 times below the mean of 0.5
        rule(
            3, set_size=5.0, fitness=0.01, experience=20
        ),  # unfit, but too young to blame
    ]
    assert_frequencies(victims(learner_with(rules)), [20, 30, 50, 5])
    assert_frequencies(victims(learner_with(rules, low_fitness=0.0)), [20, 30, 2, 5])


def test_deletion_is_exact_for_a_rule_between_the_mean_and_its_ceiling():
    rules = [rule(0, fitness=0.052, experience=30), rule(1, fitness=0.948)]
    assert_frequencies(victims(learner_with(rules)), [1, 1])


def test_deletion_is_exact_for_enormous_votes():
    rules = [
        rule(i, fitness=fitness, experience=30)
        for i, fitness in enumerate((1e-60, 3e-60, 1.0))
    ]
    assert_frequencies(victims(learner_with(rules), 1500), [3, 1, 0])


def test_deletion_stays_exact_across_blocks_as_the_population_changes():
    rules = [
        rule(
            i % 17,
            "N" if i < 17 else "S",
            fitness=0.05,
            experience=30,
            set_size=1.0 + i,
        )
        for i in range(34)
    ]
    learner = learner_with(rules)
    for _ in range(20):
        update_action_set(learner, 300.0)
    change_numerosity(learner.population, learner.settings, 20, -1)
    change_numerosity(learner.population, learner.settings, 21, 30)
    slots = learner.population.rules[:34]
    alive = slots["numerosity"] > 0
    shortfall = (
        slots["fitness"][alive].sum()
        / slots["numerosity"].sum()
        * slots["numerosity"]
        / slots["fitness"]
    )
    assert (shortfall > 10).any()
    assert_frequencies(
        victims(learner),
        slots["set_size"]
        * slots["numerosity"]
        * np.where(shortfall > 10, shortfall, 1),
    )


def test_parents_are_chosen_in_proportion_to_fitness():
    rules = [rule(i, fitness=fitness) for i, fitness in enumerate((0.1, 0.6, 0.3))]
    learner = learner_with(rules, crossover_rate=0.0, mutation_rate=0.0)
    for _ in range(1500):
        run_ga(learner, 0)
    assert_frequencies(np.repeat([0, 1, 2], table(learner).numerosity - 1), [1, 6, 3])


def test_the_ga_waits_for_the_mean_time_stamp_and_then_resets_it():
    learner = learner_with([rule(0, numerosity=3), rule(1)])
    learner.population.rules["last_ga"][:2] = 100, 60
    update_action_set(learner, 0.0)
    assert not ga_is_due(learner.settings, learner.action_set, 115)
    assert ga_is_due(learner.settings, learner.action_set, 116)
    run_ga(learner, 116)
    assert list(learner.population.rules["last_ga"][:2]) == [116, 116]


def test_crossover_cuts_anywhere_between_two_symbols_and_averages():
    learner, cuts = (
        learner_with([rule(16, prediction=100.0), rule(0, prediction=300.0)]),
        [],
    )
    for _ in range(600):
        children = learner.population.rules[:2].copy()
        cross(learner.settings, learner.stream, *children)
        cuts.append(int(children[0].care).bit_count())
    assert_frequencies(cuts, [0] + [1] * 15)
    found, cut = table(learner, children), cuts[-1]
    assert list(found.condition) == [
        INPUT[:cut] + "#" * (16 - cut),
        "#" * cut + INPUT[cut:],
    ]
    assert list(found.prediction) == [200, 200]


@pytest.mark.parametrize(
    ("start", "error", "fitness"),
    [("parents", 80, 0.05), ("quartered", 20, 0.05), ("population", 5, 0.02)],
)
def test_a_childs_first_values(start, error, fitness):
    rules = [
        rule(0, error=80.0, fitness=0.5, noise=40.0, experience=99),
        rule(1, fitness=0.3, numerosity=3),
    ]
    learner = learner_with(rules, child_start=start, inherited_noise=0.25)
    child = learner.population.rules[:1].copy()[0]
    start_child(learner.settings, learner.population.totals, child, GA)
    assert (child.error, child.fitness, child.noise, child.experience) == approx(
        (error, fitness, 10, 1)
    )


def test_symbols_mutate_independently_at_the_stated_rate():
    from scipy.stats import binom

    changed = np.array(
        [
            [symbol != "#" for symbol in text]
            for text in mutants(rule(), mutation_rate=0.2).condition
        ]
    )
    for position in range(16):
        assert_frequencies(changed[:, position].astype(int), [0.8, 0.2])
    assert_frequencies(
        np.minimum(changed.sum(axis=1), 7),
        [*binom.pmf(range(7), 16, 0.2), binom.sf(6, 16, 0.2)],
    )


@pytest.mark.parametrize(
    ("mutation", "generalise", "from_one", "from_hash"),
    [
        ("niche", True, (1, 0, 0), (0, 0, 1)),
        ("niche", False, (0, 0, 1), (0, 0, 1)),
        ("free", True, (1, 1, 0), (0, 1, 1)),
        ("free", False, (0, 1, 0), (0, 1, 1)),
    ],
)
def test_what_a_symbol_mutates_into(mutation, generalise, from_one, from_hash):
    found = mutants(
        rule(1),
        300,
        mutation_rate=1.0,
        mutation=mutation,
        generalise_in_mutation=generalise,
    )
    assert_frequencies(["#01".index(text[0]) for text in found.condition], from_one)
    assert_frequencies(["#01".index(text[-1]) for text in found.condition], from_hash)


def test_the_move_mutates_as_two_ternary_symbols_or_whole():
    by_symbol = mutants(rule(), 200, memory_bits=1, mutation_rate=1.0)
    assert set(by_symbol.action) == {
        "S",
        "SW",
        "NW",
        "null",
    }  # 00 becomes 11, 12, 21 or 22
    assert set(by_symbol.internal_action) == {"0", "1"}
    assert (
        mutants(
            rule(), 200, memory_bits=1, mutation_rate=1.0, action_mutation="whole"
        ).action.nunique()
        == 8
    )


@pytest.mark.parametrize(
    ("general", "expected"),
    [
        (rule(2, experience=21), True),
        (rule(2, experience=20), False),
        (rule(2, experience=21, error=10.0), False),
        (rule(5, experience=21), False),
        (rule(2, "S", experience=21), False),
        (ELSEWHERE | {"experience": 21}, False),
    ],
)
def test_only_a_proven_more_general_rule_subsumes(general, expected):
    learner = learner_with([general, rule(4)])
    assert subsumes(learner.settings, *learner.population.rules[:2]) is expected


def test_children_are_absorbed_by_a_subsumer_in_the_action_set():
    rules = [rule(0, experience=99, fitness=1e-30), rule(8, fitness=1.0)]
    learner = learner_with(rules, mutation_rate=0.0)
    run_ga(learner, 0)
    assert list(table(learner).numerosity) == [3, 1]


@pytest.mark.parametrize(
    ("covering", "rules"), [("empty", 1), ("all_moves", 9), ("all_actions", 27)]
)
def test_covering_adds_what_is_missing(covering, rules):
    learner = learner_with(
        [], memory_bits=1, covering=covering, generalise_in_covering=False
    )
    assert needs_covering(learner)
    cover(learner, 0)
    found = table(learner)
    assert len(found) == rules
    assert set(found.condition + found.internal_condition) == {INPUT + "0"}
    assert set(
        zip(found.prediction, found.error, found.fitness, found.origin, strict=True)
    ) == {(10, 0, 0.01, "covering")}


def test_covering_uses_each_parts_own_chance_of_a_wildcard():
    learner = learner_with([], memory_bits=3, wildcards=0.25, internal_wildcards=0.6)
    cover(learner, 0)
    for column, chance in (("condition", 0.25), ("internal_condition", 0.6)):
        assert_frequencies(
            [int(symbol == "#") for symbol in "".join(table(learner)[column])],
            [1 - chance, chance],
        )


@pytest.mark.parametrize(
    ("compares", "limit"), [("total", 1.0), ("array", 0.75), ("best", 0.5)]
)
def test_phi_fires_below_its_share_of_the_mean_prediction(compares, limit):
    # The population's mean is 400.
    # [M] totals 400, its array sums to 300, and its best is 200.
    rules = [
        rule(prediction=100.0, numerosity=2),
        rule(0, "S", prediction=200.0),
        ELSEWHERE | {"prediction": 1200.0},
    ]
    fires = [
        needs_covering(
            learner_with(rules, covering="empty", phi=limit + d, phi_compares=compares)
        )
        for d in (0, 0.01)
    ]
    assert fires == [False, True]


@pytest.mark.parametrize(
    ("replaces", "left"),
    [
        ("any", [1, 2, 3]),
        ("weakest", [2, 3]),
        ("best_action", [1, 2]),
        ("match_set", []),
    ],
)
def test_which_rules_phi_replaces(replaces, left):
    rules = [
        rule(0, move, prediction=prediction)
        for move, prediction in (("N", 1.0), ("E", 2.0), ("S", 3.0))
    ]
    learner = learner_with(
        rules, covering="empty", phi_replaces=replaces, covered_start="population"
    )
    cover(learner, 0)
    found = table(learner)
    assert list(found[found.origin == "given"].prediction) == left
    assert list(found[found.origin == "covering"].prediction) == approx(
        [np.mean(left or [10])]
    )


def test_neither_a_deleted_rule_nor_its_successor_stays_in_the_action_set():
    learner = learner_with([rule(1)], covering="empty", population_size=1)
    cover(learner, 0)
    assert table(learner).origin.tolist() == ["covering"]
    assert members(learner) == []

    learner = learner_with([rule(1), rule(2), rule(3)])
    successor = learner_with([rule(9)]).population.rules[0]
    for slot in (0, 1):
        change_numerosity(learner.population, learner.settings, slot, -1)
    insert(learner.population, learner.settings, successor, -1, -1)
    form_action_set(learner, 0)
    assert members(learner) == [2]


@pytest.mark.parametrize(
    ("error", "experience", "due"),
    [(100.0, 21, True), (99.0, 21, False), (100.0, 20, False)],
)
def test_specify_needs_experience_and_twice_the_mean_error(error, experience, due):
    rules = [
        rule(error=error, experience=experience),
        ELSEWHERE | {"error": 25.0, "numerosity": 2},
    ]
    learner = learner_with(rules)
    parts = learner.settings, learner.population, learner.action_set
    assert specify_is_due(*parts) is due


def test_specify_picks_by_error_and_fills_wildcards_from_the_input():
    learner = learner_with(
        [rule(0, error=10.0, prediction=0.0), rule(1, error=30.0, prediction=1.0)]
    )
    for _ in range(400):
        specify(learner, 0)
    children = table(learner).query("origin == 'Specify'")
    assert_frequencies(children.prediction.astype(int), [1, 3])
    assert_frequencies(
        [int(symbol == "#") for text in children.condition for symbol in text[1:]],
        [1, 1],
    )
    assert all(
        symbol in ("#", bit)
        for text in children.condition
        for symbol, bit in zip(text, INPUT, strict=True)
    )


def test_biased_exploration_and_ties():
    rules = [
        rule(0, move, prediction=prediction)
        for move, prediction in (("N", 5.0), ("NE", 9.0), ("E", 9.0))
    ]
    learner = learner_with(rules, exploration_rate=0.3)
    assert_frequencies(
        [choose_action(learner, True) for _ in range(3000)], [0.1, 0.45, 0.45]
    )
    assert_frequencies([choose_action(learner, False) for _ in range(1000)], [0, 1, 1])
