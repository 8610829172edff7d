"""What the papers leave open, and the readings of each that the searches try."""

from typing import Any

Choices = dict[str, tuple[Any, ...]]

IN_BOTH_PAPERS: Choices = {
    "population_counts": ("copies", "distinct"),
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
    "wildcards": (0.05, 0.1, 0.2, 0.3, 0.45, 0.6),
    "initial_prediction": (10.0, 500.0),
    "low_fitness": (0.1, 0.5, 1.0),
    "phi_compares": ("total", "array", "best"),
}
OPEN_CHOICES: dict[int, Choices] = {
    1999: {
        **IN_BOTH_PAPERS,
        "phi_replaces": ("any", "weakest"),
        "covering_rounds": (1, 100),
        "error_threshold": (1.0, 10.0),
        "alpha": (0.01, 0.1, 0.5),
        "noise_start": ("zero", "least_error"),
        "noise_update": ("before_error", "after_error"),
        "inherited_noise": (0.0, 0.25, 1.0),
    },
    1998: {
        **IN_BOTH_PAPERS,
        "phi_replaces": ("any", "weakest", "best_action", "match_set"),
        "covering_rounds": (1, 10, 100),
        "error_threshold": (0.1, 1.0, 3.0, 10.0),
        "internal_wildcards": (0.0, 0.3, 0.6),
        "internal_action_wildcards": (0.0, 0.3, 0.6),
        "crossover": ("joint", "separate"),
        "specify_in_tests": (False, True),
        "specify_experience": (5, 10, 20),
        "specify_rate": (0.2, 0.5, 0.8),
    },
}

# Where Wilson's answers about his 1995 program, or Lanzi's xcslib 1.3, give a reading.
SOURCES: dict[str, tuple[Any, str]] = {
    "population_counts": ("copies", "Wilson; xcslib"),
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
