"""The playground: any maze, any learner, and a look inside what it learned."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..checks import one_of
from ..mazes import BUNDLED, load_maze
from ..plots.figures import policy_figure, walk_figure
from ..plots.rules import ACROSS, plot_rules
from ..plots.style import new_figure
from ..replication.readings import maze_settings
from ..results.agent import Agent
from ..results.result import Result
from ..settings import XCS
from .controls import LABEL_WIDTH
from .panels import Panel, hidden_image, html_table, show_image
from .setups import Q_LEARNING, Setup
from .show.of_anything import as_png

OWN_MAZE = "my own"
MOST_RULES_SHOWN, LONGEST_WALK = 200, 30
ADJUSTABLE = ("memory_bits", "population_size", "specify")
GRID_HELP = """Write T for an obstacle, F for food and a dot for an empty cell.
<style>.xcs-grid textarea {font-family: monospace}</style>"""
# For each name of a learner: its label, its preset, and the changes to that.
LEARNERS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "xcs": ("XCS", "lanzi1999_v2", {}),
    "xcs_mu": ("XCSμ", "lanzi1999_v2", {"estimate_noise": True}),
    "xcsm": ("XCSM", "lanzi1998", {"memory_bits": 1}),
    "q_learning": ("Q-learning", Q_LEARNING, {}),
    "slippery": ("slippery preset", "slippery", {}),
    "aliased": ("aliased preset", "aliased", {}),
    "xcsm_lambda": ("xcsm_lambda preset", "xcsm_lambda", {}),
}


# Typed mazes by their name in the menu. They outlast a panel, so that running its cell again loses none.
_TYPED: dict[str, str] = {}


def _keep(grid: str, name: str = "") -> str:
    """Under `name` if that is a typed maze's, and otherwise under a name of its own."""
    if name not in _TYPED:
        known = (each for each in _TYPED if _TYPED[each] == grid)
        name = next(known, f"{OWN_MAZE} {len(_TYPED) + 1}" if _TYPED else OWN_MAZE)
    _TYPED[name] = grid
    return name


def _own_settings(learner: str, maze: str) -> dict[str, Any]:
    _, preset, changed = LEARNERS[learner]
    settings = XCS.preset("xcslib" if preset == Q_LEARNING else preset, **changed)
    settings = settings.replace(**maze_settings(preset, maze.title()))
    return {name: getattr(settings, name) for name in ADJUSTABLE}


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
        first = maze.strip().lower() if isinstance(maze, str) else ""
        first = first if first in BUNDLED else _keep(str(load_maze(maze)))
        self._own = _own_settings(one_of("learner", learner, LEARNERS), first)
        start = self._own | {
            name: value for name, value in settings.items() if value is not None
        }
        names = {label: name for name, (label, _, _) in LEARNERS.items()}
        start = {
            "maze": [*BUNDLED, *_TYPED],
            "learner": names,
            "slip": float(slip),
            **start,
        }
        super().__init__({}, **start, problems=problems, runs=runs, seed=seed)
        self.grid = widgets.Textarea(
            description="grid", rows=8, continuous_update=False, style=LABEL_WIDTH
        )
        self.grid.layout.width = "26em"
        self.policy, self.walk, self.rule_pictures = (
            hidden_image(),
            hidden_image(),
            hidden_image(),
        )
        self.start = widgets.Dropdown(description="start cell")
        self.step = widgets.IntSlider(1, min=1, max=1, description="step")
        self.step_details, self.rules = widgets.HTML(), widgets.HTML()
        self._adjusting = True
        self.controls["maze"].value, self.controls["learner"].value = first, learner
        self._follow(None)
        self.grid.observe(self._touched, "value")
        self.start.observe(self._show_walk, "value")
        self.step.observe(self._show_step, "value")

    def setup(self) -> Setup:
        name, source = self.controls["learner"].value, self.controls["maze"].value
        label, preset, changed = LEARNERS[name]
        chosen = {
            each: self.controls[each].value for each in ADJUSTABLE if name != Q_LEARNING
        }
        return self._setup(
            _TYPED.get(source, source), {label: (preset, changed | chosen)}
        )

    def _touched(self, change: Any) -> None:
        if not self._adjusting:
            self._follow(change["owner"] if isinstance(change, dict) else None)
            super()._touched(change)

    def _follow(self, moved: Any) -> None:
        """Bring the other controls into line with one that has moved, without a run for each."""
        self._adjusting, menu, learner = (
            True,
            self.controls["maze"],
            self.controls["learner"].value,
        )
        if moved is self.grid:
            name = _keep(self.grid.value, menu.value)
            menu.options = [*BUNDLED, *_TYPED]
            menu.value = name
        self.grid.value = (
            _TYPED[menu.value] if menu.value in _TYPED else str(load_maze(menu.value))
        )
        before, self._own = self._own, _own_settings(learner, menu.value)
        for name in ADJUSTABLE:
            if (
                self.controls[name].value == before[name]
            ):  # or else the reader has chosen it
                self.controls[name].value = self._own[name]
            self.controls[name].disabled = learner == Q_LEARNING
        self._adjusting = False

    def _inputs(self) -> list[Any]:
        self.grid.add_class("xcs-grid")
        return [self.grid, widgets.HTML(GRID_HELP)]

    def _outputs(self) -> list[Any]:
        walk = widgets.VBox(
            [widgets.HBox([self.start, self.step]), self.walk, self.step_details]
        )
        # Tabs would not open after the page is reloaded.
        pages = {
            "Policy": self.policy,
            "Walk": walk,
            "Rules": widgets.VBox([self.rule_pictures, self.rules]),
        }
        return [
            widgets.Accordion(
                list(pages.values()), titles=list(pages), selected_index=0
            )
        ]

    def _clear(self, status: str, running: bool = False) -> None:
        super()._clear(status, running)
        self.policy.layout.display = self.walk.layout.display = (
            self.rule_pictures.layout.display
        ) = "none"
        self.rules.value = self.step_details.value = ""

    def _details(self, results: Mapping[str, Result]) -> Callable[[], None]:
        (result,) = results.values()
        policy = as_png(
            policy_figure("Run 0: the best move in each cell", result.agent())[0]
        )
        rules = result.population()
        shown = rules.head(MOST_RULES_SHOWN)
        with new_figure(
            "Run 0: the most numerous rules", 1, (8, 2.6), legend_columns=7
        ) as (figure, (axes,)):
            plot_rules(rules.head(ACROSS), axes)
        pictures = as_png(figure)

        def show() -> None:
            show_image(self.policy, policy)
            show_image(self.rule_pictures, pictures)
            self.rules.value = f"The {len(shown)} most numerous of {len(rules)} rules.{html_table(shown)}"
            cells, chosen = result.maze.cells, self.start.value
            self.start.options = ()
            self.start.options = [(str(cell), cell) for cell in cells]
            self.start.value = chosen if chosen in cells else cells[-1]

        return show

    def _walk(self) -> tuple[Agent, pd.DataFrame] | None:
        """One step more than is shown, which tells a walk that gives up from one that just arrives."""
        for result in self.results.values():
            if self.start.value in result.maze.cells:
                return result.agent(), result.agent().walk(
                    self.start.value, max_steps=LONGEST_WALK + 1
                )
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
            show_image(self.walk, as_png(walk_figure(agent, so_far)))
            now = so_far.iloc[-1]
            cell, register = (
                (int(now["row"]), int(now["column"])),
                int(now.get("register", 0)),
            )
            bits = agent.learner.memory_bits
            memory = f", register <code>{register:0{bits}b}</code>" if bits else ""
            gives_up = f"gives up after {LONGEST_WALK} steps, without food"
            end = (
                gives_up if len(steps) > LONGEST_WALK else f"eats at step {len(steps)}"
            )
            self.step_details.value = (
                f"<b>This walk {end}.</b> At step {len(so_far)}: "
                f"sensors <code>{agent.maze.sensors(cell)}</code>"
                f"{memory}{html_table(agent.predictions(cell, register).head(9))}"
            )
