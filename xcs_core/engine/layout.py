"""The engine's data. Everything is allocated before a run and changed in place."""

from typing import Any, NamedTuple

import numpy as np

from .chance import Stream

# NumPy records and arrays of them, whose fields a type checker cannot see.
Record = Any
Array = Any

FOOD = -1
MOVES = 8
NULL_MOVE = 8
NONE = -1
ORIGINS = ("covering", "GA", "Specify", "given")
COVERING, GA, SPECIFY, GIVEN = range(4)
# The states of the main loop. `step` in xcs.py explains them.
ACTING, PAYING_LAST_STEP, PAYING_RETURNS = range(3)


def record_type(**fields: str) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


# A situation is the sensors' bits followed by the register's. A condition is two
# integers over those bits: `care` is 0 where the condition has #, and `value` holds the
# other symbols. The register's bits and the noisy ones before them are loose: they are
# matched one by one, and the rest by a list of inputs.
RULE = record_type(
    prediction="f8",  # p
    fitness="f8",  # F, of the whole macroclassifier
    action="i4",  # move + moves × internal action
    numerosity="i4",  # 0 in a free slot
    error="f8",  # ε
    noise="f8",  # μ
    set_size="f8",  # estimated size of its action sets
    experience="i8",
    last_ga="i8",
    care="i8",
    value="i8",
    serial="i8",  # tells a rule from an earlier one in the same slot
    origin="i4",
    next_in_bucket="i4",
)
TOTALS = record_type(
    macroclassifiers="i8",
    numerosity="i8",
    fitness="f8",
    prediction="f8",  # Σ p × numerosity
    error="f8",  # Σ ε × numerosity
    tickets="i8",
    fitness_ceiling="f8",
    words="i8",  # how many 64-slot words hold rules
    next_serial="i8",
)
ACTION_ENTRY = record_type(
    weighted_prediction="f8",  # Σ p F, over the members of [M] that advocate the action
    fitness="f8",  # Σ F
    advocates="u4",  # how many those are
    start="i4",  # where their slots are listed, or NONE
    place="u4",  # the action's, in the prediction array
)
MATCHED = record_type(
    actions="i8",  # how many are present
    best_prediction="f8",
    situation="i8",
    row="u8",  # where this [M] is kept
    next_serial="i8",  # the population's, when [M] was formed
    slots_used="i8",  # where the next list begins
)
KEPT = record_type(
    length="i8",  # how many rules match
    actions="i8",
    words="i8",  # the population's, when they were found
)
CHOSEN = record_type(length="i8", action="i8", situation="i8", mean_last_ga="f8")
WALK = record_type(
    problem="i8",
    steps="i8",
    cell="i8",
    unlisted="i8",  # the sensors' bits that noise decides, which no list holds
    reward="f8",  # what the last move paid
    truncated="?",  # a task has ended the problem unsolved
    is_asking="?",  # a task is at work, so an exception is its own
    register="i8",
    learning="i8",
    frozen="?",  # the learner may not change
    clock="i8",  # the GA's time
    since_rebuild="i8",
    traced="i8",
    unpaid="i8",  # how many steps wait for their λ-return
    state="i8",  # what the next call of `step` does
    owed="f8",  # the payoff of the latest step that is unpaid, while not ACTING
)
UNPAID_STEP = record_type(
    input="u4", loose_bits="i8", action="i8", was_best="?", reward_before="f8"
)
# The addresses of a variant's compiled methods, or 0.
HOOKS = record_type(
    update="i8",
    accuracy="i8",
    select="i8",
    choose_action="i8",
    running="i8",  # the method that an exception comes from
    problem="i8",
)
PROBLEM = record_type(
    steps="i4",
    macroclassifiers="i4",
    mean_error="f4",
    start="u2",
    learning="?",
    capped="?",
)
RETURN = record_type(**{"return": "f8", "system_error": "f8"})  # of a task's problem
STEP = record_type(
    problem="i4",
    action="i4",
    least_error="f4",
    fittest_error="f4",
    cell="u2",
    register="u1",
)


class Population(NamedTuple):
    """[P], and the indexes that spare the engine from scanning it."""

    rules: Array
    own: Array  # [slot, field]: a variant's numbers. Row NONE is all 0
    totals: Record
    occupied: Array  # a bit per slot
    inputs: Array  # the distinct inputs, as situations whose loose bits are 0
    matching: Array  # [word, input]: a bit per slot, set where the rule agrees
    matching_bit: Array  # [loose bit, its value, word]: likewise
    advocating: Array  # [group, word]: set where the rule's action is in the group
    situations: Array  # [row]: the situation whose [M] is kept there, or NONE
    updated: Array  # [row]: marks for the actions whose rules have learned since
    changed: Array  # [row]: marks for those that have gained or lost a rule
    buckets: Array  # hash chains, for finding a duplicate
    tickets: Array  # each slot's share in the deletion lottery
    block_tickets: Array  # their sums, 16 slots at a time


class MatchSet(NamedTuple):
    """[M] and its prediction array, in a row for each of the situations kept."""

    state: Record
    kept: Array  # [row]
    members: Array  # [row, word]: a bit per slot
    actions: Array  # [row]: those present
    predictions: Array  # [row]: P(a), beside `actions`
    entries: Array  # [row, action]
    slots: Array  # the entries' lists, one after another


class ActionSet(NamedTuple):
    """[A]."""

    state: Record
    slots: Array
    weights: Array  # scratch: accuracies, or a roulette wheel


class Learner(NamedTuple):
    settings: Record
    stream: Stream
    population: Population
    match_set: MatchSet
    action_set: ActionSet
    newborn: Array  # two rules under construction
    unpaid: Array  # the steps that wait for their λ-return
    unmutated: Array  # [k]: the probability that k symbols in a row escape mutation
    hooks: Record
    workspace: Array  # bytes that belong to a variant


class World(NamedTuple):
    """The maze as tables, the schedule, where the agent is, and the log.

    A task is a maze of one cell, whose input is all loose bits. Its end is FOOD.
    """

    schedule: Record
    walk: Record
    input_of: Array  # [cell]: an index into `inputs`
    inputs: Array
    clean: Array  # [cell]: what the sensors read without noise
    flips: Array  # [cell, sensor]: the bits that change if that sensor errs
    next_cell: Array  # [cell, move]
    slip: Array
    problems: Array
    returns: Array
    trace: Array
