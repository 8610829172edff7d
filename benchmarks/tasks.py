"""The engine in Gymnasium environments: beside xcsf, and beside a bare loop."""

import random
import time
import tracemalloc
from collections.abc import Callable
from importlib.util import find_spec
from statistics import median
from typing import Any

import gymnasium
import numpy as np

import xcs_core as xc

from .timing import report

SEEDS = (1, 2, 3)
TESTS = 60_000
IN_A_ROW = 500
SETTINGS = xc.XCS(population_size=2000, wildcards=0.5, mutation_rate=0.04)


class Multiplexer(gymnasium.Env[Any, Any]):
    """Four address bits pick one of the other 16."""

    observation_space = gymnasium.spaces.MultiBinary(20)
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed is not None:
            self.chance = random.Random(seed)
        text = f"{self.chance.getrandbits(20):020b}"
        self.answer = int(text[4 + int(text[:4], 2)])
        self.bits = np.frombuffer(text.encode(), np.int8) & 1
        return self.bits, {}

    def step(self, action: Any) -> Any:
        return self.bits, float(action == self.answer), True, False, {}


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    started = time.process_time()
    outcome = work(*arguments)
    return time.process_time() - started, outcome


def bare_loop(environment: Any, moves: list[int]) -> None:
    environment.reset(seed=0)
    for move in moves:
        _, _, ended, given_up, _ = environment.step(move)
        if ended or given_up:
            environment.reset()


def _ours(seed: int) -> Any:
    schedule = xc.Schedule(problems=2 * TESTS, alternate=True)
    result = xc.run(SETTINGS, Multiplexer(), schedule, 1, seed, progress=False)
    return result.curves(window=1)[0]


def _peer(seed: int) -> list[float]:
    from .peer import new_xcsf

    learner = new_xcsf(SETTINGS, input_bits=20, actions=2, max_steps=1, seed=seed)
    return peers_test_rewards(learner, Multiplexer(), TESTS, seed)


def peers_test_rewards(
    learner: Any, environment: Any, tests: int, seed: int
) -> list[float]:
    """xcsf in a task of one step, learning and being tested by turns."""
    rewards = []
    for problem in range(2 * tests):
        seen, _ = environment.reset(seed=None if problem else seed)
        learner.init_trial()
        learner.init_step()
        action = learner.decision(np.asarray(seen, float), problem % 2 == 0)
        rewards.append(environment.step(action)[1])
        learner.update(1000 * rewards[-1], True)
        learner.end_step()
        learner.end_trial()
    return rewards[1::2]


def _tests_until_right(rewards: Any) -> float:
    """Infinite if that never happens."""
    (ends,) = np.nonzero(np.convolve(rewards, np.ones(IN_A_ROW)) == IN_A_ROW)
    return float(ends[0] + 1) if len(ends) else np.inf


def multiplexer() -> None:
    """The 20-multiplexer: CPU per step, less the environment's own"""
    learners = {"xcs-core": _ours} | ({"xcsf": _peer} if find_spec("xcsf") else {})
    microseconds: dict[str, list[float]] = {name: [] for name in learners}
    tests: dict[str, list[float]] = {name: [] for name in learners}
    for seed in SEEDS:
        own, _ = timed(bare_loop, Multiplexer(), [0] * 2 * TESTS)
        for name, learn in learners.items():
            seconds, rewards = timed(learn, seed)
            microseconds[name].append(1e6 * (seconds - own) / (2 * TESTS))
            tests[name].append(_tests_until_right(rewards))
    for name in learners:
        report(name, f"{median(microseconds[name]):7.2f} µs/step")
        listed = ", ".join(f"{count:,.0f}" for count in tests[name])
        report(f"{name}: tests until {IN_A_ROW} in a row are right", listed)
    if "xcsf" in learners:
        ratios = np.divide(microseconds["xcsf"], microseconds["xcs-core"])
        report("ratio", f"{np.median(ratios):7.0f}")


def _on_the_lake(problems: int, seed: int = 0) -> xc.Result:
    lake = gymnasium.make("FrozenLake-v1")
    schedule = xc.Schedule(problems=problems)
    return xc.run(xc.XCS.preset("slippery"), lake, schedule, 1, seed, progress=False)


class _FromSeedZero(gymnasium.Wrapper[Any, Any, Any, Any]):
    """As `bare_loop` seeds it, so that the same moves give the same problems."""

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return self.env.reset(seed=None if seed is None else 0)


def frozen_lake() -> None:
    """FrozenLake, the preset slippery, beside a bare loop over the same moves"""
    lake = gymnasium.make("FrozenLake-v1")
    schedule = xc.Schedule(problems=10_000)
    recorded = xc.run(
        xc.XCS.preset("slippery"),
        _FromSeedZero(lake),
        schedule,
        1,
        record_steps=schedule.problems,
        progress=False,
    )
    moves = recorded.recorded_steps()["action"].tolist()
    ours = []
    bare = []
    for _ in range(5):
        seconds, result = timed(_on_the_lake, schedule.problems)
        ours.append(1e6 * seconds / result.to_frame()["steps"].sum())
        bare.append(1e6 * timed(bare_loop, lake, moves)[0] / len(moves))
    report("xcs-core", f"{median(ours):7.2f} µs/step")
    report("the bare loop", f"{median(bare):7.2f} µs/step")
    report("ratio", f"{np.median(np.divide(ours, bare)):7.2f}")

    peaks = []
    for problems in (2000, 20_000):
        tracemalloc.start()
        _on_the_lake(problems)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    added = (peaks[1] - peaks[0]) / 18_000
    report("peak memory per added problem", f"{added:7.1f} bytes")
