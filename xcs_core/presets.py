"""Named settings. Each lists what differs from the defaults in `settings.py`."""

from typing import Any

STATED_1999 = {"accuracy": "exponential", "covering": "empty", "phi": 0.5}
STATED_1998 = {**STATED_1999, "exploration_rate": 0.3}

LEARNER_PRESETS: dict[str, dict[str, Any]] = {
    "xcslib": {},
    "lanzi1999": {**STATED_1999, "mutation": "free"},
    "lanzi1998": {**STATED_1998, "phi_compares": "best", "covered_start": "population"},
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
