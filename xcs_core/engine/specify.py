"""Specify: where [A] keeps mispredicting, add a more specific rule (1998, §II, §VI)."""

from .chance import happens
from .compiling import inlined
from .genetic import spin_wheel, start_child
from .layout import SPECIFY, ActionSet, Learner, Population, Record
from .population import insert, mean_error


@inlined
def specify_is_due(
    settings: Record, population: Population, action_set: ActionSet
) -> bool:
    """Is [A] experienced, and its mean error at least twice the population's?"""
    size = experience = 0
    error = 0.0
    for member in range(action_set.state.length):
        rule = population.rules[action_set.slots[member]]
        size += rule.numerosity
        experience += rule.experience * rule.numerosity
        error += rule.error * rule.numerosity
    is_experienced = experience > settings.specify_experience * size
    is_wrong = error > 0 and error >= 2 * mean_error(population.totals) * size
    return bool(is_experienced and is_wrong)


@inlined
def specify(learner: Learner, now: int) -> None:
    """Copy a rule, drawn by its error, and fill some of its #s from the situation."""
    settings = learner.settings
    population = learner.population
    action_set = learner.action_set
    total = 0.0
    for member in range(action_set.state.length):
        rule = population.rules[action_set.slots[member]]
        total += rule.error * rule.numerosity
        action_set.weights[member] = total
    parent = spin_wheel(action_set, learner.stream)
    learner.newborn[0] = population.rules[parent]
    child = learner.newborn[0]
    for position in range(settings.condition_bits):
        mark = 1 << position
        if not child.care & mark and happens(learner.stream, settings.specify_rate):
            child.care |= mark
    child.value = action_set.state.situation & child.care
    child.last_ga = now
    start_child(settings, population.totals, child, SPECIFY)
    insert(population, settings, child, parent, parent)
