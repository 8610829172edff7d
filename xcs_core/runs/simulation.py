"""One run: hand a learner and a maze to the engine, a slice at a time, and collect what it logs."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from ..engine import entry, layout
from ..engine.allocation import MOST_STEPS_PER_SLICE, as_array, new_learner, new_world
from ..engine.chance import Stream, new_stream
from ..engine.layout import Array, World
from ..mazes.sampling import table_inputs
from ..results.log import RunLog, as_snapshots
from ..results.rules import SAVED_RULE, copy_fields, own_fields, rule_type
from ..settings import XCS, engine_values
from ..variants.compiled.building import attach
from .jobs import Job

SLICE_SECONDS = 0.1


def simulate(
    job: Job, run: int, keep_going: Callable[[int], bool] = lambda _: True
) -> RunLog:
    """Run number `run`. Between slices `keep_going` hears how many problems are done, and may stop it."""
    maze, problems = job.maze, job.schedule.problems + job.schedule.final_tests
    values = (
        engine_values(job.schedule)
        | maze.noise._asdict()
        | {"frozen": job.frozen, "start": job.start}
    )
    values |= {
        "uniform_slip": maze.slip_model == "uniform",
        "first_traced": problems - int(job.record_steps),
    }
    world = new_world(values, maze.inputs, maze._flips, maze.next_cell, maze.slips)
    stream = new_stream(int(job.seed), run)
    rules = np.zeros(0, rule_type(job.variant)) if job.rules is None else job.rules
    start = _start_xcs if isinstance(job.learner, XCS) else _start_q_learning
    advance, final_rules = start(job, world, stream, rules)

    # One step may take a twentieth of a second, so the slices grow from there.
    traces, budget = [world.trace[:0].copy()], 1
    snapshots = {}
    for pause in sorted({*job.snapshots, len(world.problems)}):
        so_far = world._replace(
            problems=world.problems[:pause]
        )  # the engine stops where its log ends
        while world.walk.problem < pause and keep_going(int(world.walk.problem)):
            started = time.perf_counter()
            advance(so_far, budget)
            if (
                world.walk.problem < pause
            ):  # or else the slice was cut short, and says nothing of the pace
                pace = (time.perf_counter() - started + 1e-9) / budget
                budget = max(
                    1, min(int(SLICE_SECONDS / pace), 8 * budget, MOST_STEPS_PER_SLICE)
                )
            if world.walk.traced:
                traces.append(world.trace[: world.walk.traced].copy())
                world.walk.traced = 0
        if pause in job.snapshots:
            snapshots[pause] = final_rules()
    steps = np.concatenate(traces, dtype=layout.STEP)
    return RunLog(
        world.problems, final_rules(), steps, as_snapshots(snapshots, rules.dtype)
    )


Started = tuple[Callable[[World, int], None], Callable[[], Array]]


def _start_xcs(job: Job, world: World, stream: Stream, rules: Array) -> Started:
    maze, own = job.maze, own_fields(rules.dtype)
    unlisted = maze.input_bits if maze.noise.sensors else maze.noise.irrelevant_bits
    values, given = (
        engine_values(job.learner) | {"unlisted_bits": unlisted},
        copy_fields(rules, layout.RULE),
    )
    numbers = (
        np.array([rules[name] for name in own]).reshape(len(own), len(rules)).T.copy()
    )
    learner = new_learner(values, world.inputs, maze.input_bits, stream, given, numbers)

    def final_rules() -> Array:
        (slots,) = np.nonzero(learner.population.rules["numerosity"])
        final = copy_fields(learner.population.rules[slots], rules.dtype)
        for name, values in zip(own, learner.population.own[slots].T, strict=True):
            final[name] = values
        return final

    return attach(job.variant, learner) if job.variant else partial(
        entry.run_xcs, learner
    ), final_rules


def _start_q_learning(job: Job, world: World, stream: Stream, given: Array) -> Started:
    """The table's entries come and go as rules without #, so that every result reads alike."""
    maze, inputs = job.maze, np.array(table_inputs(job.maze))
    if np.any(given["care"] != (1 << maze.input_bits) - 1):
        raise ValueError(
            "Q-learning cannot start from rules that have # in their conditions."
        )
    table = np.zeros((len(inputs), layout.MOVES))
    here = np.isin(given["value"], inputs)
    rows = np.searchsorted(inputs, given["value"][here])
    table[rows, given["action"][here]] = given["prediction"][here]

    def final_rules() -> Array:
        rules = np.zeros(table.size, SAVED_RULE)
        rules["care"], rules["value"] = (
            (1 << maze.input_bits) - 1,
            np.repeat(inputs, layout.MOVES),
        )
        rules["action"], rules["prediction"] = (
            np.arange(table.size) % layout.MOVES,
            table.ravel(),
        )
        rules["numerosity"] = rules["fitness"] = rules["set_size"] = 1
        rules["origin"] = layout.GIVEN
        return np.concatenate([rules, given[~here]], dtype=SAVED_RULE)

    settings = as_array(engine_values(job.learner))[0]
    return partial(entry.run_q_learning, settings, stream, inputs, table), final_rules
