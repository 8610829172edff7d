"""Named settings. Each lists what differs from the defaults in `settings.py`."""

from typing import Any

STATED_1999 = {"accuracy": "exponential", "covering": "empty", "phi": 0.5}
STATED_1998 = {**STATED_1999, "exploration_rate": 0.3}

# The open choices come from studies/search_preset.py; docs/choices.md gives the reasons.
LANZI_1999 = {
    **STATED_1999,
    "phi_compares": "best",
    "child_start": "quartered",
    "child_experience": 0,
    "mutation": "free",
    "action_mutation": "whole",
    "ga_subsumption": False,
    "inherited_noise": 0.25,
}
LANZI_1998 = {
    **STATED_1998,
    "phi_compares": "best",
    "phi_replaces": "weakest",
    "covered_start": "population",
    "child_experience": 0,
    "mutation": "free",
    "update_order": "prediction_first",
    "ga_subsumption": False,
    "internal_action_wildcards": 0.0,
}
SLIPPERY = {
    "accuracy": "relative",
    "error_threshold": 0.1,
    "beta": 0.01,
    "ga_threshold": 1000,
    "ga_subsumption": False,
    "gamma": 0.85,
    "population_size": 3200,
    "learning_step_limit": 50,
}
ALIASED = {
    **SLIPPERY,
    "memory_bits": 8,
    "register": "digest",
    "write_on_change": True,
    "beta": 0.02,
    "exploration_rate": 0.5,
    "wildcards": 0.1,
    "internal_wildcards": 0.1,
    "population_size": 8000,
    "learning_step_limit": 0,
}

LEARNER_PRESETS: dict[str, dict[str, Any]] = {
    "xcslib": {},
    "lanzi1999": LANZI_1999,
    "lanzi1999_departure": {**LANZI_1999, "covering": "all_actions", "phi": 0.0},
    "lanzi1998": LANZI_1998,
    "lanzi1998_departure": {**LANZI_1998, "lambda_returns": True},
    "slippery": SLIPPERY,
    "aliased": ALIASED,
}

SCHEDULE_PRESETS: dict[str, dict[str, Any]] = {
    "xcslib": {"problems": 4000, "max_steps": 50, "alternate": True},
    "lanzi1999": {},
    "lanzi1998": {"problems": 10_000, "final_tests": 2500},
}
