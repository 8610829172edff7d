"""The same workload in xcsf, the C library, set up to be as fast as it can."""

import random
import time
from typing import Any

import numpy as np
import xcsf

from xcs_core import XCS, Maze, Schedule
from xcs_core.mazes import FOOD, MOVES
from xcs_core.settings import USUAL_MAX_STEPS

from .timing import Timing


def new_xcsf(
    settings: XCS,
    input_bits: int,
    actions: int,
    max_steps: int,
    seed: int,
    condition: dict[str, Any] | None = None,
) -> Any:
    return xcsf.XCS(
        x_dim=input_bits,
        y_dim=1,
        n_actions=actions,
        omp_num_threads=1,
        random_state=seed,
        pop_init=False,
        pop_size=settings.population_size,
        gamma=0.71,
        beta=0.2,
        e0=10,
        p_explore=1,
        theta_sub=20,
        teletransportation=max_steps,
        ea={
            "select_type": "roulette",
            "theta_ea": 25,
            "p_crossover": 0.8,
            "subsumption": True,
        },
        condition=condition
        or {
            "type": "ternary",
            "args": {"bits": 1, "p_dontcare": settings.wildcards},
        },
        prediction={"type": "constant"},
        action={"type": "integer"},
    )


def time_xcsf(maze: Maze, schedule: Schedule, seed: int) -> Timing:
    max_steps = schedule.max_steps or USUAL_MAX_STEPS
    learner = new_xcsf(XCS(), maze.input_bits, len(MOVES), max_steps, seed)
    inputs = [np.array(list(maze.sensors(cell)), float) for cell in maze.cells]
    next_cell = maze.next_cell.tolist()
    chance = random.Random(seed)
    steps = []
    started = time.process_time()
    for problem in range(schedule.problems):
        learning = problem % 2 == 0
        cell = chance.randrange(len(inputs))
        taken = 0
        learner.init_trial()
        while cell != FOOD and taken < max_steps:
            learner.init_step()
            move = learner.decision(inputs[cell], learning)
            cell = next_cell[cell][move]
            is_fed = cell == FOOD
            learner.update(1000.0 if is_fed else 0.0, is_fed)
            learner.end_step()
            taken += 1
        learner.end_trial()
        steps.append(taken)
    seconds = time.process_time() - started
    tests = steps[1::2]
    final_steps = float(np.mean(tests[-500:]))
    return Timing(seconds, sum(steps), final_steps, learner.pset_size())
