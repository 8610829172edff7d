"""How an agent acts: as its learner would in a test, with nothing learned."""

from collections.abc import Iterable, Iterator
from copy import copy, deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from ..engine import layout
from ..engine.layout import Array
from ..mazes import MOVES, Maze
from ..mazes.sampling import sensed
from ..results.log import RunLog, as_snapshots
from ..results.result import Result
from ..results.rules import action_number
from ..settings import Schedule
from ..variants.plain.rules import Rule
from ..variants.plain.xcs import PlainXCS, mean
from .jobs import Job as Job, check_job
from .parallel import result_of, run_job
from .plain_runs import _give_rules, _Recording, _rule_array
from .simulation import simulate

# The methods by which a PlainXCS changes its rules.
LEARNING = (
    "reinforce",
    "update",
    "update_fitness",
    "run_ga",
    "insert",
    "delete_down_to",
)


def run_agent(job: Job, runs: int = 1, n_jobs: int | None = -1) -> Result:
    if not isinstance(job.variant, PlainXCS):
        return run_job(job, runs, n_jobs)
    check_job(job, runs)
    return result_of(job, (_test_plain(job),))


def compiled_choice(job: Job, match_set: Array, run: int) -> int:
    """The first action of a test in which just these rules match."""
    rules = match_set.copy()
    rules["care"] = rules["value"] = 0
    one_step = Schedule(problems=0, final_tests=1, max_steps=1)
    anywhere = Maze((".F",))
    job = replace(job, maze=anywhere, schedule=one_step, rules=rules, record_steps=1)
    return int(simulate(job, run).steps["action"][0])


def plain_views(
    job: Job, situations: Iterable[str]
) -> Iterator[tuple[Array, dict[int, float], int]]:
    """For each situation: the match set, the prediction array, and the action."""
    frozen = _Frozen(job)
    learner = frozen.learner
    for situation in situations:
        match_set = frozen.known_matches(situation)
        if not match_set:
            yield job.rules[:0], {}, layout.NONE
            continue
        predictions = learner.prediction_array(match_set)
        numbered = {action_number(*each): predictions[each] for each in predictions}
        action = learner.choose_action(predictions, False)
        holder = copy(learner)
        holder.population = match_set
        yield _rule_array(holder), numbered, action_number(*action)


def _test_plain(job: Job) -> RunLog:
    frozen = _Frozen(job)
    learner = frozen.learner
    world = frozen.world
    size = len(learner.population)
    error = mean(learner.population, "error")
    records = [
        (world.steps, size, error, world.start, learning, not world.is_solved)
        for learning in learner.follow(job.schedule, world)
    ]
    steps = np.array(world.recorded, layout.STEP)
    steps["problem"] -= learner._problems_before
    no_snapshots = as_snapshots({}, job.rules.dtype)
    return RunLog(np.array(records, layout.PROBLEM), job.rules, steps, no_snapshots)


class _TestWorld(_Recording):
    """Its problems follow those of the run, and may all start in one cell."""

    def __init__(self, job: Job, learner: PlainXCS) -> None:
        super().__init__(job, 0, learner)
        self.first_recorded += learner._problems_before
        self.only_start = job.start

    def _begin(self) -> str:
        if self.only_start == layout.NONE:
            return super()._begin()
        self.start = self.cell = self.only_start
        return sensed(self.maze, self.cell, self.uniform)


class _Frozen:
    """A copy of a PlainXCS that has an agent's rules, and neither learns nor covers."""

    def __init__(self, job: Job) -> None:
        assert isinstance(job.variant, PlainXCS)
        learner = self.learner = deepcopy(job.variant)
        self.world = _TestWorld(job, learner)
        learner.start(self.world.moves, int(job.seed))
        learner._problem = learner._problems_before
        _give_rules(learner, job)
        self.own_match = learner.match
        vars(learner).update(dict.fromkeys(LEARNING, _do_nothing), match=self.match)

    def known_matches(self, situation: str) -> list[Rule]:
        """What the learner's own `match` gives, without the rules that it covers."""
        population = self.learner.population
        self.learner.population = list(population)
        match_set = self.own_match(situation)
        covered = set(self.learner.population) - set(population)
        self.learner.population = population
        return [rule for rule in match_set if rule not in covered]

    def match(self, situation: str) -> list[Rule]:
        match_set = self.known_matches(situation)
        if match_set:
            return match_set
        learner = self.learner
        move = learner.any_of(MOVES)
        rule = learner.cover(situation, (move, "#" * learner.settings.memory_bits))
        vars(rule).update(dict.fromkeys(learner.rule_fields, 0.0))
        return [rule]  # for this step only, so that the move is random


def _do_nothing(*_: Any, **__: Any) -> None:
    pass
