"""Each run has an environment of its own, and chance of its own."""

import enum
import importlib
import pickle
import random
import threading
from functools import cached_property, partial
from pathlib import Path

import gymnasium
import joblib
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from gymnasium.utils import EzPickle
from matplotlib import pyplot

import xcs_core as xc

from .test_tasks import Chain

TABLE = xc.QLearning()
FEW = xc.Schedule(problems=2, final_tests=4)
GENERATOR = np.random.default_rng()
PAID = 1


def returns(environment, runs=1, schedule=FEW, **options):
    result = xc.run(TABLE, environment, schedule, runs, **{"n_jobs": 1} | options)
    return result.final_returns().tolist()


def dry_lake():
    return gymnasium.make("FrozenLake-v1", is_slippery=False)


class Paying(gymnasium.Env):
    """One step, which pays what `pay` makes of the environment."""

    observation_space = spaces.Discrete(2)
    action_space = spaces.Discrete(60)

    def __init__(self, pay):
        self.pay = pay
        self.numpy = np.random.default_rng()
        self.legacy = np.random.RandomState()
        self.python = random.Random(1)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, self.pay(self), True, False, {}


SOURCES = {
    "its own Generator": lambda self: self.numpy.normal(),
    "its own RandomState": lambda self: self.legacy.normal(),
    "a Random with a fixed seed": lambda self: self.python.gauss(),
    "np_random, never seeded": lambda self: self.np_random.normal(),
    "its class's space": lambda self: self.action_space.sample() + 0.5,
    "a global Generator": lambda self: GENERATOR.normal(),
    "random": lambda self: random.gauss(),
    "a function of random": lambda self, draw=random.gauss: draw() + random.random(),
    "numpy.random": lambda self: np.random.normal(),  # noqa: NPY002
}


def users_chance():
    shared = random.getstate(), np.random.get_state(), GENERATOR  # noqa: NPY002
    return pickle.dumps([*shared, Paying.action_space.np_random])


@pytest.mark.parametrize("pay", SOURCES.values(), ids=SOURCES)
@pytest.mark.parametrize(
    "make", [Paying, partial(partial, Paying)], ids=["object", "function"]
)
def test_runs_are_independent_and_follow_from_the_seed(pay, make):
    Paying.action_space.sample()
    before = users_chance()
    scores = returns(make(pay), runs=3)
    assert users_chance() == before
    assert len({*scores, *returns(make(pay), seed=1)}) == 4
    Paying(pay).step(0)  # which moves every shared generator on
    assert returns(make(pay), runs=3) == scores


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["loky", "threading"])
@pytest.mark.parametrize(
    "make", [Paying, partial(partial, Paying)], ids=["object", "function"]
)
def test_workers_draw_the_same_chance(backend, make):
    environment = make(lambda self: sum(pay(self) for pay in SOURCES.values()) / 9)
    alone = returns(environment, runs=4)
    with joblib.parallel_config(backend=backend):
        assert returns(environment, runs=4, n_jobs=2) == alone


def test_a_lambda_reads_the_copy_and_the_users_object_stays_still():
    lake = dry_lake()
    holes = 5, 7, 11, 12
    painful = wrappers.TransformReward(
        lake, lambda reward: -1.0 if lake.unwrapped.s in holes else reward
    )
    result = xc.run(TABLE, painful, xc.Schedule(problems=40), 1)
    assert result.to_frame()["return"].min() == -1
    assert not hasattr(lake.unwrapped, "s")

    class Walker(Chain):
        def __init__(self):
            super().__init__()
            self.position = 0
            self.moves = {"on": lambda: setattr(self, "position", 1)}

        def step(self, action):
            self.moves["on"]()
            return 0, self.position, True, False, {}

    walker = Walker()
    assert returns(walker) == [1]
    assert walker.position == 0


def test_an_edit_to_an_ezpickle_counts():
    class Easy(Chain, EzPickle):
        def __init__(self):
            Chain.__init__(self, [1])
            EzPickle.__init__(self)

    easy = Easy()
    easy.rewards = [7]
    assert returns(easy) == [7]


@pytest.mark.parametrize("as_function", [False, True])
def test_an_agent_is_tested_where_it_was_trained(as_function, monkeypatch):
    rewards = [2]
    make = partial(Paying, lambda self: rewards[0] * PAID)
    result = xc.run(TABLE, make if as_function else make(), FEW, 1)
    rewards[0] = 3
    monkeypatch.setitem(globals(), "PAID", 5)
    assert result.agent().test(problems=2).final_returns() == 2
    assert returns(make) == [15]


@pytest.mark.parametrize("fails", [False, True])
def test_each_run_closes_its_environment(fails, tmp_path):
    class Closing(Paying):
        def close(self):
            with (tmp_path / "closed").open("a") as file:
                file.write("x")

    if fails:
        with pytest.raises(ZeroDivisionError):
            returns(Closing(lambda self: 1 / 0))
    else:
        returns(Closing(lambda self: 1), runs=3)
    assert (tmp_path / "closed").read_text() == ("x" if fails else "xxx")


class Forwarding(Chain):
    def __init__(self):
        self.inner = Chain()

    def __getattr__(self, name):
        return getattr(self.inner, name)


def holding(thing):
    chain = Chain()
    chain.thing = thing
    return chain


@pytest.mark.parametrize(
    "make",
    [lambda: holding(threading.Lock()), lambda: holding(x for x in "ab"), Forwarding],
    ids=["a lock", "a generator", "a __getattr__"],
)
def test_what_cannot_be_copied_is_refused_with_advice_that_works(make):
    with pytest.raises(ValueError, match=r"cannot be copied: .*Pass a function"):
        returns(make())
    assert returns(make) == [1]


def test_a_module_is_no_obstacle():
    assert returns(holding(np)) == [1]


def test_a_function_must_make_a_new_environment():
    lake = dry_lake()
    with pytest.raises(ValueError, match="the same one twice"):
        xc.Task(lambda: wrappers.TimeLimit(lake, 5))
    with pytest.raises(TypeError, match=r"made 'lake', not a gymnasium\.Env"):
        xc.Task(lambda: "lake")


@pytest.mark.slow
def test_workers_know_what_was_registered_here(monkeypatch):
    for reward in (1, 2):
        spec = gymnasium.envs.registration.EnvSpec("Mine-v0", partial(Chain, [reward]))
        monkeypatch.setitem(gymnasium.registry, "Mine-v0", spec)
        task = xc.Task(lambda: gymnasium.make("Mine-v0", disable_env_checker=True))
        assert returns(task, runs=2, n_jobs=2) == [reward] * 2


@pytest.mark.parametrize("n_jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_the_users_own_exception_can_be_caught(n_jobs):
    class MineError(Exception):
        pass

    def pay(self):
        raise MineError("mine")

    with pytest.raises(MineError, match="mine"):
        returns(Paying(pay), runs=2, n_jobs=n_jobs)


def kept(environment, folder, **options):
    table = xc.sweep(TABLE, environment, FEW, runs=1, folder=folder, **options)
    return table["final_return"].tolist()


def test_a_sweep_resumes_whatever_chance_has_done_to_the_environment(tmp_path):
    def used():
        cards = wrappers.RecordEpisodeStatistics(gymnasium.make("Blackjack-v1"))
        cards.reset()
        cards.action_space.sample()
        return cards

    assert kept(used(), tmp_path) == kept(used(), tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


def test_a_sweep_resumes_wherever_the_environment_stands_in_the_grid(tmp_path):
    one, two = Chain([1]), Chain([2])
    assert kept(one, tmp_path, grid={"maze": [one, two]}) == [1, 2]
    assert kept(one, tmp_path, grid={"maze": [two, one]}) == [2, 1]
    assert len(list(tmp_path.iterdir())) == 2


def test_a_sweep_follows_a_file_that_the_environment_reads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("levels").mkdir()
    level = Paying(lambda self: int((Path("levels") / "one.txt").read_text()))
    for reward in (1, 2):
        Path("levels", "one.txt").write_text(str(reward))
        assert kept(level, "kept") == [reward]


class Endless(Chain):
    def step(self, action):
        return 0, 1, False, False, {}


def test_an_environments_own_time_limit_counts_unless_the_user_gives_one(tmp_path):
    limited = wrappers.TimeLimit(Endless(), 1000)
    result = xc.run(TABLE, limited, FEW, 1)
    assert result.final_returns() == result.schedule.max_steps == 1000
    assert returns(limited, schedule=FEW.replace(max_steps=500)) == [500]
    assert set(
        xc.PlainXCS(xc.XCS(ga_threshold=10**6)).learn(limited, xc.Schedule(problems=1))[
            "reward"
        ]
    ) == {1000}

    limits = [wrappers.TimeLimit(Endless(), steps) for steps in (3, 600)]
    assert kept(limited, None, grid={"maze": limits}) == [3, 600]
    result.save(tmp_path / "limited.xcs")
    agent = xc.load_result(tmp_path / "limited.xcs").agent()
    assert agent.test(Endless(), problems=1).final_returns() == 1000
    longer = wrappers.TimeLimit(Endless(), 1200)
    assert agent.test(longer, problems=1).final_returns() == 1200


@pytest.mark.parametrize("max_steps", [7, 1000])
def test_an_agent_is_tested_with_the_limit_of_its_training(max_steps):
    limited = wrappers.TimeLimit(Endless(), 2000)
    agent = xc.run(TABLE, limited, FEW.replace(max_steps=max_steps), 1).agent()
    assert agent.test(problems=1).final_returns() == max_steps
    assert agent.test(problems=1, max_steps=3).final_returns() == 3


def test_where_our_cap_cuts_everything_says_so():
    result = xc.run(TABLE, Endless(), FEW, 1)
    assert "a return of 500, with 100% of tests capped" in repr(result)
    assert xc.compare({"a": result})["note"].item() == "100% capped"
    assert (
        "Capped at the end: Q-learning 100%"
        in xc.plot(result).figure.axes[-1].get_xlabel()
    )
    pyplot.close("all")


def test_a_grids_bare_environments_take_the_sweeps_unit():
    task = xc.Task(Chain([1000]), reward_unit=100)
    assert kept(task, None, grid={"maze": [Chain([500]), Chain([600])]}) == [500, 600]


def test_the_unit_is_judged_over_all_runs():
    """Some runs meet only the small reward."""
    lottery = Paying(lambda self: 1 if self.numpy.random() < 0.1 else -0.01)
    result = xc.run(TABLE, lottery, FEW, 10, n_jobs=1)
    assert set(result.to_frame().groupby("run")["return"].max()) == {-0.01, 1}


def test_a_reward_needs_only_to_be_a_number():
    class Money:
        def __float__(self):
            return 2.5

    assert returns(Paying(lambda self: Money())) == [2.5]
    for reward in (None, np.array([0.0, 0.0]), 10**400):
        with pytest.raises(ValueError, match="paid the reward"):
            returns(Paying(lambda self, reward=reward: reward))


def test_an_end_that_is_no_truth_value_raises_its_own_error():
    class Unsure(Chain):
        def step(self, action):
            return 0, 0, False, np.array([True, False]), {}

    with pytest.raises(ValueError, match="truth value"):
        returns(Unsure())


def test_a_task_has_no_cells():
    assert not hasattr(xc.Task(Chain()), "cells")


def test_a_copied_module_has_one_set_of_globals(tmp_path, monkeypatch):
    source = "level = 0\ndef set_level(n):\n    global level\n    level = n\n"
    (tmp_path / "levelled.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    world = importlib.import_module("levelled")
    assert returns(Paying(lambda self: world.set_level(3) or world.level)) == [3]
    assert world.level == 0


def test_a_seed_in_the_constructor_does_not_tie_the_runs_together():
    def make():
        random.seed(42)
        return Paying(lambda self: random.random())

    assert len(set(returns(make, runs=3))) == 3


def test_an_enum_and_a_cached_property_are_copied_whole():
    class Direction(enum.Enum):
        NORTH = 0, 1
        UP = NORTH

        def __init__(self, x, y):
            self.y = y

    class Cached(Paying):
        @cached_property
        def bonus(self):
            return 2

    assert returns(Cached(lambda self: self.bonus + Direction["UP"].y)) == [3]


def test_each_agent_is_tested_in_the_environment_that_was_drawn_for_it():
    result = xc.run(TABLE, lambda: Chain([random.random()]), FEW, 3, n_jobs=1)
    tested = [result.agent(run).test(problems=1).final_returns()[0] for run in range(3)]
    assert tested == pytest.approx(result.final_returns())
    assert len(set(tested)) == 3


def test_a_registered_environment_is_kept_as_code_and_not_by_name(monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Paid-v0", f"{__name__}:paid")
    monkeypatch.setitem(gymnasium.registry, "Paid-v0", spec)
    result = xc.run(TABLE, lambda: gymnasium.make("Paid-v0"), FEW, 1)
    monkeypatch.setitem(globals(), "PAID", 5)
    assert result.agent().test(problems=1).final_returns() == 1


def paid():
    return Chain([PAID])


def test_a_result_pickles_whatever_its_environment_holds():
    for environment in (Paying(lambda self: 1), lambda: Chain()):
        result = xc.run(TABLE, environment, FEW, 1)
        assert pickle.loads(pickle.dumps(result)) == result
