"""Updating prediction p, error ε, noise μ and fitness F in [A] (1999, §2 and §5)."""

from .arithmetic import TINY, half_to_the, power
from .compiling import call_variant, inlined, vectorised
from .indexes import mark
from .layout import ActionSet, Array, Learner, Population, Record
from .votes import issue_tickets

HUGE = 1e300


@inlined
def update_action_set(learner: Learner, payoff: float) -> None:
    """Move every rule in [A] towards the payoff P."""
    settings = learner.settings
    action_set = learner.action_set
    rules = learner.population.rules
    totals = learner.population.totals
    set_size = last_ga = 0
    least_error = HUGE
    shared_care = -1
    for member in range(action_set.state.length):
        rule = rules[action_set.slots[member]]
        set_size += rule.numerosity
        last_ga += rule.last_ga * rule.numerosity
        least_error = min(least_error, rule.error)
        shared_care &= rule.care
    action_set.state.mean_last_ga = last_ga / set_size
    consensus = 0.0
    if settings.accuracy_relative:
        consensus = system_prediction(rules, action_set)

    hook = learner.hooks.update
    if hook:
        least_new_error = call_variant(
            hook, learner, payoff, least_error, consensus, set_size
        )
    else:
        least_new_error = HUGE
        # Local variables, unlike the totals themselves, can stay in registers.
        total_prediction = totals.prediction
        total_error = totals.error
        for member in range(action_set.state.length):
            rule = rules[action_set.slots[member]]
            old_prediction = rule.prediction
            old_error = rule.error
            update_rule(settings, rule, payoff, least_error, set_size, consensus)
            total_prediction += rule.numerosity * (rule.prediction - old_prediction)
            total_error += rule.numerosity * (rule.error - old_error)
            least_new_error = min(least_new_error, rule.error)
        totals.prediction = total_prediction
        totals.error = total_error
    update_fitness(learner, least_new_error)
    _mark_updated(learner.population, action_set.state, shared_care)


@inlined
def _mark_updated(population: Population, chosen: Record, shared_care: int) -> None:
    """Wherever a rule of [A] matches, so do the symbols that all of them share."""
    situations = population.situations
    mark(population.updated, situations, shared_care, chosen.situation, chosen.action)


@inlined
def update_rule(
    settings: Record,
    rule: Record,
    payoff: float,
    least_error: float,
    set_size: int,
    consensus: float,
) -> None:
    rate = begin_update(settings, rule, least_error)
    if settings.update_order_error_first:
        update_error(settings, rule, payoff, rate, consensus)
        update_prediction(rule, payoff, rate)
    else:
        update_prediction(rule, payoff, rate)
        update_error(settings, rule, payoff, rate, consensus)
    end_update(settings, rule, least_error, set_size, rate)


@inlined
def begin_update(settings: Record, rule: Record, least_error: float) -> float:
    """Returns the rate. With MAM, a young rule takes the mean of what it has seen."""
    rule.experience += 1
    if settings.estimate_noise and settings.noise_update_before_error:
        update_noise(settings, rule, least_error)
    if settings.mam:
        return float(max(settings.beta, 1 / rule.experience))
    return float(settings.beta)


@inlined
def end_update(
    settings: Record, rule: Record, least_error: float, set_size: int, rate: float
) -> None:
    if settings.estimate_noise and settings.noise_update_after_error:
        update_noise(settings, rule, least_error)
    rule.set_size += rate * (set_size - rule.set_size)


@inlined
def update_prediction(rule: Record, payoff: float, rate: float) -> None:
    """p ← p + β (P − p)"""
    rule.prediction += rate * (payoff - rule.prediction)


@inlined
def update_error(
    settings: Record, rule: Record, payoff: float, rate: float, consensus: float
) -> None:
    """ε ← ε + β (|P − p| − μ − ε), with ε0 in place of a negative |P − p| − μ.

    In plain XCS μ is 0.
    """
    if settings.accuracy_relative:
        target = relative_error(payoff, rule.prediction, consensus) / settings.food
    else:
        noise = rule.noise if settings.estimate_noise else 0.0
        surprise = abs(payoff - rule.prediction) - noise
        target = surprise if surprise >= 0 else settings.error_threshold
    rule.error += rate * (target - rule.error)


@inlined
def relative_error(payoff: float, prediction: float, consensus: float) -> float:
    """Beyond the papers: how much worse a rule predicted a payoff than all of [A] did.

    The payoff's variance is in both squares, so on average it cancels, leaving bias.
    Divided by the reward, it has a payoff's units.
    """
    own = payoff - prediction
    shared = payoff - consensus
    return own * own - shared * shared


@inlined
def system_prediction(rules: Array, action_set: ActionSet) -> float:
    weighted = fitness = 0.0
    for member in range(action_set.state.length):
        rule = rules[action_set.slots[member]]
        weighted += rule.prediction * rule.fitness
        fitness += rule.fitness
    return weighted / fitness


@inlined
def update_noise(settings: Record, rule: Record, least_error: float) -> None:
    """μ ← μ + β_ε (least ε in [A] − μ)"""
    if settings.noise_start_least_error and rule.noise == 0:
        rule.noise = least_error
    rule.noise += settings.noise_beta * (least_error - rule.noise)


@vectorised
def accuracies(settings: Record, errors: Array, count: int, least_error: float) -> None:
    """κ: 1 up to ε0, and above it exp(ln α · (ε − ε0)/ε0), or α (ε/ε0)^−ν.

    Each κ takes its error's place. So the processor can work out several at once.
    """
    threshold = settings.error_threshold
    if settings.accuracy_power:
        for i in range(count):
            ratio = threshold / max(errors[i], threshold)
            inaccurate = max(settings.alpha * power(ratio, settings.nu), TINY)
            errors[i] = inaccurate if errors[i] > threshold else 1.0
        return
    # Only ratios within [A] matter, so measuring from its least error is exact.
    # It avoids 0/0.
    floor = least_error if settings.accuracy_relative else max(least_error, threshold)
    halvings = settings.halvings_per_error
    for i in range(count):
        errors[i] = half_to_the(max(errors[i] - floor, 0.0) * halvings)


@inlined
def update_fitness(learner: Learner, least_error: float) -> None:
    """F ← F + β (κ′ − F), where κ′ is the rule's share of the accuracy in [A]."""
    settings = learner.settings
    population = learner.population
    action_set = learner.action_set
    weights = action_set.weights
    if learner.hooks.accuracy:
        total = call_variant(learner.hooks.accuracy, learner, 0.0, 0.0, 0.0, 0)
    else:
        for member in range(action_set.state.length):
            weights[member] = population.rules[action_set.slots[member]].error
        accuracies(settings, weights, action_set.state.length, least_error)
        total = 0.0
        for member in range(action_set.state.length):
            weights[member] *= population.rules[action_set.slots[member]].numerosity
            total += weights[member]
    beta = settings.beta
    total_fitness = population.totals.fitness
    for member in range(action_set.state.length):
        slot = action_set.slots[member]
        rule = population.rules[slot]
        fitness = (1 - beta) * rule.fitness + beta * weights[member] / total
        total_fitness += fitness - rule.fitness
        rule.fitness = fitness
        issue_tickets(population, settings, slot)
    population.totals.fitness = total_fitness
