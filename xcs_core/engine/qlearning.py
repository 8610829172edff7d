"""Tabular Q-learning on the same schedule: the 1999 paper's yardstick."""

import numpy as np

from .chance import Stream, below, happens
from .compiling import inlined, merged
from .exploration import best_of
from .layout import FOOD, Array, Record, World
from .world import (
    begin_problem,
    end_problem,
    is_over,
    is_traced,
    make_move,
    note_miss,
    sense,
    trace_step,
)


@merged
def run_q_learning(
    settings: Record,
    stream: Stream,
    inputs: Array,
    table: Array,
    world: World,
    steps: int,
) -> None:
    """Like `run_xcs`. The `table` is Q[row of `inputs`, move]."""
    walk = world.walk
    for _ in range(steps):
        if walk.problem == len(world.problems):
            return
        if walk.steps == 0:
            begin_problem(world, stream)
        values = table[_row(inputs, world)]
        if walk.learning and happens(stream, settings.exploration_rate):
            move = below(stream, len(values))
        else:
            move = best_of(values, len(values), stream, True)
        if is_traced(walk, world.schedule):
            trace_step(world, move, np.nan, np.nan)
        make_move(world, stream, move)
        miss = _payoff(settings, inputs, table, world) - values[move]
        if world.schedule.task:
            note_miss(world, miss)
        if not walk.frozen and (walk.learning or settings.update_in_tests):
            values[move] += settings.beta * miss
        if is_over(walk, world.schedule):
            end_problem(world, table.size, np.nan)


@inlined
def _row(inputs: Array, world: World) -> int:
    if world.schedule.sensors or world.schedule.irrelevant_bits:  # or in a task
        return int(np.searchsorted(inputs, sense(world)))
    return int(world.input_of[world.walk.cell])


@inlined
def _payoff(settings: Record, inputs: Array, table: Array, world: World) -> float:
    if world.walk.cell == FOOD:
        return float(world.walk.reward)
    row = _row(inputs, world)
    best = settings.floor
    for move in range(table.shape[1]):
        best = max(best, table[row, move])
    return float(world.walk.reward + settings.gamma * best)
