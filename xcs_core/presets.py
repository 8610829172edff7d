"""Named settings. Each lists what differs from the defaults in `settings.py`."""

from typing import Any

STATED_1999 = {"accuracy": "exponential", "covering": "empty", "phi": 0.5}
STATED_1998 = {**STATED_1999, "exploration_rate": 0.3}

SLIPPERY = {
    "accuracy": "relative",
    "error_threshold": 0.1,
    "beta": 0.01,
    "ga_threshold": 1000,
    "ga_subsumption": False,
    "gamma": 0.85,
    "population_size": 3200,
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
}

LEARNER_PRESETS: dict[str, dict[str, Any]] = {
    "xcslib": {},
    "lanzi1999": {**STATED_1999, "mutation": "free"},
    "lanzi1998": {**STATED_1998, "phi_compares": "best", "covered_start": "population"},
    "slippery": SLIPPERY,
    "aliased": ALIASED,
}

SCHEDULE_PRESETS: dict[str, dict[str, Any]] = {
    "xcslib": {"problems": 4000, "max_steps": 50, "alternate": True},
    "lanzi1999": {},
    "lanzi1998": {"problems": 10_000, "final_tests": 2500},
}

PER_MAZE: dict[str, dict[str, dict[str, Any]]] = {
    "lanzi1999": {"Woods1": {"population_size": 400}},
    "lanzi1998": {},
}
