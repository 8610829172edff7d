"""Building the engine's data from plain values."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import layout
from .arithmetic import log2
from .chance import Stream
from .layout import (
    MOVES,
    NONE,
    ActionSet,
    Array,
    Learner,
    MatchSet,
    Population,
    Record,
    World,
    record_type,
)

Values = Mapping[str, bool | int | float]

# Specify and the GA insert up to three rules before deletion makes room.
SPARE_SLOTS = 3
MOST_STEPS_PER_SLICE = 1 << 16
KINDS = {bool: "?", int: "i8", float: "f8"}


def as_array(values: Mapping[str, Any]) -> Array:
    """One record. Texts get the same room where they can, since each layout is compiled on its own."""
    kinds = {
        name: KINDS.get(type(each)) or f"U{max(len(each), 16)}"
        for name, each in values.items()
    }
    return np.array([tuple(values.values())], record_type(**kinds))


def new_learner(
    values: Values,
    inputs: Array,
    input_bits: int,
    stream: Stream,
    rules: Array,
    own: Array,
) -> Learner:
    """A learner that starts from `rules`, which its first `rebuild` indexes."""
    memory_bits = int(values["memory_bits"])
    written_bits = (
        memory_bits if values["register_rules"] else int(values["register_gated"])
    )
    loose_bits = memory_bits + int(values["unlisted_bits"])
    moves = MOVES + (written_bits > 0)
    derived = {
        "moves": moves,
        "written_bits": written_bits,
        "condition_bits": input_bits + memory_bits,
    }
    halvings = -log2(values["alpha"]) / values["error_threshold"]
    settings = as_array({**values, **derived, "halvings_per_error": halvings})[0]
    capacity = max(settings.population_size, len(rules)) + SPARE_SLOTS
    entries = np.zeros(
        moves * (2 if settings.register_gated else 3**written_bits), layout.ACTION_ENTRY
    )
    entries["last_member"] = NONE
    match_set = MatchSet(
        state=_blank(layout.MATCHED),
        slots=np.zeros(capacity + 8, np.uint32),
        members=np.zeros(capacity, layout.MEMBER),
        actions=np.zeros(capacity + 1, np.uint32),
        predictions=np.zeros(capacity),
        entries=entries,
    )
    action_set = ActionSet(
        _blank(layout.CHOSEN), np.zeros(capacity, np.uint32), np.zeros(capacity)
    )
    population = _new_population(
        capacity, inputs << memory_bits, loose_bits, rules, own
    )
    unmutated = np.cumprod(
        [1.0] + [1 - settings.mutation_rate] * _mutable_symbols(settings)
    )
    newborn, unpaid = (
        np.zeros(2, layout.RULE),
        np.zeros(settings.return_horizon, layout.UNPAID_STEP),
    )
    variant = _blank(layout.HOOKS), np.zeros(0, np.uint8)
    return Learner(
        settings,
        stream,
        population,
        match_set,
        action_set,
        newborn,
        unpaid,
        unmutated,
        *variant,
    )


def new_world(
    schedule: Values, clean: Array, flips: Array, next_cell: Array, slips: Array
) -> World:
    inputs, input_of = np.unique(
        clean * (schedule["sensors"] == 0), return_inverse=True
    )
    problems = int(schedule["problems"] + schedule["final_tests"])
    return World(
        schedule=as_array(schedule)[0],
        walk=_blank(layout.WALK),
        input_of=input_of.astype(np.uint32),
        inputs=inputs.astype(np.int64),
        clean=np.array(clean, np.int64),
        flips=np.array(flips, np.int64, order="C"),
        next_cell=np.array(next_cell, np.int64, order="C"),
        slip=np.array(slips, np.float64),
        problems=np.zeros(problems, layout.PROBLEM),
        trace=np.zeros(
            MOST_STEPS_PER_SLICE if schedule["first_traced"] < problems else 0,
            layout.STEP,
        ),
    )


def _new_population(
    capacity: int, inputs: Array, loose_bits: int, rules: Array, own: Array
) -> Population:
    words = capacity // 64 + 1
    marks = np.repeat(1 << np.arange(loose_bits), 2)
    slots = np.zeros(capacity, layout.RULE)
    slots["fitness"] = 1.0  # so that a free slot's vote is 0, not 0/0
    slots[: len(rules)] = rules
    totals = _blank(layout.TOTALS)
    totals.words = (len(rules) + 63) // 64
    return Population(
        rules=slots,
        own=np.pad(own, ((0, capacity + 1 - len(own)), (0, 0))),
        totals=totals,
        occupied=np.zeros(words, np.int64),
        probe_care=np.concatenate([np.full(len(inputs), -1 << loose_bits), marks]),
        probe_value=np.concatenate([inputs, marks * ([0, 1] * loose_bits or 0)]),
        matching=np.zeros((words, len(inputs) + 2 * loose_bits), np.int64),
        buckets=np.full(2 << int(capacity).bit_length(), NONE, np.int32),
        tickets=np.zeros(64 * words, np.int64),
        block_tickets=np.zeros(4 * words, np.int64),
    )


def _mutable_symbols(settings: Record) -> int:
    if settings.action_mutation_whole:
        return int(settings.condition_bits + 1 + (settings.written_bits > 0))
    return int(
        settings.condition_bits
        + (2 + settings.written_bits if settings.written_bits else 3)
    )


def _blank(dtype: np.dtype[np.void]) -> Record:
    return np.zeros(1, dtype)[0]
