"""The claims of the 1999 paper on stochastic environments: its results."""

from typing import Any

import numpy as np

from ..mazes import Maze, load_maze
from ..results.bootstrap import Floats
from ..results.measures import error_spread, lacks_optimal_move, per_problem
from ..results.result import Result
from .claims import FAILURE, MECHANISM, SUCCESS, Claim
from .criteria import (
    BEATS,
    EQUALS,
    FAILS,
    NEAR_OPTIMAL,
    OPTIMAL,
    Criterion,
    above,
    below,
    within,
)
from .parts import SCORED, Measure, Part, Window, ratio, ratio_of_windows
from .readings import HIGH_SLIP, Experiment

XCS = "XCS"
MU = "XCSμ"
Q = "Q-learning"
SPECIFIC = "XCS without generalisation"
SLOW = "XCS, no # from covering"
LEARNERS: dict[str, dict[str, Any] | None] = {
    XCS: {},
    SPECIFIC: {"generalise_in_covering": False, "generalise_in_mutation": False},
    SLOW: {"generalise_in_covering": False},
    MU: {"estimate_noise": True},
    Q: None,
}

WOODS1 = load_maze("woods1")
MAZE4 = load_maze("maze4")
ICY_WOODS1 = WOODS1.with_slip(HIGH_SLIP)
ICY_MAZE4 = MAZE4.with_slip(HIGH_SLIP)
STRIP = MAZE4.with_slip(HIGH_SLIP, [(3, 2), (3, 4), (3, 5)])  # row 3
ALL_TESTS = Window("all tests", slice(None))


def _in(maze: Maze, *learners: str, suffix: str = "") -> dict[str, Experiment]:
    return {
        learner + suffix: Experiment(maze, LEARNERS[learner]) for learner in learners
    }


def _against_q(
    learner: str, criterion: Criterion, suffix: str = "", window: Window = SCORED
) -> Part:
    text = f"{learner} / {Q}{suffix}"
    if window is not SCORED:
        text += f", {window.name}"
    return ratio(text, criterion, learner + suffix, Q + suffix, window)


def _tests(first: int, last: int) -> Window:
    return Window(f"tests {first} to {last}", slice(first, last))


def _worsens(label: str, early: Window) -> Part:
    return ratio_of_windows(
        f"{label}, {early.name} / last 500", BEATS, label, early, SCORED
    )


def _final_error(result: Result) -> Floats:
    threshold = float(getattr(result.learner, "error_threshold", np.nan))
    return per_problem(result, "mean_error")[:, -1] / threshold


def _spread(error: str) -> Measure:
    return Measure(
        f"spread of {error}", lambda result: error_spread(result)[error].to_numpy()
    )


def _mistakes_on_strip(result: Result) -> Floats:
    lacks = lacks_optimal_move(result)
    on_strip = np.array(STRIP.slips) > 0
    elsewhere = lacks[:, ~on_strip].mean(axis=1)
    return np.asarray(lacks[:, on_strip].mean(axis=1) - elsewhere)


FINAL_ERROR = Measure("final error ÷ ε0", _final_error)
OPTIMAL_EITHER_WAY = [_against_q(XCS, OPTIMAL), _against_q(SPECIFIC, OPTIMAL)]
GENERALISATION_FAILS = [_against_q(XCS, FAILS), _against_q(SPECIFIC, NEAR_OPTIMAL)]
MU_RECOVERS = [ratio("XCSμ / XCS", BEATS, MU, XCS), _against_q(MU, NEAR_OPTIMAL)]

CLAIMS = [
    Claim(
        "S1",
        "Fig. 4",
        SUCCESS,
        "Woods1, slip 0.1: XCS is optimal, with and without generalisation",
        "XCS converges very near to optimal performance",
        _in(WOODS1.with_slip(0.1), XCS, SPECIFIC, Q),
        OPTIMAL_EITHER_WAY,
    ),
    Claim(
        "S2",
        "§4",
        SUCCESS,
        "Woods1, slip 0.25: XCS is optimal, with and without generalisation",
        "XCS, XCS with no generalization, and Q-learning are still indistinguishable",
        _in(WOODS1.with_slip(0.25), XCS, SPECIFIC, Q),
        OPTIMAL_EITHER_WAY,
    ),
    Claim(
        "S3",
        "Fig. 5",
        FAILURE,
        "Woods1, slip 0.5: XCS fails, but is near optimal without generalisation",
        "XCS cannot converge to the optimum if generalization is operating",
        _in(ICY_WOODS1, XCS, SPECIFIC, Q),
        GENERALISATION_FAILS,
    ),
    Claim(
        "S4",
        "§4",
        SUCCESS,
        "Maze4, slip 0.1 and 0.25: XCS is near optimal",
        "XCS can converge very near to the optimum when the degree of uncertainty is "
        "limited",
        _in(MAZE4.with_slip(0.1), XCS, Q, suffix=" at slip 0.1")
        | _in(MAZE4.with_slip(0.25), XCS, Q, suffix=" at slip 0.25"),
        [_against_q(XCS, NEAR_OPTIMAL, f" at slip {slip}") for slip in (0.1, 0.25)],
    ),
    Claim(
        "S5",
        "Fig. 6",
        FAILURE,
        "Maze4, slip 0.5: XCS fails, but is near optimal without generalisation",
        "the performance suddenly decreases and rapidly becomes completely unstable",
        _in(ICY_MAZE4, XCS, SPECIFIC, Q),
        GENERALISATION_FAILS,
    ),
    Claim(
        "S6",
        "Figs. 5, 6",
        MECHANISM,
        "At slip 0.5 XCS first improves, then worsens",
        "seems to converge to a near optimal solution; then the performance suddenly "
        "decreases",
        _in(ICY_WOODS1, XCS, suffix=" in Woods1")
        | _in(ICY_MAZE4, XCS, suffix=" in Maze4"),
        [
            _worsens("XCS in Woods1", _tests(100, 200)),
            _worsens("XCS in Maze4", _tests(300, 500)),
        ],
    ),
    Claim(
        "S7",
        "Fig. 7",
        FAILURE,
        "Maze4, slip 0.5, no # from covering: near optimal at first, failing in the "
        "end",
        "the system initially learns an optimal solution",
        _in(ICY_MAZE4, SLOW, Q),
        [
            _against_q(SLOW, NEAR_OPTIMAL, window=_tests(100, 300)),
            _against_q(SLOW, FAILS),
        ],
    ),
    Claim(
        "S8",
        "§4",
        SUCCESS,
        "XCS is near optimal at slip 0.35 in both mazes",
        "the system can converge to a performance that is very near to the optimum",
        _in(WOODS1.with_slip(0.35), XCS, Q, suffix=" in Woods1")
        | _in(MAZE4.with_slip(0.35), XCS, Q, suffix=" in Maze4"),
        [_against_q(XCS, NEAR_OPTIMAL, f" in {maze}") for maze in ("Woods1", "Maze4")],
    ),
    Claim(
        "S9",
        "Fig. 8",
        MECHANISM,
        "Without generalisation the error ends below ε0 without slip, and above it "
        "with slip",
        "the average prediction error never decreases under a certain threshold",
        {
            "no slip": Experiment(WOODS1, LEARNERS[SPECIFIC]),
            "slip": Experiment(ICY_WOODS1, LEARNERS[SPECIFIC]),
        },
        [
            Part(
                f"final mean error / ε0, {how}",
                f"With {label}, the mean error ends at {{}} times ε0",
                criterion,
                [(label, FINAL_ERROR)],
            )
            for label, how, criterion in (
                ("no slip", "no slip", below(1)),
                ("slip", "with slip", above(1)),
            )
        ],
    ),
    Claim(
        "S10",
        "§5",
        MECHANISM,
        "An action set's least error is steadier than its fittest classifier's error",
        "this statistic is more stable than prediction error",
        {XCS: Experiment(ICY_WOODS1, record_steps=1000)},
        [
            Part(
                "standard deviation of least error / of fittest classifier's",
                "The least error varies {} times as much as the fittest classifier's",
                BEATS,
                [(XCS, _spread("least_error")), (XCS, _spread("fittest_error"))],
                np.divide,
            )
        ],
    ),
    Claim(
        "S11",
        "Fig. 9",
        SUCCESS,
        "Woods1, slip 0.5: XCSμ beats XCS and is near optimal",
        "converges very near to the optimal performance in this environment",
        _in(ICY_WOODS1, XCS, MU, Q),
        MU_RECOVERS,
    ),
    Claim(
        "S12",
        "Fig. 10",
        SUCCESS,
        "Maze4, slip 0.5: XCSμ beats XCS and is near optimal",
        "can converge to a performance that is near optimal",
        _in(ICY_MAZE4, XCS, MU, Q),
        MU_RECOVERS,
    ),
    Claim(
        "S13",
        "Fig. 13",
        SUCCESS,
        "With local slip XCSμ is optimal (reconstructed maze)",
        "reaches an optimal solution for this problem",
        _in(STRIP, MU, Q),
        [_against_q(MU, OPTIMAL)],
        reconstructed=True,
    ),
    Claim(
        "S14",
        "Fig. 13",
        FAILURE,
        "XCS does worse with local slip than with global slip (reconstructed maze)",
        "XCS performance is worse than it was when the uncertainty affected all of "
        "the environment",
        _in(ICY_MAZE4, XCS, Q, suffix=" with global slip") | _in(STRIP, XCS, Q),
        [
            Part(
                "XCS's ratio to Q-learning with global slip / with local slip",
                "Beside Q-learning, XCS takes {} times as many steps with global slip "
                "as with local slip",
                BEATS,
                [
                    ("XCS with global slip", SCORED.steps),
                    ("Q-learning with global slip", SCORED.steps),
                    (XCS, SCORED.steps),
                    (Q, SCORED.steps),
                ],
                lambda xcs, q, local_xcs, local_q: (xcs / q) / (local_xcs / local_q),
            )
        ],
        reconstructed=True,
    ),
    Claim(
        "S15",
        "Fig. 14",
        SUCCESS,
        "Without slip XCSμ performs as XCS does",
        "the performance of the proposed system is almost identical to that of the "
        "original",
        _in(MAZE4, XCS, MU),
        [
            ratio("XCSμ / XCS", EQUALS, MU, XCS),
            ratio("XCSμ / XCS over all tests", within(0.85, 1.15), MU, XCS, ALL_TESTS),
        ],
    ),
    Claim(
        "S16",
        "§6.2",
        MECHANISM,
        "With local slip XCS lacks the best move mainly in slippery cells "
        "(reconstructed maze)",
        "for those cells subject to uncertainty there are no classifiers that propose "
        "the best action",
        _in(STRIP, XCS),
        [
            Part(
                "share of slippery cells without an optimal move, less the others'",
                "The share of cells that lack an optimal move is {} higher on the "
                "strip than elsewhere",
                above(0),
                [(XCS, Measure("mistakes on the strip", _mistakes_on_strip))],
            )
        ],
        reconstructed=True,
    ),
]
