"""A notebook's `Panel` as data, from which a page runs whatever its controls ask."""

import ast
import copy
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba

import xcs_core as xc
from xcs_core.checks import AdvisedError
from xcs_core.mazes import yardstick
from xcs_core.notebook import Panel
from xcs_core.notebook.setups import Setup
from xcs_core.plots.style import GREEN, TEAL, colour_of, distinct_colours
from xcs_core.runs.checking import job_for

from .controls import SIZES, Control, read_control
from .memory import Memory
from .states import State, examples, first_state

Json = dict[str, Any]
Values = Mapping[str, Any]

DECIDE_THE_YARDSTICK = ("maze", "slip", "sensors")
# The arrays of records that a page reads.
TABLES = {
    "problems": "world.problems",
    "trace": "world.trace",
    "rules": "learner.population.rules",
}


def panels_of(notebook: Path) -> Iterator[Panel]:
    """A panel's cell needs no other, and ends with the panel. It may be a subclass."""
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if "Sliders:" in str(cell.get("outputs")):
            *before, last = ast.parse("".join(cell["source"])).body
            names: dict[str, Any] = {}
            exec("\n".join(map(ast.unparse, before)), names)
            yield eval(ast.unparse(last), names)


def controls_of(panel: Panel) -> list[Control]:
    return [read_control(name, widget) for name, widget in panel.controls.items()]


def setup_at(panel: Panel, values: Values) -> Setup:
    """Without moving the real controls, which would start a run."""
    moved = copy.copy(panel)
    moved.controls = panel.controls | {
        name: SimpleNamespace(value=value) for name, value in values.items()
    }
    return moved.setup()


def describe(panel: Panel) -> Json:
    controls = controls_of(panel)
    setup = panel.setup()
    job = job_for(xc.XCS(), setup.maze(), setup.schedule, seed=0)
    axes = {each.name: each.layouts for each in controls}
    return {
        "chart": panel.chart,
        "controls": [each.as_json() for each in controls],
        "labels": list(setup.learners),
        "maxSteps": job.max_steps,
        "finalTests": setup.schedule.final_tests,
        "yardsticks": _yardsticks(panel, controls),
        "layouts": {key: _layout(panel, controls, at) for key, at in _grid(axes)},
    }


def _grid(axes: Mapping[str, list[Any]]) -> Iterator[tuple[str, Values]]:
    """Each combination of values, under a key that lists their places: "0,2,1"."""
    for combination in product(*map(enumerate, axes.values())):
        places, values = zip(*combination, strict=True)
        yield ",".join(map(str, places)), dict(zip(axes, values, strict=True))


def _yardsticks(panel: Panel, controls: list[Control]) -> Json:
    axes = {
        each.name: list(each.options.values())
        for each in controls
        if each.name in DECIDE_THE_YARDSTICK
    }
    table = {key: yardstick(setup_at(panel, at).maze()) for key, at in _grid(axes)}
    return {"controls": list(axes), "table": table}


def _layout(panel: Panel, controls: list[Control], values: Values) -> Json:
    marks = {
        each.name: each.mark for each in controls if values[each.name] == each.mark
    }
    if refusal := _refusal(panel, values):
        return {"refusal": _with_placeholders(refusal, marks)}
    setup = setup_at(panel, values)
    learners = [setup.learner(label) for label in setup.learners]
    maze = setup.maze()
    states = [first_state(learner, maze, setup.schedule) for learner in learners]
    return {
        "code": _with_placeholders(setup.code(), marks),
        "tooSmall": list(_too_small(panel, controls, values)),
        "colours": _colours(learners),
        "errorThresholds": list(
            {each.error_threshold for each in learners if isinstance(each, xc.XCS)}
        ),
        "memories": [_memory(state, marks) for state in states],
    }


def _colours(learners: list[Any]) -> list[str]:
    """The figures' colours, but no green beside teal: thin lines of them look alike."""
    has_teal = TEAL in map(colour_of, learners)
    return distinct_colours(learners, taken=[GREEN] if has_teal else [])


def _refusal(panel: Panel, values: Values) -> str:
    """What the library says against these values, if anything."""
    try:
        setup = setup_at(panel, values)
        for label in setup.learners:
            job_for(setup.learner(label), setup.maze(), setup.schedule, seed=0)
    except ValueError as error:
        return error.cause if isinstance(error, AdvisedError) else str(error)
    return ""


def _too_small(panel: Panel, controls: list[Control], values: Values) -> Iterator[Json]:
    """The sizes that the library refuses, such as no problems at all."""
    for control in controls:
        if control.name in SIZES:
            for option, size in control.options.items():
                refusal = _refusal(panel, {**values, control.name: size})
                if not refusal:
                    break
                yield {"name": control.name, "option": option, "refusal": refusal}


def _with_placeholders(text: str, marks: Values) -> str:
    """Code writes a mark as 8001, and a message as 8,001."""
    for name, mark in marks.items():
        spellings = "|".join(map(re.escape, (f"{mark}", f"{mark:,}")))
        text = re.sub(rf"\b({spellings})\b", f"<{name}>", text)
    return text


def _memory(state: State, marks: Values) -> Json:
    if numba.typeof(state) not in _compiled_types():
        raise TypeError("A panel's run has other fields than the engine expects.")
    memory = Memory(state)
    of_learner = "learner." if hasattr(state, "learner") else ""
    return {
        "entry": type(state).__name__,
        "size": memory.size,
        "fills": memory.fills,
        "numbers": {name: list(memory.holding(mark)) for name, mark in marks.items()},
        "stream": memory.addresses[f"{of_learner}stream"],
        "places": {
            "problemsDone": memory.field("world.walk", "problem"),
            "problemsWanted": memory.length("world.problems"),
            "firstTraced": memory.field("world.schedule", "first_traced"),
            "stepsTraced": memory.field("world.walk", "traced"),
        },
        "tables": {
            name: memory.table(path)
            for name, path in TABLES.items()
            if path in memory.parts
        },
    }


@cache
def _compiled_types() -> set[Any]:
    return set(map(numba.typeof, examples()))
