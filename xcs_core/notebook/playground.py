"""The playground: any maze, any learner, and a look inside what it learned."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from ..checks import one_of
from ..mazes import BUNDLED, Cell, load_maze
from ..plots.figures import policy_figure, walk_figure
from ..plots.rules import ACROSS, plot_rules
from ..plots.style import new_figure
from ..replication.readings import maze_settings
from ..results.result import Result
from ..settings import XCS
from .controls import LABEL_WIDTH
from .panels import Panel, hidden_image, html_table, most_numerous, show_image
from .setups import Q_LEARNING, Setup
from .show.of_anything import as_png

OWN_MAZE = "my own"
MOST_RULES_SHOWN = 200
LONGEST_WALK = 30
ADJUSTABLE = ("memory_bits", "population_size", "specify")
GRID_HELP = """Write T for an obstacle, F for food and a dot for an empty cell.
<style>.xcs-grid textarea {font-family: monospace}</style>"""
# For each name of a learner: its label, its preset, and the changes to that.
LEARNERS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "xcs": ("XCS", "lanzi1999_v3", {}),
    "xcs_mu": ("XCSμ", "lanzi1999_v3", {"estimate_noise": True}),
    "xcsm": ("XCSM", "lanzi1998", {"memory_bits": 1}),
    "q_learning": ("Q-learning", Q_LEARNING, {}),
    "slippery": ("slippery preset", "slippery", {}),
    "aliased": ("aliased preset", "aliased", {}),
    "xcsm_lambda": ("xcsm_lambda preset", "xcsm_lambda", {}),
}
# Typed grids by their name in the menu. Running a panel's cell again loses none.
_TYPED: dict[str, str] = {}


def _name_for(grid: str) -> str:
    """The name of a typed grid, which is kept under a new one if it has none."""
    for name, known in _TYPED.items():
        if known == grid:
            return name
    name = f"{OWN_MAZE} {len(_TYPED) + 1}" if _TYPED else OWN_MAZE
    _TYPED[name] = grid
    return name


def _own_settings(learner: str, maze: str) -> dict[str, Any]:
    _, preset, changed = LEARNERS[learner]
    settings = XCS.preset("xcslib" if preset == Q_LEARNING else preset, **changed)
    settings = settings.replace(**maze_settings(preset, maze.title()))
    return {name: getattr(settings, name) for name in ADJUSTABLE}


class Playground(Panel):
    """`maze` is a bundled name or a path. A setting of None is the learner's own."""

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
        first_maze = maze.strip().lower() if isinstance(maze, str) else ""
        if first_maze not in BUNDLED:
            first_maze = _name_for(str(load_maze(maze)))
        self._own = _own_settings(one_of("learner", learner, LEARNERS), first_maze)
        chosen = {name: value for name, value in settings.items() if value is not None}
        super().__init__(
            {},
            maze=[*BUNDLED, *_TYPED],
            learner={label: name for name, (label, _, _) in LEARNERS.items()},
            slip=float(slip),
            **self._own | chosen,
            problems=problems,
            runs=runs,
            seed=seed,
        )
        self.grid = widgets.Textarea(
            description="grid",
            rows=8,
            continuous_update=False,
            style={"description_width": LABEL_WIDTH},
            layout={"width": "26em"},
        ).add_class("xcs-grid")
        self.policy = hidden_image()
        self.start = widgets.Dropdown(description="start cell")
        self._chosen_start: Cell | None = None  # outlasts the menu's options
        self.step = widgets.IntSlider(1, min=1, max=1, description="step")
        self.walk = hidden_image()
        self.step_details = widgets.HTML()
        self.rule_pictures = hidden_image()
        self.rules = widgets.HTML()

        self._adjusting = True
        self.controls["maze"].value = first_maze
        self.controls["learner"].value = learner
        self._follow()
        self.grid.observe(self._grid_edited, "value")
        self.start.observe(self._show_walk, "value")
        self.step.observe(self._show_step, "value")

    def setup(self) -> Setup:
        values = self._values()
        label, preset, changed = LEARNERS[values["learner"]]
        if preset != Q_LEARNING:
            changed = changed | {name: values[name] for name in ADJUSTABLE}
            if values["memory_bits"] and not self._own["memory_bits"]:
                label += " with memory"
        maze = values["maze"]
        return self._setup(_TYPED.get(maze, maze), {label: (preset, changed)})

    def _touched(self, change: Any) -> None:
        if not self._adjusting:
            self._follow()
            super()._touched(change)

    def _grid_edited(self, change: Any) -> None:
        if self._adjusting:
            return
        menu = self.controls["maze"]
        name = menu.value if menu.value in _TYPED else _name_for(self.grid.value)
        _TYPED[name] = self.grid.value
        self._adjusting = True
        menu.options = [*BUNDLED, *_TYPED]
        menu.value = name
        self._adjusting = False
        self._touched(change)

    def _follow(self) -> None:
        """Bring the other controls into line with the menus, without a run for each."""
        self._adjusting = True
        maze = self.controls["maze"].value
        learner = self.controls["learner"].value
        self.grid.value = _TYPED[maze] if maze in _TYPED else str(load_maze(maze))
        own = _own_settings(learner, maze)
        for name in ADJUSTABLE:
            control = self.controls[name]
            is_chosen = control.value != self._own[name]
            loses_memory = name == "memory_bits" and own[name] == 0 < self._own[name]
            if not is_chosen or loses_memory:
                control.value = own[name]
            control.disabled = learner == Q_LEARNING
        self._own = own
        self._adjusting = False

    def _inputs(self) -> list[Any]:
        return [self.grid, widgets.HTML(GRID_HELP)]

    def _outputs(self) -> list[Any]:
        where = widgets.HBox([self.start, self.step])
        pages = [
            self.policy,
            widgets.VBox([where, self.walk, self.step_details]),
            widgets.VBox([self.rule_pictures, self.rules]),
        ]
        # Tabs would not open after the page is reloaded.
        titles = ["Policy", "Walk", "Classifiers"]
        return [widgets.Accordion(pages, titles=titles, selected_index=0)]

    def _clear(self, status: str, running: bool = False) -> None:
        super()._clear(status, running)
        for image in (self.policy, self.walk, self.rule_pictures):
            image.layout.display = "none"
        self.rules.value = ""
        self.start.options = ()
        self.step.max = 1
        self.step_details.value = ""

    def _details(self, results: Mapping[str, Result]) -> Callable[[], None]:
        (result,) = results.values()
        figure, _ = policy_figure("Run 0: the best move in each cell", result.agent())
        policy = as_png(figure)
        rules = result.population()
        title = "Run 0: the most numerous classifiers"
        with new_figure(title, 1, (8, 2.6), legend_columns=7) as (figure, (axes,)):
            plot_rules(rules.head(ACROSS), axes)
        rule_pictures = as_png(figure)

        def show() -> None:
            show_image(self.policy, policy)
            show_image(self.rule_pictures, rule_pictures)
            self.rules.value = most_numerous(rules, MOST_RULES_SHOWN)
            cells = result._grid.cells
            chosen = self._chosen_start
            self.start.options = ()  # so that even the same cell counts as a change
            self.start.options = [(str(cell), cell) for cell in cells]
            self.start.value = chosen if chosen in cells else cells[-1]

        return show

    def _show_walk(self, change: Any) -> None:
        if not self.results or self.start.value is None:
            return
        (result,) = self.results.values()
        self._agent = result.agent()
        self._chosen_start = self.start.value
        # One more step tells a walk that gives up from one that just arrives.
        self._steps = self._agent.walk(self.start.value, max_steps=LONGEST_WALK + 1)
        self.step.unobserve(self._show_step, "value")
        self.step.max = min(len(self._steps), LONGEST_WALK)
        self.step.value = self.step.max
        self.step.observe(self._show_step, "value")
        self._show_step(change)

    def _show_step(self, _change: Any) -> None:
        if not self.results:
            return
        agent = self._agent
        so_far = self._steps.head(self.step.value)
        show_image(self.walk, as_png(walk_figure(agent, so_far)))

        now = so_far.iloc[-1]
        cell = (int(now["row"]), int(now["column"]))
        register = int(now.get("register", 0))
        senses = f"sensors <code>{agent.maze.sensors(cell)}</code>"
        if bits := agent.learner.memory_bits:
            senses += f", register <code>{register:0{bits}b}</code>"
        if len(self._steps) > LONGEST_WALK:
            ending = f"gives up after {LONGEST_WALK} steps, without food"
        else:
            ending = f"eats at step {len(self._steps)}"
        predictions = html_table(agent.predictions(cell, register).head(9))
        self.step_details.value = (
            f"<b>This walk {ending}.</b> At step {len(so_far)}: {senses}{predictions}"
        )
