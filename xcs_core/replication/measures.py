"""Per-run numbers that claims and figures share."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ..agent import Agent
from ..mazes import MOVES, Cell, optimal_moves, steps_to_food
from ..results import Floats, Result, mean_or_nan

LAST_500 = slice(-500, None)
ALL_TESTS = slice(None)


def window_mean(result: Result, window: slice = LAST_500, column: str = "steps", before: int = 0) -> Floats:
    """Each run's mean over a window of its tests, leaving out the last `before` of them."""
    means = []
    for log in result._logs:
        tests = log.problems[column][~log.problems["learning"]]
        means.append(mean_or_nan(tests[: len(tests) - before][window]))
    return np.array(means)


def per_problem(result: Result, column: str) -> Floats:
    """[run, problem] of one column of the log."""
    return np.array([log.problems[column] for log in result._logs], float)


def error_spread(result: Result) -> pd.DataFrame:
    """By run: the standard deviation over time of [A]'s least and fittest error, averaged over niches."""
    niches = result.recorded_steps().groupby(["run", "row", "column", "action"])
    return niches[["least_error", "fittest_error"]].std().groupby("run").mean()


def lacks_optimal_move(result: Result) -> np.ndarray:
    """[run, cell]: whether the final policy's move is missing or not among the optimal ones."""
    maze, optimal = result.maze, optimal_moves(result.maze)
    lacks = np.ones((result.runs, len(maze.cells)), bool)
    for run in range(result.runs):
        policy = result.agent(run).policy()
        for row, column, action in zip(policy["row"], policy["column"], policy["action"], strict=True):
            cell = maze.index((row, column))
            lacks[run, cell] = not optimal[cell, MOVES.index(action)]
    return lacks


def move_shares(result: Result, cells: list[Cell]) -> pd.DataFrame:
    """By run: each move's share of the recorded test steps out of these cells."""
    steps = result.recorded_steps()
    chosen = steps[(steps["phase"] == "test") & steps.set_index(["row", "column"]).index.isin(cells)]
    shares = pd.crosstab(chosen["run"], chosen["action"], normalize="index")
    return shares.reindex(index=range(result.runs), columns=MOVES, fill_value=0.0)


def detours(result: Result, before: int = 0) -> Floats:
    """[run, start cell]: mean steps beyond the shortest path over 500 tests that end `before` the last."""
    shortest = steps_to_food(result.maze)
    table = np.full((result.runs, len(shortest)), np.nan)
    for run, log in enumerate(result._logs):
        tests = log.problems[~log.problems["learning"]]
        tests = tests[: len(tests) - before][LAST_500]
        for cell in np.unique(tests["start"]):
            table[run, cell] = tests["steps"][tests["start"] == cell].mean() - shortest[cell]
    return table


def policy_steps(agent: Agent) -> pd.DataFrame:
    """Each distinct step that the final policy takes, from any start, when it no longer learns."""
    problems = 20 * len(agent.maze.cells)
    steps = agent.test(problems=problems, max_steps=50, record_steps=problems).recorded_steps()
    return steps[["row", "column", "register", "action", "internal_action"]].drop_duplicates()


def policy_rules(agent: Agent) -> pd.DataFrame:
    """The rules in the final policy's action sets; `step` tells the sets apart."""
    sets = []
    for step, (row, column, register, action, internal) in enumerate(policy_steps(agent).to_numpy()):
        rules = agent.match_set((row, column), register)
        chosen = (rules["action"] == action) & (rules.get("internal_action", "") == internal)
        sets.append(rules[chosen].assign(step=step))
    return pd.concat(sets, ignore_index=True)


def fitness_by_origin(result: Result) -> pd.DataFrame:
    """By run: each origin's share of the fitness in the final policy's action sets."""
    rows = [policy_rules(result.agent(run)).groupby("origin")["fitness"].sum() for run in range(result.runs)]
    table = pd.DataFrame(rows).reindex(columns=["covering", "GA", "Specify"]).fillna(0.0)
    return table.div(table.sum(axis=1), axis=0).reset_index(drop=True)
