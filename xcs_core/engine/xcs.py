"""The main loop. It is XCS, XCSμ or XCSM according to its settings."""

import numpy as np

from .chance import happens
from .compiling import inlined, merged, outlined
from .covering import cover, needs_covering, try_any_action
from .exploration import choose_action
from .layout import FOOD, Learner, World
from .matching import best_prediction, form_action_set, form_match_set
from .population import mean_error, rebuild
from .register import next_register, split_action
from .reinforcement import reinforce
from .returns import pay_return, remember_step
from .world import (
    begin_problem,
    end_problem,
    is_over,
    is_traced,
    loose_bits,
    make_move,
    sense,
    trace_step,
)

STEPS_BETWEEN_REBUILDS = 8192


def run_xcs(learner: Learner, world: World, steps: int) -> None:
    """Go on for so many steps, or until the schedule is done."""
    walk, population = world.walk, learner.population
    for _ in range(steps):
        if walk.problem == len(world.problems):
            return
        if walk.steps == 0:
            if walk.since_rebuild == 0 or walk.since_rebuild > STEPS_BETWEEN_REBUILDS:
                rebuild(population, learner.settings)
                walk.since_rebuild = 0
            learner.action_set.state.length = 0
            learner.hooks.problem = walk.problem
            begin_problem(world, learner.stream)
        if walk.paying:
            pay_return(learner, world)
        else:
            step(learner, world)
        if walk.paying:
            continue
        walk.clock += 1 if walk.learning or learner.settings.ga_clock_all_steps else 0
        walk.since_rebuild += 1
        if _is_over(learner, world):
            end_problem(
                world, population.totals.macroclassifiers, mean_error(population)
            )


@merged
def step(learner: Learner, world: World) -> None:
    """Sense, predict, choose, reward the previous action set, and act."""
    settings, walk = learner.settings, world.walk
    match(learner, world)
    if walk.learning and happens(learner.stream, settings.untried_action_rate):
        loose = loose_bits(world, settings.memory_bits)
        action = try_any_action(learner, world.input_of[walk.cell], loose, walk.clock)
    else:
        action = choose_action(learner, walk.learning)
    if settings.lambda_returns:
        remember_step(learner, world, action)
    else:
        reinforce(learner, world, settings.gamma * best_prediction(learner))
    form_action_set(learner, action)
    if is_traced(world):
        _trace(learner, world, action)

    sensed = sense(world)
    make_move(world, learner.stream, split_action(settings, action)[0])
    if walk.cell != FOOD and settings.memory_bits > 0:
        walk.register = next_register(
            settings, walk.register, action, sensed, sense(world)
        )
    if settings.lambda_returns:
        if walk.unpaid == settings.return_horizon or _is_over(learner, world):
            walk.paying, walk.owed = True, _last_payoff(learner, world)
    elif walk.cell == FOOD:
        reinforce(learner, world, walk.reward)


@inlined
def match(learner: Learner, world: World) -> None:
    """Form [M], and cover until it passes the test for covering or the rounds are used up."""
    walk = world.walk
    rounds_left = 0 if world.schedule.frozen else learner.settings.covering_rounds
    while True:
        form_match_set(
            learner,
            world.input_of[walk.cell],
            loose_bits(world, learner.settings.memory_bits),
        )
        if rounds_left == 0 or not needs_covering(learner):
            return
        cover(learner, walk.clock)
        rounds_left -= 1


@outlined
def _last_payoff(learner: Learner, world: World) -> float:
    if world.walk.cell == FOOD:
        return float(world.walk.reward)
    match(learner, world)
    return float(learner.settings.gamma * best_prediction(learner))


@inlined
def _is_over(learner: Learner, world: World) -> bool:
    gives_up = (
        world.walk.learning and world.walk.steps == learner.settings.learning_step_limit
    )
    return bool(is_over(world) or gives_up)


@outlined
def _trace(learner: Learner, world: World, action: int) -> None:
    least_error, fittest_error, best_fitness = np.nan, np.nan, 0.0
    for member in range(learner.action_set.state.length):
        rule = learner.population.rules[learner.action_set.slots[member]]
        if member == 0 or rule.error < least_error:
            least_error = rule.error
        if rule.fitness > best_fitness:
            fittest_error, best_fitness = rule.error, rule.fitness
    trace_step(world, action, least_error, fittest_error)
