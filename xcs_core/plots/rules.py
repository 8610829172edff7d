"""Rules as small pictures."""

import math
import re
import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ..mazes import OFFSETS, grid, picture
from ..results.rules import ternary
from .grids import draw_arrows, draw_square, explain, offset, write_in
from .style import BLUE, GREY, INK, axes_for

MOST_RULES = 60
ACROSS = 6
CODES = {2: grid.TWO_BIT_SENSOR, 3: grid.THREE_BIT_SENSOR}
# By what a sensor's symbols let through: empty (.), an obstacle (T) or food (F).
SQUARES = {
    ".": ("empty", picture.COLOURS[picture.FLOOR]),
    "T": ("obstacle", picture.COLOURS[picture.OBSTACLE]),
    "F": ("food", picture.COLOURS[picture.FOOD]),
    ".T": ("not food", "#c9ced6"),
    "FT": ("not empty", "#9ed9c8"),
    ".FT": ("don't care", "#fbe9b7"),
    "": ("never sensed", "#f3b6a0"),
}
CAPTION = {
    "action": "{}",
    "prediction": ", predicts {:.0f}",
    "other bits": "\n{} other bits #",
    "internal_condition": "\nif register {}",
    "internal_action": "\nthen {}",
}


def plot_rules(rules: Any, ax: Axes | None = None) -> Axes:
    """Draw each classifier's condition as the cells around the agent, with its move.

    Args:
        rules: up to 60 rows of a table such as `Result.population` gives.
        ax: Matplotlib axes to draw on. By default a new figure is made.

    Returns:
        The axes.
    """
    table = pd.DataFrame(rules)
    if not {"condition", "action"} <= set(table) or not 0 < len(table) <= MOST_RULES:
        raise ValueError(
            f"plot_rules takes 1 to {MOST_RULES} rules, "
            "such as result.population().head(12)."
        )
    if table["action"].astype(str).str.fullmatch(r"-?\d+").any():
        raise ValueError(
            "plot_rules needs a maze's grid, and these rules are a task's."
        )
    conditions = [_condition(text) for text in table["condition"]]
    bits = getattr(rules, "attrs", {}).get("sensor_bits") or _sensor_bits(conditions)

    across = min(len(table), ACROSS)
    down = math.ceil(len(table) / ACROSS)
    ax = axes_for(ax, (max(1.5 * across, 5), 1.9 * down + 0.5))
    drawn = set()
    for number, rule in enumerate(table.to_dict("records")):
        centre = 5 * (number // ACROSS), 4 * (number % ACROSS)
        drawn |= _draw_sensors(ax, centre, _sensors(conditions[number], bits))
        _draw_action(ax, centre, rule, other_bits=conditions[number][8 * bits :])
    for kinds, (label, colour) in SQUARES.items():
        if kinds in drawn:
            explain(ax, label, marker="s", color=colour, markeredgecolor=GREY)
    ax.set(aspect="equal", xlim=(-2, 4 * across - 2), ylim=(5 * down - 1.8, -1.7))
    ax.set_axis_off()
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=across + 1,
        frameon=False,
        fontsize="small",
    )
    return ax


def _condition(text: object) -> str:
    length = len(str(text).replace(" ", ""))
    return ternary("condition", text, max(length, 16))


def _sensor_bits(conditions: list[str]) -> int:
    """24 symbols may be three-bit sensors, or two-bit ones and 8 irrelevant bits."""
    if min(map(len, conditions)) < 24:
        return 2
    readings = []
    for bits in CODES:
        sensors = [each for text in conditions for each in _sensors(text, bits)]
        if all(map(_let_through, sensors)):
            readings.append(bits)
    if len(readings) != 1:
        raise ValueError(
            "These conditions may have sensors of two bits or of three. Give them as a "
            'DataFrame, with rules.attrs["sensor_bits"] set to 2 or 3.'
        )
    return readings[0]


def _sensors(condition: str, bits: int) -> list[str]:
    return textwrap.wrap(condition[: 8 * bits], bits)


def _draw_sensors(ax: Axes, centre: tuple[int, int], sensors: list[str]) -> set[str]:
    """Returns the kinds of square that it drew."""
    drawn = set()
    for (down, right), symbols in zip(OFFSETS, sensors, strict=True):
        cell = centre[0] + down, centre[1] + right
        kinds = _let_through(symbols)
        _, colour = SQUARES[kinds]
        draw_square(ax, cell, facecolor=colour, edgecolor=GREY, linewidth=0.5)
        ink = "white" if kinds in ("T", "F") else INK
        write_in(ax, cell, symbols, color=ink, size=7.5)
        drawn.add(kinds)
    return drawn


def _draw_action(
    ax: Axes, centre: tuple[int, int], rule: Mapping[Any, Any], other_bits: str
) -> None:
    row, column = centre
    down, right = offset(rule["action"])
    tail = row - 0.3 * down, column - 0.3 * right
    draw_arrows(ax, [tail], [rule["action"]], BLUE, 0.78, 0.1)
    facts = pd.Series(rule).dropna()
    if other_bits:
        facts["other bits"] = f"{other_bits.count('#')} of {len(other_bits)}"
    lines = [CAPTION[name].format(facts[name]) for name in CAPTION if name in facts]
    ax.text(
        column,
        row + 1.65,
        "".join(lines),
        size=7.5,
        ha="center",
        va="top",
        parse_math=False,
    )


def _let_through(symbols: str) -> str:
    pattern = symbols.replace("#", ".")
    kinds = set()
    for kind, code in CODES[len(symbols)].items():
        if re.match(pattern, f"{code:0{len(symbols)}b}"):
            kinds.add(kind.translate(str.maketrans("OQG", "TTF")))
    return "".join(sorted(kinds))
