"""The population [P]: macroclassifiers in slots, with running totals and indexes."""

from .arithmetic import lowest_bit, scramble, widened
from .compiling import inlined, outlined
from .indexes import clear_indexes, index_rule, unindex_rule
from .layout import NONE, Array, Population, Record
from .votes import issue_tickets, reissue_tickets


@inlined
def has_room(totals: Record, settings: Record, more: int) -> bool:
    """Would so many more rules fit? Where N counts copies, it is `most_copies` too."""
    rules_fit = totals.macroclassifiers + more <= settings.population_size
    return bool(rules_fit and totals.numerosity + more <= settings.most_copies)


@inlined
def mean_prediction(totals: Record) -> float:
    return float(totals.prediction / max(totals.numerosity, 1))


@inlined
def mean_error(totals: Record) -> float:
    return float(max(totals.error, 0.0) / max(totals.numerosity, 1))


@inlined
def insert(
    population: Population, settings: Record, newborn: Record, mother: int, father: int
) -> None:
    """Add a rule or, if its condition and action are there, raise that numerosity."""
    slot = widened(population.buckets[_bucket(population.buckets, newborn)])
    while slot != NONE:
        rule = population.rules[slot]
        same_condition = (rule.care == newborn.care) & (rule.value == newborn.value)
        if same_condition & (rule.action == newborn.action):
            change_numerosity(population, settings, slot, 1)
            return
        slot = rule.next_in_bucket
    slot = _lowest_free_slot(population.occupied)
    population.rules[slot] = newborn
    _inherit(population.own, slot, mother, father)
    _occupy(population, slot)
    issue_tickets(population, settings, slot)


@inlined
def change_numerosity(
    population: Population, settings: Record, slot: int, change: int
) -> None:
    rule = population.rules[slot]
    rule.numerosity += change
    _count(population.totals, rule, change)
    if rule.numerosity == 0:
        _vacate(population, slot)
    issue_tickets(population, settings, slot)


@outlined
def rebuild(population: Population, settings: Record) -> None:
    """Close the gaps between rules, and renew the indexes and the drifting totals."""
    totals = population.totals
    rules = population.rules
    slots = min(64 * totals.words, len(rules))
    clear_indexes(population)
    for slot in range(slots):
        population.buckets[_bucket(population.buckets, rules[slot])] = NONE
    totals.macroclassifiers = totals.numerosity = 0
    totals.fitness = totals.prediction = totals.error = 0.0
    for slot in range(slots):
        if rules[slot].numerosity > 0:
            target = totals.macroclassifiers
            if target < slot:
                rules[target] = rules[slot]
                _inherit(population.own, target, slot, slot)
                rules[slot].numerosity = 0
            _occupy(population, target)
    reissue_tickets(population, settings)
    totals.words = (totals.macroclassifiers + 63) >> 6


@inlined
def _inherit(own: Array, slot: int, mother: int, father: int) -> None:
    for field in range(own.shape[1]):
        own[slot, field] = (own[mother, field] + own[father, field]) / 2


@inlined
def _count(totals: Record, rule: Record, copies: int) -> None:
    totals.numerosity += copies
    totals.prediction += copies * rule.prediction
    totals.error += copies * rule.error


@inlined
def _bucket(buckets: Array, rule: Record) -> int:
    condition = scramble(rule.care << 31 ^ rule.value)
    key = widened(condition) + (widened(rule.action) << 31)
    return scramble(key) & (len(buckets) - 1)


@inlined
def _lowest_free_slot(occupied: Array) -> int:
    word = 0
    while occupied[word] == -1:
        word += 1
    return 64 * word + lowest_bit(~occupied[word])


@inlined
def _occupy(population: Population, slot: int) -> None:
    rule = population.rules[slot]
    totals = population.totals
    rule.serial = totals.next_serial
    totals.next_serial += 1
    totals.macroclassifiers += 1
    totals.fitness += rule.fitness
    _count(totals, rule, rule.numerosity)

    bucket = _bucket(population.buckets, rule)
    rule.next_in_bucket = population.buckets[bucket]
    population.buckets[bucket] = slot
    index_rule(population, slot)


@inlined
def _vacate(population: Population, slot: int) -> None:
    rule = population.rules[slot]
    population.totals.macroclassifiers -= 1
    population.totals.fitness -= rule.fitness
    unindex_rule(population, slot)

    bucket = _bucket(population.buckets, rule)
    earlier = population.buckets[bucket]
    if earlier == slot:
        population.buckets[bucket] = rule.next_in_bucket
        return
    while population.rules[earlier].next_in_bucket != slot:
        earlier = population.rules[earlier].next_in_bucket
    population.rules[earlier].next_in_bucket = rule.next_in_bucket
