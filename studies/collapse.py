"""The stored studies of notebook 18. `series` names a figure's panel."""

import json
from collections.abc import Iterator
from itertools import product

from xcs_core import XCS, QLearning, Schedule, load_maze
from xcs_core.replication.readings import PRESETS, role

from .design_rows import Row, experiment
from .notebook_variants import variants

STATED, DEPARTURE = PRESETS[1999]
DRY = load_maze("maze4")
ICY = DRY.with_slip(0.5)
ONSET_MAZES = ("maze4", "maze5", "maze6", "miyazakia", "littman57")
ONSET_SLIPS = (0.15, 0.25, 0.35, 0.45, 0.55, 0.65)


def places() -> Iterator[Row]:
    """Each place where the error acts, taken out in turn."""
    xcs = XCS.preset(DEPARTURE)
    panels = {
        "XCS without slip": (xcs, DRY),
        "XCS": (xcs, ICY),
        "XCSμ": (xcs.replace(estimate_noise=True), ICY),
    }
    for panel, (usual, maze) in panels.items():
        learners = {
            "unchanged": usual,
            "blind parents": variants()["BlindParents"](usual),
            "blind deletion": usual.replace(low_fitness=0),
            "no subsumption": usual.replace(ga_subsumption=False),
            "every rule equally accurate": usual.replace(alpha=1),
        }
        for label, learner in learners.items():
            labels = (DEPARTURE, label, panel)
            yield experiment(labels, learner, maze, Schedule())


def rivals() -> Iterator[Row]:
    for preset in (STATED, DEPARTURE):
        xcs = XCS.preset(preset)
        # With this α, accuracy still falls tenfold for every 10 of error.
        strict = xcs.replace(error_threshold=1, alpha=0.794328)
        controls = {
            "unchanged": (xcs, ICY),
            "steeper accuracy": (xcs.replace(alpha=1e-6), ICY),
            "ε0 of 1": (strict, ICY),
            "error as a share": (variants()["ErrorAsShare"](xcs), ICY),
            "no slip, low values": (xcs.replace(gamma=0.55), DRY),
            "no slip, noisy reward": (xcs, DRY.with_noise(reward=1000)),
        }
        for label, (learner, maze) in controls.items():
            labels = (preset, label, role(preset))
            yield experiment(labels, learner, maze, Schedule())


def partial_mu() -> Iterator[Row]:
    xcs = XCS.preset(DEPARTURE)
    mu = xcs.replace(estimate_noise=True)
    two_errors = variants()["TwoErrors"]
    somewhere = variants()["MuSomewhere"]
    learners = {
        "μ in neither": two_errors(xcs),
        "μ in subsumption": two_errors(xcs, mu_in_subsumption=True),
        "μ in fitness": two_errors(xcs, mu_in_fitness=True),
        "μ in both": two_errors(xcs, mu_in_fitness=True, mu_in_subsumption=True),
        "μ near the food": somewhere(mu, near_food=True),
        "μ far from the food": somewhere(mu, near_food=False),
    }
    for label, learner in learners.items():
        labels = (DEPARTURE, label, role(DEPARTURE))
        yield experiment(labels, learner, ICY, Schedule())


def onset() -> Iterator[Row]:
    xcs = XCS.preset(DEPARTURE)
    learners = {"XCS": xcs, "XCSμ": xcs.replace(estimate_noise=True)}
    for name, label in product(ONSET_MAZES, learners):
        labels = (DEPARTURE, role(DEPARTURE), label)
        row = experiment(labels, learners[label], load_maze(name), Schedule())
        yield row | {"slips": json.dumps(ONSET_SLIPS)}


def cure() -> Iterator[Row]:
    stated = XCS.preset(STATED, estimate_noise=True)
    covering = stated.replace(covering="all_actions")
    departure = XCS.preset(DEPARTURE, estimate_noise=True)
    learners: dict[str, tuple[str, XCS | QLearning]] = {
        "Q-learning": (DEPARTURE, QLearning()),
        "XCSμ with the departure": (DEPARTURE, departure),
        "XCSμ as stated": (STATED, stated),
        "XCSμ as stated, covering all actions": (STATED, covering),
    }
    mazes = ("maze4", "maze5", "maze6")
    for name, label, gamma in product(mazes, learners, (0.71, 0.9)):
        preset, learner = learners[label]
        yield experiment(
            (preset, label, f"γ {gamma}"),
            learner.replace(gamma=gamma),
            load_maze(name, slip=0.5),
            Schedule(),
        )
