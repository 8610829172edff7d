"""Covering: new rules for a situation that the population does not handle (1999, §2; 1998, §VIII)."""

from .chance import below, happens
from .compiling import inlined, outlined
from .deletion import trim
from .exploration import best_of
from .layout import COVERING, NONE, Learner
from .matching import best_prediction, drop_deleted, form_match_set
from .population import change_numerosity, insert, mean_error, mean_prediction
from .register import join_action, random_internal_action, split_action
from .votes import mean_fitness

INITIAL_ERROR, INITIAL_FITNESS = 0.0, 0.01


@inlined
def needs_covering(learner: Learner) -> bool:
    settings, actions = learner.settings, learner.match_set.state.actions
    if settings.covering_all_actions and actions < len(learner.match_set.entries):
        return True
    if (
        settings.covering_all_moves
        and _moves_present(learner) != (1 << settings.moves) - 1
    ):
        return True
    return bool(actions == 0) or predictions_collapsed(learner)


@inlined
def predictions_collapsed(learner: Learner) -> bool:
    """Wilson's φ test: does [M] predict far less than the population does? It signals a loop."""
    settings, match_set = learner.settings, learner.match_set
    if settings.phi == 0:
        return False
    threshold = settings.phi * mean_prediction(learner.population)
    if settings.phi_compares_best:
        return bool(best_prediction(learner) < threshold)
    total = 0.0
    if settings.phi_compares_array:
        for i in range(match_set.state.actions):
            total += match_set.predictions[i]
        return bool(total < threshold)
    for member in range(match_set.state.length):
        rule = learner.population.rules[match_set.slots[member]]
        total += rule.prediction * rule.numerosity
        if total >= threshold:
            return False
    return True


@outlined
def cover(learner: Learner, now: int) -> None:
    """One rule for each missing action that the settings demand, or else one with a random action."""
    settings, match_set, stream = learner.settings, learner.match_set, learner.stream
    moves_present = _moves_present(learner)
    if settings.covering_all_actions and match_set.state.actions < len(
        match_set.entries
    ):
        for action in range(len(match_set.entries)):
            if match_set.entries[action].last_member == NONE:
                _add_covering_rule(learner, action, now)
    elif settings.covering_all_moves and moves_present != (1 << settings.moves) - 1:
        for move in range(settings.moves):
            if not moves_present >> move & 1:
                action = join_action(
                    settings, move, random_internal_action(settings, stream)
                )
                _add_covering_rule(learner, action, now)
    else:
        _make_way(learner)
        _add_covering_rule(learner, _any_action(learner), now)
    drop_deleted(learner, match_set.state.next_serial)


@outlined
def try_any_action(
    learner: Learner, input_index: int, loose_bits: int, now: int
) -> int:
    """Beyond the papers: draw from all actions, not only [M]'s, and cover the one drawn if [M] lacks it."""
    action = _any_action(learner)
    if learner.match_set.entries[action].last_member == NONE:
        _add_covering_rule(learner, action, now)
        drop_deleted(learner, learner.match_set.state.next_serial)
        form_match_set(learner, input_index, loose_bits)
    return action


@inlined
def _any_action(learner: Learner) -> int:
    move = below(learner.stream, learner.settings.moves)
    return join_action(
        learner.settings, move, random_internal_action(learner.settings, learner.stream)
    )


@outlined
def _add_covering_rule(learner: Learner, action: int, now: int) -> None:
    settings, population, rule = (
        learner.settings,
        learner.population,
        learner.newborn[0],
    )
    rule.care = 0
    for position in range(settings.condition_bits):
        wildcards = (
            settings.internal_wildcards
            if position < settings.memory_bits
            else settings.wildcards
        )
        if not (settings.generalise_in_covering and happens(learner.stream, wildcards)):
            rule.care |= 1 << position
    rule.value = learner.match_set.state.situation & rule.care
    rule.action, rule.origin, rule.last_ga = action, COVERING, now
    rule.numerosity, rule.experience, rule.set_size, rule.noise = 1, 0, 1.0, 0.0
    rule.prediction, rule.error, rule.fitness = (
        settings.initial_prediction,
        INITIAL_ERROR,
        INITIAL_FITNESS,
    )
    if settings.covered_start_population and population.totals.numerosity > 0:
        rule.prediction = max(mean_prediction(population), 0.0)
        rule.error = mean_error(population)
        rule.fitness = 0.1 * mean_fitness(population)
    # Room is made first, so that the new rule is sure to be in [M].
    trim(population, settings, learner.stream, settings.population_size - 1)
    insert(population, settings, rule, (NONE, NONE))


@inlined
def _moves_present(learner: Learner) -> int:
    present = 0
    for i in range(learner.match_set.state.actions):
        move, _ = split_action(learner.settings, int(learner.match_set.actions[i]))
        present |= 1 << move
    return present


@inlined
def _make_way(learner: Learner) -> None:
    """Remove the rules that φ blames for a loop, if the settings blame any."""
    settings, match_set, population = (
        learner.settings,
        learner.match_set,
        learner.population,
    )
    if settings.phi_replaces_any or match_set.state.length == 0:
        return
    if settings.phi_replaces_weakest:
        weakest = 0
        for member in range(match_set.state.length):
            if (
                match_set.members[member].prediction
                < match_set.members[weakest].prediction
            ):
                weakest = member
        change_numerosity(population, settings, match_set.slots[weakest], -1)
        return
    best = match_set.actions[
        best_of(match_set.predictions, match_set.state.actions, learner.stream, False)
    ]
    for member in range(match_set.state.length):
        slot = match_set.slots[member]
        if settings.phi_replaces_match_set or population.rules[slot].action == best:
            change_numerosity(
                population, settings, slot, -population.rules[slot].numerosity
            )
