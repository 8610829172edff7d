"""The main loop. It is XCS, XCSμ or XCSM according to its settings."""

import numpy as np

from .compiling import inlined, outlined
from .covering import cover, needs_covering
from .deletion import trim
from .exploration import choose_action
from .genetic import ga_is_due, run_ga
from .layout import FOOD, REWARD, Learner, World
from .matching import best_prediction, form_action_set, form_match_set
from .population import mean_error, rebuild
from .register import next_register, split_action
from .specify import specify, specify_is_due
from .update import update_action_set
from .world import begin_problem, end_problem, is_traced, make_move, problem_is_over, sense, trace_step

STEPS_BETWEEN_REBUILDS = 8192


@inlined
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
            begin_problem(world, learner.stream)
        step(learner, world)
        walk.since_rebuild += 1
        gives_up = walk.learning and walk.steps == learner.settings.learning_step_limit
        if problem_is_over(world) or gives_up:
            end_problem(world, population.totals.macroclassifiers, mean_error(population))


@inlined
def step(learner: Learner, world: World) -> None:
    """Sense, predict, choose, reward the previous action set, and act."""
    settings, walk = learner.settings, world.walk
    form_match_set(learner, world.input_of[walk.cell], walk.register)
    if not world.schedule.frozen and needs_covering(learner):
        cover(learner, walk.clock)
        form_match_set(learner, world.input_of[walk.cell], walk.register)
    action = choose_action(learner, walk.learning)
    reinforce(learner, world, settings.gamma * best_prediction(learner))
    form_action_set(learner, action)
    if is_traced(world):
        _trace(learner, world, action)

    sensed = sense(world)
    make_move(world, learner.stream, split_action(settings, action)[0])
    if walk.cell == FOOD:
        reinforce(learner, world, REWARD)
    elif settings.memory_bits > 0:
        walk.register = next_register(settings, walk.register, action, sensed, sense(world))
    if walk.learning or settings.ga_clock_all_steps:
        walk.clock += 1


@inlined
def reinforce(learner: Learner, world: World, payoff: float) -> None:
    """Update the action set with its payoff and, in a learning problem, let it breed."""
    settings, walk = learner.settings, world.walk
    if learner.action_set.state.length == 0 or world.schedule.frozen:
        return
    if walk.learning or settings.update_in_tests:
        update_action_set(learner, payoff)
    if walk.learning:
        if settings.specify and specify_is_due(learner):
            specify(learner, walk.clock)
        if ga_is_due(learner, walk.clock):
            run_ga(learner, walk.clock)
        trim(learner.population, settings, learner.stream, settings.population_size)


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
