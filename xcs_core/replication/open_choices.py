"""What the papers leave open, and the readings of each that we try."""

from typing import Any

from .claims import Claims
from .claims_1998 import CLAIMS as CLAIMS_1998
from .claims_1999 import CLAIMS as CLAIMS_1999

CLAIMS: dict[int, Claims] = {1999: CLAIMS_1999, 1998: CLAIMS_1998}

WILDCARDS = (0.3, 0.45, 0.6)
IN_BOTH_PAPERS: dict[str, tuple[Any, ...]] = {
    "phi_compares": ("total", "array", "best"),
    "phi_replaces": ("any", "weakest"),
    "covered_start": ("constants", "population"),
    "child_start": ("parents", "quartered", "population"),
    "child_experience": (0, 1),
    "mutation": ("free", "niche"),
    "action_mutation": ("symbols", "whole"),
    "update_order": ("error_first", "prediction_first"),
    "mam": (True, False),
    "update_in_tests": (True, False),
    "ga_subsumption": (True, False),
    "low_fitness": (0.1, 0.0),
    "ga_clock": ("learning_steps", "all_steps"),
}
READINGS: dict[int, dict[str, tuple[Any, ...]]] = {
    1999: {
        **IN_BOTH_PAPERS,
        "Woods1 wildcards": WILDCARDS,
        "Maze4 wildcards": WILDCARDS,
        "noise_start": ("zero", "least_error"),
        "noise_update": ("before_error", "after_error"),
        "inherited_noise": (1.0, 0.25),
    },
    1998: {
        **IN_BOTH_PAPERS,
        "phi_replaces": ("any", "weakest", "best_action", "match_set"),
        "Woods101 wildcards": WILDCARDS,
        "Woods102 wildcards": WILDCARDS,
        "Maze7 wildcards": WILDCARDS,
        "internal_wildcards": (0.0, 0.3, 0.6),
        "internal_action_wildcards": (0.0, 1 / 3, 0.6),
        "crossover": ("joint", "separate"),
        "specify_experience": (10, 20),
    },
}
