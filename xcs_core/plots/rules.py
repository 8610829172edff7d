"""Rules as small pictures."""

import re
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..mazes import MOVES, OFFSETS, grid, picture
from ..results.rules import ternary
from .grids import draw_arrows, explain
from .style import BLUE, GREY, INK, axes_for, plain_text

MOST_RULES, ACROSS = 60, 6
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
    "rest": "\n{} other bits #",
}
CAPTION |= {"internal_condition": "\nif register {}", "internal_action": "\nthen {}"}


@plain_text
def plot_rules(rules: Any, ax: Axes | None = None) -> Axes:
    """Each rule's condition as the eight cells around the agent, with its move and its prediction.

    `rules` are rows of a table such as `Result.population` gives.
    """
    table = pd.DataFrame(rules)
    if not {"condition", "action"} <= set(table) or not 0 < len(table) <= MOST_RULES:
        raise ValueError(
            f"plot_rules takes 1 to {MOST_RULES} rules, such as result.population().head(12)."
        )
    across, down = min(len(table), ACROSS), -(-len(table) // ACROSS)
    ax, met = axes_for(ax, (max(1.5 * across, 5), 1.9 * down + 0.5)), set()
    for number, rule in enumerate(table.to_dict("records")):
        length = len(str(rule["condition"]).replace(" ", ""))
        condition = ternary("condition", rule["condition"], max(length, 16))
        bits = getattr(rules, "attrs", {}).get("sensor_bits", 3 if length == 24 else 2)
        y, x = 5 * (number // ACROSS), 4 * (number % ACROSS)
        for (row, column), symbols in zip(
            OFFSETS, re.findall("." * bits, condition), strict=False
        ):
            met.add(kinds := _let_through(symbols))
            corner, ink = (
                (x + column - 0.5, y + row - 0.5),
                "white" if kinds in ("T", "F") else INK,
            )
            ax.add_patch(
                Rectangle(
                    corner,
                    1,
                    1,
                    facecolor=SQUARES[kinds][1],
                    edgecolor=GREY,
                    linewidth=0.5,
                )
            )
            ax.text(
                x + column,
                y + row,
                symbols,
                color=ink,
                size=7.5,
                ha="center",
                va="center",
            )
        down_by, right_by = dict(zip(MOVES, OFFSETS, strict=True)).get(
            rule["action"], (0, 0)
        )
        draw_arrows(
            ax,
            [(y - 0.3 * down_by, x - 0.3 * right_by)],
            [rule["action"]],
            BLUE,
            0.78,
            0.1,
        )
        rest = condition[8 * bits :]
        rule["rest"] = f"{rest.count('#')} of {len(rest)}" if rest else None
        lines = [
            words.format(rule[name])
            for name, words in CAPTION.items()
            if not pd.isna(rule.get(name))
        ]
        ax.text(x, y + 1.65, "".join(lines), size=7.5, ha="center", va="top")
    for label, colour in (SQUARES[kinds] for kinds in SQUARES if kinds in met):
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


def _let_through(symbols: str) -> str:
    codes = grid.TWO_BIT_SENSOR if len(symbols) == 2 else grid.THREE_BIT_SENSOR
    pattern = re.compile(symbols.replace("#", "."))
    found = "".join(
        each
        for each, code in codes.items()
        if pattern.match(f"{code:0{len(symbols)}b}")
    )
    return "".join(sorted(set(found.translate(str.maketrans("OQG", "TTF")))))
