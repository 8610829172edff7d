"""The claims of "An Extension to the XCS Classifier System for Stochastic Environments"."""

import numpy as np

from ..mazes import Maze, load_maze
from ..results import Result
from .claims import Claims, Parts, in_context, mean_of, paired_ratio, ratio
from .experiments import Experiments
from .measures import ALL_TESTS, LAST_500, error_spread, lacks_optimal_move, per_problem, window_mean
from .statistics import BEATS, EQUALS, FAILS, NEAR_OPTIMAL, OPTIMAL, Part, Rule, above, below, measure, within

CLAIMS = Claims()
NO_GENERALISATION = {"generalise_in_covering": False, "generalise_in_mutation": False}
LEARNERS = {
    "XCS": {},
    "XCS without generalisation": NO_GENERALISATION,
    "XCS, no # from covering": {"generalise_in_covering": False},
    "XCSμ": {"estimate_noise": True},
}
STRIPS = {"row 3": (0, 3), "column 3": (1, 3), "column 4": (1, 4), "row 4": (0, 4)}


def strip_maze(slip: float, strip: str = "row 3") -> Maze:
    """Maze4 with a straight strip of slippery cells that cuts it in two."""
    maze, (axis, position) = load_maze("maze4"), STRIPS[strip]
    return maze.with_slip(slip, cells=[cell for cell in maze.cells if cell[axis] == position])


def _slippery(study: Experiments, name: str) -> Maze:
    return load_maze(name, slip=study.given("slip", 0.5))


def _strip(study: Experiments) -> Maze:
    return strip_maze(study.given("slip", 0.5))


def _run(study: Experiments, maze: Maze, learner: str) -> Result:
    return study.run(maze, **LEARNERS[learner])  # type: ignore[arg-type]


def _against_q(study: Experiments, maze: Maze, learner: str, rule: Rule, window: slice = LAST_500) -> Part:
    when = "" if window == LAST_500 else f", tests {window.start} to {window.stop}"
    text = f"{learner} / Q-learning ({maze.name}, slip {max(maze.slips):g}{when})"
    return ratio(text, rule, _run(study, maze, learner), study.q_learning(maze), window)


def _optimal_either_way(study: Experiments, slip: float) -> Parts:
    for learner in ("XCS", "XCS without generalisation"):
        yield _against_q(study, load_maze("woods1", slip=slip), learner, OPTIMAL)


def _generalisation_fails(study: Experiments, maze: Maze) -> Parts:
    yield _against_q(study, maze, "XCS", FAILS)
    yield _against_q(study, maze, "XCS without generalisation", NEAR_OPTIMAL)


def _mu_recovers(study: Experiments, maze: Maze) -> Parts:
    yield ratio("XCSμ / XCS", BEATS, _run(study, maze, "XCSμ"), study.run(maze))
    yield _against_q(study, maze, "XCSμ", NEAR_OPTIMAL)


@CLAIMS.add("Fig. 4", "Woods1, slip 0.1: XCS is optimal, with and without generalisation")
def s1(study: Experiments) -> Parts:
    yield from _optimal_either_way(study, 0.1)


@CLAIMS.add("§4", "Woods1, slip 0.25: XCS is optimal, with and without generalisation")
def s2(study: Experiments) -> Parts:
    yield from _optimal_either_way(study, 0.25)


@CLAIMS.add("Fig. 5", "Woods1, slip 0.5: XCS fails, but is near optimal without generalisation")
def s3(study: Experiments) -> Parts:
    yield from _generalisation_fails(study, _slippery(study, "woods1"))


@CLAIMS.add("§4", "Maze4, slip 0.1 and 0.25: XCS is near optimal")
def s4(study: Experiments) -> Parts:
    for slip in (0.1, 0.25):
        yield _against_q(study, load_maze("maze4", slip=slip), "XCS", NEAR_OPTIMAL)


@CLAIMS.add("Fig. 6", "Maze4, slip 0.5: XCS fails, but is near optimal without generalisation")
def s5(study: Experiments) -> Parts:
    yield from _generalisation_fails(study, _slippery(study, "maze4"))


@CLAIMS.add("Figs. 5, 6", "At slip 0.5 XCS first improves, then worsens")
def s6(study: Experiments) -> Parts:
    for name, early in (("woods1", slice(100, 200)), ("maze4", slice(300, 500))):
        xcs = study.run(_slippery(study, name))
        text = f"tests {early.start} to {early.stop} / last 500 ({xcs.maze.name})"
        yield paired_ratio(text, BEATS, window_mean(xcs, early), window_mean(xcs), xcs, early)


@CLAIMS.add("Fig. 7", "Maze4, slip 0.5, no # from covering: near optimal at first, failing in the end")
def s7(study: Experiments) -> Parts:
    maze = _slippery(study, "maze4")
    yield _against_q(study, maze, "XCS, no # from covering", NEAR_OPTIMAL, slice(100, 300))
    yield _against_q(study, maze, "XCS, no # from covering", FAILS)


@CLAIMS.add("§4", "XCS is near optimal at slip 0.35 in both mazes")
def s8(study: Experiments) -> Parts:
    for name in ("woods1", "maze4"):
        yield _against_q(study, load_maze(name, slip=0.35), "XCS", NEAR_OPTIMAL)


@CLAIMS.add("Fig. 8", "Without generalisation the error ends below ε0 without slip, and above it with slip")
def s9(study: Experiments) -> Parts:
    for maze, rule in ((load_maze("woods1"), below(1)), (_slippery(study, "woods1"), above(1))):
        result = _run(study, maze, "XCS without generalisation")
        errors = per_problem(result, "mean_error")[:, -1] / study.learner(maze).error_threshold
        yield mean_of(f"final mean error / ε0 (slip {max(maze.slips):g})", rule, errors, result)


@CLAIMS.add("§5", "An action set's least error is steadier than its fittest rule's error")
def s10(study: Experiments) -> Parts:
    result = study.run(_slippery(study, "woods1"), record_steps=1000)
    least, fittest = error_spread(result).to_numpy().T
    yield paired_ratio("standard deviation of least error / of fittest rule's", BEATS, least, fittest, result)


@CLAIMS.add("Fig. 9", "Woods1, slip 0.5: XCSμ beats XCS and is near optimal")
def s11(study: Experiments) -> Parts:
    yield from _mu_recovers(study, _slippery(study, "woods1"))


@CLAIMS.add("Fig. 10", "Maze4, slip 0.5: XCSμ beats XCS and is near optimal")
def s12(study: Experiments) -> Parts:
    yield from _mu_recovers(study, _slippery(study, "maze4"))


@CLAIMS.add("Fig. 13", "With local slip XCSμ is optimal", reconstructed=True)
def s13(study: Experiments) -> Parts:
    yield _against_q(study, _strip(study), "XCSμ", OPTIMAL)


@CLAIMS.add("Fig. 13", "XCS does worse with local slip than with global slip", reconstructed=True)
def s14(study: Experiments) -> Parts:
    mazes = (_slippery(study, "maze4"), _strip(study))
    scores = [window_mean(result) for maze in mazes for result in (study.run(maze), study.q_learning(maze))]
    part = measure(
        "XCS's ratio to Q-learning with global slip / with local slip",
        BEATS,
        lambda xcs, q, local_xcs, local_q: (xcs / q) / (local_xcs / local_q),
        *scores,
        seed=study.seed,
    )
    yield in_context(part, study.run(mazes[0]))


@CLAIMS.add("Fig. 14", "Without slip XCSμ performs as XCS does")
def s15(study: Experiments) -> Parts:
    maze = load_maze("maze4")
    xcs_mu, xcs = _run(study, maze, "XCSμ"), study.run(maze)
    yield ratio("XCSμ / XCS", EQUALS, xcs_mu, xcs)
    yield ratio("XCSμ / XCS over all tests", within(0.85, 1.15), xcs_mu, xcs, ALL_TESTS)


@CLAIMS.add("§6.2", "With local slip XCS lacks the best move mainly in slippery cells", reconstructed=True)
def s16(study: Experiments) -> Parts:
    xcs = study.run(_strip(study))
    lacks, on_strip = lacks_optimal_move(xcs), np.array(strip_maze(1).slips) > 0
    gap = lacks[:, on_strip].mean(axis=1) - lacks[:, ~on_strip].mean(axis=1)
    yield mean_of("share of slippery cells without an optimal move, less the others'", above(0), gap, xcs)
