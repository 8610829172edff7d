"""What a trained agent does in its maze."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..checks import counted, of_kind
from ..mazes import MOVES, Cell, Maze
from ..results.agent import Agent
from ..results.measures import policy_steps
from .grids import (
    MOST_LABELLED_CELLS,
    draw_arrows,
    draw_rings,
    explain,
    grid_axes,
    offset,
    with_legend,
    write_in,
)
from .style import BLUE, INK

UNUSED = "#c4c4c4"
LEAST_SHARE_DRAWN = 0.02
STEP_BOX = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": BLUE, "lw": 0.7}


def plot_policy(agent: Agent, ax: Axes | None = None, *, register: int = 0) -> Axes:
    """Draw the best action in each cell.

    Args:
        agent: from `Result.agent`.
        ax: Matplotlib axes to draw on. By default a new figure is made.
        register: what the register holds, as a number.

    Returns:
        The axes.
    """
    of_kind("agent", agent, Agent, "result.agent(0)")
    steps = policy_steps(agent) if agent.learner.memory_bits else None
    return draw_policy(ax, agent, register, steps)


def draw_policy(
    ax: Axes | None, agent: Agent, register: int, steps: pd.DataFrame | None
) -> Axes:
    """`steps` are those that the policy really takes, if the agent has a register."""
    policy = agent.policy(register)
    bits = agent.learner.memory_bits
    ax = grid_axes(ax, agent._grid)
    draw_rings(ax, agent._grid)
    used = np.ones(len(policy), bool)
    if steps is not None:
        met = _cells(steps[steps["register"] == register])
        used = np.array([cell in met for cell in _cells(policy)], bool)
        ax.set_title(f"register {register:0{bits}b}")

    _draw_actions(ax, policy[used], BLUE, "best move")
    _draw_actions(ax, policy[~used], UNUSED, "never met with this register")
    if (policy["action"] == "null").any():
        explain(ax, "stays put", marker="o", color=BLUE, markersize=4)
    rules_write = bits and agent.learner.register != "digest"
    if rules_write and len(policy) < MOST_LABELLED_CELLS:
        _label_writes(ax, policy[used])
    return with_legend(ax)


def plot_walk(
    agent: Agent,
    start: Cell,
    ax: Axes | None = None,
    *,
    seed: int = 0,
    max_steps: int = 50,
) -> Axes:
    """Draw one walk towards food, without learning, with the register at each step.

    Args:
        agent: from `Result.agent`.
        start: the first cell's row and column.
        ax: Matplotlib axes to draw on. By default a new figure is made.
        seed, max_steps: as in `Agent.walk`.

    Returns:
        The axes.
    """
    of_kind("agent", agent, Agent, "result.agent(0)")
    steps = agent.walk(start, seed=seed, max_steps=max_steps)
    longer = agent.walk(start, seed=seed, max_steps=max_steps + 1)
    ax = draw_walk(ax, agent, steps)
    outcome = "Food in" if len(longer) == len(steps) else "No food after"
    ax.set_title(f"{outcome} {counted(len(steps), 'step')}")
    return ax


def draw_walk(ax: Axes | None, agent: Agent, steps: pd.DataFrame) -> Axes:
    bits = agent.learner.memory_bits
    cells = _cells(steps)
    moves = list(steps["action"])
    ax = grid_axes(ax, agent._grid)
    draw_rings(ax, agent._grid)
    lengths = [_reach(agent._grid, *step) for step in zip(cells, moves, strict=True)]
    draw_arrows(ax, cells, moves, BLUE, np.array(lengths), 0.05)

    visits: dict[Cell, list[str]] = {}
    for number, cell in enumerate(cells):
        held = f":{steps['register'].iloc[number]:0{bits}b}" if bits else ""
        visits.setdefault(cell, []).append(f"{number + 1}{held}")
    for cell, labels in visits.items():
        text = "\n".join(labels[:2])
        if len(labels) > 2:
            text += "…"
        write_in(ax, cell, text, size=7.5 - 0.2 * bits, bbox=STEP_BOX)
    explain(ax, "move", "→", color=BLUE, markersize=12)
    meaning = "step:register before it" if bits else "step"
    explain(ax, meaning, marker="s", color=BLUE, fillstyle="none")
    return with_legend(ax)


def draw_moves(ax: Axes, maze: Maze, steps: pd.DataFrame) -> pd.DataFrame:
    """An arrow per move, as large as its share in that cell. Returns the shares."""
    grid_axes(ax, maze)
    draw_rings(ax, maze)
    by_cell = steps.groupby(["row", "column"])["action"]
    counts = by_cell.value_counts(normalize=True, sort=False)
    shares = counts.sort_index().rename("share").reset_index()
    for row, column, move, share in shares.itertuples(index=False):
        if share >= LEAST_SHARE_DRAWN:
            length = 0.2 + 0.45 * share**0.7
            draw_arrows(ax, [(row, column)], [move], BLUE, length, 0.012 + 0.08 * share)
    explain(ax, "a move, as large as its share", "→", color=BLUE, markersize=12)
    return shares


def _cells(table: pd.DataFrame) -> list[Cell]:
    return list(zip(table["row"], table["column"], strict=True))


def _draw_actions(ax: Axes, policy: pd.DataFrame, colour: str, label: str) -> None:
    if len(policy):
        draw_arrows(ax, _cells(policy), list(policy["action"]), colour, 0.42, 0.06)
        explain(ax, label, "→", color=colour, markersize=12)


def _label_writes(ax: Axes, policy: pd.DataFrame) -> None:
    """Each label stands behind its arrow."""
    for step in policy.to_dict("records"):
        written = step["internal_action"]
        if written.strip("#") not in ("", "keep"):
            down, _ = offset(step["action"])
            row = step["row"] + (-0.25 if down > 0 else 0.29)
            size = min(8, 28 / len(written))
            write_in(ax, (row, step["column"]), written, size=size, color=INK)
    meaning = "internal action, if any (# keeps a bit)"
    explain(ax, meaning, "1", color=INK, markersize=7)


def _reach(maze: Maze, cell: Cell, move: str) -> float:
    """An arrow stops short of the next cell's label, or at an obstacle."""
    if move not in MOVES:
        return 0.0
    index = maze.index(cell)
    blocked = maze.next_cell[index, MOVES.index(move)] == index
    return float(np.hypot(*offset(move))) * (0.5 if blocked else 0.72)
