"""Limits that are each fine alone must be fine together.

test_invariants.py runs this again with Numba's bounds checks on.
"""

from random import Random

import gymnasium
import pytest
from gymnasium import spaces
from hypothesis import given, reject, settings, strategies as st

import xcs_core as xc
from xcs_core import limits

from .test_invariants import SEEDED, learners

BRIEF = xc.Schedule(problems=6, max_steps=8, alternate=True)


class Anything(gymnasium.Env):
    def __init__(self, bits, actions):
        self.observation_space = spaces.MultiBinary(bits)
        self.action_space = spaces.Discrete(actions)

    def reset(self, *, seed=None, options=None):
        if seed is not None:
            self.chance = Random(seed)
        return self.step(0)[0], {}

    def step(self, action):
        assert action in self.action_space
        bits = self.observation_space.n
        seen = self.chance.choice(
            [[0] * bits, [1] * bits, self.chance.choices((0, 1), k=bits)]
        )
        return seen, 1, self.chance.random() < 0.2, False, {}


@st.composite
def corners(draw):
    def either(*values):
        return draw(st.sampled_from(values))

    memory_bits = either(0, 1, 2, limits.MEMORY_BITS)
    room = limits.CONDITION_BITS - memory_bits
    if draw(st.booleans()) or draw(st.booleans()):
        place = Anything(either(1, 8, 9, room), either(2, 9, 10, limits.ACTIONS))
    else:
        irrelevant = either(0, limits.IRRELEVANT_BITS)
        place = xc.Maze(either(("T..F",), ("OQ..FG",))).with_noise(
            either(0, 1), 0, irrelevant
        )
    sizes = {
        "memory_bits": memory_bits,
        "register": either("rules", "digest", "gated") if memory_bits > 1 else "rules",
        "population_size": either(1, 64, limits.POPULATION_SIZE),
        "covering": either("empty", "all_moves", "all_actions"),
    }
    return place, sizes


@pytest.mark.filterwarnings("ignore:Food is up to")
@settings(SEEDED, max_examples=150)
@given(learners(), corners())
def test_every_corner_runs_or_is_refused_by_name(tmp_path_factory, learner, corner):
    place, sizes = corner
    try:
        result = xc.run(learner.replace(**sizes), place, BRIEF, 1, record_steps=2)
    except ValueError as error:
        if "classifiers for each input" not in str(error):
            raise
        reject()
    path = tmp_path_factory.getbasetemp() / "corner.xcs"
    result.save(path)
    assert xc.load_result(path) == result
    assert 0 < len(result._logs[0].rules) <= sizes["population_size"]


@pytest.mark.parametrize("actions", [10, limits.ACTIONS])
def test_the_largest_register_runs_with_many_actions(actions):
    learner = xc.XCS.preset("xcsm_lambda", memory_bits=limits.MEMORY_BITS)
    frame = xc.run(learner, Anything(4, actions), BRIEF, 1).to_frame()
    assert frame["return"].eq(frame["steps"]).all()
