"""What a trained agent does in its maze."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..mazes import MOVES, OFFSETS, Cell, Maze
from ..results.agent import Agent
from ..results.measures import policy_steps
from .grids import (
    MOST_LABELLED_CELLS,
    draw_arrows,
    draw_rings,
    explain,
    grid_axes,
    with_legend,
)
from .style import BLUE, INK, plain_text

UNUSED = "#c4c4c4"


@plain_text
def plot_policy(agent: Agent, ax: Axes | None = None, *, register: int = 0) -> Axes:
    """The best action in each cell, when the register holds this value."""
    _check_agent(agent)
    steps = policy_steps(agent) if agent.learner.memory_bits else None
    return draw_policy(ax, agent, register, steps)


def draw_policy(
    ax: Axes | None, agent: Agent, register: int, steps: pd.DataFrame | None
) -> Axes:
    """`steps` are those that the policy really takes, if the agent has a register."""
    table, bits = agent.policy(register), agent.learner.memory_bits
    ax, used = grid_axes(ax, agent.maze), np.ones(len(table), bool)
    if steps is not None:
        met = steps[steps["register"] == register].set_index(["row", "column"]).index
        used = table.set_index(["row", "column"]).index.isin(met)
        ax.set_title(f"register {register:0{bits}b}")
    draw_rings(ax, agent.maze)
    for rows, colour, label in (
        (table[used], BLUE, "best move"),
        (table[~used], UNUSED, "never met with this register"),
    ):
        if len(rows):
            cells = list(zip(rows["row"], rows["column"], strict=True))
            draw_arrows(ax, cells, list(rows["action"]), colour, 0.42, 0.06)
            explain(ax, label, glyph="→", color=colour, markersize=12)
    if (table["action"] == "null").any():
        explain(ax, "stays put", marker="o", color=BLUE, markersize=4)
    if (
        bits
        and getattr(agent.learner, "register", "") != "digest"
        and len(table) < MOST_LABELLED_CELLS
    ):
        for step in table[used].to_dict("records"):
            if (written := step["internal_action"]).strip("#") not in ("", "keep"):
                _label_behind_arrow(
                    ax, (step["row"], step["column"]), step["action"], written
                )
        explain(
            ax,
            "what it writes, if anything (# keeps a bit)",
            glyph="1",
            color=INK,
            markersize=7,
        )
    return with_legend(ax)


@plain_text
def plot_walk(
    agent: Agent,
    start: Cell,
    ax: Axes | None = None,
    *,
    seed: int = 0,
    max_steps: int = 50,
) -> Axes:
    """One walk from a cell towards food, without learning: its steps by number, and the register at each."""
    _check_agent(agent)
    steps = agent.walk(start, seed=seed, max_steps=max_steps)
    ax = draw_walk(ax, agent, steps)
    count = f"{len(steps)} step{'s' * (len(steps) > 1)}"
    fed = len(agent.walk(start, seed=seed, max_steps=max_steps + 1)) == len(steps)
    ax.set_title(f"Food in {count}" if fed else f"No food after {count}")
    return ax


def draw_walk(ax: Axes | None, agent: Agent, steps: pd.DataFrame) -> Axes:
    ax, bits = grid_axes(ax, agent.maze), agent.learner.memory_bits
    cells, moves = (
        list(zip(steps["row"], steps["column"], strict=True)),
        list(steps["action"]),
    )
    draw_rings(ax, agent.maze)
    lengths = np.array(
        [_reach(agent.maze, *each) for each in zip(cells, moves, strict=True)]
    )
    draw_arrows(ax, cells, moves, BLUE, lengths, 0.05)
    visits: dict[Cell, list[str]] = {}
    for number, cell in enumerate(cells):
        held = f":{steps['register'].iloc[number]:0{bits}b}" if bits else ""
        visits.setdefault(cell, []).append(f"{number + 1}{held}")
    for (row, column), labels in visits.items():
        shown = labels if len(labels) < 3 else [labels[0], f"{labels[1]}…"]
        box = {
            "boxstyle": "round,pad=0.15",
            "facecolor": "white",
            "edgecolor": BLUE,
            "linewidth": 0.7,
        }
        ax.text(
            column,
            row,
            "\n".join(shown),
            ha="center",
            va="center",
            fontsize=7.5 - 0.2 * bits,
            bbox=box,
        )
    explain(ax, "move", glyph="→", color=BLUE, markersize=12)
    explain(
        ax,
        "step:register before it" if bits else "step",
        marker="s",
        color=BLUE,
        fillstyle="none",
    )
    return with_legend(ax)


def draw_moves(ax: Axes, maze: Maze, steps: pd.DataFrame) -> pd.DataFrame:
    """An arrow per move, as large as its share of the steps from that cell. Returns the shares."""
    draw_rings(grid_axes(ax, maze), maze)
    counts = steps.groupby(["row", "column"])["action"].value_counts(
        normalize=True, sort=False
    )
    shares = counts.sort_index().rename("share").reset_index()
    for row, column, move, share in shares[shares["share"] >= 0.02].itertuples(
        index=False
    ):
        draw_arrows(
            ax,
            [(row, column)],
            [move],
            BLUE,
            0.2 + 0.45 * share**0.7,
            0.012 + 0.08 * share,
        )
    explain(ax, "a move, as large as its share", glyph="→", color=BLUE, markersize=12)
    return shares


def _reach(maze: Maze, cell: Cell, move: str) -> float:
    """An arrow stops short of the next cell's label, or at the obstacle that blocks it."""
    if move not in MOVES:
        return 0.0
    index, direction = maze.index(cell), MOVES.index(move)
    blocked = maze.next_cell[index, direction] == index
    return float(np.hypot(*OFFSETS[direction])) * (0.5 if blocked else 0.72)


def _label_behind_arrow(ax: Axes, cell: Cell, move: str, text: str) -> None:
    down = OFFSETS[MOVES.index(move)][0] if move in MOVES else 0
    size, row = (
        8 if len(text) < 4 else 28 / len(text),
        cell[0] + (-0.25 if down > 0 else 0.29),
    )
    ax.text(cell[1], row, text, fontsize=size, color=INK, ha="center", va="center")


def _check_agent(agent: object) -> None:
    if not isinstance(agent, Agent):
        raise TypeError(
            f"agent must be a trained run, such as result.agent(0), not {agent!r:.80}."
        )
