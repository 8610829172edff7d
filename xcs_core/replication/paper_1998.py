"""The claims of "Adding Memory to XCS"."""

import numpy as np

from ..mazes import load_maze
from ..results.bootstrap import Floats
from ..results.measures import detours, fitness_by_origin, move_shares
from ..results.result import Result
from .claims import FAILURE, MECHANISM, SUCCESS, Claim
from .criteria import (
    BEATS,
    DOES_NOT_FAIL,
    EQUALS,
    FAILS,
    MOST,
    OPTIMAL,
    SUBOPTIMAL,
    above,
)
from .parts import (
    SCORED,
    Measure,
    Part,
    Window,
    ratio,
    ratio_of_windows,
    ratio_to_optimum,
)
from .readings import Experiment

WOODS101 = load_maze("woods101")
WOODS102 = load_maze("woods102")
MAZE7 = load_maze("maze7")
ALIASED_IN_WOODS101 = [(1, 2), (1, 4)]
END_OF_CORRIDOR = [(3, 3), (4, 3)]
BEFORE_STOP = Window("500 tests before the stop", side="before")
AFTER_STOP = Window("100 tests after the stop", slice(100), side="after")

XCSM = "XCSM"
HALVED = "XCSM, half the population"
SPECIFY = "XCSM with Specify"
WITHOUT_MEMORY = Experiment(WOODS101, record_steps=500)
ONE_BIT_AND_SPECIFY = {"memory_bits": 1, "specify": True}
IN_MAZE7 = {SPECIFY: Experiment(MAZE7, ONE_BIT_AND_SPECIFY)}


def _tosses_a_coin(result: Result) -> Floats:
    shares = move_shares(result, ALIASED_IN_WOODS101)
    south_east = shares["SE"].between(0.35, 0.65)
    south_west = shares["SW"].between(0.35, 0.65)
    return np.array(south_east & south_west, float)


def _lost_at_the_end(result: Result) -> Floats:
    lost = detours(result, before=result.schedule.final_tests)
    at_end = np.array([cell in END_OF_CORRIDOR for cell in MAZE7.cells])
    return np.asarray(lost[:, at_end].mean(axis=1) - lost[:, ~at_end].mean(axis=1))


def _coverings_share(result: Result) -> Floats:
    return fitness_by_origin(result)["covering"].to_numpy()


def _is_optimal(result: Result) -> Floats:
    return OPTIMAL.holds(SCORED.to_optimum.of(result))


LOST_AT_THE_END = Measure("steps lost at the end", _lost_at_the_end)
COVERINGS_SHARE = Measure("covering's share", _coverings_share)
TOSSES_A_COIN = Measure("tosses a coin", _tosses_a_coin)
IS_OPTIMAL = Measure("is optimal", _is_optimal)

CLAIMS = [
    Claim(
        "M1",
        "Fig. 2",
        FAILURE,
        "Woods101: XCS is suboptimal",
        "XCS does not learn an optimal solution for Woods101",
        {"XCS": Experiment(WOODS101)},
        [ratio_to_optimum("XCS / optimum", SUBOPTIMAL, "XCS")],
    ),
    Claim(
        "M2",
        "Fig. 3",
        MECHANISM,
        "In the aliased cells XCS goes south-east and south-west about equally often",
        "XCS assigns equal probability to the two actions",
        {"XCS": WITHOUT_MEMORY},
        [
            Part(
                "share of runs in which each takes 35% to 65%",
                "Each of the two moves takes 35% to 65% in a share of {} of the runs",
                MOST,
                [("XCS", TOSSES_A_COIN)],
            )
        ],
    ),
    Claim(
        "M3",
        "Fig. 4",
        SUCCESS,
        "Woods101: XCSM1 with 1600 classifiers is optimal",
        "XCSM1 learns an optimal policy with a population of 1600 classifiers",
        {XCSM: Experiment(WOODS101, {"memory_bits": 1})},
        [ratio_to_optimum("XCSM / optimum", OPTIMAL, XCSM)],
    ),
    Claim(
        "M4",
        "Fig. 4",
        FAILURE,
        "Woods101: XCSM1 with 800 classifiers is suboptimal, but does not fail",
        "with 800 classifiers the system converges to a slightly suboptimal policy",
        {HALVED: Experiment(WOODS101, {"memory_bits": 1}, half_population=True)},
        [
            ratio_to_optimum(f"{HALVED} / optimum", SUBOPTIMAL, HALVED),
            ratio_to_optimum(f"{HALVED} / optimum", DOES_NOT_FAIL, HALVED),
        ],
    ),
    Claim(
        "M5",
        "Fig. 5",
        SUCCESS,
        "Woods101: XCSM1 with 800 classifiers and Specify is optimal",
        "using a population of 800 classifiers, the system converges to an optimal "
        "solution",
        {SPECIFY: Experiment(WOODS101, ONE_BIT_AND_SPECIFY, half_population=True)},
        [ratio_to_optimum("XCSM with Specify / optimum", OPTIMAL, SPECIFY)],
    ),
    Claim(
        "M6",
        "Fig. 7",
        FAILURE,
        "Woods102: XCSM2 without Specify fails",
        "cannot converge to a stable policy in Woods102 when Specify does not act",
        {XCSM: Experiment(WOODS102, {"memory_bits": 2})},
        [ratio_to_optimum("XCSM / optimum", FAILS, XCSM)],
    ),
    Claim(
        "M7",
        "Fig. 7",
        SUCCESS,
        "Woods102: XCSM2 with Specify is optimal",
        "XCSM2 with Specify successfully evolves an optimal solution for Woods102",
        {SPECIFY: Experiment(WOODS102, {"memory_bits": 2, "specify": True})},
        [ratio_to_optimum("XCSM with Specify / optimum", OPTIMAL, SPECIFY)],
    ),
    Claim(
        "M8",
        "Fig. 8",
        SUCCESS,
        "Woods101: XCSM2 and XCSM3 are optimal, and each equals XCSM1",
        "there is almost no difference between the final solutions evolved",
        {
            f"XCSM{bits}": Experiment(WOODS101, {"memory_bits": bits})
            for bits in (1, 2, 3)
        },
        [
            ratio_to_optimum("XCSM2 / optimum", OPTIMAL, "XCSM2"),
            ratio("XCSM2 / XCSM1", EQUALS, "XCSM2", "XCSM1"),
            ratio_to_optimum("XCSM3 / optimum", OPTIMAL, "XCSM3"),
            ratio("XCSM3 / XCSM1", EQUALS, "XCSM3", "XCSM1"),
        ],
    ),
    Claim(
        "M9",
        "Fig. 10",
        FAILURE,
        "Maze7: XCSM1 with Specify is suboptimal while it explores",
        "while exploration acts the system cannot converge to an optimal solution",
        IN_MAZE7,
        [
            ratio_to_optimum(
                "500 tests before the stop / optimum", SUBOPTIMAL, SPECIFY, BEFORE_STOP
            )
        ],
    ),
    Claim(
        "M10",
        "§VIII",
        MECHANISM,
        "Maze7: while exploring, it loses most steps from the end of the corridor",
        "not able to learn an optimal policy to reach the goal state from the "
        "positions at the end",
        IN_MAZE7,
        [
            Part(
                "steps lost from the last two cells, less those from the others",
                "It loses {} more steps from the last two cells than from the others",
                above(0),
                [(SPECIFY, LOST_AT_THE_END)],
                window=BEFORE_STOP,
            )
        ],
    ),
    Claim(
        "M11",
        "Fig. 10",
        SUCCESS,
        "Maze7: it becomes optimal once exploration stops",
        "XCSM1 evolves an optimal solution to the problem",
        IN_MAZE7,
        [ratio_to_optimum("last 500 tests / optimum", OPTIMAL, SPECIFY)],
    ),
    Claim(
        "M12",
        "§VIII",
        MECHANISM,
        "Maze7: the final policy is built from classifiers that covering made",
        "built by classifiers created by the covering operator",
        IN_MAZE7,
        [
            Part(
                "covering's share of the fitness in the policy's [A]",
                "Classifiers from covering hold a share of {} of the policy's fitness",
                MOST,
                [(SPECIFY, COVERINGS_SHARE)],
            )
        ],
    ),
    Claim(
        "M13",
        "Fig. 11",
        SUCCESS,
        "Maze7, exploitation only: XCSM1 does not fail, and most runs are optimal",
        "in many cases XCSM1 converges to the optimal performance",
        {SPECIFY: Experiment(MAZE7, ONE_BIT_AND_SPECIFY, only_tests=True)},
        [
            ratio_to_optimum("exploitation only / optimum", DOES_NOT_FAIL, SPECIFY),
            Part(
                "share of runs that are optimal",
                "A share of {} of the runs is optimal",
                MOST,
                [(SPECIFY, IS_OPTIMAL)],
            ),
        ],
    ),
    Claim(
        "M14",
        "Fig. 10",
        MECHANISM,
        "Maze7: stopping exploration first makes it worse",
        "the performance drops indicating that the final policy causes the animat to "
        "loop",
        IN_MAZE7,
        [
            ratio_of_windows(
                "500 tests before the stop / 100 after",
                BEATS,
                SPECIFY,
                BEFORE_STOP,
                AFTER_STOP,
            )
        ],
    ),
]
