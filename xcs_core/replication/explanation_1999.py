"""The claims that test the 1999 paper's explanation of the collapse and of its cure."""

from typing import Any

import numpy as np
import pandas as pd

from ..mazes import action_values
from ..mazes.solvers import mean_miss
from ..results.bootstrap import Floats
from ..results.log import RunLog
from ..results.result import Result
from ..tasks.in_maze import sensor_part
from ..variants.compiled.xcs import CompiledXCS
from .claims import MECHANISM, Claim
from .criteria import FAILS, within
from .paper_1999 import ICY_MAZE4, LEARNERS, MU, XCS, Q
from .parts import Measure, Part, ratio
from .readings import Experiment

BLIND_XCS = "XCS, blind parents"
BLIND_MU = "XCSμ, blind parents"
EARLY = "XCS after 1000 problems"
EXPERIENCED = 40  # a rule counts after more updates than this
ABOUT_EQUAL = within(0.8, 1.25)


class BlindParents(CompiledXCS):
    """The GA draws its parents in proportion to numerosity, whatever their fitness."""

    def select(self: Any, action_set: Any) -> Any:
        return self.roulette(action_set, action_set.numerosity)


def _split(result: Result, log: RunLog) -> dict[str, float]:
    """Means over a run's experienced rules, each by its numerosity."""
    maze = result._grid
    gamma = result.learner.gamma
    care, value = sensor_part(log.rules, maze, result.learner.memory_bits)
    matches = maze.inputs[:, None] & care == value
    counts = (log.rules["experience"] > EXPERIENCED) & matches.any(axis=0)
    rules = log.rules[counts]
    matches = matches[:, counts]

    moves = rules["action"]
    own_miss = mean_miss(maze, gamma, moves, rules["prediction"])
    specific_miss = mean_miss(maze, gamma, moves, action_values(maze, gamma)[:, moves])
    by_rule = {
        "ε": rules["error"],
        "μ": rules["noise"],
        "ε_env": specific_miss.mean(axis=0, where=matches),
        "ε_gen + ε_env": own_miss.mean(axis=0, where=matches),
    }
    weights = rules["numerosity"] / rules["numerosity"].sum()
    return {
        name: (weights * each).sum() if len(rules) else np.nan
        for name, each in by_rule.items()
    }


def _of_experienced_rules(name: str) -> Measure:
    def of(result: Result) -> Floats:
        runs = pd.DataFrame(_split(result, log) for log in result._logs)
        return runs[name].to_numpy()

    return Measure(f"experienced classifiers' {name}", of)


def _about_equal(label: str, top: str, bottom: str, text: str) -> Part:
    samples = [(label, _of_experienced_rules(name)) for name in (top, bottom)]
    says = f"Experienced classifiers' {top} is {{}} times their {bottom}"
    return Part(text, says, ABOUT_EQUAL, samples, np.divide)


CLAIMS = [
    Claim(
        "S17",
        "§4",
        MECHANISM,
        "The GA selects almost at random: XCS does about as well with blind parents",
        "the genetic algorithm selects the classifier for reproduction almost at "
        "random",
        {
            XCS: Experiment(ICY_MAZE4),
            BLIND_XCS: Experiment(ICY_MAZE4, variant=BlindParents),
        },
        [ratio("XCS with blind parents / XCS", ABOUT_EQUAL, BLIND_XCS, XCS)],
        explanation=True,
    ),
    Claim(
        "S18",
        "§4",
        MECHANISM,
        "With blind parents, XCSμ fails too",
        "a loss of the pressure toward truly more accurate classifiers",
        {
            BLIND_MU: Experiment(ICY_MAZE4, LEARNERS[MU], variant=BlindParents),
            Q: Experiment(ICY_MAZE4, LEARNERS[Q]),
        },
        [ratio("XCSμ with blind parents / Q-learning", FAILS, BLIND_MU, Q)],
        explanation=True,
    ),
    Claim(
        "S19",
        "§5",
        MECHANISM,
        "A classifier's error is that of its generality and that of the slip together",
        "both these sources of inaccuracy are blended together",
        {EARLY: Experiment(ICY_MAZE4, most_problems=1000)},
        [_about_equal(EARLY, "ε", "ε_gen + ε_env", "mean ε / (ε_gen + ε_env)")],
        explanation=True,
    ),
    Claim(
        "S20",
        "§5",
        MECHANISM,
        "μ estimates the error that the slip causes",
        "μ is considered an evaluation of the inaccuracy due to the uncertainty",
        {MU: Experiment(ICY_MAZE4, LEARNERS[MU])},
        [_about_equal(MU, "μ", "ε_env", "mean μ / ε_env")],
        explanation=True,
    ),
]
