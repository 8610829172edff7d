"""The front page's views, in each of which a visitor watches one run."""

from typing import Any, NamedTuple

from xcs_core.mazes import MOVES, OFFSETS, aliased_cells, grid
from xcs_core.notebook import Panel
from xcs_core.results.rules import action_symbols
from xcs_core.settings import action_counts

from .panels import Json, controls_of, describe, setup_at


class Scene(NamedTuple):
    """A button that sets the controls, and what to see then."""

    title: str
    settings: dict[str, str]
    text: str


class View(NamedTuple):
    title: str
    panel: Panel
    shown: dict[str, str]  # the controls on the page, with their labels
    scenes: list[Scene]
    text: str  # for settings that no scene has
    notebook: str
    most_steps: int  # the top of the chart


def views() -> list[View]:
    return [_slip(), _memory()]


def _slip() -> View:
    panel = Panel(
        {"XCS": {}},
        preset=["lanzi1999_v3"],
        maze=["maze4"],
        slip=0.0,
        estimate_noise=False,
        problems=6000,
    )
    scenes = [
        Scene(
            "Firm ground",
            {"slip": "0", "estimate_noise": "off"},
            "The agent senses only the eight cells around it. XCS evolves if–then "
            "rules, called classifiers, that lead it to the food.",
        ),
        Scene(
            "Make it slip",
            {"slip": "0.6", "estimate_noise": "off"},
            "Now six moves in ten slip to one side. XCS learns the way, and then "
            "loses it: classifiers that ignore the walls take over.",
        ),
        Scene(
            "Turn μ on",
            {"slip": "0.6", "estimate_noise": "on"},
            "XCSμ estimates how much of its error is only the slip's doing, and "
            "discounts that. On the same ground, it keeps the way.",
        ),
    ]
    text = "The slip is the chance that a move turns 45° to one side."
    shown = {"slip": "slip", "estimate_noise": "μ"}
    return View("A slippery maze", panel, shown, scenes, text, "03_xcsmu_global", 200)


def _memory() -> View:
    panel = Panel(
        {"XCSM": {"population_size": 800}},
        final_tests=2500,
        preset=["lanzi1998"],
        maze=["woods101"],
        memory_bits=[1, 0],
        problems=10_000,
    )
    scenes = [
        Scene(
            "One bit of memory",
            {"memory_bits": "1"},
            "The two cells with a ? look alike, and need different moves. The agent "
            "carries one bit, which its classifiers write and read. Above each ? "
            "stands the bit that it last had there.",
        ),
        Scene(
            "No memory",
            {"memory_bits": "0"},
            "Without the bit, the agent cannot tell the two cells with a ? apart. "
            "Whichever move it prefers there is wrong in one of them.",
        ),
    ]
    return View("Cells that look alike", panel, {}, scenes, "", "07_xcsm_woods", 200)


def describe_view(view: View) -> Json:
    maze = view.panel.setup().maze()
    return {
        "panel": describe(view.panel),
        "title": view.title,
        "shown": view.shown,
        "scenes": [scene._asdict() for scene in view.scenes],
        "text": view.text,
        "notebook": view.notebook,
        "mostSteps": view.most_steps,
        "maze": {
            "name": maze.name,
            "size": (len(maze.rows), len(maze.rows[0])),
            "cells": maze.cells,
            "obstacles": list(grid.places(maze.rows, grid.OBSTACLES)),
            "food": _only(grid.places(maze.rows, grid.FOODS)),
            "aliased": [cell for group in aliased_cells(maze) for cell in group],
            "offsets": dict(zip(MOVES, OFFSETS, strict=True)),
            "sensor": grid.TWO_BIT_SENSOR,
            "inputBits": maze.input_bits,
        },
        "actions": _actions(view.panel),
    }


def _actions(panel: Panel) -> dict[int, list[tuple[str, str]]]:
    """For each size of the register: each action's move and internal action."""
    controls = {each.name: each for each in controls_of(panel)}
    sizes = controls["memory_bits"].layouts if "memory_bits" in controls else [0]
    actions = {}
    for bits in sizes:
        setup = setup_at(panel, {"memory_bits": bits})
        learner = setup.learner(_only(setup.learners))
        numbers = range(action_counts(learner).actions)
        actions[bits] = [action_symbols(n, setup.maze(), learner) for n in numbers]
    return actions


def _only(items: Any) -> Any:
    (item,) = items
    return item
