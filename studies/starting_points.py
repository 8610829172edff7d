"""Where each search starts: spelled out, so that none depends on what it found."""

from typing import Any

from .open_choices import CONTESTED, OPEN_CHOICES, SOURCES

Reading = dict[str, Any]

# What a search leaves alone, over the paper's own settings.
FIXED: dict[str, Reading] = {
    **{
        preset: {
            name: SOURCES[name][0]
            for name in SOURCES
            if name in OPEN_CHOICES[preset] and name not in CONTESTED
        }
        for preset in ("lanzi1999_v2", "lanzi1999_departure_v2")
    },
    "lanzi1998": {},
    "lanzi1998_departure": {"phi_compares": "best", "phi_replaces": "weakest"},
}

_PLAIN: Reading = {
    "covered_start": "constants",
    "initial_prediction": 10.0,
    "child_start": "quartered",
    "child_experience": 0,
    "mutation": "free",
    "action_mutation": "whole",
    "update_order": "error_first",
    "mam": True,
    "ga_subsumption": False,
    "deletion_experience": 20,
    "ga_clock": "learning_steps",
    "wildcards": 0.3,
    "error_threshold": 10.0,
}
_SOURCED: Reading = {
    **{name: SOURCES[name][0] for name in CONTESTED},
    "initial_prediction": 10.0,
    "mutation": "free",
    "ga_subsumption": False,
    "deletion_experience": 20,
    "wildcards": 0.3,
    "low_fitness": 0.1,
    "noise_start": "zero",
    "noise_update": "before_error",
    "inherited_noise": 0.25,
}
# What did best in exploratory searches, which used no published seed either.
_PROMISING: Reading = {
    **_SOURCED,
    "child_experience": 20,
    "update_order": "prediction_first",
    "ga_clock": "all_steps",
    "deletion_experience": 5,
    "wildcards": 0.1,
    "low_fitness": 1.0,
}
_SLIP_READINGS = [
    _SOURCED,
    _SOURCED | {"wildcards": 0.1},
    _SOURCED | {"mutation": "niche", "ga_subsumption": True},
    _PROMISING,
    _PROMISING | {"deletion_experience": 10, "inherited_noise": 0.0},
    _PROMISING
    | {
        "covered_start": "constants",
        "initial_prediction": 500.0,
        "ga_clock": "learning_steps",
    },
    _PROMISING
    | {"covered_start": "constants", "ga_subsumption": True}
    | {"noise_start": "least_error", "noise_update": "after_error"},
]
_MEMORY: Reading = {
    **_PLAIN,
    "error_threshold": 1.0,
    "internal_wildcards": 0.3,
    "internal_action_wildcards": 0.0,
    "crossover": "joint",
    "specify_in_tests": True,
    "specify_experience": 10,
    "specify_rate": 0.5,
}
_ONE_STEP: Reading = {
    **_MEMORY,
    "phi": 0.25,
    "phi_compares": "best",
    "phi_replaces": "weakest",
    "covering_rounds": 1,
    "covered_start": "population",
    "child_experience": 20,
    "action_mutation": "symbols",
    "update_order": "prediction_first",
    "wildcards": 0.2,
    "beta": 0.2,
    "gamma": 0.71,
    "ga_threshold": 25,
}
_RETURNS: Reading = {
    **_MEMORY,
    "return_lambda": 0.9,
    "return_horizon": 4,
    "untried_action_rate": 0.1,
    "write_on_change": True,
    "covering": "all_moves",
    "phi": 0.0,
    "initial_prediction": 500.0,
    "child_experience": 1,
    "beta": 0.05,
    "gamma": 0.85,
    "ga_threshold": 300,
    "wildcards": 0.0,
}

STARTING_POINTS: dict[str, list[Reading]] = {
    "lanzi1999_v2": _SLIP_READINGS,
    "lanzi1999_departure_v2": _SLIP_READINGS,
    "lanzi1998": [
        _ONE_STEP,
        _ONE_STEP | {"beta": 0.4},
        _ONE_STEP
        | {"wildcards": 0.1, "covering_rounds": 10, "covered_start": "constants"},
    ],
    "lanzi1998_departure": [
        _RETURNS,
        _RETURNS | {"phi": 0.5, "initial_prediction": 750.0, "internal_wildcards": 0.6},
        _RETURNS
        | {
            "phi": 0.25,
            "covered_start": "population",
            "child_experience": 0,
            "untried_action_rate": 0.2,
        },
    ],
}
