"""Rules as a table that people read and write, and as the array that the engine holds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import checks
from ..engine import layout
from ..engine.covering import INITIAL_ERROR, INITIAL_FITNESS
from ..engine.layout import Array
from ..engine.register import SYMBOLS
from ..mazes import MOVES, Maze
from ..settings import XCS

if TYPE_CHECKING:
    import pandas as pd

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
COLUMNS = ("condition", "internal_condition", "action", "internal_action", *NUMBERS, "origin")
CSV_ADVICE = " If the rules come from a CSV file, read it with xcs_core.load_rules."
SAVED_RULE = layout.record_type(
    **{name: layout.RULE[name].str for name in ("care", "value", "action", *NUMBERS, "origin")}
)
SNAPSHOT_RULE = layout.record_type(
    problems="i4", **{name: SAVED_RULE[name].str for name in SAVED_RULE.names or ()}
)


def copy_fields(source: Array, dtype: np.dtype[Any]) -> Array:
    """`source` in another record type. Fields that it lacks are zero."""
    target = np.zeros(len(source), dtype)
    for name in set(source.dtype.names) & set(dtype.names or ()):
        target[name] = source[name]
    return target


def action_symbols(action: int, memory_bits: int) -> tuple[str, str]:
    """An action's move and internal action, such as ("NE", "#1")."""
    internal, move = divmod(int(action), len(MOVE_NAMES))
    return MOVE_NAMES[move], "".join(SYMBOLS[internal // 3**i % 3] for i in reversed(range(memory_bits)))


def action_number(move: str, internal: str) -> int:
    internal_number = sum(SYMBOLS.index(symbol) * 3**i for i, symbol in enumerate(reversed(internal)))
    return MOVE_NAMES.index(move) + len(MOVE_NAMES) * internal_number


def rules_to_frame(rules: Array, input_bits: int, memory_bits: int) -> pd.DataFrame:
    import pandas as pd

    positions = np.arange(input_bits + memory_bits)[::-1]
    digits = (rules["care"][:, None] >> positions & 1) + (rules["value"][:, None] >> positions & 1)
    conditions = ["".join(row) for row in np.array(list(SYMBOLS))[digits]]
    actions = [action_symbols(action, memory_bits) for action in rules["action"]]
    frame = pd.DataFrame(
        {
            "condition": [condition[:input_bits] for condition in conditions],
            "internal_condition": [condition[input_bits:] for condition in conditions],
            "action": [move for move, _ in actions],
            "internal_action": [internal for _, internal in actions],
            **{name: rules[name].copy() for name in NUMBERS},
            "origin": [layout.ORIGINS[origin] for origin in rules["origin"]],
        }
    )
    return frame if memory_bits else frame.drop(columns=["internal_condition", "internal_action"])


def steps_to_frame(steps: Array, maze: Maze, memory_bits: int) -> pd.DataFrame:
    """Where each recorded step began, and its action."""
    import pandas as pd

    cells = np.array(maze.cells)[steps["cell"]]
    actions, which = np.unique(steps["action"], return_inverse=True)
    symbols = np.array([action_symbols(action, memory_bits) for action in actions], object)
    return pd.DataFrame(
        {
            "row": cells[:, 0],
            "column": cells[:, 1],
            "register": steps["register"].astype(int),
            "action": symbols[which, 0],
            "internal_action": symbols[which, 1],
        }
    )


def rules_from_table(table: Any, input_bits: int, memory_bits: int) -> Array:
    """Read a DataFrame or a list of dicts. Only `condition` and `action` may not be blank."""
    rows = table.to_dict("records") if hasattr(table, "to_dict") else table
    if not isinstance(rows, list | tuple) or not all(isinstance(row, Mapping) for row in rows):
        raise ValueError("rules must be a DataFrame or a list of dicts, with a condition and an action each.")
    rules, filled = np.zeros(len(rows), SAVED_RULE), []
    first_seen: dict[tuple[int, ...], int] = {}
    for index, row in enumerate(rows):
        given = {name: value for name, value in row.items() if not _is_blank(value)}
        if not given:
            continue
        try:
            _read_rule(rules[index], given, input_bits, memory_bits)
        except ValueError as error:
            mangled = row.keys() & {"Unnamed: 0", "id"} or not all(
                isinstance(row.get(name, ""), str) for name in COLUMNS[:4]
            )
            raise ValueError(f"Rule {index}: {error}{CSV_ADVICE if mangled else ''}") from None
        first = first_seen.setdefault(rules[index].item()[:3], index)
        if first != index:
            raise ValueError(f"Rule {index} repeats the condition and action of rule {first}.")
        filled.append(index)
    return rules[filled]


def _is_blank(value: object) -> bool:
    import pandas as pd

    return not value.strip() if isinstance(value, str) else pd.isna(value) is True


def ternary(name: str, text: object, length: int, alphabet: str = SYMBOLS) -> str:
    """`text` without its spaces, if it is `length` symbols of the alphabet."""
    symbols = text.replace(" ", "") if isinstance(text, str) else None
    if symbols is None or len(symbols) != length or set(symbols) - set(alphabet):
        raise ValueError(f"{name} must be text of {length} symbols from {alphabet!r}, not {text!r}.")
    return symbols


def _read_rule(rule: layout.Record, row: Mapping[str, Any], input_bits: int, memory_bits: int) -> None:
    for column in row:
        checks.one_of("column", column, COLUMNS)
    unspecified = "#" * memory_bits
    condition = ternary("condition", row.get("condition"), input_bits)
    condition += ternary("internal_condition", row.get("internal_condition", unspecified), memory_bits)
    rule.care = int(condition.replace("0", "1").replace("#", "0"), 2)
    rule.value = int(condition.replace("#", "0"), 2)

    move = checks.one_of("action", row.get("action"), MOVE_NAMES if memory_bits else MOVES)
    internal = ternary("internal_action", row.get("internal_action", unspecified), memory_bits)
    rule.action = action_number(move, internal)
    for name, (default, low, high) in NUMBERS.items():
        value = checks.as_number(row.get(name, default))  # one blank cell can turn a column into text
        if isinstance(default, int):
            rule[name] = checks.whole_number(name, value, int(low), high)
        else:
            rule[name] = checks.number(name, value, low, high)
    rule.origin = layout.ORIGINS.index(checks.one_of("origin", row.get("origin", "given"), layout.ORIGINS))
