"""The match set [M], the prediction array, and the action set [A] (1999, §2).

An index is made unsigned where it matters that Numba need not test for a negative one.
"""

import numpy as np

from .arithmetic import count_ones, lowest_bit, without_lowest_bit
from .compiling import inlined
from .layout import NONE, Learner, MatchSet, Population, Record


@inlined
def form_match_set(learner: Learner, input_index: int, loose_bits: int) -> None:
    """[M]: the rules whose condition agrees with the sensors and the register."""
    population = learner.population
    match_set = learner.match_set
    state = match_set.state
    situation = population.probe_value[input_index] | loose_bits
    # An agent often walks into a wall. If no rule has come or gone since, [M] is as it
    # was, and only the action whose rules were updated has another P(a).
    is_same = (
        (state.situation == situation)
        & (state.next_serial == population.totals.next_serial)
        & (state.macroclassifiers == population.totals.macroclassifiers)
    )
    if is_same and state.updates <= 1:
        _sum_again(population, match_set, state.updated_action)
    else:
        _find_members(population, match_set, learner.settings, input_index, loose_bits)
        _sum_by_action(population, match_set)
    # P(a): the fitness-weighted mean prediction of the rules in [M] that advocate a.
    for i in range(state.actions):
        entry = match_set.entries[match_set.actions[i]]
        match_set.predictions[i] = entry.weighted_prediction / entry.fitness
    state.situation = situation
    state.next_serial = population.totals.next_serial
    state.macroclassifiers = population.totals.macroclassifiers
    state.updates = 0


@inlined
def _find_members(
    population: Population,
    match_set: MatchSet,
    settings: Record,
    input_index: int,
    loose_bits: int,
) -> None:
    """A lookup, since each rule was compared with every probe when it was inserted."""
    loose = settings.memory_bits + settings.unlisted_bits
    first_bit_probe = len(population.probe_care) - 2 * loose
    size = 0
    for word in range(population.totals.words):
        members = population.occupied[word] & population.matching[word, input_index]
        for position in range(loose):
            probe = first_bit_probe + 2 * position + (loose_bits >> position & 1)
            members &= population.matching[word, probe]
        end = size + count_ones(members)
        while size < end:
            # Eight at a time, even if fewer are left: the processor guesses that right.
            for offset in range(8):
                match_set.slots[size + offset] = 64 * word + lowest_bit(members)
                members = without_lowest_bit(members)
            size += 8
        size = end
    match_set.state.length = size


@inlined
def _sum_by_action(population: Population, match_set: MatchSet) -> None:
    """Σ p F and Σ F for each action in [M], and the list of those actions."""
    state = match_set.state
    entries = match_set.entries
    for i in range(state.actions):
        entry = entries[match_set.actions[i]]
        entry.weighted_prediction = entry.fitness = 0.0
        entry.last_member = NONE
    for member in range(state.length):
        rule = population.rules[match_set.slots[member]]
        entry = entries[np.uint32(rule.action)]
        fitness = rule.fitness
        entry.weighted_prediction += rule.prediction * fitness
        entry.fitness += fitness
        match_set.earlier[member] = entry.last_member
        entry.last_member = member

    # The list is read from whichever is shorter: all actions, or the members.
    count = 0
    if len(entries) <= state.length:
        for action in range(len(entries)):
            match_set.actions[count] = action
            count += entries[action].last_member != NONE
    else:
        for member in range(state.length):
            match_set.actions[count] = population.rules[match_set.slots[member]].action
            count += match_set.earlier[member] == NONE
    state.actions = count


@inlined
def _sum_again(population: Population, match_set: MatchSet, action: int) -> None:
    """One action's sums, added in the order of `_sum_by_action` to get its bits."""
    entry = match_set.entries[action]
    count = 0
    member = entry.last_member
    while member != NONE:
        match_set.advocates[count] = match_set.slots[np.uint32(member)]
        count += 1
        member = match_set.earlier[np.uint32(member)]
    weighted_prediction = fitness = 0.0
    for i in range(count - 1, -1, -1):
        rule = population.rules[match_set.advocates[i]]
        weighted_prediction += rule.prediction * rule.fitness
        fitness += rule.fitness
    entry.weighted_prediction = weighted_prediction
    entry.fitness = fitness


@inlined
def best_prediction(match_set: MatchSet) -> float:
    best = 0.0
    for i in range(match_set.state.actions):
        best = max(best, match_set.predictions[i])
    return best


@inlined
def form_action_set(learner: Learner, action: int) -> None:
    """[A]: the rules in [M] that advocate the action."""
    match_set = learner.match_set
    action_set = learner.action_set
    next_serial = match_set.state.next_serial
    size = 0
    member = match_set.entries[action].last_member
    while member != NONE:
        slot = match_set.slots[np.uint32(member)]
        action_set.slots[size] = slot
        size += _survives(learner.population.rules[slot], next_serial)
        member = match_set.earlier[np.uint32(member)]
    action_set.state.length = size
    action_set.state.action = action
    action_set.state.situation = match_set.state.situation


@inlined
def drop_deleted(learner: Learner) -> None:
    """Take out of [A] the rules deleted since [M] was formed, and their successors."""
    action_set = learner.action_set
    next_serial = learner.match_set.state.next_serial
    size = 0
    for member in range(action_set.state.length):
        slot = action_set.slots[member]
        action_set.slots[size] = slot
        size += _survives(learner.population.rules[slot], next_serial)
    action_set.state.length = size


@inlined
def _survives(rule: Record, next_serial: int) -> bool:
    return bool((rule.numerosity > 0) & (rule.serial < next_serial))
