"""Specify: where an action set keeps mispredicting, add a more specific rule (1998, §II and §VI)."""

from .chance import happens
from .compiling import inlined, outlined
from .genetic import spin_wheel, start_child
from .layout import SPECIFY, Learner
from .population import insert, mean_error


@inlined
def specify_is_due(learner: Learner) -> bool:
    """Is [A] experienced, and its mean error at least twice the population's?"""
    action_set = learner.action_set
    size, experience, error = 0, 0, 0.0
    for member in range(action_set.state.length):
        rule = learner.population.rules[action_set.slots[member]]
        size += rule.numerosity
        experience += rule.experience * rule.numerosity
        error += rule.error * rule.numerosity
    experienced = experience > learner.settings.specify_experience * size
    return bool(
        experienced and error > 0 and error >= 2 * mean_error(learner.population) * size
    )


@outlined
def specify(learner: Learner, now: int) -> None:
    """Copy a rule, chosen in proportion to error, and fill some of its #s from the situation."""
    settings, population, action_set = (
        learner.settings,
        learner.population,
        learner.action_set,
    )
    total = 0.0
    for member in range(action_set.state.length):
        rule = population.rules[action_set.slots[member]]
        total += rule.error * rule.numerosity
        action_set.weights[member] = total
    parent = spin_wheel(action_set, learner.stream)
    learner.newborn[0] = population.rules[parent]
    child = learner.newborn[0]
    for position in range(settings.condition_bits):
        if not child.care >> position & 1 and happens(
            learner.stream, settings.specify_rate
        ):
            child.care |= 1 << position
    child.value = action_set.state.situation & child.care
    child.last_ga = now
    start_child(learner, child, SPECIFY)
    insert(population, settings, child, (parent, parent))
