"""Short runs that use every mechanism. Their bits tell one engine from another."""

from collections.abc import Iterator
from typing import Any

from xcs_core import XCS, QLearning, Schedule, load_maze
from xcs_core.runs.jobs import Job

# Small and busy, so that deletion, the GA, Specify and subsumption all act soon.
BUSY: dict[str, Any] = {
    "population_size": 150,
    "covering": "empty",
    "phi": 0.5,
    "ga_threshold": 5,
    "mutation_rate": 0.04,
    "specify_experience": 3,
    "subsumption_experience": 3,
    "deletion_experience": 3,
    "exploration_rate": 0.7,
}
MEMORY: dict[str, Any] = {"memory_bits": 2, "specify": True}
LEARNERS: list[dict[str, Any]] = [
    {"covering": "all_actions", "phi": 0.0, "wildcards": 0.6},
    {
        "accuracy": "exponential",
        "estimate_noise": True,
        "mutation": "free",
        "phi_compares": "best",
    },
    {
        "estimate_noise": True,
        "noise_start": "least_error",
        "noise_update": "after_error",
        "inherited_noise": 0.25,
    },
    {
        "generalise_in_covering": False,
        "generalise_in_mutation": False,
        "mam": False,
        "random_ties": False,
    },
    {
        "accuracy": "relative",
        "ga_subsumption": False,
        "learning_step_limit": 20,
        "update_in_tests": False,
    },
    {
        "update_order": "prediction_first",
        "child_start": "quartered",
        "covered_start": "population",
    },
    {
        "phi_compares": "array",
        "phi_replaces": "weakest",
        "child_start": "population",
        "ga_clock": "all_steps",
    },
    {
        **MEMORY,
        "phi_compares": "best",
        "phi_replaces": "best_action",
        "crossover": "separate",
    },
    {
        **MEMORY,
        "phi_compares": "best",
        "phi_replaces": "match_set",
        "covering_rounds": 3,
        "specify_in_tests": True,
    },
    {
        **MEMORY,
        "covering": "all_moves",
        "action_mutation": "whole",
        "write_on_change": True,
    },
    {
        **MEMORY,
        "lambda_returns": True,
        "untried_action_rate": 0.1,
        "initial_prediction": 500.0,
    },
    {"memory_bits": 3, "register": "digest"},
    {"memory_bits": 3, "register": "gated"},
]


def probes() -> Iterator[Job]:
    schedule, woods = (
        Schedule(problems=500, max_steps=60, final_tests=50),
        load_maze("woods1"),
    )
    for changes in LEARNERS:
        maze = (
            load_maze("woods101")
            if "memory_bits" in changes
            else woods.with_slip(0.3, woods.cells[:8])
        )
        yield Job(XCS(**BUSY | changes), maze, schedule, 0)
    yield Job(
        XCS(**BUSY),
        woods.with_slip(0.3, model="uniform"),
        schedule.replace(alternate=True),
        0,
    )
    yield Job(QLearning(), woods.with_slip(0.3), schedule, 0)
    noisy = woods.with_noise(sensors=0.05, reward=100, irrelevant_bits=2)
    yield Job(XCS(**BUSY), noisy, schedule, 0)
    yield Job(QLearning(), noisy, schedule, 0)
