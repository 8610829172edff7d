"""The playground: any maze, any learner, and a look inside what it learned."""

from __future__ import annotations

from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..mazes import BUNDLED, load_maze
from ..replication.readings import maze_settings
from ..settings import XCS
from . import maps
from .controls import LABEL_WIDTH
from .panels import Panel, hidden_image, html_table, show_image
from .setups import Q_LEARNING, Setup

OWN_MAZE = "my own"
MOST_RULES_SHOWN = 200
ADJUSTABLE = ("memory_bits", "population_size", "specify")
# For each name of a learner: its label, its preset, and the changes to that.
LEARNERS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "xcs": ("XCS", "lanzi1999", {}),
    "xcs_mu": ("XCSμ", "lanzi1999", {"estimate_noise": True}),
    "xcsm": ("XCSM", "lanzi1998", {"memory_bits": 1}),
    "q_learning": ("Q-learning", Q_LEARNING, {}),
    "slippery": ("slippery preset", "slippery", {}),
    "aliased": ("aliased preset", "aliased", {}),
}


class Playground(Panel):
    """Starts from a bundled maze's name or a file's path. A setting that is None is the learner's own."""

    def __init__(
        self,
        maze: str = "maze4",
        learner: str = "xcs_mu",
        *,
        slip: float = 0.0,
        problems: int = 4000,
        runs: int = 2,
        seed: int = 0,
        **settings: Any,
    ) -> None:
        loaded = load_maze(maze)
        own = self._own_settings(learner, loaded.name)
        super().__init__(
            {},
            maze=[*BUNDLED, OWN_MAZE],
            learner=[(label, name) for name, (label, _, _) in LEARNERS.items()],
            slip=float(slip),
            **own | {name: value for name, value in settings.items() if value is not None},
            problems=problems,
            runs=runs,
            seed=seed,
        )
        self.grid = widgets.Textarea(
            str(loaded), description="grid", rows=8, continuous_update=False, style=LABEL_WIDTH
        )
        self.grid.layout.width = "26em"
        self.policy, self.walk = hidden_image(), hidden_image()
        self.start = widgets.Dropdown(description="start cell")
        self.step = widgets.IntSlider(1, min=1, max=1, description="step")
        self.step_details, self.rules = widgets.HTML(), widgets.HTML()
        self._steps, self._adjusting = pd.DataFrame(), False
        self._adjust(maze=maze if maze in BUNDLED else OWN_MAZE, learner=learner)
        self._enable_settings()
        self.grid.observe(self._touched, "value")
        self.start.observe(self._show_walk, "value")
        self.step.observe(self._show_step, "value")

    def setup(self) -> Setup:
        name, source = self.controls["learner"].value, self.controls["maze"].value
        label, preset, changed = LEARNERS[name]
        per_maze = maze_settings(preset, load_maze(source).name) if source in BUNDLED else {}
        chosen = {setting: self.controls[setting].value for setting in ADJUSTABLE}
        learners = {label: (preset, {} if name == Q_LEARNING else per_maze | changed | chosen)}
        return self._setup(self.grid.value if source == OWN_MAZE else source, learners)

    @staticmethod
    def _own_settings(learner: str, maze_name: str) -> dict[str, Any]:
        _, preset, changed = LEARNERS[learner]
        usual = (
            XCS()
            if preset == Q_LEARNING
            else XCS.preset(preset, **maze_settings(preset, maze_name) | changed)
        )
        return {name: getattr(usual, name) for name in ADJUSTABLE}

    def _touched(self, change: Any) -> None:
        if self._adjusting:
            return
        chosen = self.controls["maze"].value
        if change["owner"] is self.grid:
            self._adjust(maze=OWN_MAZE)
        elif change["owner"] is self.controls["maze"] and chosen != OWN_MAZE:
            self._adjust(grid=str(load_maze(chosen)))
        elif change["owner"] is self.controls["learner"]:
            self._adjust(
                **self._own_settings(change["new"], load_maze(chosen).name if chosen in BUNDLED else "")
            )
            self._enable_settings()
        self.refresh()

    def _adjust(self, **values: Any) -> None:
        """Move controls without setting off a run for each."""
        self._adjusting = True
        for name, value in values.items():
            (self.grid if name == "grid" else self.controls[name]).value = value
        self._adjusting = False

    def _enable_settings(self) -> None:
        for name in ADJUSTABLE:
            self.controls[name].disabled = self.controls["learner"].value == Q_LEARNING

    def _inputs(self) -> list[Any]:
        self.grid.add_class("xcs-grid")
        return [widgets.HTML("<style>.xcs-grid textarea {font-family: monospace}</style>"), self.grid]

    def _outputs(self) -> list[Any]:
        walk = widgets.VBox([widgets.HBox([self.start, self.step]), self.walk, self.step_details])
        return [widgets.Tab([self.policy, walk, self.rules], titles=["Policy", "Walk", "Rules"])]

    def _show_results(self) -> None:
        super()._show_results()
        self.start.options = ()
        self.policy.layout.display = self.walk.layout.display = "none"
        self.rules.value = self.step_details.value = ""
        for result in self.results.values():
            show_image(self.policy, maps.draw_policy("Run 0: the best move in each cell", result.agent())[0])
            rules = result.population()
            shown = rules.head(MOST_RULES_SHOWN)
            self.rules.value = (
                f"The {len(shown)} most numerous of run 0's {len(rules)} rules.{html_table(shown)}"
            )
            self.start.options = [(str(cell), cell) for cell in result.maze.cells]
            self.start.value = result.maze.cells[-1]

    def _show_walk(self, _change: Any) -> None:
        if self.results and self.start.value is not None:
            self._steps = next(iter(self.results.values())).agent().walk(self.start.value, max_steps=30)
            self._adjusting = True
            self.step.max = len(self._steps)
            self.step.value = len(self._steps)
            self._adjusting = False
            self._show_step(None)

    def _show_step(self, _change: Any) -> None:
        if self.results and not self._adjusting:
            agent, so_far = next(iter(self.results.values())).agent(), self._steps.head(self.step.value)
            show_image(self.walk, maps.draw_walk(agent, so_far))
            now = so_far.iloc[-1]
            cell, register = (int(now["row"]), int(now["column"])), int(now.get("register", 0))
            bits = agent.learner.memory_bits
            memory = f", register <code>{register:0{bits}b}</code>" if bits else ""
            predictions = html_table(agent.predictions(cell, register).head(9))
            self.step_details.value = f"Sensors <code>{agent.maze.sensors(cell)}</code>{memory}{predictions}"
