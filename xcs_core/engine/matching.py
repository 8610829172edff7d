"""The match set [M], the prediction array, and the action set [A] (1999, §2)."""

from .arithmetic import count_ones, lowest_bit, without_lowest_bit
from .compiling import inlined
from .layout import NONE, Learner, MatchSet, Record


@inlined
def form_match_set(learner: Learner, input_index: int, loose_bits: int) -> None:
    """[M]: the rules whose condition agrees with the sensors and the register."""
    population, match_set = learner.population, learner.match_set
    loose = learner.settings.memory_bits + learner.settings.unlisted_bits
    bit_probes = len(population.probe_care) - 2 * loose
    size = 0
    # Each rule was compared with every input when it was inserted, so matching is a lookup.
    for word in range(population.totals.words):
        members = population.occupied[word] & population.matching[word, input_index]
        for position in range(loose):
            members &= population.matching[
                word, bit_probes + 2 * position + (loose_bits >> position & 1)
            ]
        end = size + count_ones(members)
        while size < end:
            # Eight at a time, whether or not there are eight: the processor guesses that loop right.
            for offset in range(8):
                match_set.slots[size + offset] = 64 * word + lowest_bit(members)
                members = without_lowest_bit(members)
            size += 8
        size = end
    match_set.state.length = size
    match_set.state.situation = population.probe_value[input_index] | loose_bits
    match_set.state.next_serial = population.totals.next_serial
    _form_prediction_array(learner)


@inlined
def _form_prediction_array(learner: Learner) -> None:
    """P(a): the fitness-weighted mean prediction of the rules in [M] that advocate a."""
    match_set = learner.match_set
    for i in range(match_set.state.actions):
        entry = match_set.entries[match_set.actions[i]]
        entry.weighted_prediction, entry.fitness, entry.last_member = 0.0, 0.0, NONE
    size = match_set.state.length
    # Gathering first keeps the slow reads from the population out of the chain of running sums.
    for member in range(size):
        rule, gathered = (
            learner.population.rules[match_set.slots[member]],
            match_set.members[member],
        )
        gathered.action, gathered.prediction, gathered.fitness = (
            rule.action,
            rule.prediction,
            rule.fitness,
        )
    for member in range(size):
        gathered = match_set.members[member]
        entry = match_set.entries[gathered.action]
        weighted, fitness = gathered.prediction * gathered.fitness, gathered.fitness
        gathered.earlier = entry.last_member
        entry.weighted_prediction += weighted
        entry.fitness += fitness
        entry.last_member = member
    actions = _list_actions(match_set)
    for i in range(actions):
        entry = match_set.entries[match_set.actions[i]]
        match_set.predictions[i] = entry.weighted_prediction / entry.fitness
    match_set.state.actions = actions


@inlined
def _list_actions(match_set: MatchSet) -> int:
    """Fill in the actions present in [M], from whichever is shorter: all actions, or its members."""
    count = 0
    if len(match_set.entries) <= match_set.state.length:
        for action in range(len(match_set.entries)):
            match_set.actions[count] = action
            count += match_set.entries[action].last_member != NONE
    else:
        for member in range(match_set.state.length):
            match_set.actions[count] = match_set.members[member].action
            count += match_set.members[member].earlier == NONE
    return count


@inlined
def best_prediction(learner: Learner) -> float:
    best = 0.0
    for i in range(learner.match_set.state.actions):
        best = max(best, learner.match_set.predictions[i])
    return best


@inlined
def predicts_most(learner: Learner, action: int) -> bool:
    entry = learner.match_set.entries[action]
    return bool(entry.weighted_prediction / entry.fitness >= best_prediction(learner))


@inlined
def form_action_set(learner: Learner, action: int) -> None:
    """[A]: the rules in [M] that advocate the action."""
    match_set, action_set = learner.match_set, learner.action_set
    size, member = 0, match_set.entries[action].last_member
    while member != NONE:
        slot = match_set.slots[member]
        action_set.slots[size] = slot
        size += _survives(learner.population.rules[slot], match_set.state.next_serial)
        member = match_set.members[member].earlier
    action_set.state.length = size
    action_set.state.situation = match_set.state.situation


@inlined
def drop_deleted(learner: Learner, next_serial: int) -> None:
    """Take out of [A] the rules deleted since `next_serial`, and whatever took their slots."""
    action_set, size = learner.action_set, 0
    for member in range(action_set.state.length):
        slot = action_set.slots[member]
        action_set.slots[size] = slot
        size += _survives(learner.population.rules[slot], next_serial)
    action_set.state.length = size


@inlined
def _survives(rule: Record, next_serial: int) -> bool:
    return bool((rule.numerosity > 0) & (rule.serial < next_serial))
