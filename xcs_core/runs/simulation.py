"""The engine's runs: hand it a learner and a maze in slices, and collect its log."""

import pickle
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from .. import by_value
from ..engine import entry, layout
from ..engine.allocation import MOST_STEPS_PER_SLICE, as_array, new_learner, new_world
from ..engine.chance import Stream, new_stream
from ..engine.layout import Array, Learner, World
from ..mazes import Maze
from ..mazes.maze import REWARD
from ..results.agent import View
from ..results.log import RunLog, as_snapshots
from ..results.rules import SAVED_RULE, copy_fields, own_fields, rule_columns
from ..settings import (
    XCS,
    LearnerSettings,
    QLearning,
    Schedule,
    engine_values,
)
from ..tasks.in_task import seed_of
from ..tasks.visits import Step, Visit
from ..variants.base import check_names, modules_of
from ..variants.compiled.building import attach
from ..variants.compiled.xcs import compiled_methods
from .jobs import Job, KeepGoing, Runner
from .progress import notice_if_slow

SLICE_SECONDS = 0.1
COMPILING = (
    "Compiling the learner. This takes about 15 seconds, and only the first time."
)
ANYWHERE = Maze((".F",))
ONE_STEP = Schedule(problems=0, final_tests=1, max_steps=1)

Advance = Callable[[World, int], None]  # by so many steps


class Started(NamedTuple):
    """A learner that is ready to go."""

    advance: Advance
    rules: Callable[[], Array]  # as they are now


class EngineRunner(Runner):
    @abstractmethod
    def start(self, world: World, stream: Stream, given: Array) -> Started: ...

    def simulate(self, run: int, keep_going: KeepGoing = lambda _: True) -> RunLog:
        job = self.job
        seed = seed_of(int(job.seed), run)
        uses_phi = vars(job.learner).get("phi", 0)
        with job.place.visit(seed, uses_phi, job.unrecorded) as visit:
            return self._simulate(run, keep_going, visit)

    def _simulate(self, run: int, keep_going: KeepGoing, visit: Visit) -> RunLog:
        job = self.job
        world = _world(job, visit.step)
        walk = world.walk
        given = np.zeros(0, self.rule_type()) if job.rules is None else job.rules
        learner = self.start(world, new_stream(int(job.seed), run), given)

        traces = [np.zeros(0, layout.STEP)]
        snapshots = {}
        budget = 1  # one step may take a twentieth of a second, so slices grow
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

        return RunLog(
            world.problems,
            learner.rules(),
            np.concatenate(traces, dtype=layout.STEP),
            as_snapshots(snapshots, given.dtype),
            world.returns,
            np.array(visit.observed, job.place.observed_type),
            visit.largest_reward,
        )


class XCSRunner(EngineRunner):
    def check(self) -> int:
        job = self.job
        counts = job.place.actions(job.learner)
        job.learner._check_room(counts)
        if job.rules is not None:
            if np.any(job.rules["action"] >= counts.actions):
                raise ValueError(
                    "These rules have null moves or internal actions, "
                    "which this learner has not."
                )
            if not job.frozen:
                job.learner._check_size(job.rules["numerosity"])
        return int(job.learner.population_size)

    def prepare(self) -> None:
        super().prepare()
        _compile(XCSRunner, XCS())

    def start(self, world: World, stream: Stream, given: Array) -> Started:
        job = self.job
        maze = job.maze
        own_names = own_fields(given.dtype)
        own = np.zeros((len(given), len(own_names)))
        for column, name in enumerate(own_names):
            own[:, column] = given[name]
        first_rules = copy_fields(given, layout.RULE)
        learner = new_learner(
            _settings(job), world.inputs, maze.input_bits, stream, first_rules, own
        )

        def rules() -> Array:
            population = learner.population
            slots = np.flatnonzero(population.rules["numerosity"])
            table = copy_fields(population.rules[slots], given.dtype)
            for column, name in enumerate(own_names):
                table[name] = population.own[slots, column]
            return table

        return Started(self.attach(learner), rules)

    def attach(self, learner: Learner) -> Advance:
        return partial(entry.run_xcs, learner)


class CompiledRunner(XCSRunner):
    def check(self) -> int:
        check_names(self.job.variant)
        compiled_methods(self.job.variant)
        return super().check()

    def prepare(self) -> None:
        super().prepare()
        self.simulate(0, lambda _: False)  # its methods compile, or fail to

    def attach(self, learner: Learner) -> Advance:
        return attach(self.job.variant, learner)

    def rule_type(self) -> np.dtype[Any]:
        return rule_columns(self.job.variant.rule_fields, own_origins=False)

    def own_methods(self) -> Iterable[str]:
        methods, _ = compiled_methods(self.job.variant)
        return methods

    def copy_of_variant(self) -> Any:
        variant = self.job.variant
        return pickle.loads(by_value.dumps(variant, modules_of(variant)))

    def views(self, situations: list[str]) -> list[View]:
        """The action is the first of a test in which just the match set matches."""
        views = super().views(situations)
        test = replace(self.job, maze=ANYWHERE, schedule=ONE_STEP, record_steps=1)
        for run, view in enumerate(views):
            rules = view.match_set.copy()
            rules["care"] = rules["value"] = 0
            log = CompiledRunner(replace(test, rules=rules)).simulate(run)
            views[run] = view._replace(action=log.steps["action"][0])
        return views


class TableRunner(EngineRunner):
    """Q-learning. Its table comes and goes as rules without #, like any population."""

    def check(self) -> int:
        job = self.job
        return job.place.actions(job.learner).moves * len(job.place.table_inputs())

    def prepare(self) -> None:
        _compile(TableRunner, QLearning())

    def start(self, world: World, stream: Stream, given: Array) -> Started:
        job = self.job
        every_bit = (1 << job.maze.input_bits) - 1
        if np.any(given["care"] != every_bit):
            raise ValueError(
                "Q-learning cannot start from rules that have # in their conditions."
            )
        inputs = np.array(job.place.table_inputs())
        table = np.zeros((len(inputs), job.place.actions(job.learner).moves))
        is_here = np.isin(given["value"], inputs)
        here = given[is_here]
        rows = np.searchsorted(inputs, here["value"])
        table[rows, here["action"]] = here["prediction"]

        def rules() -> Array:
            entries = np.zeros(table.size, SAVED_RULE)
            rows, entries["action"] = np.indices(table.shape).reshape(2, -1)
            entries["care"] = every_bit
            entries["value"] = inputs[rows]
            entries["prediction"] = table.ravel()
            entries["numerosity"] = entries["fitness"] = entries["set_size"] = 1
            entries["origin"] = layout.GIVEN
            return np.concatenate([entries, given[~is_here]], dtype=SAVED_RULE)

        settings = as_array(_settings(job))[0]
        advance = partial(entry.run_q_learning, settings, stream, inputs, table)
        return Started(advance, rules)


@cache
def _compile(runner: type[Runner], learner: LearnerSettings) -> None:
    """On the calling thread, where an interrupt can reach it."""
    with notice_if_slow(COMPILING):
        runner(Job(learner, ANYWHERE, ONE_STEP, 0)).simulate(0)


def is_compiled() -> bool:
    return _compile.cache_info().currsize > 0


def _next_budget(steps: int, seconds: float) -> int:
    fitting = int(steps * SLICE_SECONDS / (seconds + 1e-9))
    return max(1, min(fitting, 8 * steps, MOST_STEPS_PER_SLICE))


def _settings(job: Job) -> dict[str, Any]:
    place = job.place
    return {
        **engine_values(job.learner),
        **place.actions(job.learner)._asdict(),
        "unlisted_bits": place.loose_bits,
        "most_copies": job.learner._most_copies,
        "food": REWARD,
        "floor": place.least_payoff,  # under the best prediction
    }


def _world(job: Job, step: Step | None = None) -> World:
    maze = job.place.tables
    values = {
        **engine_values(job.settled_schedule),
        **maze.noise._asdict(),
        "food": REWARD,
        "task": id(step) if step else 0,
        "reward_unit": job.place.unit,
        "frozen": job.frozen,
        "start": job.start,
        "uniform_slip": maze.slip_model == "uniform",
        "first_traced": job.unrecorded,
    }
    return new_world(values, maze.inputs, maze._flips, maze.next_cell, maze.slips)
