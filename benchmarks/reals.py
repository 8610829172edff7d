"""Real numbers: our cuts beside xcsf's hyperrectangles, and beside a Q-table."""

import random
from importlib.util import find_spec
from statistics import median
from typing import Any

import gymnasium
import numpy as np

import xcs_core as xc
from studies import search_cartpole

from .tasks import bare_loop, peers_test_rewards, timed
from .timing import report

SEEDS = (1, 2, 3)
TESTS = 30_000  # each after a learning problem
WINDOW = 1000
ENOUGH = 0.99
CUTS = {f"x{place}": [tenths / 10 for tenths in range(1, 10)] for place in range(6)}
# Each is the best of eight that were tried, on other seeds.
SETTINGS = xc.XCS(population_size=800, wildcards=0.85)
HYPERRECTANGLES = {
    "type": "hyperrectangle_ubr",
    "args": {"min": 0, "max": 1, "spread_min": 0.5, "eta": 0},
}


class RealMultiplexer(gymnasium.Env[Any, Any]):
    """Six numbers, each a 1 from the threshold on. Two pick one of the other four."""

    observation_space = gymnasium.spaces.Box(0, 1, (6,), np.float64)
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed is not None:
            self.uniform = random.Random(seed).random
        numbers = [self.uniform() for _ in range(6)]
        bits = [number >= self.threshold for number in numbers]
        self.answer = bits[2 + 2 * bits[0] + bits[1]]
        self.numbers = np.array(numbers)
        return self.numbers, {}

    def step(self, action: Any) -> Any:
        return self.numbers, float(action == self.answer), True, False, {}


def _ours(threshold: float, seed: int) -> Any:
    task = xc.Task(RealMultiplexer(threshold), cuts=CUTS)
    schedule = xc.Schedule(problems=2 * TESTS, alternate=True)
    return xc.run(SETTINGS, task, schedule, 1, seed, progress=False).curves(window=1)[0]


def _peer(threshold: float, seed: int) -> list[float]:
    from .peer import new_xcsf

    learner = new_xcsf(
        SETTINGS, 6, 2, max_steps=1, seed=seed, condition=HYPERRECTANGLES
    )
    return peers_test_rewards(learner, RealMultiplexer(threshold), TESTS, seed)


def _problems_until_enough(rewards: Any) -> float:
    (ends,) = np.nonzero(np.convolve(rewards, np.ones(WINDOW)) >= ENOUGH * WINDOW)
    return float(ends[0] + 1) if len(ends) else np.inf


def real_multiplexer() -> None:
    """The real 6-multiplexer, cut at every tenth: CPU per step, less its own"""
    learners = {"xcs-core": _ours} | ({"xcsf": _peer} if find_spec("xcsf") else {})
    for threshold in (0.5, 0.55):
        microseconds: dict[str, list[float]] = {name: [] for name in learners}
        rewards: dict[str, list[Any]] = {name: [] for name in learners}
        for seed in SEEDS:
            own, _ = timed(bare_loop, RealMultiplexer(threshold), [0] * 2 * TESTS)
            for name, learn in learners.items():
                seconds, earned = timed(learn, threshold, seed)
                microseconds[name].append(1e6 * (seconds - own) / (2 * TESTS))
                rewards[name].append(earned)
        for name in learners:
            label = f"{name}, threshold {threshold}"
            report(label, f"{median(microseconds[name]):7.2f} µs/step")
            needed = map(_problems_until_enough, rewards[name])
            report(
                f"  learning problems until {ENOUGH:.0%} are right",
                ", ".join(f"{count:,.0f}" for count in needed),
            )
            report(
                "  right in the end",
                f"{np.mean([each[-WINDOW:] for each in rewards[name]]):7.1%}",
            )
        if "xcsf" in learners:
            ratios = np.divide(microseconds["xcsf"], microseconds["xcs-core"])
            report("ratio", f"{np.median(ratios):7.0f}")


def cartpole() -> None:
    """CartPole, with the winners of studies.search_cartpole: ten runs' mean return"""
    task = xc.Task(gymnasium.make("CartPole-v1"), cuts=search_cartpole.CUTS)
    shared = {"beta": 0.05, "gamma": 0.97, "exploration_rate": 0.2}
    xcs = xc.XCS(
        wildcards=0,
        ga_threshold=100_000,
        population_size=6400,
        accuracy="relative",
        error_threshold=100,
        initial_prediction=30_000,
    ).replace(**shared)
    table = xc.run(xc.QLearning(), task, xc.Schedule(problems=1), 1).population()
    # XCS's search could choose where predictions start, and a Q-table starts at 0.
    trials: dict[str, tuple[Any, Any]] = {
        "XCS": (xcs, None),
        "Q-learning": (xc.QLearning(beta=0.1, gamma=0.99), None),
        "XCS, from predictions near 0": (xcs.replace(initial_prediction=10), None),
        "Q-learning, with XCS's rates and start": (
            xc.QLearning().replace(**shared),
            table.assign(prediction=30),
        ),
    }
    for label, (learner, rules) in trials.items():
        result = xc.run(
            learner, task, search_cartpole.SCHEDULE, 10, rules=rules, progress=False
        )
        mean, low, high = xc.compare({label: result}).iloc[0, :3]
        report(label, f"{mean:7.0f} ({low:.0f} to {high:.0f})")
