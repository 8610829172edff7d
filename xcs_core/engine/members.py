"""Which rules are in [M]: as a bit per slot, and as a list of slots for each action.

An index is made unsigned where it matters that Numba need not test for a negative one.
"""

import numpy as np

from .arithmetic import count_ones, lowest_bit, without_lowest_bit
from .compiling import inlined, vectorised
from .indexes import group_of
from .layout import Array, MatchSet, Population

AT_A_TIME = 8


@inlined
def find_members(
    population: Population, match_set: MatchSet, input_index: int, loose_bits: int
) -> None:
    """A lookup, since each rule was compared with every input when it was inserted."""
    row = match_set.state.row
    members = match_set.members[row]
    words = population.totals.words
    for word in range(words):
        matching = population.matching[word, input_index]
        members[word] = population.occupied[word] & matching
    if len(population.matching_bit):
        _keep_agreeing(members, words, population.matching_bit, loose_bits)
    size = 0
    for word in range(words):
        size += count_ones(members[word])
    match_set.kept[row].words = words
    match_set.kept[row].length = size


@vectorised
def _keep_agreeing(members: Array, words: int, matching_bit: Array, bits: int) -> None:
    for position in range(len(matching_bit)):
        agreeing = matching_bit[position, bits >> position & 1]
        for word in range(words):
            members[word] &= agreeing[word]


@vectorised
def list_members(match_set: MatchSet) -> int:
    """Write the members' slots after the lists in use, and say where they end."""
    row = match_set.state.row
    size = match_set.state.slots_used
    for word in range(match_set.kept[row].words):
        members = match_set.members[row, word]
        end = size + count_ones(members)
        while size < end:
            # Eight at a time, even if fewer are left: the processor guesses that right.
            for offset in range(AT_A_TIME):
                place = np.uint64(size + offset)
                match_set.slots[place] = 64 * word + lowest_bit(members)
                members = without_lowest_bit(members)
            size += AT_A_TIME
        size = end
    return int(size)


@inlined
def list_advocates(population: Population, match_set: MatchSet, action: int) -> int:
    """Like `list_members`, for those that advocate the action."""
    row = match_set.state.row
    advocating = population.advocating[group_of(action)]
    end = match_set.state.slots_used
    for word in range(match_set.kept[row].words):
        members = match_set.members[row, word] & advocating[word]
        while members:
            slot = np.uint64(64 * word + lowest_bit(members))
            match_set.slots[np.uint64(end)] = slot
            end += population.rules[slot].action == action
            members = without_lowest_bit(members)
    return int(end)
