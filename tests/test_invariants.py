"""What must hold for any maze and any settings."""

import os
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import HealthCheck, given, reject, settings, strategies as st

import xcs_core as xc
from xcs_core.engine import allocation, entry, returns, xcs
from xcs_core.engine.allocation import new_learner
from xcs_core.engine.chance import new_stream
from xcs_core.engine.layout import RULE
from xcs_core.engine.matching import form_action_set, form_match_set
from xcs_core.runs import simulation
from xcs_core.runs.jobs import Job
from xcs_core.settings import action_counts

from .bench import members, prediction_array

SEEDED = settings(
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
SIZES = {
    "population_size": st.sampled_from([1, 2, 5, 8, 9, 27, 61, 64, 125, 300]),
    "memory_bits": st.integers(0, 8),
    "covering_rounds": st.sampled_from([1, 2, 5]),
}


def values_of(field):
    allowed = field.metadata["allowed"]
    if isinstance(field.default, bool):
        return st.booleans()
    if isinstance(field.default, str):
        return st.sampled_from(allowed)
    if isinstance(field.default, int):
        return st.sampled_from([allowed[0], field.default, allowed[1]]) | st.integers(
            allowed[0], 30
        )
    return st.just(field.default) | st.floats(*allowed)


@st.composite
def learners(draw):
    values = {
        field.name: draw(SIZES[field.name] if field.name in SIZES else values_of(field))
        for field in fields(xc.XCS)
    }
    if values["accuracy"] == "relative":
        values |= {"specify": False, "estimate_noise": False}
    if values["initial_prediction"] < 0:
        values["phi"] = 0.0
    if values["memory_bits"] < 2:
        values["register"] = "rules"
    try:
        return xc.XCS(**values)
    except ValueError:
        return xc.XCS(**values | {"covering": "empty"})


@st.composite
def mazes(draw):
    width, symbols = draw(st.integers(2, 6)), draw(st.sampled_from(["...T", "....OQG"]))
    rows = draw(
        st.lists(
            st.text(st.sampled_from(symbols), min_size=width, max_size=width),
            max_size=4,
        )
    )
    try:
        maze = xc.Maze(("F" + "." * (width - 1), *rows))
    except ValueError:
        reject()
    return maze.with_slip(
        draw(st.sampled_from([0, 0.3, 1])),
        model=draw(st.sampled_from(["turn", "uniform"])),
    )


def built(learner, maze, problems, seed):
    schedule = xc.Schedule(problems=problems, max_steps=20, final_tests=problems // 4)
    every_problem = problems + schedule.final_tests
    job = Job(learner, maze, schedule, seed, every_problem)
    world = simulation._world(job)
    stream = new_stream(seed, 0)
    return new_learner(
        simulation._settings(job),
        world.inputs,
        maze.input_bits,
        stream,
        np.zeros(0, RULE),
        np.zeros((0, 0)),
    ), world


@settings(SEEDED, max_examples=250)
@given(learners(), mazes(), st.integers(0, 1000))
def test_the_population_and_its_indexes_stay_sound(learner, maze, seed):
    state, world = built(learner, maze, 600, seed)
    entry.run_xcs(state, world, 750 * 20 * 2)  # paying a λ-return counts as a step too
    assert world.walk.problem == 750

    population = state.population
    slots = np.flatnonzero(population.rules["numerosity"])
    rules, totals = population.rules[slots], population.totals
    assert (
        1 <= rules["numerosity"].min() <= totals.numerosity == rules["numerosity"].sum()
    )
    counts = {"copies": totals.numerosity, "distinct": len(rules)}
    assert counts[learner.population_counts] <= learner.population_size
    assert (
        len(set(rules[["care", "value", "action"]].tolist()))
        == len(rules)
        == totals.macroclassifiers
    )
    assert not np.any(rules["value"] & ~rules["care"])
    assert (
        0 <= rules["action"].min() <= rules["action"].max() < action_counts(learner)[1]
    )
    assert all(
        np.isfinite(rules[name]).all()
        for name in ("prediction", "error", "noise", "fitness", "set_size")
    )
    assert rules["fitness"].min() > 0
    assert rules["prediction"].min() >= min(learner.initial_prediction, 0) - 1e-6
    assert rules["prediction"].max() <= max(learner.initial_prediction, 1000) + 1e-6
    if not (learner.generalise_in_covering or learner.generalise_in_mutation):
        assert np.all(rules["care"] == (1 << maze.input_bits + learner.memory_bits) - 1)

    assert totals.fitness == pytest.approx(rules["fitness"].sum(), abs=1e-8)
    for name in ("prediction", "error"):
        assert totals[name] == pytest.approx(
            rules[name] @ rules["numerosity"], rel=1e-12, abs=1e-5
        )
    assert (
        totals.tickets
        == population.tickets[slots].sum()
        == population.block_tickets.sum()
    )
    for index, sensors in enumerate(world.inputs):
        indexed = population.matching[slots >> 6, index] >> (slots & 63) & 1
        scanned = (
            sensors << learner.memory_bits & rules["care"] ^ rules["value"]
        ) >> learner.memory_bits == 0
        assert np.array_equal(indexed, scanned)


@settings(SEEDED, max_examples=60)
@given(learners(), mazes(), st.integers(0, 1000))
def test_a_kept_match_set_is_what_a_scan_would_find(learner, maze, seed):
    state, world = built(learner, maze, 600, seed)
    entry.run_xcs(state, world, 500)
    rules = state.population.rules
    registers = 1 << learner.memory_bits
    for index, sensors in enumerate(world.inputs):
        for register in {0, int(world.walk.register), registers - 1}:
            situation = sensors << learner.memory_bits | register
            matches = situation & rules["care"] == rules["value"]
            sums = {}
            for slot in np.flatnonzero(matches & (rules["numerosity"] > 0)):
                rule = rules[slot]
                paid, fitness, slots = sums.get(rule.action, (0.0, 0.0, []))
                paid += rule.prediction * rule.fitness
                sums[rule.action] = paid, fitness + rule.fitness, [*slots, slot]

            form_match_set(state, index, register)
            assert prediction_array(state) == {
                action: paid / fitness for action, (paid, fitness, _) in sums.items()
            }
            for action in list(sums)[:3]:
                form_action_set(state, int(action))
                assert members(state) == sums[action][2]


@pytest.mark.parametrize("memory_bits", [0, 1, 2, 4])
@pytest.mark.parametrize(("name", "scarce"), [("MOST_ROWS", 3), ("LISTED_SLOTS", 0)])
def test_too_little_room_to_keep_match_sets_changes_no_bit(
    monkeypatch, memory_bits, name, scarce
):
    learner = xc.XCS.preset("lanzi1998", memory_bits=memory_bits, wildcards=0.4)
    experiment = learner, xc.load_maze("woods102"), xc.Schedule(problems=300), 1
    usual = xc.run(*experiment)
    monkeypatch.setattr(allocation, name, scarce)
    assert xc.run(*experiment) == usual


@settings(SEEDED, max_examples=60)
@given(learners() | st.just(xc.QLearning()), mazes())
@pytest.mark.filterwarnings("ignore::xcs_core.mazes.DistantFoodWarning")
def test_every_real_result_passes_the_checks_of_loading(tmp_path, learner, maze):
    fresh = xc.run(
        learner, maze, xc.Schedule(problems=200, max_steps=20), runs=2, record_steps=3
    )
    further = fresh.agent(1).train(xc.Schedule(problems=5, max_steps=9))
    for result in (
        fresh,
        further,
        fresh.agent().test(problems=4, max_steps=9, record_steps=9),
    ):
        result.save(tmp_path / "saved")
        assert xc.load_result(tmp_path / "saved") == result


@pytest.mark.parametrize(
    "learner",
    [
        xc.XCS(population_size=60),
        xc.XCS.preset("lanzi1999", population_size=80, estimate_noise=True),
        xc.XCS.preset("lanzi1999_v3", population_size=30, ga_threshold=2),
        xc.XCS.preset(
            "lanzi1998",
            population_size=80,
            memory_bits=2,
            specify=True,
            specify_experience=1,
        ),
        xc.XCS.preset(
            "lanzi1998_departure", population_size=80, memory_bits=1, ga_threshold=5
        ),
        xc.XCS.preset("aliased", population_size=80, ga_threshold=5),
    ],
)
def test_the_python_interpreter_gives_the_same_bits_as_the_compiler(
    learner, monkeypatch
):
    """So no arithmetic is reordered, and hand-worked tests speak for compiled code."""
    outcomes = []
    for run_xcs in (entry.run_xcs, xcs.run_xcs.py_func):
        if run_xcs is not entry.run_xcs:
            for module in (xcs, returns):
                for name, value in vars(module).items():
                    if hasattr(value, "py_func"):
                        monkeypatch.setattr(module, name, value.py_func)
        state, world = built(learner, xc.load_maze("woods101", slip=0.2), 40, 1)
        run_xcs(state, world, 500)
        outcomes.append((state.population.rules.tolist(), world.problems.tolist()))
    assert outcomes[0] == outcomes[1]


@pytest.mark.slow
def test_no_access_is_out_of_bounds():
    tests = [
        f"{__file__}::test_the_population_and_its_indexes_stay_sound",
        __file__.replace("test_invariants", "test_corners"),
    ]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
    done = subprocess.run(
        command,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout


def test_an_interrupt_can_come_between_two_lambda_returns():
    learner = xc.XCS(lambda_returns=True, return_horizon=5)
    state, world = built(learner, xc.load_maze("woods14"), 600, 0)
    unpaid = []
    for _ in range(10):
        entry.run_xcs(state, world, 1)
        unpaid.append(world.walk.unpaid)
    assert unpaid == [1, 2, 3, 4, 5, 4, 3, 2, 1, 0]
