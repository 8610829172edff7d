"""What the papers leave open, and the readings of each that the searches try."""

from typing import Any

from xcs_core import XCS

Choices = dict[str, tuple[Any, ...]]

IN_BOTH_PAPERS: Choices = {
    "covered_start": ("constants", "population"),
    "child_start": ("parents", "quartered", "population"),
    "child_experience": (0, 1, 20),
    "mutation": ("free", "niche"),
    "action_mutation": ("symbols", "whole"),
    "update_order": ("error_first", "prediction_first"),
    "mam": (True, False),
    "ga_subsumption": (True, False),
    "deletion_experience": (5, 10, 20, 50),
    "ga_clock": ("learning_steps", "all_steps"),
    "wildcards": (0.1, 0.2, 0.3, 0.45, 0.6),
    "initial_prediction": (10.0, 500.0),
}
OF_1999: Choices = {
    **IN_BOTH_PAPERS,
    "error_threshold": (1.0, 10.0),
    "alpha": (0.01, 0.1, 0.5),
    "low_fitness": (0.1, 0.5, 1.0),
    "noise_start": ("zero", "least_error"),
    "noise_update": ("before_error", "after_error"),
    "inherited_noise": (0.0, 0.25, 1.0),
}
OF_1998: Choices = {
    **IN_BOTH_PAPERS,
    "error_threshold": (0.1, 1.0, 3.0, 10.0),
    "internal_wildcards": (0.0, 0.3, 0.6),
    "internal_action_wildcards": (0.0, 0.3, 0.6),
    "crossover": ("joint", "separate"),
    "specify_in_tests": (False, True),
    "specify_experience": (5, 10, 20),
    "specify_rate": (0.2, 0.5, 0.8),
}
OPEN_CHOICES: dict[str, Choices] = {
    "lanzi1999_v2": {
        **OF_1999,
        "phi_compares": ("total", "array", "best"),
        "phi_replaces": ("any", "weakest"),
        "covering_rounds": (1, 100),
    },
    "lanzi1999_departure_v2": OF_1999,
    "lanzi1998": {
        **OF_1998,
        "phi_compares": ("total", "array", "best"),
        "phi_replaces": ("any", "weakest", "best_action", "match_set"),
        "covering_rounds": (1, 10),
        "phi": (0.1, 0.25, 0.5),
        "beta": (0.1, 0.2, 0.4),
        "gamma": (0.71, 0.8, 0.9),
        "ga_threshold": (25, 100),
    },
    "lanzi1998_departure": {
        **OF_1998,
        "return_lambda": (0.8, 0.9, 1.0),
        "return_horizon": (3, 4, 6, 10),
        "untried_action_rate": (0.0, 0.05, 0.1, 0.2),
        "write_on_change": (False, True),
        "covering": ("empty", "all_moves"),
        "phi": (0.0, 0.25, 0.5),
        "initial_prediction": (10.0, 500.0, 750.0, 1000.0),
        "beta": (0.025, 0.05, 0.1, 0.2),
        "gamma": (0.71, 0.8, 0.85, 0.9),
        "ga_threshold": (25, 100, 300, 1000),
        "wildcards": (0.0, 0.1, 0.3),
    },
}

# Where Wilson's answers about his 1995 program, or Lanzi's xcslib 1.3, give a reading.
SOURCES: dict[str, tuple[Any, str]] = {
    "phi_compares": ("total", "xcslib, which credits Wilson"),
    "phi_replaces": ("any", "xcslib"),
    "covering_rounds": (100, "xcslib repeats until the test passes"),
    "action_mutation": ("symbols", "xcslib's actions in woods are bits"),
    "error_threshold": (10.0, "Wilson divides errors by the payoff range"),
    "mam": (True, "Wilson; xcslib"),
    "alpha": (0.1, "xcslib"),
    "covered_start": ("population", "Wilson"),
    "child_start": ("population", "Wilson"),
    "child_experience": (0, "xcslib"),
    "update_order": ("error_first", "Wilson"),
    "ga_clock": ("learning_steps", "xcslib"),
}
# The searches for 1999 may try other readings of these, and keep the other sources.
CONTESTED = (
    "covered_start",
    "child_start",
    "child_experience",
    "update_order",
    "ga_clock",
)


def single_changes(preset: str) -> dict[str, dict[str, Any]]:
    """Each choice alone: to every other word, or the next number on either side."""
    learner, found = XCS.preset(preset), {}
    first_1999 = OPEN_CHOICES["lanzi1999_v2"] | {"covering_rounds": (1, 10)}
    for name, readings in (
        first_1999 if preset == "lanzi1999" else OPEN_CHOICES[preset]
    ).items():
        here = readings.index(getattr(learner, name))
        for place, reading in enumerate(readings):
            if place != here and (isinstance(reading, str) or abs(place - here) == 1):
                found[f"{name} = {reading}"] = {name: reading}
    return found
