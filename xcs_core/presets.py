"""Named settings. Each lists what differs from the defaults in `settings.py`."""

from typing import Any

STATED_1999 = {"accuracy": "exponential", "covering": "empty", "phi": 0.5}
STATED_1998 = {**STATED_1999, "exploration_rate": 0.3}

# The open choices are those that won studies/search_preset.py; docs/choices.md gives the method.
OPEN_1999 = {
    "child_experience": 20,
    "mutation": "free",
    "action_mutation": "whole",
    "update_order": "prediction_first",
    "ga_subsumption": False,
    "deletion_experience": 5,
    "low_fitness": 1.0,
}
LANZI_1999 = {
    **STATED_1999,
    **OPEN_1999,
    "phi_compares": "best",
    "child_start": "quartered",
    "ga_clock": "all_steps",
    "wildcards": 0.1,
    "inherited_noise": 0.0,
}
LANZI_1999_DEPARTURE = {
    **STATED_1999,
    **OPEN_1999,
    "covering": "all_actions",
    "phi": 0.0,
    "child_start": "population",
    "wildcards": 0.2,
    "inherited_noise": 0.25,
}
OPEN_1998 = {
    "phi_compares": "best",
    "phi_replaces": "weakest",
    "error_threshold": 1.0,
    "internal_wildcards": 0.6,
    "specify_in_tests": True,
}
LANZI_1998 = {
    **STATED_1998,
    **OPEN_1998,
    "child_start": "population",
    "child_experience": 20,
    "ga_clock": "all_steps",
    "wildcards": 0.1,
    "internal_action_wildcards": 0.3,
}
LANZI_1998_DEPARTURE = {
    **STATED_1998,
    **OPEN_1998,
    "lambda_returns": True,
    "untried_action_rate": 0.1,
    "write_on_change": True,
    "covering": "all_moves",
    "initial_prediction": 750.0,
    "beta": 0.05,
    "gamma": 0.85,
    "ga_threshold": 300,
    "child_start": "quartered",
    "mutation": "free",
    "action_mutation": "whole",
    "update_order": "prediction_first",
    "wildcards": 0.0,
    "internal_action_wildcards": 0.0,
    "specify_experience": 10,
}
SLIPPERY = {
    "accuracy": "relative",
    "error_threshold": 0.1,
    "beta": 0.01,
    "ga_threshold": 1000,
    "ga_subsumption": False,
    "gamma": 0.95,
    "population_size": 3200,
    "learning_step_limit": 50,
}
ALIASED = {
    **SLIPPERY,
    "memory_bits": 8,
    "register": "digest",
    "write_on_change": True,
    "beta": 0.02,
    "gamma": 0.85,
    "exploration_rate": 0.5,
    "wildcards": 0.1,
    "internal_wildcards": 0.1,
    "population_size": 8000,
    "learning_step_limit": 0,
}
XCSM_LAMBDA = {
    "memory_bits": 3,
    "write_on_change": True,
    "lambda_returns": True,
    "return_lambda": 1.0,
    "return_horizon": 8,
    "untried_action_rate": 0.25,
    "exploration_rate": 0.0,
    "learning_step_limit": 30,
    "covering": "all_moves",
    "initial_prediction": 300.0,
    "accuracy": "relative",
    "error_threshold": 1.0,
    "beta": 0.005,
    "gamma": 0.95,
    "population_size": 8000,
    "ga_threshold": 10_000,
    "ga_subsumption": False,
    "action_mutation": "whole",
    "child_start": "quartered",
    "wildcards": 0.0,
    "internal_action_wildcards": 0.2,
}

LEARNER_PRESETS: dict[str, dict[str, Any]] = {
    "xcslib": {},
    "lanzi1999": LANZI_1999,
    "lanzi1999_departure": LANZI_1999_DEPARTURE,
    "lanzi1998": LANZI_1998,
    "lanzi1998_departure": LANZI_1998_DEPARTURE,
    "slippery": SLIPPERY,
    "aliased": ALIASED,
    "xcsm_lambda": XCSM_LAMBDA,
}

SCHEDULE_PRESETS: dict[str, dict[str, Any]] = {
    "xcslib": {"problems": 4000, "max_steps": 50, "alternate": True},
    "lanzi1999": {},
    "lanzi1998": {"problems": 10_000, "final_tests": 2500},
}
