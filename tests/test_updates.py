"""Each equation, on numbers worked by hand."""

import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from xcs_core.engine.arithmetic import TINY, half_to_the, log2, power
from xcs_core.engine.chance import new_stream, uniform
from xcs_core.engine.matching import form_action_set, form_match_set
from xcs_core.engine.register import digest, next_register, write_register
from xcs_core.engine.update import accuracies, update_action_set

from .bench import learner_with, members, prediction_array, rule, table

OLD = {"experience": 50, "prediction": 500.0, "error": 100.0}


def updated(rules, payoff, **settings):
    learner = learner_with(rules, **settings)
    update_action_set(learner, payoff)
    return table(learner)


def test_the_prediction_array_weights_by_fitness_and_ignores_rules_that_do_not_match():
    rules = [
        rule(1, prediction=100.0, fitness=0.1, numerosity=9),
        rule(2, prediction=500.0, fitness=0.3),
        rule(1, "S", prediction=250.0),
        {"condition": "0" + "#" * 15, "action": "E", "prediction": 900.0},
    ]
    learner = learner_with(rules)
    assert prediction_array(learner) == approx({0: 400.0, 4: 250.0})
    assert learner.match_set.state.best_prediction == approx(400)


@pytest.mark.parametrize(
    ("paid", "expected"), [([], [100, 200]), ([4], [100, 360]), ([0, 4], [280, 360])]
)
def test_the_same_situation_again_shows_every_update_since(paid, expected):
    rules = [rule(1, prediction=100.0), rule(1, "S", prediction=200.0)]
    learner = learner_with(rules, mam=False, beta=0.2)
    for action in paid:
        form_action_set(learner, action)
        update_action_set(learner, 1000.0)
    form_match_set(learner, 0, 0)
    assert list(prediction_array(learner).values()) == approx(expected)


@pytest.mark.parametrize(
    ("order", "error"), [("error_first", 180.0), ("prediction_first", 160.0)]
)
def test_prediction_and_error_follow_the_delta_rule(order, error):
    after = updated(
        [rule(**OLD, numerosity=6, set_size=1.0)], 1000.0, update_order=order
    ).iloc[0]
    assert (after.prediction, after.error, after.set_size, after.experience) == approx(
        (600, error, 2, 51)
    )


@pytest.mark.parametrize(
    ("experience", "mam", "prediction"),
    [(0, True, 1000), (1, True, 750), (3, True, 625), (9, True, 600), (0, False, 600)],
)
def test_mam_averages_the_first_updates(experience, mam, prediction):
    assert updated(
        [rule(**OLD | {"experience": experience})], 1000.0, mam=mam
    ).prediction[0] == approx(prediction)


@pytest.mark.parametrize(
    ("kind", "error", "expected"),
    [
        ("power", 10, 1),
        ("power", 20, 0.1 / 32),
        ("exponential", 3, 1),
        ("exponential", 30, 0.01),
        ("relative", 10, 0.1),
    ],
)
def test_accuracy(kind, error, expected):
    values = np.array([error, error], float)
    accuracies(learner_with([], accuracy=kind).settings, values, 1, 0.0)
    assert values == approx([expected, error], rel=1e-12)


def test_fitness_moves_to_the_share_of_accuracy_counting_numerosity():
    # The errors become 0 and 20, so κ × numerosity is 1 and 0.1 × 10.
    rules = [
        rule(1, **OLD | {"error": 0.0}, fitness=0.25),
        rule(2, **OLD | {"error": 25.0}, fitness=1.0, numerosity=10),
    ]
    assert list(updated(rules, 500.0, accuracy="exponential").fitness) == approx(
        [0.3, 0.9]
    )


def test_exponential_accuracy_survives_a_whole_set_far_above_the_threshold():
    rules = [
        rule(i, **OLD | {"error": error}, fitness=0.5)
        for i, error in enumerate((900.0, 900.125))
    ]
    after = updated(rules, 500.0, accuracy="exponential", error_threshold=0.1)
    assert list(after.fitness) == approx([0.4 + 0.2 * 10 / 11, 0.4 + 0.2 / 11])


@pytest.mark.parametrize(
    ("payoff", "when", "error"),
    [
        (700.0, "before_error", 100 + 0.2 * (200 - 41 - 100)),
        (700.0, "after_error", 100 + 0.2 * (200 - 40 - 100)),
        (
            510.0,
            "before_error",
            100 + 0.2 * (10 - 100),
        ),  # |P − p| − μ is negative, so ε0 stands in
        (541.0, "before_error", 80),  # zero is not negative
    ],
)
def test_mu_follows_the_least_error_and_is_taken_off_the_error(payoff, when, error):
    rules = [rule(1, **OLD, noise=40.0), rule(2, **OLD | {"error": 60.0})]
    after = updated(rules, payoff, estimate_noise=True, noise_update=when)
    assert list(after.noise) == approx([41, 3])
    assert after.error[0] == approx(error)


def test_mu_can_start_at_the_least_error():
    assert (
        updated(
            [rule(**OLD)], 500.0, estimate_noise=True, noise_start="least_error"
        ).noise[0]
        == 100
    )


def test_plain_xcs_ignores_the_mu_of_rules_that_it_is_given():
    assert updated([rule(**OLD, noise=40.0)], 700.0).error[0] == approx(120)


def test_relative_error_compares_squares_with_the_action_sets():
    # The set predicts 500. On a payoff of 700:
    # (300² − 200²) / 1000 = 50, and (100² − 200²) / 1000 = −30.
    rules = [
        rule(i, prediction=prediction, experience=50)
        for i, prediction in enumerate((400.0, 600.0))
    ]
    assert list(updated(rules, 700.0, accuracy="relative").error) == approx([10, -6])


@pytest.mark.parametrize(
    ("before", "internal", "after"),
    [
        ("101", "###", "101"),
        ("101", "0#0", "000"),
        ("000", "#1#", "010"),
        ("110", "#01", "101"),
    ],
)
def test_an_internal_action_sets_bits_and_hash_keeps_them(before, internal, after):
    learner = learner_with([rule(internal_action=internal)], memory_bits=3)
    assert write_register(
        int(before, 2), learner.population.rules[0].action // 9
    ) == int(after, 2)
    assert table(learner).internal_action[0] == internal


def test_the_internal_condition_is_matched_against_the_register():
    rules = [
        rule(internal_condition=condition)
        for condition in ("10", "1#", "##", "01", "#1")
    ]
    assert members(learner_with(rules, holds=0b10, memory_bits=2)) == [0, 1, 2]


def test_the_digest_is_never_zero_and_waits_for_the_input_to_change():
    settings = learner_with(
        [], memory_bits=8, register="digest", write_on_change=True
    ).settings
    assert {
        digest(sensed, move, 8) for sensed in range(500) for move in range(8)
    } == set(range(1, 256))
    assert next_register(settings, 7, 2, 40, 40) == 7
    assert next_register(settings, 7, 2, 40, 41) == digest(40, 2, 8)


def test_our_arithmetic_agrees_with_the_standard_library():
    for x in np.linspace(1e-6, 400, 997):
        assert half_to_the(x) == approx(2.0**-x, rel=1e-13, abs=0)
        assert log2(x) == approx(math.log2(x), abs=1e-13)
    assert half_to_the(1e300) == TINY
    assert [power(3.0, n) for n in range(7)] == [3**n for n in range(7)]


def test_the_generator_is_numpys_sfc64():
    stream, reference = new_stream(5, 6), np.random.SFC64()
    reference.state = reference.state | {"state": {"state": stream.copy()}}
    assert [uniform(stream) for _ in range(100)] == [
        (int(x) >> 11) / 2**53 for x in reference.random_raw(100)
    ]
