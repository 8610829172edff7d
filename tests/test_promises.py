"""What a release did, every later one does: its presets and its saved results.

The releases themselves made the files in data/. They are never made again.
"""

import json
from pathlib import Path

import gymnasium
import pytest

import xcs_core as xc
from xcs_core.settings import LEARNER_PRESETS, SCHEDULE_PRESETS

from .test_compiled import Restated

DATA = Path(__file__).parent / "data"
PRESETS = json.loads((DATA / "released_presets.json").read_bytes())


@pytest.mark.parametrize(
    ("kind", "names"), [(xc.XCS, LEARNER_PRESETS), (xc.Schedule, SCHEDULE_PRESETS)]
)
def test_every_preset_has_the_values_that_it_was_released_with(kind, names):
    released = PRESETS[kind.__name__]
    assert released.keys() == names.keys()
    for name, values in released.items():
        assert kind.preset(name) == kind(**values), name


@pytest.mark.parametrize(
    "path",
    sorted(DATA.rglob("*.xcs")),
    ids=lambda path: path.relative_to(DATA).as_posix(),
)
def test_saved_settings_run_again_to_the_same_bits(path):
    saved = xc.load_result(path)
    variant = {"PlainXCS": xc.PlainXCS, "Restated": Restated}.get(saved.implementation)
    again = xc.run(
        variant(saved.learner, **saved.parameters) if variant else saved.learner,
        gymnasium.make(path.stem) if path.parent.name == "tasks" else saved.maze,
        saved.schedule,
        saved.runs,
        saved.seed,
        n_jobs=1,
        record_steps=xc.measures.recorded_problems(saved),
        snapshots=set(saved._logs[0].snapshots["problems"]),
    )
    assert again._logs == saved._logs


def test_a_subclass_of_the_settings_may_have_helpers_but_no_step_of_the_algorithm():
    class Mine(xc.XCS):
        def label(self):
            return f"β {self.beta}"

    maze, schedule = xc.load_maze("woods1"), xc.Schedule(problems=20)
    assert Mine(beta=0.1).label() == "β 0.1"
    assert (
        xc.run(Mine(), maze, schedule, 1)._logs
        == xc.run(xc.XCS(), maze, schedule, 1)._logs
    )
    steps = [name for name in vars(xc.PlainXCS) if not name.startswith("_")]
    for name in (*steps, "update_prediction", "update_error"):
        with pytest.raises(TypeError, match=f"never call Eager.{name}"):
            type("Eager", (xc.XCS,), {name: lambda self: None})
