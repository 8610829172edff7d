"""One run: hand a learner and a maze to the engine, a slice at a time, and collect what it logs."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import partial

import numpy as np

from ..engine import entry, layout
from ..engine.allocation import MOST_STEPS_PER_SLICE, as_record, new_learner, new_world
from ..engine.chance import Stream, new_stream
from ..engine.layout import Array, World
from ..mazes import Maze
from ..settings import XCS, QLearning, engine_values
from .jobs import Job
from .rules import SAVED_RULE, SNAPSHOT_RULE, copy_fields

SLICE_SECONDS = 0.1
NO_RULES = np.zeros(0, SAVED_RULE)


@dataclass(frozen=True, eq=False)
class RunLog:
    """What one run leaves: a record per problem, its final rules, and any recorded steps and snapshots."""

    problems: Array
    rules: Array
    steps: Array
    snapshots: Array

    def __post_init__(self) -> None:
        for each in fields(self):
            getattr(self, each.name).flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RunLog) and all(
            np.array_equal(mine[name], theirs[name], equal_nan=True)
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
            for name in mine.dtype.names
        )

    __hash__ = None  # type: ignore[assignment]


def simulate(job: Job, run: int, keep_going: Callable[[int], bool] = lambda _: True) -> RunLog:
    """Run number `run`. Between slices `keep_going` hears how many problems are done, and may stop it."""
    schedule = job.schedule
    values = engine_values(schedule) | {
        "frozen": job.frozen,
        "start": job.start,
        "uniform_slip": job.maze.slip_model == "uniform",
        "first_traced": schedule.problems + schedule.final_tests - int(job.record_steps),
    }
    world = new_world(values, job.maze.inputs, job.maze.next_cell, job.maze.slips)
    stream = new_stream(int(job.seed), run)
    rules = NO_RULES if job.rules is None else job.rules
    if isinstance(job.learner, XCS):
        advance, final_rules = _start_xcs(job.learner, job.maze, world, stream, rules)
    else:
        advance, final_rules = _start_q_learning(job.learner, job.maze, world, stream, rules)

    # One step may take a twentieth of a second, so the slices grow from there.
    traces, budget = [world.trace[:0].copy()], 1
    snapshots = {}
    for pause in sorted({*job.snapshots, len(world.problems)}):
        so_far = world._replace(problems=world.problems[:pause])  # the engine stops where its log ends
        while world.walk.problem < pause and keep_going(int(world.walk.problem)):
            started = time.perf_counter()
            advance(so_far, budget)
            if world.walk.problem < pause:  # or else the slice was cut short, and says nothing of the pace
                pace = (time.perf_counter() - started + 1e-9) / budget
                budget = max(1, min(int(SLICE_SECONDS / pace), 8 * budget, MOST_STEPS_PER_SLICE))
            if world.walk.traced:
                traces.append(world.trace[: world.walk.traced].copy())
                world.walk.traced = 0
        if pause in job.snapshots:
            snapshots[pause] = final_rules()
    steps = np.concatenate(traces, dtype=layout.STEP)
    return RunLog(world.problems, final_rules(), steps, as_snapshots(snapshots))


def as_snapshots(populations: Mapping[int, Array]) -> Array:
    """One table of the populations after so many problems."""
    table = copy_fields(np.concatenate([NO_RULES, *populations.values()], dtype=SAVED_RULE), SNAPSHOT_RULE)
    table["problems"] = np.repeat(list(populations), [len(rules) for rules in populations.values()])
    return table


Started = tuple[Callable[[World, int], None], Callable[[], Array]]


def _start_xcs(settings: XCS, maze: Maze, world: World, stream: Stream, rules: Array) -> Started:
    given = copy_fields(rules, layout.RULE)
    learner = new_learner(engine_values(settings), world.inputs, maze.input_bits, stream, given)
    slots = learner.population.rules
    return partial(entry.run_xcs, learner), lambda: copy_fields(slots[slots["numerosity"] > 0], SAVED_RULE)


def _start_q_learning(settings: QLearning, maze: Maze, world: World, stream: Stream, given: Array) -> Started:
    """The table's entries come and go as rules without #, so that every result reads alike."""
    if np.any(given["care"] != (1 << maze.input_bits) - 1):
        raise ValueError("Q-learning cannot start from rules that have # in their conditions.")
    table = np.zeros((len(world.inputs), layout.MOVES))
    here = np.isin(given["value"], world.inputs)
    rows = np.searchsorted(world.inputs, given["value"][here])
    table[rows, given["action"][here]] = given["prediction"][here]

    def final_rules() -> Array:
        rules = np.zeros(table.size, SAVED_RULE)
        rules["care"], rules["value"] = (1 << maze.input_bits) - 1, np.repeat(world.inputs, layout.MOVES)
        rules["action"], rules["prediction"] = np.arange(table.size) % layout.MOVES, table.ravel()
        rules["numerosity"] = rules["fitness"] = rules["set_size"] = 1
        rules["origin"] = layout.GIVEN
        return np.concatenate([rules, given[~here]], dtype=SAVED_RULE)

    return partial(entry.run_q_learning, as_record(engine_values(settings)), stream, table), final_rules
