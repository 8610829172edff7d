"""Building the engine's data from plain values."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import layout
from .arithmetic import log2
from .chance import Stream
from .indexes import GROUPS
from .layout import (
    NONE,
    ActionSet,
    Array,
    Learner,
    MatchSet,
    Population,
    Record,
    World,
)

Values = Mapping[str, bool | int | float]

# Specify and the GA insert up to three rules before deletion makes room.
SPARE_SLOTS = 3
MOST_STEPS_PER_SLICE = 1 << 16
# Where there are more situations than these allow, several take turns in one row.
MOST_ROWS = 256
MOST_KEPT_SUMS = 1 << 16
LISTED_SLOTS = 1 << 17
NUMBER_TYPES = {bool: "?", int: "i8", float: "f8"}


def as_array(values: Mapping[str, Any]) -> Array:
    """An array of one record, with a field for each value."""
    fields = {name: _field_type(value) for name, value in values.items()}
    return np.array([tuple(values.values())], layout.record_type(**fields))


def _field_type(value: Any) -> str:
    if isinstance(value, str):
        # Short texts all get the same room, since each layout is compiled on its own.
        return f"U{max(len(value), 16)}"
    return NUMBER_TYPES[type(value)]


def new_learner(
    values: Values,
    inputs: Array,
    input_bits: int,
    stream: Stream,
    rules: Array,
    own: Array,
) -> Learner:
    """A learner that starts from `rules`, which its first `rebuild` indexes."""
    settings = _new_settings(values, input_bits)
    capacity = max(settings.population_size, len(rules)) + SPARE_SLOTS
    escapes = [1 - settings.mutation_rate] * _mutable_symbols(settings)
    population = _new_population(settings, capacity, inputs, rules, own)
    return Learner(
        settings=settings,
        stream=stream,
        population=population,
        match_set=_new_match_set(settings, population),
        action_set=ActionSet(
            state=_blank(layout.CHOSEN),
            slots=np.zeros(capacity, np.uint32),
            weights=np.zeros(capacity),
        ),
        newborn=np.zeros(2, layout.RULE),
        unpaid=np.zeros(settings.return_horizon, layout.UNPAID_STEP),
        unmutated=np.cumprod([1.0, *escapes]),
        hooks=_blank(layout.HOOKS),
        workspace=np.zeros(0, np.uint8),
    )


def new_world(
    schedule: Values, clean: Array, flips: Array, next_cell: Array, slips: Array
) -> World:
    # Where sensors err, every bit is loose, and the list holds one blank input.
    listed = np.zeros_like(clean) if schedule["sensors"] else clean
    inputs, input_of = np.unique(listed, return_inverse=True)
    problems = int(schedule["problems"] + schedule["final_tests"])
    traced_steps = MOST_STEPS_PER_SLICE if schedule["first_traced"] < problems else 0
    walk = _blank(layout.WALK)
    walk.frozen = schedule["frozen"]
    return World(
        schedule=as_array(schedule)[0],
        walk=walk,
        input_of=input_of.astype(np.uint32),
        inputs=inputs.astype(np.int64),
        clean=np.array(clean, np.int64),
        flips=np.array(flips, np.int64, order="C"),
        next_cell=np.array(next_cell, np.int64, order="C"),
        slip=np.array(slips, np.float64),
        problems=np.zeros(problems, layout.PROBLEM),
        returns=np.zeros(problems if schedule["task"] else 0, layout.RETURN),
        trace=np.zeros(traced_steps, layout.STEP),
    )


def _new_settings(values: Values, input_bits: int) -> Record:
    """The user's settings, and what follows from them."""
    move_bits = int(values["moves"] - 1).bit_length()
    derived = {
        # Nine moves are two ternary digits, and any other number is binary.
        "move_symbols": 2 if values["null_move"] else move_bits,
        "condition_bits": input_bits + values["memory_bits"],
        "halvings_per_error": -log2(values["alpha"]) / values["error_threshold"],
    }
    return as_array({**values, **derived})[0]


def _new_match_set(settings: Record, population: Population) -> MatchSet:
    rows = len(population.situations)
    capacity = len(population.rules)
    most_present = min(settings.actions, capacity)
    entries = np.zeros((rows, settings.actions), layout.ACTION_ENTRY)
    entries["start"] = NONE
    return MatchSet(
        state=_blank(layout.MATCHED),
        kept=np.zeros(rows, layout.KEPT),
        members=np.zeros((rows, len(population.occupied)), np.int64),
        actions=np.zeros((rows, most_present + 1), np.uint32),
        predictions=np.zeros((rows, most_present)),
        entries=entries,
        slots=np.zeros(LISTED_SLOTS + 2 * capacity, np.uint32),
    )


def _new_population(
    settings: Record, capacity: int, inputs: Array, rules: Array, own: Array
) -> Population:
    slots = np.zeros(capacity, layout.RULE)
    slots["fitness"] = 1.0  # so that a free slot's vote is 0, not 0/0
    slots[: len(rules)] = rules
    own_by_slot = np.zeros((capacity + 1, own.shape[1]))
    own_by_slot[: len(own)] = own
    totals = _blank(layout.TOTALS)
    totals.words = (len(rules) + 63) // 64
    words = capacity // 64 + 1
    loose_bits = settings.memory_bits + settings.unlisted_bits
    rows = _rows(settings, len(inputs))
    return Population(
        rules=slots,
        own=own_by_slot,
        totals=totals,
        occupied=np.zeros(words, np.int64),
        inputs=np.array(inputs, np.int64) << settings.memory_bits,
        matching=np.zeros((words, len(inputs)), np.int64),
        matching_bit=np.zeros((loose_bits, 2, words), np.int64),
        advocating=np.zeros((GROUPS, words), np.int64),
        situations=np.full(rows, NONE, np.int64),
        updated=np.zeros(rows, np.int64),
        changed=np.zeros(rows, np.int64),
        buckets=np.full(2 << int(capacity).bit_length(), NONE, np.int32),
        tickets=np.zeros(64 * words, np.int64),
        block_tickets=np.zeros(4 * words, np.int64),
    )


def _rows(settings: Record, inputs: int) -> int:
    """For how many situations [M] is kept."""
    listed = inputs << int(settings.unlisted_bits)
    if settings.unlisted_bits and listed > MOST_ROWS:  # they seldom come again
        return 1
    fitting = max(MOST_KEPT_SUMS // settings.actions, 1)
    return int(min(listed << settings.memory_bits, MOST_ROWS, fitting))


def _mutable_symbols(settings: Record) -> int:
    if settings.action_mutation_whole:
        action_symbols = 2 if settings.written_bits else 1
    else:
        action_symbols = settings.move_symbols + settings.written_bits
    return int(settings.condition_bits + action_symbols)


def _blank(dtype: np.dtype[np.void]) -> Record:
    return np.zeros(1, dtype)[0]
