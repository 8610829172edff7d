"""Short runs that use every mechanism. Their bits tell one engine from another."""

from functools import cache
from importlib.util import find_spec
from typing import Any

from ..mazes import load_maze
from ..results.result import Result
from ..runs.acting import run_job
from ..runs.checking import job_for
from ..settings import XCS, QLearning, Schedule
from ..tasks.task import Task
from .fingerprints import digest

SCHEDULE = Schedule(problems=300, max_steps=60, final_tests=30)
# Small and busy, so that deletion, the GA, Specify and subsumption all act soon.
BUSY = XCS(
    population_size=150,
    covering="empty",
    phi=0.5,
    ga_threshold=5,
    mutation_rate=0.04,
    specify_experience=3,
    subsumption_experience=3,
    deletion_experience=3,
    exploration_rate=0.7,
)
MU = BUSY.replace(estimate_noise=True)
MEMORY = BUSY.replace(memory_bits=2, specify=True, phi_compares="best")
LEARNERS = [
    BUSY.replace(covering="all_actions", phi=0.0, wildcards=0.6, mam=False),
    BUSY.replace(generalise_in_covering=False, generalise_in_mutation=False),
    BUSY.replace(accuracy="relative", learning_step_limit=20, update_in_tests=False),
    BUSY.replace(update_order="prediction_first", child_start="quartered"),
    BUSY.replace(phi_compares="array", phi_replaces="weakest", ga_clock="all_steps"),
    BUSY.replace(covered_start="population", child_start="population"),
    BUSY.replace(population_counts="distinct", ga_subsumption=False, random_ties=False),
    MU.replace(accuracy="exponential", mutation="free", inherited_noise=0.25),
    MU.replace(noise_start="least_error", noise_update="after_error"),
    MEMORY.replace(phi_replaces="best_action", crossover="separate"),
    MEMORY.replace(phi_replaces="match_set", covering_rounds=3, specify_in_tests=True),
    MEMORY.replace(covering="all_moves", action_mutation="whole", write_on_change=True),
    MEMORY.replace(lambda_returns=True, untried_action_rate=0.1),
    MEMORY.replace(register="digest"),
    MEMORY.replace(register="gated"),
]


@cache
def engine_fingerprints() -> dict[str, str]:
    """In mazes, and in tasks where Gymnasium is there to run any."""
    woods = load_maze("woods1")
    strip = woods.with_slip(0.3, woods.cells[:8])
    noisy = woods.with_slip(0.3, model="uniform").with_noise(0.05, 100, 2)
    results = [_run(each, strip) for each in (*LEARNERS, QLearning())]
    results += [_run(each, noisy, alternate=True) for each in (BUSY, QLearning())]
    found = {"mazes": _bits(results)}
    if find_spec("gymnasium"):
        task = _task()
        learners = [each.replace(phi=0) for each in (BUSY, MEMORY)]
        results = [_run(each, task, problems=60) for each in (*learners, QLearning())]
        found["tasks"] = _bits([*results, results[0].agent().test(problems=20)])
    return found


def _run(learner: Any, place: Any, **changes: Any) -> Result:
    job = job_for(learner, place, SCHEDULE.replace(**changes), 0)
    return run_job(job, runs=1, progress=False)


def _bits(results: list[Result]) -> str:
    logs = [log for result in results for log in result._logs]
    tables = [table for log in logs for table in (log.problems, log.rules, log.returns)]
    scores = [result.final_steps().tolist() for result in results]
    return digest([[table.tolist() for table in tables], scores])


def _task() -> Task:
    """Every kind of observation, rewards of both signs, and both ways to end."""
    from random import Random

    from gymnasium import Env, spaces

    class Probe(Env[Any, Any]):
        action_space = spaces.Discrete(3, start=-1)
        observation_space = spaces.Dict(
            place=spaces.Discrete(5, start=-2),
            rest=spaces.Tuple([spaces.MultiBinary(1), spaces.MultiDiscrete([3])]),
            box=spaces.Box(1, 2, (1,), int),
        )

        def reset(self, *, seed: Any = None, options: Any = None) -> Any:
            if seed is not None:
                self.uniform = Random(seed).random
            self.place = 0
            return self.view(), {}

        def step(self, move: Any) -> Any:
            self.place += move
            ends, is_cut_short = abs(self.place) == 2, self.uniform() < 0.1
            return self.view(), self.place * self.uniform(), ends, is_cut_short, {}

        def view(self) -> Any:
            drawn = int(6 * self.uniform())
            rest = [drawn % 2], [drawn % 3]
            return {"box": [1 + drawn // 3], "place": self.place, "rest": rest}

    return Task(Probe(), reward_unit=2)
