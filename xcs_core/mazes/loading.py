from xcs_core.checks import one_of
from xcs_core.mazes.bundled import BUNDLED, GRIDS
from xcs_core.mazes.maze import Maze


def load_maze(name_or_path: str, slip: float = 0.0) -> Maze:
    name = one_of("maze", name_or_path.lower(), BUNDLED).capitalize()
    return Maze(tuple(GRIDS[name].split()), name=name).with_slip(slip)
