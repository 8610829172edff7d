"""What spares the engine from matching every rule at every step.

A new rule is compared once with every input, and the answers are kept as a bit per
slot. And an agent meets the same situations again and again, while most of their rules
stay as they were. So a situation has a row, in which its [M] and its prediction array
are kept, and marks that say which actions' parts of them are out of date.
"""

from .arithmetic import bit, widened
from .compiling import inlined, vectorised
from .layout import NONE, Array, Population

GROUPS = 64  # a mark is one bit of a word, so beyond this many actions, some share one


@inlined
def group_of(action: int) -> int:
    return action & (GROUPS - 1)


@inlined
def index_rule(population: Population, slot: int) -> None:
    rule = population.rules[slot]
    action = widened(rule.action)
    word = slot >> 6
    own_bit = bit(slot & 63)
    population.totals.words = max(population.totals.words, word + 1)
    population.occupied[word] |= own_bit
    population.advocating[group_of(action), word] |= own_bit
    mark(population.changed, population.situations, rule.care, rule.value, action)

    loose_bits = len(population.matching_bit)
    listed_care = rule.care >> loose_bits << loose_bits
    matching = population.matching[word]
    _compare(matching, population.inputs, listed_care, rule.value, own_bit)
    for position in range(loose_bits):
        for symbol in range(2):
            differing = (rule.value >> position ^ symbol) & rule.care >> position & 1
            others = population.matching_bit[position, symbol, word] & ~own_bit
            agreeing = others if differing else others | own_bit
            population.matching_bit[position, symbol, word] = agreeing


@vectorised
def _compare(words: Array, inputs: Array, care: int, value: int, own_bit: int) -> None:
    for index in range(len(inputs)):
        differing = (value ^ inputs[index]) & care
        others = words[index] & ~own_bit
        words[index] = others if differing else others | own_bit


@inlined
def unindex_rule(population: Population, slot: int) -> None:
    rule = population.rules[slot]
    action = widened(rule.action)
    others = ~bit(slot & 63)
    population.occupied[slot >> 6] &= others
    population.advocating[group_of(action), slot >> 6] &= others
    mark(population.changed, population.situations, rule.care, rule.value, action)


@inlined
def clear_indexes(population: Population) -> None:
    for word in range(population.totals.words):
        population.occupied[word] = 0
        for group in range(GROUPS):
            population.advocating[group, word] = 0
    forget_rows(population)


@vectorised
def mark(marks: Array, situations: Array, care: int, value: int, action: int) -> None:
    """Mark the action in every row whose situation this condition matches."""
    group = bit(group_of(action))
    for row in range(len(situations)):
        differing = (situations[row] ^ value) & care
        marks[row] |= 0 if differing else group


@inlined
def forget_rows(population: Population) -> None:
    for row in range(len(population.situations)):
        population.situations[row] = NONE
