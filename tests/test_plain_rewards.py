"""`learn` sees `reward_unit` as 1000, and asks for it where 1 would not do."""

import random

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import xcs_core as xc

SCHEDULE = xc.Schedule(problems=300, max_steps=12, final_tests=20)
# A busy GA keeps the runs short. ε0 and p_I are the defaults.
BUSY = xc.XCS(population_size=100, ga_threshold=3, mutation_rate=0.1)


class Echo(gymnasium.Env):
    """One step, in which the right action is the first of two bits."""

    observation_space = spaces.MultiBinary(2)
    action_space = spaces.Discrete(2)

    def __init__(self, wrong, right):
        self.rewards = wrong, right

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.bits = (self.np_random.random(2) < 0.5).astype(int).tolist()
        return self.bits, {}

    def step(self, action):
        return self.bits, self.rewards[action == self.bits[0]], True, False, {}


class Ledge(gymnasium.Env):
    """A step forward or back costs 1, and a fall 100. The goal is four steps on."""

    observation_space = spaces.Discrete(5)
    action_space = spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        self.cell = 0
        return 0, {}

    def step(self, action):
        if action == 2:
            self.cell = 0
            return 0, -100, False, False, {}
        is_forward = action == self.cell % 2
        self.cell = self.cell + 1 if is_forward else max(self.cell - 1, 0)
        return self.cell, -1, self.cell == 4, False, {}


@pytest.mark.parametrize("reward", [1, 1e-3, 1e6, 1e-30, -1])
def test_the_size_of_the_rewards_changes_only_the_units(reward):
    usual_reward = 1000 if reward > 0 else -1000
    usual = xc.PlainXCS(BUSY.replace(estimate_noise=True))
    usual_log = usual.learn(Echo(0, usual_reward), SCHEDULE, reward_unit=1000)
    learner = xc.PlainXCS(usual.settings)
    log = learner.learn(Echo(0, reward), SCHEDULE, reward_unit=abs(reward))
    assert (log["reward"] / reward).equals(usual_log["reward"] / usual_reward)
    assert set(log["reward"].tail(20)) == {max(reward, 0)}

    payoffs = ["prediction", "error", "noise"]
    rules = learner.table()
    expected = usual.table()
    assert rules.drop(columns=payoffs).equals(expected.drop(columns=payoffs))
    converted = rules[payoffs].to_numpy() * usual_reward / reward
    assert converted == pytest.approx(expected[payoffs].to_numpy())


@pytest.mark.parametrize(("wrong", "right"), [(-1, 1), (100, 101), (-0.02, -0.01)])
def test_it_learns_the_better_of_two_rewards_and_predicts_it(wrong, right):
    learner = xc.PlainXCS(BUSY)
    log = learner.learn(Echo(wrong, right), SCHEDULE, reward_unit=right - wrong)
    assert set(log["reward"].tail(20)) == {right}
    assert learner.table()["prediction"].max() == pytest.approx(right, rel=0.01)
    assert learner.settings == BUSY


def test_a_small_cost_is_learned_beside_a_large_one():
    learner = xc.PlainXCS(xc.XCS(wildcards=0, ga_threshold=3))
    log = learner.learn(Ledge(), SCHEDULE)
    assert set(log["reward"].tail(20)) == {-4}


@pytest.mark.parametrize("reward", [101, -1000, 0.09, -1e-9])
def test_rewards_far_from_1_need_their_unit(reward):
    with pytest.raises(ValueError, match="Give reward_unit"):
        xc.PlainXCS(BUSY).learn(Echo(0, reward), xc.Schedule(problems=20))


@pytest.mark.parametrize("reward", [0, 0.1, -100])
def test_the_unit_is_1_unless_it_is_given(reward):
    logs = [
        xc.PlainXCS(BUSY).learn(Echo(0, reward), SCHEDULE, reward_unit=unit)
        for unit in (None, 1)
    ]
    assert logs[0].equals(logs[1])


@pytest.mark.parametrize("unit", [0, -1, "1", float("nan")])
def test_a_unit_is_a_positive_number(unit):
    with pytest.raises(ValueError, match="reward_unit must be"):
        xc.PlainXCS().learn(Echo(0, 1), SCHEDULE, reward_unit=unit)


@pytest.mark.parametrize(
    "own",
    [{"error_threshold": 5}, {"initial_prediction": 0.01}, {"initial_prediction": -9}],
)
def test_no_setting_changes_the_scale(own):
    learner = xc.PlainXCS(BUSY.replace(**own))
    assert set(learner.learn(Echo(0, 1), SCHEDULE)["reward"].tail(20)) == {1}
    best = max(rule.prediction for rule in learner.population)
    assert best == pytest.approx(1000, rel=0.01)


def test_noise_on_a_reward_leaves_its_scale_alone():
    maze = xc.load_maze("woods1").with_noise(reward=1)
    environment = gymnasium.make("xcs_core.gym:XCSMaze-v0", maze=maze)
    learner = xc.PlainXCS(xc.XCS(population_size=400, wildcards=0))
    learner.learn(environment, xc.Schedule(problems=60), reward_unit=1000)
    eating = learner.table().query("prediction > 990 and experience > 5")
    assert len(eating) > 0
    assert eating["prediction"].between(999, 1001).all()


class Gambling(xc.PlainXCS):
    def chance(self, probability):
        return random.random() < probability


class Fresh(xc.PlainXCS):
    def chance(self, probability):
        return np.random.default_rng().random() < probability


@pytest.mark.parametrize("kind", [Gambling, Fresh])
def test_a_draw_that_no_seed_decides_is_refused_everywhere(kind):
    with pytest.raises(ValueError, match="no seed decides"):
        kind(BUSY).learn(Echo(0, 1), SCHEDULE)
    with pytest.raises(ValueError, match="no seed decides"):
        xc.run(kind(BUSY), xc.load_maze("woods1"), xc.Schedule(problems=4), 1)


def test_the_environment_may_draw_from_random():
    class Noisy(Echo):
        def step(self, action):
            return self.bits, random.random(), True, False, {}

    logs = [xc.PlainXCS(BUSY).learn(Noisy(0, 1), SCHEDULE, seed) for seed in (0, 0, 1)]
    assert logs[0].equals(logs[1])
    assert not logs[0]["reward"].equals(logs[2]["reward"])
