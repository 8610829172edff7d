"""One run: hand a learner and a maze to the engine in slices, and collect its log."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..engine import entry, layout
from ..engine.allocation import MOST_STEPS_PER_SLICE, as_array, new_learner, new_world
from ..engine.chance import Stream, new_stream
from ..engine.layout import Array, World
from ..mazes.sampling import table_inputs
from ..results.log import RunLog, as_snapshots
from ..results.rules import SAVED_RULE, copy_fields, own_fields, rule_type
from ..settings import XCS, engine_values
from ..variants.compiled.building import Compiled, attach
from .jobs import Job

SLICE_SECONDS = 0.1


class Started(NamedTuple):
    """A learner that is ready to go."""

    advance: Callable[[World, int], None]  # by so many steps
    rules: Callable[[], Array]  # as they are now


def simulate(
    job: Job, run: int, keep_going: Callable[[int], bool] = lambda _: True
) -> RunLog:
    """Between slices, `keep_going` hears how many problems are done. False stops."""
    world = _world(job)
    walk = world.walk
    given = np.zeros(0, rule_type(job.variant)) if job.rules is None else job.rules
    start = _start_xcs if isinstance(job.learner, XCS) else _start_q_learning
    learner = start(job, world, new_stream(int(job.seed), run), given)

    traces = [np.zeros(0, layout.STEP)]
    snapshots = {}
    budget = 1  # one step may take a twentieth of a second, so slices grow from there
    for pause in sorted({*job.snapshots, job.problems}):
        # The engine stops where its log ends.
        until_pause = world._replace(problems=world.problems[:pause])
        while walk.problem < pause and keep_going(int(walk.problem)):
            started = time.perf_counter()
            learner.advance(until_pause, budget)
            if walk.problem < pause:  # a slice cut short says nothing of the pace
                budget = _next_budget(budget, time.perf_counter() - started)
            if walk.traced:
                traces.append(world.trace[: walk.traced].copy())
                walk.traced = 0
        if pause in job.snapshots:
            snapshots[pause] = learner.rules()

    steps = np.concatenate(traces, dtype=layout.STEP)
    snapshot_table = as_snapshots(snapshots, given.dtype)
    return RunLog(world.problems, learner.rules(), steps, snapshot_table)


def _next_budget(steps: int, seconds: float) -> int:
    fitting = int(steps * SLICE_SECONDS / (seconds + 1e-9))
    return max(1, min(fitting, 8 * steps, MOST_STEPS_PER_SLICE))


def _world(job: Job) -> World:
    maze = job.maze
    values = {
        **engine_values(job.schedule),
        **maze.noise._asdict(),
        "frozen": job.frozen,
        "start": job.start,
        "uniform_slip": maze.slip_model == "uniform",
        "first_traced": job.problems - int(job.record_steps),
    }
    return new_world(values, maze.inputs, maze._flips, maze.next_cell, maze.slips)


def _start_xcs(job: Job, world: World, stream: Stream, given: Array) -> Started:
    maze = job.maze
    unlisted = maze.input_bits if maze.noise.sensors else maze.noise.irrelevant_bits
    values = engine_values(job.learner) | {"unlisted_bits": unlisted}
    own_names = own_fields(given.dtype)
    own = np.zeros((len(given), len(own_names)))
    for column, name in enumerate(own_names):
        own[:, column] = given[name]
    first_rules = copy_fields(given, layout.RULE)
    learner = new_learner(
        values, world.inputs, maze.input_bits, stream, first_rules, own
    )

    def rules() -> Array:
        population = learner.population
        slots = np.flatnonzero(population.rules["numerosity"])
        table = copy_fields(population.rules[slots], given.dtype)
        for column, name in enumerate(own_names):
            table[name] = population.own[slots, column]
        return table

    if isinstance(job.variant, Compiled):
        return Started(attach(job.variant, learner), rules)
    return Started(partial(entry.run_xcs, learner), rules)


def _start_q_learning(job: Job, world: World, stream: Stream, given: Array) -> Started:
    """The table comes and goes as rules without #, so that every result reads alike."""
    every_bit = (1 << job.maze.input_bits) - 1
    if np.any(given["care"] != every_bit):
        raise ValueError(
            "Q-learning cannot start from rules that have # in their conditions."
        )
    inputs = np.array(table_inputs(job.maze))
    table = np.zeros((len(inputs), layout.MOVES))
    is_here = np.isin(given["value"], inputs)
    here = given[is_here]
    table[np.searchsorted(inputs, here["value"]), here["action"]] = here["prediction"]

    def rules() -> Array:
        entries = np.zeros(table.size, SAVED_RULE)
        entries["care"] = every_bit
        entries["value"] = np.repeat(inputs, layout.MOVES)
        entries["action"] = np.tile(np.arange(layout.MOVES), len(inputs))
        entries["prediction"] = table.ravel()
        entries["numerosity"] = entries["fitness"] = entries["set_size"] = 1
        entries["origin"] = layout.GIVEN
        return np.concatenate([entries, given[~is_here]], dtype=SAVED_RULE)

    settings = as_array(engine_values(job.learner))[0]
    advance = partial(entry.run_q_learning, settings, stream, inputs, table)
    return Started(advance, rules)
