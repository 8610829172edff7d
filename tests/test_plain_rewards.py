"""With default settings `learn` learns from rewards of any size."""

import gymnasium
import pytest
from gymnasium import spaces

import xcs_core as xc
from xcs_core.variants.plain.rewards import RewardScale
from xcs_core.variants.plain.rules import Rule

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
    usual_log = usual.learn(Echo(0, usual_reward), SCHEDULE)
    learner = xc.PlainXCS(usual.settings)
    log = learner.learn(Echo(0, reward), SCHEDULE)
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
    log = learner.learn(Echo(wrong, right), SCHEDULE)
    assert set(log["reward"].tail(20)) == {right}
    assert learner.table()["prediction"].max() == pytest.approx(right, rel=0.01)
    assert learner.settings == BUSY


def test_a_small_cost_is_learned_beside_a_large_one():
    learner = xc.PlainXCS(xc.XCS(wildcards=0, ga_threshold=3))
    log = learner.learn(Ledge(), SCHEDULE)
    assert set(log["reward"].tail(20)) == {-4}


def test_rules_are_converted_when_a_smaller_reward_comes():
    scale = RewardScale()
    rule = Rule("0", (0, ""), prediction=10, error=4, noise=2)
    assert scale.pay(-100, [rule]) == -1000
    assert rule.prediction == 10
    assert scale.pay(-1, [rule]) == -1000
    assert (rule.prediction, rule.error, rule.noise) == (1000, 400, 200)
    scale.pay(1e-300, [rule])
    assert scale.pay(-100, [rule]) == -1e6


@pytest.mark.parametrize("own", [{"error_threshold": 0.01}, {"initial_prediction": 1}])
def test_rewards_are_left_alone_for_settings_in_their_units(own):
    learner = xc.PlainXCS(BUSY)
    learner.learn(Echo(0, 5), xc.Schedule(problems=9))  # its scale must not linger
    learner.settings = BUSY.replace(wildcards=0, **own)
    learner.learn(Echo(0, 1), SCHEDULE)
    assert max(rule.prediction for rule in learner.population) == pytest.approx(
        1, rel=0.01
    )
    assert learner.table()["prediction"].max() == pytest.approx(1, rel=0.01)
