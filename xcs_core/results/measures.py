"""Per-run numbers that claims and figures share."""

import numpy as np
import pandas as pd

from ..checks import whole_number
from ..engine.layout import Array
from ..limits import PROBLEMS_TIMES_RUNS
from ..mazes import MOVES, Cell, optimal_moves, payoff_noise, steps_to_food
from ..settings import action_counts
from ..tasks.in_maze import MOVE_NAMES, sensor_part
from .agent import Agent
from .bootstrap import Floats
from .result import Result, mean_or_nan

NICHE = ["row", "column", "register", "action", "internal_action"]


def window_mean(
    result: Result, window: slice | None = None, column: str = "steps", before: int = 0
) -> Floats:
    """Average a column of the log over some of the tests.

    Args:
        result: the runs to measure.
        window: a slice of each run's tests. By default those of `Result.final_steps`.
        column: such as "steps" or "capped".
        before: how many of the final tests to leave out.

    Returns:
        A mean for each run.
    """
    windows = [
        _within(result, log.of_tests(column), window, before) for log in result._logs
    ]
    return np.array([mean_or_nan(tests) for tests in windows])


def per_problem(result: Result, column: str) -> Floats:
    """Read one column of the log.

    Args:
        result: the runs to measure.
        column: such as "steps", "macroclassifiers" or "mean_error".

    Returns:
        The array [run, problem].
    """
    return np.array([log.problems[column] for log in result._logs], float)


def recorded_problems(result: Result) -> int:
    """Count the final problems whose steps were recorded.

    Args:
        result: the runs to measure.

    Returns:
        Their number in each run.
    """
    log = result._logs[0]
    return len(log.problems) - int(log.steps["problem"][0]) if len(log.steps) else 0


def error_spread(result: Result, last: int | None = None) -> pd.DataFrame:
    """Measure how much [A]'s least and fittest error vary from visit to visit.

    Args:
        result: runs with recorded steps.
        last: how many final problems. By default 1000, or the later half of a shorter
            run.

    Returns:
        A row per run, with each standard deviation as a mean over the niches.
    """
    niches = _last_steps(result, last, usual=1000).groupby(["run", *NICHE])
    return niches[["least_error", "fittest_error"]].std().groupby("run").mean()


def lacks_optimal_move(result: Result) -> np.ndarray:
    """Find where the final move, with a clear register, is not optimal.

    Args:
        result: the runs to measure.

    Returns:
        The array [run, cell] of truth values.
    """
    maze = result._grid
    optimal = optimal_moves(maze)
    lacks = np.ones((result.runs, len(maze.cells)), bool)
    for run in range(result.runs):
        policy = result.agent(run).policy()
        for row, column, move in policy[["row", "column", "action"]].to_numpy():
            if move in MOVES:
                cell = maze.index((row, column))
                lacks[run, cell] = not optimal[cell, MOVES.index(move)]
    return lacks


def move_shares(
    result: Result, cells: list[Cell], last: int | None = None
) -> pd.DataFrame:
    """Count the moves that tests take out of some cells.

    Args:
        result: runs with recorded steps.
        cells: each cell's row and column.
        last: how many final problems. By default 500, or the later half of a shorter
            run.

    Returns:
        A row per run, with each move's share.
    """
    steps = _last_steps(result, last, usual=500).query("phase == 'test'")
    chosen = steps[steps.set_index(["row", "column"]).index.isin(cells)]
    shares = pd.crosstab(chosen["run"], chosen["action"], normalize="index")
    moves = MOVE_NAMES[: action_counts(result.learner).moves]
    return shares.reindex(index=range(result.runs), columns=moves, fill_value=0.0)


def detours(result: Result, before: int = 0) -> Floats:
    """Measure the mean steps beyond the shortest path.

    Args:
        result, before: as in `window_mean`.

    Returns:
        The array [run, start cell].
    """
    shortest = steps_to_food(result._grid)
    table = np.full((result.runs, len(shortest)), np.nan)
    for run, log in enumerate(result._logs):
        starts = _within(result, log.of_tests("start"), None, before)
        steps = _within(result, log.of_tests("steps"), None, before)
        for cell in np.unique(starts):
            table[run, cell] = steps[starts == cell].mean() - shortest[cell]
    return table


def policy_steps(agent: Agent) -> pd.DataFrame:
    """Follow the final policy from every cell, without learning.

    Args:
        agent: from `Result.agent`.

    Returns:
        A row for each distinct step: its cell, register and action.
    """
    problems = 20 * len(agent._grid.cells)
    tested = agent.test(problems=problems, max_steps=50, record_steps=problems)
    return tested.recorded_steps()[NICHE].drop_duplicates()


def policy_rules(agent: Agent) -> pd.DataFrame:
    """Find the classifiers in the final policy's action sets.

    Args:
        agent: from `Result.agent`.

    Returns:
        A row for each classifier and `situation` in which it acts.
    """
    action_sets = []
    for row, column, register, action, internal in policy_steps(agent).to_numpy():
        rules = agent.match_set((row, column), register)
        same_move = rules["action"] == action
        same_write = rules.get("internal_action", "") == internal
        action_set = rules[same_move & same_write]
        action_sets.append(action_set.assign(situation=f"{row} {column} {register}"))
    return pd.DataFrame(pd.concat(action_sets, ignore_index=True))


def fitness_by_origin(result: Result) -> pd.DataFrame:
    """Measure who made the final policy: covering, the GA or Specify.

    Args:
        result: the runs to measure.

    Returns:
        A row per run, with each origin's share of the fitness in `policy_rules`.
    """
    rows = []
    for run in range(result.runs):
        fitness = policy_rules(result.agent(run)).groupby("origin")["fitness"].sum()
        rows.append({"covering": 0.0, "GA": 0.0, "Specify": 0.0} | fitness.to_dict())
    table = pd.DataFrame(rows).fillna(0.0)
    return table.div(table.sum(axis=1), axis=0)


def noise_by_niche(result: Result) -> pd.DataFrame:
    """Set what the classifiers hold beside the true noise.

    Args:
        result: the runs to measure.

    Returns:
        A row per cell and move: its `true_noise`, and [A]'s `mu` and `error` weighted
        by fitness, as means over the runs that have a classifier there.
    """
    maze = result._grid
    niches = [(*cell, move) for cell in maze.cells for move in MOVES]
    table = pd.DataFrame(niches, columns=["row", "column", "action"])
    table["true_noise"] = np.nan  # noisy sensors leave no exact value
    if not maze.noise.sensors:
        table["true_noise"] = payoff_noise(maze, result.learner.gamma).ravel()
    for name, column in {"mu": "noise", "error": "error"}.items():
        by_run = [_niche_means(result, log.rules, column) for log in result._logs]
        table[name] = pd.DataFrame(by_run).mean().fillna(0.0)
    return table


def _within(result: Result, tests: Array, window: slice | None, before: int) -> Array:
    before = whole_number("before", before, 0, PROBLEMS_TIMES_RUNS)
    tests = tests[: max(len(tests) - before, 0)]
    return result._scored(tests, None, before) if window is None else tests[window]


def _advocates(result: Result, rules: Array) -> Array:
    """[cell, move, rule]: whether it proposes that move there, for some register."""
    care, value = sensor_part(rules, result._grid, result.learner.memory_bits)
    matches = result._grid.inputs[:, None] & care == value
    proposes = np.arange(len(MOVES))[:, None] == rules["action"] % len(MOVE_NAMES)
    return matches[:, None, :] & proposes


def _niche_means(result: Result, rules: Array, column: str) -> Array:
    """By cell and then move. It is NaN where there is no rule."""
    weights = _advocates(result, rules) * rules["fitness"]
    with np.errstate(invalid="ignore"):
        return ((weights * rules[column]).sum(axis=2) / weights.sum(axis=2)).ravel()


def _last_steps(result: Result, last: int | None, usual: int) -> pd.DataFrame:
    scored = result._scored(range(len(result._logs[0].problems)), last, most=usual)
    return result.recorded_steps().query(f"problem >= {scored.start}")
