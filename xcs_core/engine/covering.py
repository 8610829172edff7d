"""Covering: new rules for a situation that [P] mishandles (1999, §2; 1998, §VIII)."""

from .arithmetic import lowest_bit, widened, without_lowest_bit
from .chance import Stream, below, happens
from .compiling import inlined, outlined
from .deletion import delete_one
from .exploration import best_of
from .layout import COVERING, NONE, Learner, MatchSet, Population, Record
from .matching import drop_deleted, entry_of
from .members import list_members
from .population import change_numerosity, has_room, insert, mean_error, mean_prediction
from .register import join_action, random_internal_action, split_action
from .votes import mean_fitness

INITIAL_ERROR = 0.0
INITIAL_FITNESS = 0.01


@inlined
def needs_covering(learner: Learner) -> bool:
    settings = learner.settings
    match_set = learner.match_set
    actions = match_set.state.actions
    if actions == 0:
        return True
    if settings.covering_all_actions and actions < settings.actions:
        return True
    if settings.covering_all_moves and _missing_moves(settings, match_set):
        return True
    return predictions_collapsed(settings, learner.population, match_set)


@inlined
def predictions_collapsed(
    settings: Record, population: Population, match_set: MatchSet
) -> bool:
    """Wilson's φ test for a loop: does [M] predict far less than the population?"""
    if settings.phi == 0:
        return False
    row = match_set.state.row
    threshold = settings.phi * mean_prediction(population.totals)
    if settings.phi_compares_best:
        return bool(match_set.state.best_prediction < threshold)
    total = 0.0
    if settings.phi_compares_array:
        for i in range(match_set.state.actions):
            total += match_set.predictions[row, i]
        return bool(total < threshold)
    for word in range(match_set.kept[row].words):
        members = match_set.members[row, word]
        while members:
            rule = population.rules[64 * word + lowest_bit(members)]
            total += rule.prediction * rule.numerosity
            if total >= threshold:
                return False
            members = without_lowest_bit(members)
    return True


@outlined
def cover(learner: Learner, now: int) -> None:
    """A rule for each missing action that the settings demand, or else for any one."""
    settings = learner.settings
    match_set = learner.match_set
    stream = learner.stream
    missing_moves = _missing_moves(settings, match_set)
    if settings.covering_all_actions and match_set.state.actions < settings.actions:
        for action in range(settings.actions):
            if entry_of(match_set, action).advocates == 0:
                _add_covering_rule(learner, action, now)
    elif settings.covering_all_moves and missing_moves:
        for move in range(settings.moves):
            if missing_moves >> move & 1:
                internal = random_internal_action(settings, stream)
                _add_covering_rule(learner, join_action(settings, move, internal), now)
    else:
        _make_way(settings, learner.population, match_set, stream)
        _add_covering_rule(learner, _any_action(settings, stream), now)
    drop_deleted(learner)


@outlined
def try_any_action(learner: Learner, now: int) -> int:
    """Beyond the papers: draw from all actions, and cover the one if [M] lacks it."""
    action = _any_action(learner.settings, learner.stream)
    if entry_of(learner.match_set, action).advocates == 0:
        _add_covering_rule(learner, action, now)
        drop_deleted(learner)
    return action


@outlined
def _any_action(settings: Record, stream: Stream) -> int:
    move = below(stream, settings.moves)
    internal = random_internal_action(settings, stream)
    return join_action(settings, move, internal)


@outlined
def _add_covering_rule(learner: Learner, action: int, now: int) -> None:
    settings = learner.settings
    population = learner.population
    totals = population.totals
    rule = learner.newborn[0]
    rule.care = 0
    for position in range(settings.condition_bits):
        is_internal = position < settings.memory_bits
        wildcards = settings.internal_wildcards if is_internal else settings.wildcards
        if not (settings.generalise_in_covering and happens(learner.stream, wildcards)):
            rule.care |= 1 << position
    rule.value = learner.match_set.state.situation & rule.care
    rule.action = action
    rule.origin = COVERING
    rule.last_ga = now
    rule.numerosity = 1
    rule.experience = 0
    rule.set_size = 1.0
    rule.noise = 0.0
    if settings.covered_start_population and totals.numerosity > 0:
        rule.prediction = max(mean_prediction(totals), settings.floor)
        rule.error = mean_error(totals)
        rule.fitness = 0.1 * mean_fitness(totals)
    else:
        rule.prediction = settings.initial_prediction
        rule.error = INITIAL_ERROR
        rule.fitness = INITIAL_FITNESS
    # Room is made first, so that the new rule is sure to be in [M].
    while not has_room(totals, settings, 1):
        delete_one(population, settings, learner.stream)
    insert(population, settings, rule, NONE, NONE)


@inlined
def _missing_moves(settings: Record, match_set: MatchSet) -> int:
    """A bit for each move that no rule in [M] makes."""
    missing = (1 << settings.moves) - 1
    for i in range(match_set.state.actions):
        action = widened(match_set.actions[match_set.state.row, i])
        move, _ = split_action(settings, action)
        missing &= ~(1 << move)
        if missing == 0:
            break
    return int(missing)


@inlined
def _make_way(
    settings: Record, population: Population, match_set: MatchSet, stream: Stream
) -> None:
    """Remove the rules that φ blames for a loop, if the settings blame any."""
    rules = population.rules
    state = match_set.state
    if settings.phi_replaces_any or state.actions == 0:
        return
    start = state.slots_used
    end = list_members(match_set)
    if settings.phi_replaces_weakest:
        weakest = widened(match_set.slots[start])
        for member in range(start, end):
            slot = widened(match_set.slots[member])
            if rules[slot].prediction < rules[weakest].prediction:
                weakest = slot
        change_numerosity(population, settings, weakest, -1)
        return
    best = best_of(match_set.predictions[state.row], state.actions, stream, False)
    best_action = match_set.actions[state.row, best]
    for member in range(start, end):
        slot = widened(match_set.slots[member])
        if settings.phi_replaces_match_set or rules[slot].action == best_action:
            copies = widened(rules[slot].numerosity)
            change_numerosity(population, settings, slot, -copies)
