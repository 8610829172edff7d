"""Building the engine's data from plain values."""

from collections.abc import Mapping

import numpy as np

from . import layout
from .arithmetic import log2
from .chance import Stream
from .layout import MOVES, NONE, ActionSet, Array, Learner, MatchSet, Population, Record, World, record_type

Values = Mapping[str, bool | int | float]

# Specify and the GA insert up to three rules before deletion makes room.
SPARE_SLOTS = 3
MOST_STEPS_PER_SLICE = 1 << 16


def as_record(values: Values) -> Record:
    kinds = {bool: "?", int: "i8", float: "f8"}
    dtype = record_type(**{name: kinds[type(value)] for name, value in values.items()})
    return np.array([tuple(values.values())], dtype)[0]


def new_learner(values: Values, inputs: Array, input_bits: int, stream: Stream, rules: Array) -> Learner:
    """A learner that starts from `rules`, which its first `rebuild` indexes."""
    memory_bits = int(values["memory_bits"])
    written_bits = memory_bits if values["register_rules"] else 0
    moves = MOVES + (written_bits > 0)
    settings = as_record(
        {
            **values,
            "moves": moves,
            "written_bits": written_bits,
            "condition_bits": input_bits + memory_bits,
            "halvings_per_error": -log2(values["alpha"]) / values["error_threshold"],
        }
    )
    capacity, actions = settings.population_size + SPARE_SLOTS, moves * 3**written_bits
    entries = np.zeros(actions, layout.ACTION_ENTRY)
    entries["last_member"] = NONE
    match_set = MatchSet(
        state=_blank(layout.MATCHED),
        slots=np.zeros(capacity + 8, np.uint32),
        members=np.zeros(capacity, layout.MEMBER),
        actions=np.zeros(capacity + 1, np.uint32),
        predictions=np.zeros(capacity),
        entries=entries,
    )
    action_set = ActionSet(_blank(layout.CHOSEN), np.zeros(capacity, np.uint32), np.zeros(capacity))
    population = _new_population(capacity, inputs, memory_bits, rules)
    unmutated = np.cumprod([1.0] + [1 - settings.mutation_rate] * _mutable_symbols(settings))
    newborn, unpaid = np.zeros(2, layout.RULE), np.zeros(settings.return_horizon, layout.UNPAID_STEP)
    return Learner(settings, stream, population, match_set, action_set, newborn, unpaid, unmutated)


def new_world(schedule: Values, cell_inputs: Array, next_cell: Array, slips: Array) -> World:
    inputs, input_of = np.unique(cell_inputs, return_inverse=True)
    problems = int(schedule["problems"] + schedule["final_tests"])
    return World(
        schedule=as_record(schedule),
        walk=_blank(layout.WALK),
        input_of=input_of.astype(np.uint32),
        inputs=inputs.astype(np.int64),
        next_cell=np.array(next_cell, np.int64, order="C"),
        slip=np.array(slips, np.float64),
        problems=np.zeros(problems, layout.PROBLEM),
        trace=np.zeros(MOST_STEPS_PER_SLICE if schedule["first_traced"] < problems else 0, layout.STEP),
    )


def _new_population(capacity: int, inputs: Array, memory_bits: int, rules: Array) -> Population:
    words = capacity // 64 + 1
    register_bits = np.repeat(1 << np.arange(memory_bits), 2)
    slots = np.zeros(capacity, layout.RULE)
    slots["fitness"] = 1.0  # so that a free slot's vote is 0, not 0/0
    slots[: len(rules)] = rules
    totals = _blank(layout.TOTALS)
    totals.words = (len(rules) + 63) // 64
    return Population(
        rules=slots,
        totals=totals,
        occupied=np.zeros(words, np.int64),
        probe_care=np.concatenate([np.full(len(inputs), -1 << memory_bits), register_bits]),
        probe_value=np.concatenate([inputs << memory_bits, register_bits * ([0, 1] * memory_bits or 0)]),
        matching=np.zeros((words, len(inputs) + 2 * memory_bits), np.int64),
        buckets=np.full(2 << int(capacity).bit_length(), NONE, np.int32),
        tickets=np.zeros(64 * words, np.int64),
        block_tickets=np.zeros(4 * words, np.int64),
    )


def _mutable_symbols(settings: Record) -> int:
    if settings.action_mutation_whole:
        return int(settings.condition_bits + 1 + (settings.written_bits > 0))
    return int(settings.condition_bits + (2 + settings.written_bits if settings.written_bits else 3))


def _blank(dtype: np.dtype[np.void]) -> Record:
    return np.zeros(1, dtype)[0]
