"""All that a run consists of before its first step, as the library prepares it."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import xcs_core as xc
from xcs_core.engine.chance import Stream, new_stream
from xcs_core.engine.layout import Array, Learner, Record, World
from xcs_core.runs.checking import job_for, runner_of
from xcs_core.runs.simulation import _world
from xcs_core.settings import LearnerSettings


class XCSState(NamedTuple):
    learner: Learner
    world: World


class TableState(NamedTuple):
    settings: Record
    stream: Stream
    inputs: Array
    table: Array
    world: World


State = XCSState | TableState


def first_state(
    learner: LearnerSettings, maze: xc.Maze, schedule: xc.Schedule
) -> State:
    """Of run 0 under seed 0. Any other run differs only in its stream."""
    job = job_for(learner, maze, schedule, seed=0)
    job = replace(job, record_steps=1)  # so that there is room for a trace
    runner: Any = runner_of(job)
    world = _world(job)
    no_rules = np.zeros(0, runner.rule_type())
    # `advance` is the engine's entry point, with the arguments before the world.
    arguments = runner.start(world, new_stream(0, 0), no_rules).advance.args
    kind: Any = XCSState if isinstance(learner, xc.XCS) else TableState
    state: State = kind(*arguments, world)
    return state


def examples() -> list[State]:
    """One state of each kind. Their types are what the engine is compiled for."""
    maze = xc.load_maze("woods1")
    learners = xc.XCS(), xc.QLearning()
    return [first_state(learner, maze, xc.Schedule()) for learner in learners]
