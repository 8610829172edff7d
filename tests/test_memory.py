"""Hand-built rules reach exactly the optimum of the aliased mazes, in the engine."""

import pytest

import xcs_core as xc

# Each rule is "row column register move writes".
# A cell stands for all that look like it.
POLICIES = {
    "woods101": """
        1 1 # E 0,  2 1 # NE 0,  1 5 # W 1,  2 5 # NW 1,  3 1 # N #,  1 3 # S #,
        2 3 # S #,  1 2 0 SE #,  1 2 1 SW #""",
    "maze7": """
        4 3 # N 0,  2 3 # NW #,  1 3 # W #,  1 2 # SW #,  1 1 # S #,  2 1 # S 1,
        4 1 # S #,  3 1 0 N #,  3 1 1 S #""",
    "woods102": """
        2 1 ## SE 00,  4 1 ## NE 00,  4 3 ## NW 00,  2 5 ## SW 01,  4 5 ## NW 01,
        6 1 ## SE 10,  8 1 ## NE 10,  6 3 ## SW 10,  6 5 ## SW 11,  8 5 ## NW 11,
        3 1 ## N ##,  3 3 ## N ##,  3 5 ## N ##,  1 1 ## S ##,  9 1 ## N ##,
        2 3 ## N ##,  8 3 ## S ##,
        3 2 00 NE ##,  3 2 01 NW ##,  3 2 10 SE ##,  3 2 11 SW ##""",
}


@pytest.mark.parametrize(
    ("name", "total_steps"), [("woods101", 29), ("maze7", 39), ("woods102", 84)]
)
def test_an_optimal_rule_set_scores_the_optimum(name, total_steps):
    maze = xc.load_maze(name)
    rules = [
        {
            "condition": maze.sensors((int(row), int(column))),
            "internal_condition": register,
            "action": move,
            "internal_action": writes,
        }
        for row, column, register, move, writes in map(
            str.split, POLICIES[name].split(",")
        )
    ]
    learner = xc.XCS(memory_bits=len(rules[0]["internal_action"]), covering="empty")
    result = xc.run(
        learner, maze, xc.Schedule(problems=0, final_tests=1000), runs=1, rules=rules
    )
    by_start = result.to_frame().groupby(["start_row", "start_column"]).steps
    assert by_start.max().sum() == by_start.min().sum() == total_steps
    assert by_start.mean().mean() == pytest.approx(xc.optimal_steps(maze))
    assert set(result.population().origin) == {"given"}


def test_xcsm_lambda_learns_what_to_write_and_one_step_payoffs_do_not():
    maze, learner = xc.load_maze("maze7"), xc.XCS.preset("xcsm_lambda")
    schedule = xc.Schedule(problems=5000, final_tests=500, max_steps=30)
    with_returns, one_step = (
        xc.run(each, maze, schedule, runs=3, seed=7).final_steps().mean()
        / xc.optimal_steps(maze)
        for each in (learner, learner.replace(return_lambda=0))
    )
    assert learner.register == "rules"
    assert with_returns < 1.1 < 1.5 < one_step
