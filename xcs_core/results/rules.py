"""Rules as a table that people read and write, and as the array that the engine holds."""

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
from ..mazes import MOVES, Maze
from ..settings import XCS, LearnerSettings
from ..variants.base import TAKEN, Variant
from ..variants.plain.xcs import PlainXCS

MOVE_NAMES = (*MOVES, "null")
LARGEST = 10**9
# Each numeric column's default for a given rule, and its range.
NUMBERS = {
    "prediction": (XCS.initial_prediction, 0, LARGEST),
    "error": (INITIAL_ERROR, -LARGEST, LARGEST),
    "fitness": (INITIAL_FITNESS, 1e-200, LARGEST),
    "noise": (0.0, 0, LARGEST),
    "set_size": (1.0, 1e-3, LARGEST),
    "numerosity": (1, 1, LARGEST),
    "experience": (0, 0, 10**15),
}
COLUMNS = (
    "condition",
    "internal_condition",
    "action",
    "internal_action",
    *NUMBERS,
    "origin",
)
CSV_ADVICE = " If the rules come from a CSV file, read it with xcs_core.load_rules."
SPREADSHEET_ADVICE = " A spreadsheet has made a number of it, and lost digits. Import that column as text."
SAVED_RULE = layout.record_type(
    **{
        name: layout.RULE[name].str
        for name in ("care", "value", "action", *NUMBERS, "origin")
    }
)
GATE = ("keep", "overwrite")  # the internal actions on a gated register


def rule_type(variant: Variant | None) -> np.dtype[Any]:
    """How the rules of a learner are kept."""
    return rule_columns(
        variant.rule_fields if variant else (), isinstance(variant, PlainXCS)
    )


def rule_columns(own: Sequence[str], own_origins: bool) -> np.dtype[Any]:
    return extended(
        SAVED_RULE,
        dict.fromkeys(own, "f8") | ({"own_origin": "U64"} if own_origins else {}),
    )


def extended(kind: np.dtype[Any], columns: Mapping[str, str]) -> np.dtype[Any]:
    return layout.record_type(
        **{name: kind[name].str for name in kind.names or ()}, **columns
    )


def own_fields(kind: np.dtype[Any]) -> list[str]:
    return [name for name in kind.names or () if name not in TAKEN]


def copy_fields(source: Array, dtype: np.dtype[Any]) -> Array:
    """`source` in another record type. Fields that it lacks are zero."""
    target = np.zeros(len(source), dtype)
    for name in set(source.dtype.names) & set(dtype.names or ()):
        target[name] = source[name]
    return target


def is_gated(learner: LearnerSettings) -> bool:
    return isinstance(learner, XCS) and learner.register == "gated"


def action_symbols(action: int, learner: LearnerSettings) -> tuple[str, str]:
    """An action's move and internal action, such as ("NE", "#1")."""
    internal, move = divmod(int(action), len(MOVE_NAMES))
    symbols = "".join(
        SYMBOLS[internal // 3**i % 3] for i in reversed(range(learner.memory_bits))
    )
    return MOVE_NAMES[move], GATE[internal] if is_gated(learner) else symbols


def action_number(move: str, internal: str) -> int:
    digits = (
        [GATE.index(internal)]
        if internal in GATE
        else map(SYMBOLS.index, reversed(internal))
    )
    return MOVE_NAMES.index(move) + len(MOVE_NAMES) * sum(
        digit * 3**i for i, digit in enumerate(digits)
    )


def care_and_value(condition: str) -> tuple[int, int]:
    return int(condition.replace("0", "1").replace("#", "0"), 2), int(
        condition.replace("#", "0"), 2
    )


def sensor_part(rules: Array, maze: Maze, memory_bits: int) -> tuple[Array, Array]:
    """`care` and `value` as `maze.inputs` can be held against them: without register or irrelevant bits."""
    relevant = -1 << maze.noise.irrelevant_bits
    return rules["care"] >> memory_bits & relevant, rules[
        "value"
    ] >> memory_bits & relevant


def set_origin(rule: layout.Record, origin: str) -> None:
    """A PlainXCS may name origins of its own."""
    if origin not in layout.ORIGINS and "own_origin" in rule.dtype.names:
        rule.origin, rule.own_origin = layout.GIVEN, origin
    else:
        rule.origin = layout.ORIGINS.index(
            checks.one_of("origin", origin, layout.ORIGINS)
        )


def rules_to_frame(rules: Array, maze: Maze, learner: LearnerSettings) -> pd.DataFrame:
    input_bits, memory_bits = maze.input_bits, learner.memory_bits
    own_origins = (
        rules["own_origin"].tolist()
        if "own_origin" in rules.dtype.names
        else [""] * len(rules)
    )
    positions = np.arange(input_bits + memory_bits)[::-1]
    digits = (rules["care"][:, None] >> positions & 1) + (
        rules["value"][:, None] >> positions & 1
    )
    conditions = ["".join(row) for row in np.array(list(SYMBOLS))[digits]]
    actions = [action_symbols(action, learner) for action in rules["action"]]
    frame = pd.DataFrame(
        {
            "condition": [condition[:input_bits] for condition in conditions],
            "internal_condition": [condition[input_bits:] for condition in conditions],
            "action": [move for move, _ in actions],
            "internal_action": [internal for _, internal in actions],
            **{name: rules[name].copy() for name in NUMBERS},
            "origin": [
                own or layout.ORIGINS[k]
                for own, k in zip(own_origins, rules["origin"], strict=True)
            ],
            **{name: rules[name].copy() for name in own_fields(rules.dtype)},
        }
    )
    frame.attrs["sensor_bits"] = (
        maze._sensor_bits
    )  # tells a sensor's third bit from irrelevant bits
    return (
        frame
        if memory_bits
        else frame.drop(columns=["internal_condition", "internal_action"])
    )


def steps_to_frame(steps: Array, maze: Maze, learner: LearnerSettings) -> pd.DataFrame:
    """Where each recorded step began, and its action."""
    cells = np.array(maze.cells)[steps["cell"]]
    actions, which = np.unique(steps["action"], return_inverse=True)
    symbols = np.array([action_symbols(action, learner) for action in actions], object)
    frame = pd.DataFrame(cells, columns=["row", "column"]).assign(
        register=steps["register"].astype(int)
    )
    return frame.assign(action=symbols[which, 0], internal_action=symbols[which, 1])


def rules_from_table(
    table: Any, maze: Maze, learner: LearnerSettings, kind: Any = SAVED_RULE
) -> Array:
    """Read a DataFrame or a list of dicts. Only `condition` and `action` may not be blank."""
    rows = table.to_dict("records") if hasattr(table, "to_dict") else table
    if not isinstance(rows, list | tuple) or not all(
        isinstance(row, Mapping) for row in rows
    ):
        raise ValueError(
            "rules must be a DataFrame or a list of dicts, with a condition and an action each."
        )
    rules, filled = np.zeros(len(rows), kind), []
    first_seen: dict[tuple[int, ...], int] = {}
    for index, row in enumerate(rows):
        given = {name: value for name, value in row.items() if not _is_blank(value)}
        if not given:
            continue
        try:
            _read_rule(rules[index], given, maze.input_bits, learner)
        except ValueError as error:
            texts = all(isinstance(row.get(name, ""), str) for name in COLUMNS[:4])
            mangled = row.keys() & {"Unnamed: 0", "id"} or not texts
            raise ValueError(
                f"Rule {index}: {error}{CSV_ADVICE if mangled else ''}"
            ) from None
        first = first_seen.setdefault(rules[index].item()[:3], index)
        if (
            first != index and "own_origin" not in kind.names
        ):  # a PlainXCS may keep twins apart
            raise ValueError(
                f"Rule {index} repeats the condition and action of rule {first}."
            )
        filled.append(index)
    return rules[filled]


def _is_blank(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True


def ternary(name: str, text: object, length: int, alphabet: str = SYMBOLS) -> str:
    """`text` without its spaces, if it is `length` symbols of the alphabet."""
    symbols = text.replace(" ", "") if isinstance(text, str) else None
    if symbols is None or len(symbols) != length or set(symbols) - set(alphabet):
        hint = (
            SPREADSHEET_ADVICE
            if re.fullmatch(r"\d([.,]\d+)?e\+\d+", str(text).lower())
            else ""
        )
        raise ValueError(
            f"{name} must be text of {length} symbols from {alphabet!r}, not {text!r}.{hint}"
        )
    return symbols


def _read_rule(
    rule: layout.Record,
    row: Mapping[str, Any],
    input_bits: int,
    learner: LearnerSettings,
) -> None:
    memory_bits, own = (
        learner.memory_bits,
        dict.fromkeys(own_fields(rule.dtype), (0.0, -1e100, 1e100)),
    )
    for column in row:
        checks.one_of("column", column, (*COLUMNS, *own))
    unspecified = "#" * memory_bits
    condition = ternary("condition", row.get("condition"), input_bits)
    condition += ternary(
        "internal_condition", row.get("internal_condition", unspecified), memory_bits
    )
    rule.care, rule.value = care_and_value(condition)

    move = checks.one_of(
        "action", row.get("action"), MOVE_NAMES if memory_bits else MOVES
    )
    if is_gated(learner):
        internal = checks.one_of(
            "internal_action", row.get("internal_action", GATE[0]), GATE
        )
    else:
        internal = ternary(
            "internal_action", row.get("internal_action", unspecified), memory_bits
        )
    rule.action = action_number(move, internal)
    for name, (default, low, high) in (NUMBERS | own).items():
        value = checks.as_number(
            row.get(name, default)
        )  # one blank cell can turn a column into text
        if isinstance(default, int):
            rule[name] = checks.whole_number(name, value, int(low), int(high))
        else:
            rule[name] = checks.number(name, value, low, high)
    set_origin(rule, row.get("origin", "given"))
