"""The population [P]: macroclassifiers in slots, with running totals and indexes."""

from .arithmetic import bit, lowest_bit, scramble
from .compiling import inlined, outlined
from .layout import NONE, Population, Record
from .votes import issue_tickets, reissue_tickets


@inlined
def mean_prediction(population: Population) -> float:
    return float(population.totals.prediction / max(population.totals.numerosity, 1))


@inlined
def mean_error(population: Population) -> float:
    return float(
        max(population.totals.error, 0.0) / max(population.totals.numerosity, 1)
    )


@inlined
def insert(
    population: Population, settings: Record, newborn: Record, parents: tuple[int, int]
) -> None:
    """Add a rule; if its condition and action are there already, raise that rule's numerosity."""
    slot = population.buckets[_bucket(population, newborn)]
    while slot != NONE:
        rule = population.rules[slot]
        if (
            (rule.care == newborn.care)
            & (rule.value == newborn.value)
            & (rule.action == newborn.action)
        ):
            change_numerosity(population, settings, slot, 1)
            return
        slot = rule.next_in_bucket
    slot = _lowest_free_slot(population)
    population.rules[slot] = newborn
    _inherit(population, slot, parents[0], parents[1])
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
    """Close the gaps between rules and index them afresh, which also rids the totals of rounding drift."""
    totals, rules = population.totals, population.rules
    slots = min(64 * totals.words, len(rules))
    for word in range(totals.words):
        population.occupied[word] = 0
    for slot in range(slots):
        population.buckets[_bucket(population, rules[slot])] = NONE
    totals.macroclassifiers = totals.numerosity = 0
    totals.fitness = totals.prediction = totals.error = 0.0
    for slot in range(slots):
        if rules[slot].numerosity > 0:
            target = totals.macroclassifiers
            if target < slot:
                rules[target] = rules[slot]
                _inherit(population, target, slot, slot)
                rules[slot].numerosity = 0
            _occupy(population, target)
    reissue_tickets(population, settings)
    totals.words = (totals.macroclassifiers + 63) >> 6


@inlined
def _inherit(population: Population, slot: int, mother: int, father: int) -> None:
    for field in range(population.own.shape[1]):
        population.own[slot, field] = (
            population.own[mother, field] + population.own[father, field]
        ) / 2


@inlined
def _count(totals: Record, rule: Record, copies: int) -> None:
    totals.numerosity += copies
    totals.prediction += copies * rule.prediction
    totals.error += copies * rule.error


@inlined
def _bucket(population: Population, rule: Record) -> int:
    key = scramble(rule.care << 31 ^ rule.value) + (int(rule.action) << 31)
    return scramble(key) & (len(population.buckets) - 1)


@inlined
def _lowest_free_slot(population: Population) -> int:
    word = 0
    while population.occupied[word] == -1:
        word += 1
    return 64 * word + lowest_bit(~population.occupied[word])


@inlined
def _occupy(population: Population, slot: int) -> None:
    rule, totals = population.rules[slot], population.totals
    rule.serial = totals.next_serial
    totals.next_serial += 1
    totals.macroclassifiers += 1
    totals.fitness += rule.fitness
    _count(totals, rule, rule.numerosity)

    bucket = _bucket(population, rule)
    rule.next_in_bucket = population.buckets[bucket]
    population.buckets[bucket] = slot

    word, mark = slot >> 6, bit(slot & 63)
    totals.words = max(totals.words, word + 1)
    population.occupied[word] |= mark
    care, value, matching = rule.care, rule.value, population.matching[word]
    for probe in range(len(matching)):
        agrees = (value ^ population.probe_value[probe]) & care & population.probe_care[
            probe
        ] == 0
        matching[probe] = matching[probe] & ~mark | (mark if agrees else 0)


@inlined
def _vacate(population: Population, slot: int) -> None:
    rule = population.rules[slot]
    population.totals.macroclassifiers -= 1
    population.totals.fitness -= rule.fitness
    population.occupied[slot >> 6] &= ~bit(slot & 63)

    bucket = _bucket(population, rule)
    earlier = population.buckets[bucket]
    if earlier == slot:
        population.buckets[bucket] = rule.next_in_bucket
        return
    while population.rules[earlier].next_in_bucket != slot:
        earlier = population.rules[earlier].next_in_bucket
    population.rules[earlier].next_in_bucket = rule.next_in_bucket
