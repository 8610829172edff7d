"""Rules as a table that people read and write, and as the engine's array."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..engine import layout
from ..engine.covering import INITIAL_ERROR, INITIAL_FITNESS
from ..engine.layout import Array
from ..engine.register import SYMBOLS
from ..mazes import Maze
from ..mazes.maze import REWARD
from ..settings import XCS, LearnerSettings
from ..tasks.in_maze import MOVE_NAMES
from ..tasks.places import place_of
from ..tasks.task import Task
from ..variants.base import TAKEN

PAYOFFS = ("prediction", "error", "noise")  # in tables, in the environment's units
LARGEST = 1e100  # a CompiledXCS may leave any number up to this
# Each numeric column's default for a given rule, and its range.
NUMBERS = {
    "prediction": (XCS.initial_prediction, -LARGEST, LARGEST),
    "error": (INITIAL_ERROR, -LARGEST, LARGEST),
    "fitness": (INITIAL_FITNESS, 1e-280, 1e9),
    "noise": (0.0, -LARGEST, LARGEST),
    "set_size": (1.0, 1e-3, 1e9),
    "numerosity": (1, 1, 10**9),
    "experience": (0, 0, 2**61),
}
OWN_NUMBER = (0.0, -LARGEST, LARGEST)
CSV_ADVICE = "If the rules come from a CSV file, read it with xcs_core.load_rules."
TEXTS = ("condition", "internal_condition", "action", "internal_action")
COLUMNS = (*TEXTS, *NUMBERS, "origin")
SAVED_FIELDS = ("care", "value", "action", *NUMBERS, "origin")
SAVED_RULE = layout.record_type(
    **{name: layout.RULE[name].str for name in SAVED_FIELDS}
)
GATE = ("keep", "overwrite")  # the internal actions on a gated register


def rule_columns(own: Sequence[str], own_origins: bool) -> np.dtype[Any]:
    columns = dict.fromkeys(own, "f8")
    if own_origins:
        columns["own_origin"] = "U64"
    return extended(SAVED_RULE, columns)


def extended(kind: np.dtype[Any], columns: Mapping[str, str]) -> np.dtype[Any]:
    present = {name: kind[name].str for name in kind.names or ()}
    return layout.record_type(**present, **columns)


def own_fields(kind: np.dtype[Any]) -> list[str]:
    return [name for name in kind.names or () if name not in TAKEN]


def copy_fields(source: Array, dtype: np.dtype[Any]) -> Array:
    """`source` in another record type. Fields that it lacks are zero."""
    target = np.zeros(len(source), dtype)
    for name in set(source.dtype.names) & set(dtype.names or ()):
        target[name] = source[name]
    return target


def action_symbols(
    action: int, maze: Maze | Task, learner: LearnerSettings
) -> tuple[Any, str]:
    """An action's move and internal action, such as ("NE", "#1")."""
    moves = place_of(maze).moves
    internal, move = divmod(int(action), len(moves))
    if learner.register == "gated":
        return moves[move], GATE[internal]
    places = reversed(range(learner.memory_bits))
    symbols = [SYMBOLS[internal // 3**place % 3] for place in places]
    return moves[move], "".join(symbols)


def action_number(move: Any, internal: str, moves: Sequence[Any] = MOVE_NAMES) -> int:
    if internal in GATE:
        number = GATE.index(internal)
    else:
        number = 0
        for symbol in internal:
            number = 3 * number + SYMBOLS.index(symbol)
    return moves.index(move) + len(moves) * number


def care_and_value(condition: str) -> tuple[int, int]:
    care = condition.replace("0", "1").replace("#", "0")
    value = condition.replace("#", "0")
    return int(care, 2), int(value, 2)


def _is_plain(kind: np.dtype[Any]) -> bool:
    """Whether these are a PlainXCS's rules, which may be whatever it makes of them."""
    return "own_origin" in (kind.names or ())


def set_origin(rule: layout.Record, origin: str) -> None:
    if origin not in layout.ORIGINS and _is_plain(rule.dtype):
        rule.origin = layout.GIVEN
        rule.own_origin = origin
    else:
        checks.one_of("origin", origin, layout.ORIGINS)
        rule.origin = layout.ORIGINS.index(origin)


def rules_to_frame(
    rules: Array, maze: Maze | Task, learner: LearnerSettings
) -> pd.DataFrame:
    input_bits = maze.input_bits
    places = np.arange(input_bits + learner.memory_bits)[::-1]
    care = (rules["care"][:, None] >> places) & 1
    value = (rules["value"][:, None] >> places) & 1
    symbols = np.array(list(SYMBOLS))[care + value]
    conditions = ["".join(row) for row in symbols]
    actions = [action_symbols(action, maze, learner) for action in rules["action"]]
    origins = np.array(layout.ORIGINS)[rules["origin"]]
    if _is_plain(rules.dtype):
        origins = np.where(rules["own_origin"] == "", origins, rules["own_origin"])
    frame = pd.DataFrame(
        {
            "condition": [condition[:input_bits] for condition in conditions],
            "internal_condition": [condition[input_bits:] for condition in conditions],
            "action": [move for move, _ in actions],
            "internal_action": [internal for _, internal in actions],
            **{name: rules[name].copy() for name in NUMBERS},
            "origin": origins.tolist(),
            **{name: rules[name].copy() for name in own_fields(rules.dtype)},
        }
    )
    place = place_of(maze)
    frame[list(PAYOFFS)] *= place.unit / REWARD
    place.explain(frame, learner.memory_bits)
    if learner.memory_bits:
        return frame
    return frame.drop(columns=["internal_condition", "internal_action"])


def steps_to_frame(
    steps: Array, observed: Array, maze: Maze | Task, learner: LearnerSettings
) -> pd.DataFrame:
    """Where each recorded step began, and its action."""
    actions, which = np.unique(steps["action"], return_inverse=True)
    symbols = [action_symbols(action, maze, learner) for action in actions]
    chosen = pd.DataFrame(symbols, columns=["action", "internal_action"]).iloc[which]
    chosen.insert(0, "register", steps["register"].astype(int))
    where = place_of(maze).step_columns(steps["cell"], observed)
    return where.join(chosen.reset_index(drop=True))


def rules_from_table(
    table: Any, maze: Maze | Task, learner: LearnerSettings, kind: Any = SAVED_RULE
) -> Array:
    """Read a DataFrame or a list of dicts. Only `condition` and `action` are needed."""
    rows = table.to_dict("records") if hasattr(table, "to_dict") else table
    is_list = isinstance(rows, list | tuple)
    if not is_list or not all(isinstance(row, Mapping) for row in rows):
        raise ValueError(
            "rules must be a DataFrame or a list of dicts, "
            "with a condition and an action each."
        )
    rules = np.zeros(len(rows), kind)
    filled = []
    first_seen: dict[tuple[int, ...], int] = {}
    for index, row in enumerate(rows):
        given = {name: value for name, value in row.items() if not _is_blank(value)}
        if not given:
            continue
        rule = rules[index]
        try:
            for column in given:
                checks.one_of(
                    "column",
                    column,
                    (*COLUMNS, *own_fields(kind), "comment", "meaning"),
                )
            _read_symbols(rule, given, maze, learner)
            _read_numbers(rule, given)
            for name in given.keys() & PAYOFFS:
                rule[name] /= place_of(maze).unit / REWARD
            set_origin(rule, given.get("origin", "given"))
        except ValueError as error:
            raise ValueError(f"Rule {index}: {error} {CSV_ADVICE}") from None
        first = first_seen.setdefault((rule.care, rule.value, rule.action), index)
        if first != index and not _is_plain(kind):
            raise ValueError(
                f"Rule {index} repeats the condition and action of rule {first}."
            )
        filled.append(index)
    return rules[filled]


def _is_blank(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True


def ternary(name: str, text: object, length: int, alphabet: str = SYMBOLS) -> str:
    """`text` without its spaces, if it is `length` symbols of the alphabet."""
    if isinstance(text, str):
        symbols = text.replace(" ", "")
        if len(symbols) == length and set(symbols) <= set(alphabet):
            return symbols
    fault = f"{name} must be text of {length} symbols from {alphabet!r}, not {text!r}."
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", str(text)):
        fault += (
            " A spreadsheet has made a number of it, and lost digits."
            " Import that column as text."
        )
    raise ValueError(fault)


def _read_symbols(
    rule: layout.Record,
    row: Mapping[str, Any],
    maze: Maze | Task,
    learner: LearnerSettings,
) -> None:
    memory_bits = learner.memory_bits

    def register_symbols(name: str) -> str:
        return ternary(name, row.get(name, "#" * memory_bits), memory_bits)

    condition = ternary("condition", row.get("condition"), maze.input_bits)
    condition += register_symbols("internal_condition")
    rule.care, rule.value = care_and_value(condition)

    # A task's moves are numbers, which a file has as text.
    moves = [
        str(move) for move in place_of(maze).moves if memory_bits or move != "null"
    ]
    move = checks.one_of("action", str(row.get("action")), moves)
    if learner.register == "gated":
        internal = row.get("internal_action", GATE[0])
        checks.one_of("internal_action", internal, GATE)
    else:
        internal = register_symbols("internal_action")
    rule.action = action_number(move, internal, moves)


def _read_numbers(rule: layout.Record, row: Mapping[str, Any]) -> None:
    # A rule with an origin comes from a run, where a PlainXCS may have left anything.
    is_unbounded = _is_plain(rule.dtype) and "origin" in row
    for name in (*NUMBERS, *own_fields(rule.dtype)):
        default, low, high = NUMBERS.get(name, OWN_NUMBER)
        # One blank cell can turn a whole column into text.
        value = checks.as_number(row.get(name, default))
        if isinstance(default, int):
            least = 0 if is_unbounded else int(low)
            rule[name] = checks.whole_number(name, value, least, int(high))
        elif is_unbounded:
            rule[name] = checks.number(name, value, -math.inf, math.inf)
        else:
            rule[name] = checks.number(name, value, low, high)
