"""Per-run numbers that claims and figures share."""

import numpy as np
import pandas as pd

from ..checks import whole_number
from ..engine.layout import Array
from ..limits import PROBLEMS_TIMES_RUNS
from ..mazes import MOVES, Cell, optimal_moves, payoff_noise, steps_to_food
from ..settings import action_counts
from .agent import Agent
from .bootstrap import Floats
from .result import Result, mean_or_nan
from .rules import MOVE_NAMES, sensor_part

LAST_500 = slice(-500, None)
ALL_TESTS = slice(None)


def window_mean(
    result: Result, window: slice = LAST_500, column: str = "steps", before: int = 0
) -> Floats:
    """Each run's mean over a window of its tests, leaving out the last `before` of them."""
    return np.array(
        [
            mean_or_nan(_tests(log.problems, before)[column][window])
            for log in result._logs
        ]
    )


def per_problem(result: Result, column: str) -> Floats:
    """[run, problem] of one column of the log."""
    return np.array([log.problems[column] for log in result._logs], float)


def recorded_problems(result: Result) -> int:
    """How many of the final problems have their steps recorded."""
    log = result._logs[0]
    return len(log.problems) - int(log.steps["problem"][0]) if len(log.steps) else 0


def error_spread(result: Result, last: int = 1000) -> pd.DataFrame:
    """By run: the standard deviation over time of [A]'s least and fittest error, averaged over niches."""
    niche = ["run", "row", "column", "register", "action", "internal_action"]
    niches = _last_steps(result, last).groupby(niche)
    return niches[["least_error", "fittest_error"]].std().groupby("run").mean()


def lacks_optimal_move(result: Result) -> np.ndarray:
    """[run, cell]: whether the final policy's move, with a clear register, is missing or not optimal."""
    maze, optimal = result.maze, optimal_moves(result.maze)
    lacks = np.ones((result.runs, len(maze.cells)), bool)
    for run in range(result.runs):
        policy = result.agent(run).policy()
        for row, column, action in zip(
            policy["row"], policy["column"], policy["action"], strict=True
        ):
            cell = maze.index((row, column))
            lacks[run, cell] = (
                action not in MOVES or not optimal[cell, MOVES.index(action)]
            )
    return lacks


def move_shares(result: Result, cells: list[Cell], last: int = 500) -> pd.DataFrame:
    """By run: each move's share of the test steps out of these cells, in the last problems."""
    steps = _last_steps(result, last)
    chosen = steps[
        (steps["phase"] == "test")
        & steps.set_index(["row", "column"]).index.isin(cells)
    ]
    shares = pd.crosstab(chosen["run"], chosen["action"], normalize="index")
    moves = MOVE_NAMES[: action_counts(result.learner)[0]]
    return shares.reindex(index=range(result.runs), columns=moves, fill_value=0.0)


def detours(result: Result, before: int = 0) -> Floats:
    """[run, start cell]: mean steps beyond the shortest path over 500 tests that end `before` the last."""
    shortest = steps_to_food(result.maze)
    table = np.full((result.runs, len(shortest)), np.nan)
    for run, log in enumerate(result._logs):
        tests = _tests(log.problems, before)[LAST_500]
        for cell in np.unique(tests["start"]):
            table[run, cell] = (
                tests["steps"][tests["start"] == cell].mean() - shortest[cell]
            )
    return table


def policy_steps(agent: Agent) -> pd.DataFrame:
    """Each distinct step that the final policy takes, from any start, when it no longer learns."""
    problems = 20 * len(agent.maze.cells)
    steps = agent.test(
        problems=problems, max_steps=50, record_steps=problems
    ).recorded_steps()
    return steps[
        ["row", "column", "register", "action", "internal_action"]
    ].drop_duplicates()


def policy_rules(agent: Agent) -> pd.DataFrame:
    """The rules in the final policy's action sets, with the situation in which each acts."""
    sets = []
    for row, column, register, action, internal in policy_steps(agent).to_numpy():
        rules = agent.match_set((row, column), register)
        chosen = (rules["action"] == action) & (
            rules.get("internal_action", "") == internal
        )
        sets.append(rules[chosen].assign(situation=f"{row} {column} {register}"))
    return pd.DataFrame(pd.concat(sets, ignore_index=True))


def fitness_by_origin(result: Result) -> pd.DataFrame:
    """By run: each origin's share of the fitness in the final policy's action sets."""
    rows = [
        policy_rules(result.agent(run)).groupby("origin")["fitness"].sum()
        for run in range(result.runs)
    ]
    origins = dict.fromkeys(
        ["covering", "GA", "Specify", *(name for row in rows for name in row.index)]
    )
    table = pd.DataFrame(rows).reindex(columns=list(origins)).fillna(0.0)
    return table.div(table.sum(axis=1), axis=0).reset_index(drop=True)


def noise_by_niche(result: Result) -> pd.DataFrame:
    """For each cell and move: its true noise, and [A]'s fitness-weighted μ and ε, averaged over runs."""
    maze, totals = result.maze, []
    for log in result._logs:
        rules = log.rules
        by_move = _advocates(result, rules) * rules["fitness"]
        totals.append(
            [
                (by_move * column).sum(axis=2)
                for column in (rules["noise"], rules["error"], 1.0)
            ]
        )
    noise, error, fitness = np.swapaxes(totals, 0, 1)
    present = np.maximum((fitness > 0).sum(axis=0), 1)
    niches = [(*cell, move) for cell in maze.cells for move in MOVES]
    table = pd.DataFrame(niches, columns=["row", "column", "action"])
    table["true_noise"] = payoff_noise(maze, result.learner.gamma).ravel()
    for name, weighted in (("mu", noise), ("error", error)):
        table[name] = (
            (weighted / np.where(fitness > 0, fitness, 1)).sum(axis=0) / present
        ).ravel()
    return table


def missing_moves(result: Result) -> Floats:
    """By run: the share of pairs of a cell and a move for which the final population has no rule."""
    return np.array(
        [1 - _advocates(result, log.rules).any(axis=2).mean() for log in result._logs]
    )


def rules_needed(agent: Agent) -> int:
    """How many rules carry the final policy: the fittest of each of its action sets, each counted once."""
    rules = policy_rules(agent).sort_values("fitness", ascending=False, kind="stable")
    return len(
        rules.drop_duplicates("situation").drop(columns="situation").drop_duplicates()
    )


def situations_met(agent: Agent) -> int:
    """How many pairs of an input and a register value the final policy meets: a table's entries for it."""
    steps = policy_steps(agent)[["row", "column", "register"]].to_numpy()
    return len(
        {
            (agent.maze.sensors((row, column)), register)
            for row, column, register in steps
        }
    )


def generality(result: Result) -> Floats:
    """By run: the share of # in the final population's conditions."""
    length = result.maze.input_bits + result.learner.memory_bits
    rules = [log.rules for log in result._logs]
    specific = [
        np.average(np.bitwise_count(each["care"]), weights=each["numerosity"])
        for each in rules
    ]
    return np.array([1 - symbols / length for symbols in specific])


def _tests(problems: Array, before: int) -> Array:
    tests = problems[~problems["learning"]]
    return tests[
        : max(len(tests) - whole_number("before", before, 0, PROBLEMS_TIMES_RUNS), 0)
    ]


def _advocates(result: Result, rules: Array) -> Array:
    """[cell, move, rule]: whether it proposes that move there, for some register and irrelevant bits."""
    care, value = sensor_part(rules, result.maze, result.learner.memory_bits)
    moves = np.arange(len(MOVES))[:, None] == rules["action"] % len(MOVE_NAMES)
    return (result.maze.inputs[:, None] & care == value)[:, None, :] & moves


def _last_steps(result: Result, problems: int) -> pd.DataFrame:
    steps = result.recorded_steps()
    return steps.query(f"problem > {steps['problem'].max() - problems}")
