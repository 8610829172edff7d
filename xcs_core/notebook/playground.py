"""The playground: any maze, any learner, and a look inside what it learned."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..mazes import BUNDLED, load_maze
from ..replication.readings import maze_settings
from ..runs.results import Agent, Result
from . import maps
from .controls import LABEL_WIDTH, Optional
from .output import as_png
from .panels import Panel, hidden_image, html_table, show_image
from .setups import Q_LEARNING, Setup

OWN_MAZE = "my own"
MOST_RULES_SHOWN, LONGEST_WALK = 200, 30
ADJUSTABLE = ("memory_bits", "population_size", "specify")
# For each name of a learner: its label, its preset, and the changes to that.
LEARNERS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "xcs": ("XCS", "lanzi1999", {}),
    "xcs_mu": ("XCSμ", "lanzi1999", {"estimate_noise": True}),
    "xcsm": ("XCSM", "lanzi1998", {"memory_bits": 1}),
    "q_learning": ("Q-learning", Q_LEARNING, {}),
    "slippery": ("slippery preset", "slippery", {}),
    "aliased": ("aliased preset", "aliased", {}),
    "xcsm_lambda": ("xcsm_lambda preset", "xcsm_lambda", {}),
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
        bundled = maze.strip().lower() if isinstance(maze, str) else ""
        adjustable = {name: value for name, value in settings.items() if value is not None}
        adjustable |= {name: Optional(settings.get(name)) for name in ADJUSTABLE}
        super().__init__(
            {},
            maze=[*BUNDLED, OWN_MAZE],
            learner=[(label, name) for name, (label, _, _) in LEARNERS.items()],
            slip=float(slip),
            **adjustable,
            problems=problems,
            runs=runs,
            seed=seed,
        )
        self._own_grid = str(loaded)
        self.grid = widgets.Textarea(
            self._own_grid, description="grid", rows=8, continuous_update=False, style=LABEL_WIDTH
        )
        self.grid.layout.width = "26em"
        self.policy, self.walk = hidden_image(), hidden_image()
        self.start = widgets.Dropdown(description="start cell")
        self.step = widgets.IntSlider(1, min=1, max=1, description="step")
        self.step_details, self.rules = widgets.HTML(), widgets.HTML()
        self._adjusting = False
        self._adjust(maze=bundled if bundled in BUNDLED else OWN_MAZE, learner=learner)
        self._enable_settings()
        self.grid.observe(self._touched, "value")
        self.start.observe(self._show_walk, "value")
        self.step.observe(self._show_step, "value")

    def setup(self) -> Setup:
        name, source = self.controls["learner"].value, self.controls["maze"].value
        label, preset, changed = LEARNERS[name]
        per_maze = maze_settings(preset, load_maze(source).name) if source in BUNDLED else {}
        values = {setting: self.controls[setting].value for setting in ADJUSTABLE}
        chosen = {setting: value for setting, value in values.items() if value is not None}
        learners = {label: (preset, {} if name == Q_LEARNING else per_maze | changed | chosen)}
        return self._setup(self._own_grid if source == OWN_MAZE else source, learners)

    def _touched(self, change: Any) -> None:
        if self._adjusting:
            return
        owner: Any = change["owner"] if isinstance(change, dict) else None
        chosen = self.controls["maze"].value
        if owner is self.grid:
            self._own_grid = self.grid.value
            self._adjust(maze=OWN_MAZE)
        elif owner is self.controls["maze"]:
            self._adjust(grid=self._own_grid if chosen == OWN_MAZE else str(load_maze(chosen)))
        self._enable_settings()
        super()._touched(change)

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
        # Tabs would not open after the page is reloaded.
        return [
            widgets.Accordion(
                [self.policy, walk, self.rules], titles=["Policy", "Walk", "Rules"], selected_index=0
            )
        ]

    def _clear(self, status: str, running: bool = False) -> None:
        super()._clear(status, running)
        self.policy.layout.display = self.walk.layout.display = "none"
        self.rules.value = self.step_details.value = ""

    def _details(self, results: Mapping[str, Result]) -> Callable[[], None]:
        (result,) = results.values()
        policy = as_png(maps.draw_policy("Run 0: the best move in each cell", result.agent())[0])
        rules = result.population()
        shown = rules.head(MOST_RULES_SHOWN)

        def show() -> None:
            show_image(self.policy, policy)
            self.rules.value = (
                f"The {len(shown)} most numerous of run 0's {len(rules)} rules.{html_table(shown)}"
            )
            cells, chosen = result.maze.cells, self.start.value
            self.start.options = ()
            self.start.options = [(str(cell), cell) for cell in cells]
            self.start.value = chosen if chosen in cells else cells[-1]

        return show

    def _walk(self) -> tuple[Agent, pd.DataFrame] | None:
        """One step more than is shown, which tells a walk that gives up from one that just arrives."""
        for result in self.results.values():
            if self.start.value in result.maze.cells:
                return result.agent(), result.agent().walk(self.start.value, max_steps=LONGEST_WALK + 1)
        return None

    def _show_walk(self, _change: Any) -> None:
        if found := self._walk():
            self.step.unobserve(self._show_step, "value")
            self.step.max = min(len(found[1]), LONGEST_WALK)
            self.step.value = self.step.max
            self.step.observe(self._show_step, "value")
            self._show_step(None)

    def _show_step(self, _change: Any) -> None:
        if found := self._walk():
            agent, steps = found
            so_far = steps.head(self.step.value)
            show_image(self.walk, as_png(maps.draw_walk(agent, so_far)))
            now = so_far.iloc[-1]
            cell, register = (int(now["row"]), int(now["column"])), int(now.get("register", 0))
            bits = agent.learner.memory_bits
            memory = f", register <code>{register:0{bits}b}</code>" if bits else ""
            gives_up = len(steps) > LONGEST_WALK
            end = (
                f"gives up after {LONGEST_WALK} steps, without food"
                if gives_up
                else f"eats at step {len(steps)}"
            )
            self.step_details.value = (
                f"<b>This walk {end}.</b> At step {len(so_far)}: "
                f"sensors <code>{agent.maze.sensors(cell)}</code>"
                f"{memory}{html_table(agent.predictions(cell, register).head(9))}"
            )
