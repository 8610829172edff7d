"""An input's named parts: cuts, classifiers in words, and recorded steps."""

import re
from collections import OrderedDict
from itertools import product
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium import spaces
from hypothesis import given, settings, strategies as st

import xcs_core as xc
from xcs_core.tasks.meanings import meaning
from xcs_core.tasks.parts import Part

from .test_invariants import SEEDED
from .test_tasks import Chain

REALS = spaces.Box(-np.inf, np.inf, (2,), float)
CUTS = {"angle": [-0.05, 0, 0.1], "spin": [0]}
ONE_TEST = xc.Schedule(problems=0, final_tests=1)


class Showing(gymnasium.Env):
    """Shows the observations in turn. The right action is `answer` of the latest."""

    action_space = spaces.Discrete(2)

    def __init__(self, space, observations=(), answer=lambda seen: 0):
        self.observation_space = space
        self.observations = observations
        self.answer = answer
        self.shown = -1

    def reset(self, *, seed=None, options=None):
        self.shown = (self.shown + 1) % len(self.observations)
        return self.observations[self.shown], {}

    def step(self, action):
        seen = self.observations[self.shown]
        return seen, float(action == self.answer(seen)), True, False, {}


def tilting(cuts=CUTS):
    seen = list(product([-1, -0.01, 0.05, 3], [-2.5, 2.5]))
    return xc.Task(Showing(REALS, seen, lambda seen: seen[0] >= 0), cuts=cuts)


@pytest.mark.parametrize(
    ("observation", "bits"),
    [
        ([-0.06, -1], "0000"),
        ([-0.05, 0], "1001"),
        (np.array([0.09, -np.inf], np.float32), "1100"),
        ([1e300, np.inf], "1111"),
    ],
)
def test_a_bit_says_whether_the_number_is_at_least_its_cut(observation, bits):
    assert tilting().sensors(observation) == bits


def test_cuts_go_by_name_where_parts_have_one_and_else_in_order():
    real = spaces.Box(0, 9, (1,))
    space = spaces.Dict(heat=real, door=spaces.Discrete(3), cold=real, at=REALS)
    cuts = {"heat": [5], "x": [1], "cold": [2, 3], "y": [7]}
    seen = {"heat": [6], "door": 1, "cold": [2.5], "at": [0, 8]}
    task = xc.Task(Showing(space), cuts=cuts)
    bits = {"heat": "1", "door": "01", "cold": "10", "at": "01"}
    assert task.sensors(seen) == "".join(bits[key] for key in space)
    with pytest.raises(ValueError, match="cuts has hot, x, y, and the observation has"):
        xc.Task(Showing(space), cuts={"hot": [5], "x": [1], "cold": [2], "y": [7]})


def test_whole_numbers_can_be_named_and_cut():
    cuts = {"sum": [12, 17], "dealer": [], "ace": []}
    task = xc.Task(gymnasium.make("Blackjack-v1"), cuts=cuts)
    assert task.sensors((16, 10, 1)) == "10" + "1010" + "1"


def test_the_advice_for_real_numbers_is_a_call_that_works():
    environment = gymnasium.make("CartPole-v1")
    with pytest.raises(ValueError, match="needs cuts") as caught:
        xc.run(xc.XCS(), environment)
    task = eval(re.search(r"Try (.*)\.$", str(caught.value))[1])
    assert xc.run(xc.XCS(), task, ONE_TEST, 1).final_returns() > 5


@pytest.mark.parametrize(
    ("cuts", "words"),
    [
        ({"angle": [1, 0], "spin": [0]}, "cuts of angle must"),
        ({"angle": [0], "spin": [1, 1]}, "cuts of spin must"),
        ({"angle": [0], "spin": [np.nan]}, "cuts of spin must"),
        ({"angle": [0, np.inf], "spin": [0]}, "cuts of angle must"),
        ({"angle": "0.5", "spin": [0]}, "cuts of angle must"),
        ({"angle": [0], "spin": []}, "cuts for the real numbers spin"),
        ({"angle": [0]}, r"cuts has angle, and the observation has x\[0\], x\[1\]"),
        (CUTS | {"speed": [0]}, "cuts has angle, spin, speed"),
        (
            {"angle": range(9), "spin": range(54)},
            "63 bits.* spin has the most cuts: 54",
        ),
    ],
)
def test_bad_cuts_name_their_part(cuts, words):
    with pytest.raises(ValueError, match=words):
        xc.run(xc.XCS(), tilting(cuts), ONE_TEST, 1)


def test_an_observation_that_is_nan_names_its_part():
    task = xc.Task(Showing(REALS, [[0, np.nan]]), cuts=CUTS)
    with pytest.raises(ValueError, match="spin is NaN"):
        xc.run(xc.XCS(), task, ONE_TEST, 1)


def test_a_q_table_has_a_row_for_each_combination_of_intervals():
    result = xc.run(xc.QLearning(), tilting(), xc.Schedule(problems=400), 1)
    assert len(result.population()) == 4 * 2 * 2
    assert result.final_returns() == 1
    many = tilting({"angle": range(31), "spin": range(31)})
    assert len(xc.run(xc.QLearning(), many, ONE_TEST, 1).population()) == 32 * 32 * 2
    image = Showing(spaces.Box(0, 255, (7, 7, 3), np.uint8))
    with pytest.raises(ValueError, match="1,176 bits, and at most 16"):
        xc.run(xc.QLearning(), image)


ANGLE = Part("angle", "", (), cuts=(-0.05, 0.0, 0.1))
SUM = Part("sum", "", (), 0, 22)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("### #####", "always"),
        ("1#0 #####", "-0.05 ≤ angle < 0.1"),
        ("11# 011##", "angle ≥ 0 and sum in 12..15"),
        ("#00 00011", "angle < 0 and sum = 3"),
        ("### 1####", "sum in 16..21"),
        ("### #010#", "sum in {4..5, 20..21}"),
        ("### ####1", "sum has the bits ####1"),
        ("0#1 #####", "never: no value of angle fits"),
        ("1## 11###", "never: no value of sum fits"),
    ],
)
def test_a_condition_in_words(condition, words):
    assert meaning(condition.replace(" ", ""), [ANGLE, SUM]) == words


def holds(words, **values):
    """The words, read as Python."""
    if words.startswith(("always", "never")):
        return words == "always"
    code = re.sub(r"(-?\d+)\.\.(-?\d+)", r"*range(\1, \2 + 1)", words)
    code = re.sub(r"in (\*range\(.*?\))", r"in {\1}", code)
    return eval(
        code.replace(" = ", " == ").replace("≤", "<=").replace("≥", ">="), values
    )


@settings(SEEDED, max_examples=150)
@given(st.text("01##", min_size=7, max_size=7), st.integers(-9, 9), st.integers(9, 16))
def test_the_words_hold_exactly_where_the_condition_matches(condition, start, count):
    space = spaces.Dict(angle=spaces.Box(-1, 1), n=spaces.Discrete(count, start=start))
    task = xc.Task(Showing(space), cuts={"angle": ANGLE.cuts})
    words = meaning(condition, task._parts)
    for angle, n in product([-1, -0.05, 0, 0.05, 0.1], range(start, start + count)):
        bits = task.sensors({"angle": angle, "n": n})
        matches = re.fullmatch(condition.replace("#", "."), bits)
        assert holds(words, angle=angle, n=n) == bool(matches), words


@pytest.fixture(scope="module")
def trained():
    learner = xc.XCS(population_size=200, memory_bits=1)
    return xc.run(
        learner, tilting(), xc.Schedule(problems=1500), 2, n_jobs=1, record_steps=8
    )


def test_a_loaded_result_is_whole_and_reads_an_observation(trained, tmp_path):
    trained.save(tmp_path / "tilting.xcs")
    loaded = xc.load_result(tmp_path / "tilting.xcs")
    assert loaded == trained
    assert loaded.population().equals(trained.population())
    assert (
        loaded.population()["meaning"].str.contains("^angle ≥ 0 .*register = 0$").any()
    )
    assert loaded.recorded_steps().equals(trained.recorded_steps())
    assert loaded.agent().predictions([0.2, 1])["action"][0] == 1
    assert loaded.agent().test(tilting().environment).final_returns() == 1
    with pytest.raises(ValueError, match=r"read spin with the cuts \[0.0\]"):
        loaded.agent().test(tilting(CUTS | {"spin": [1]}))


def test_the_table_goes_back_into_rules_and_through_a_file(trained, tmp_path):
    table = trained.population()
    table.to_csv(tmp_path / "rules.csv")
    learner = trained.learner.replace(update_in_tests=False, covering="empty")
    for rules in (table, xc.load_rules(tmp_path / "rules.csv")):
        further = xc.run(learner, trained.maze, ONE_TEST, 1, rules=rules)
        pd.testing.assert_frame_equal(further.population(), table)


def test_an_agent_reads_keys_in_the_order_of_its_training():
    def showing(*keys, values=2):
        space = spaces.Dict(OrderedDict((key, spaces.Discrete(values)) for key in keys))
        seen = [dict(zip(keys, pair, strict=True)) for pair in np.ndindex(2, 2)]
        return Showing(space, seen, lambda seen: seen["a"])

    agent = xc.run(
        xc.QLearning(), showing("a", "b"), xc.Schedule(problems=200), 1
    ).agent()
    assert agent.test(showing("b", "a")).final_returns() == 1
    with pytest.raises(ValueError, match="read b as 1 bit, counted from 0"):
        agent.test(showing("a", "c"))


def test_an_agent_of_1_4_says_how_to_give_it_an_observation():
    path = Path(__file__).parent / "data/saved_by_1_4/tasks/FrozenLake-v1.xcs"
    agent = xc.load_result(path).agent()
    with pytest.raises(ValueError, match=r"xc.Task\(environment\).sensors"):
        agent.predictions(3)
    lake = gymnasium.make("FrozenLake-v1")
    assert len(agent.predictions(xc.Task(lake).sensors(3))) == 4
    assert agent.test(lake, problems=2).schedule.max_steps == 500


@pytest.mark.parametrize("learner", [xc.XCS(), xc.QLearning()])
def test_recorded_steps_have_what_was_seen_and_then_paid(learner):
    result = xc.run(
        learner, Chain([3, -1, 2]), xc.Schedule(problems=5), 1, record_steps=2
    )
    steps = result.recorded_steps()[["problem", "x", "reward"]]
    assert steps.to_numpy().tolist() == [
        [problem, *step] for problem in (3, 4) for step in enumerate([3, -1, 2])
    ]


def test_recorded_steps_keep_real_numbers_and_the_actions_that_earned_the_reward(
    trained,
):
    steps = trained.recorded_steps()
    assert set(steps["angle"]) == {-1, -0.01, 0.05, 3}
    assert steps["reward"].eq(steps["action"] == (steps["angle"] >= 0)).all()


def test_a_part_may_have_the_name_of_a_column():
    task = Showing(spaces.Dict(action=spaces.Discrete(9)), [{"action": 8}])
    steps = xc.run(xc.XCS(), task, ONE_TEST, 1, record_steps=1).recorded_steps()
    assert steps["observed action"].item() == 8 > steps["action"].item()


def test_a_plain_learner_takes_cuts_too():
    log = xc.PlainXCS(xc.XCS(population_size=50)).learn(
        tilting(), xc.Schedule(problems=600)
    )
    assert log.query("phase == 'test'")["reward"].tail(20).mean() == 1


def test_a_key_at_any_depth_gets_its_own_cuts():
    real = spaces.Box(-9, 9, (1,))
    arm = Showing(spaces.Dict(arm=spaces.Dict({"speed": real, "angle": real})))
    task = xc.Task(arm, cuts={"speed": [5], "angle": [0.1]})
    assert task.sensors({"arm": {"speed": [1], "angle": [0]}}) == "00"
    with pytest.raises(ValueError, match=r"at is several numbers. Cut each: at\[0\]"):
        xc.Task(Showing(spaces.Dict(at=REALS)), cuts={"at": [0], "y": [0]})


def test_a_float32_that_is_its_cut_passes_it():
    cuts = pd.DataFrame({"x": [0.1, 0.7, 0.9]})  # as `quantile` gives them
    task = xc.Task(Showing(spaces.Box(0, 1, (1,))), cuts=cuts)
    for number, bits in zip(cuts["x"], ["100", "110", "111"], strict=True):
        assert task.sensors(np.float32([number])) == task.sensors([number]) == bits
