"""Which rules are in [M]: as a bit per slot, and as a list of slots for each action.

An index is made unsigned where it matters that Numba need not test for a negative one.
"""

import numpy as np

from .arithmetic import count_ones, lowest_bit, without_lowest_bit
from .compiling import inlined, unrolled, vectorised
from .indexes import GROUPS, group_of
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
    end = match_set.state.slots_used
    for word in range(match_set.kept[row].words):
        members = match_set.members[row, word]
        if members:
            end = _list_word(match_set.slots, end, word, members, AT_A_TIME)
    return int(end)


@inlined
def list_advocates(population: Population, match_set: MatchSet, action: int) -> int:
    """Like `list_members`, for those that advocate the action."""
    row = match_set.state.row
    kept = match_set.kept[row]
    advocating = population.advocating[group_of(action)]
    actions = match_set.entries.shape[1]
    if actions <= GROUPS and kept.length > actions * kept.words // 2:
        return _list_many(match_set, advocating)
    end = match_set.state.slots_used
    for word in range(kept.words):
        members = match_set.members[row, word] & advocating[word]
        while members:
            slot = np.uint64(64 * word + lowest_bit(members))
            match_set.slots[np.uint64(end)] = slot
            end += population.rules[slot].action == action
            members = without_lowest_bit(members)
    return int(end)


@vectorised
def _list_many(match_set: MatchSet, advocating: Array) -> int:
    """For an action that has a group to itself, and advocates in many of the words."""
    row = match_set.state.row
    end = match_set.state.slots_used
    for word in range(match_set.kept[row].words):
        members = match_set.members[row, word] & advocating[word]
        end = _list_word(match_set.slots, end, word, members, AT_A_TIME // 2)
    return int(end)


@unrolled
def _list_word(slots: Array, start: int, word: int, members: int, batch: int) -> int:
    """A whole batch, even if fewer are left: the processor guesses that right."""
    end = start + count_ones(members)
    while True:
        for offset in range(batch):
            slots[np.uint64(start + offset)] = 64 * word + lowest_bit(members)
            members = without_lowest_bit(members)
        start += batch
        if members == 0:
            return end
