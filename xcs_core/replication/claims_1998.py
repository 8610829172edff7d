"""The claims of "Adding Memory to XCS"."""

import numpy as np

from ..mazes import load_maze, optimal_steps
from ..results import Result
from ..settings import Schedule
from .claims import Claims, Parts, mean_of, paired_ratio, ratio, ratio_to_optimum
from .experiments import Experiments
from .measures import detours, fitness_by_origin, move_shares, window_mean
from .statistics import BEATS, DOES_NOT_FAIL, EQUALS, FAILS, MOST, OPTIMAL, SUBOPTIMAL, above

CLAIMS = Claims()
ALIASED_IN_WOODS101 = [(1, 2), (1, 4)]
END_OF_CORRIDOR = [(3, 3), (4, 3)]


def exploitation_only(schedule: Schedule) -> Schedule:
    """The final tests alone or, if the reader has asked for none, as many tests as there were problems."""
    return schedule.replace(problems=0, final_tests=schedule.final_tests or schedule.problems)


def exploitation_runs(runs: int) -> int:
    """Exploitation alone varies more from run to run, so a full study gives it 100."""
    return max(runs, 100) if runs >= 30 else runs


def _xcs(study: Experiments) -> Result:
    return study.run(load_maze("woods101"), record_steps=500)


def _woods101(study: Experiments, halved: bool = False, specify: bool = False) -> Result:
    maze = load_maze("woods101")
    size = study.learner(maze).population_size // (2 if halved else 1)
    return study.run(maze, memory_bits=study.given("memory_bits", 1), population_size=size, specify=specify)


def _woods102(study: Experiments, specify: bool) -> Result:
    return study.run(load_maze("woods102"), memory_bits=study.given("memory_bits", 2), specify=specify)


def _maze7(study: Experiments) -> Result:
    return study.run(load_maze("maze7"), memory_bits=study.given("memory_bits", 1), specify=True)


@CLAIMS.add("Fig. 2", "Woods101: XCS is suboptimal")
def m1(study: Experiments) -> Parts:
    yield ratio_to_optimum("XCS / optimum", SUBOPTIMAL, _xcs(study))


@CLAIMS.add("Fig. 3", "In the aliased cells XCS goes south-east and south-west about equally often")
def m2(study: Experiments) -> Parts:
    shares = move_shares(_xcs(study), ALIASED_IN_WOODS101)
    even = shares["SE"].between(0.35, 0.65) & shares["SW"].between(0.35, 0.65)
    yield mean_of("share of runs in which each takes 35% to 65%", MOST, np.array(even, float), _xcs(study))


@CLAIMS.add("Fig. 4", "Woods101: XCSM1 with 1600 classifiers is optimal")
def m3(study: Experiments) -> Parts:
    yield ratio_to_optimum("XCSM / optimum", OPTIMAL, _woods101(study))


@CLAIMS.add("Fig. 4", "Woods101: XCSM1 with 800 classifiers is suboptimal, but does not fail")
def m4(study: Experiments) -> Parts:
    for rule in (SUBOPTIMAL, DOES_NOT_FAIL):
        yield ratio_to_optimum("XCSM with half the population / optimum", rule, _woods101(study, halved=True))


@CLAIMS.add("Fig. 5", "Woods101: XCSM1 with 800 classifiers and Specify is optimal")
def m5(study: Experiments) -> Parts:
    yield ratio_to_optimum(
        "XCSM with Specify / optimum", OPTIMAL, _woods101(study, halved=True, specify=True)
    )


@CLAIMS.add("Fig. 7", "Woods102: XCSM2 without Specify fails")
def m6(study: Experiments) -> Parts:
    yield ratio_to_optimum("XCSM / optimum", FAILS, _woods102(study, specify=False))


@CLAIMS.add("Fig. 7", "Woods102: XCSM2 with Specify is optimal")
def m7(study: Experiments) -> Parts:
    yield ratio_to_optimum("XCSM with Specify / optimum", OPTIMAL, _woods102(study, specify=True))


@CLAIMS.add("Fig. 8", "Woods101: XCSM2 and XCSM3 are optimal, and each equals XCSM1")
def m8(study: Experiments) -> Parts:
    maze = load_maze("woods101")
    for bits in (2, 3):
        result = study.run(maze, memory_bits=bits)
        yield ratio_to_optimum(f"XCSM{bits} / optimum", OPTIMAL, result)
        yield ratio(f"XCSM{bits} / XCSM1", EQUALS, result, study.run(maze, memory_bits=1))


@CLAIMS.add("Fig. 10", "Maze7: XCSM1 with Specify is suboptimal while it explores")
def m9(study: Experiments) -> Parts:
    result = _maze7(study)
    yield ratio_to_optimum(
        "500 tests before the stop / optimum", SUBOPTIMAL, result, result.schedule.final_tests
    )


@CLAIMS.add("§VIII", "Maze7: while exploring, it loses most steps from the end of the corridor")
def m10(study: Experiments) -> Parts:
    result = _maze7(study)
    lost = detours(result, before=result.schedule.final_tests)
    at_end = np.array([cell in END_OF_CORRIDOR for cell in result.maze.cells])
    gap = lost[:, at_end].mean(axis=1) - lost[:, ~at_end].mean(axis=1)
    yield mean_of(
        "steps lost from the last two cells, less those from the others",
        above(0),
        gap,
        result,
        result.schedule.final_tests,
    )


@CLAIMS.add("Fig. 10", "Maze7: it becomes optimal once exploration stops")
def m11(study: Experiments) -> Parts:
    yield ratio_to_optimum("last 500 tests / optimum", OPTIMAL, _maze7(study))


@CLAIMS.add("§VIII", "Maze7: the final policy is built from rules that covering made")
def m12(study: Experiments) -> Parts:
    share = fitness_by_origin(_maze7(study))["covering"].to_numpy()
    yield mean_of("covering's share of the fitness in the policy's action sets", MOST, share, _maze7(study))


@CLAIMS.add("Fig. 11", "Maze7, exploitation only: XCSM1 does not fail, and most runs are optimal")
def m13(study: Experiments) -> Parts:
    maze = load_maze("maze7")
    result = study.run(
        maze,
        schedule=exploitation_only(study.schedule(maze)),
        runs=exploitation_runs(study.runs),
        memory_bits=study.given("memory_bits", 1),
        specify=True,
    )
    yield ratio_to_optimum("exploitation only / optimum", DOES_NOT_FAIL, result)
    optimal = OPTIMAL.holds(window_mean(result) / optimal_steps(maze))
    yield mean_of("share of runs that are optimal", MOST, optimal, result)


@CLAIMS.add("Fig. 10", "Maze7: stopping exploration first makes it worse")
def m14(study: Experiments) -> Parts:
    result = _maze7(study)
    final_tests = result.schedule.final_tests
    before = window_mean(result, before=final_tests)
    after = window_mean(result, slice(-min(100, final_tests), None), before=max(final_tests - 100, 0))
    yield paired_ratio(
        "500 tests before the stop / 100 after it", BEATS, before, after, result, before=final_tests
    )
