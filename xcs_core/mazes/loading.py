"""Load a maze by its bundled name or from a file, and warn if it is too long for a learner."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from .. import limits
from ..checks import number, suggestion
from . import grid
from .lines import as_text
from .maze import Maze
from .notices import DistantFoodWarning, warn_user

# Each paragraph of the file is a name, as the papers spell it, and then a grid.
_PARAGRAPHS = Path(__file__).with_name("bundled.txt").read_text("utf-8").split("\n\n")
GRIDS = dict(paragraph.split("\n", 1) for paragraph in _PARAGRAPHS)
BUNDLED = tuple(name.lower() for name in GRIDS)


def load_maze(
    name_or_path: str | os.PathLike[str],
    slip: float = 0.0,
    *,
    wrap: bool = True,
    legend: Mapping[str, str] | None = None,
) -> Maze:
    """One of the `BUNDLED` mazes, or the maze in a text file. See `Maze.from_text` for the options."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise ValueError(
            f"load_maze takes a bundled maze's name or a file's path, not {name_or_path!r:.40}."
        )
    slip = number("slip", slip, 0, 1)
    for name, text in GRIDS.items():
        if (
            isinstance(name_or_path, str)
            and name_or_path.strip().lower() == name.lower()
        ):
            return Maze.from_text(text, slip=slip, wrap=wrap, legend=legend, name=name)

    path = _existing_file(os.fspath(name_or_path))
    try:
        return Maze.from_text(
            _read_text(path), slip=slip, wrap=wrap, legend=legend, name=path.stem
        )
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _existing_file(given: str) -> Path:
    if "\n" in given:
        raise ValueError(
            "load_maze takes a name or a path. For the text of a grid, use Maze.from_text."
        )
    try:
        path = Path(given).expanduser()
        if path.is_file():
            return path
    except (OSError, RuntimeError) as error:
        raise ValueError(
            f"The path {given!r:.200} cannot be read: {error!s:.80}"
        ) from None
    if given and path.exists():
        raise ValueError(
            f"{given!r} is not a file. Give the path of a maze's text file."
        )
    raise ValueError(
        f"No file or bundled maze is called {given!r}. {suggestion(given.lower(), BUNDLED)}"
    )


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAZE_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(f"The file cannot be read: {error.strerror}.") from None
    if len(data) > limits.MAZE_FILE_BYTES:
        raise ValueError(
            f"The file is past the limit of {limits.MAZE_FILE_BYTES:,} bytes."
        )
    text = as_text(data)
    if b"\0" in data and re.search("[\0-\b]", text):
        raise ValueError(
            "This is not a text file, or it is cut short. Save the maze as plain text or CSV."
        )
    return text


def warn_if_food_is_far(
    maze: Maze, discount: float, error_threshold: float, reward: float = 1000
) -> None:
    """Warn if some cell pays less than ε0 even by the shortest path. Slip only lowers payoffs further."""
    if _is_the_long_path_benchmark(maze, discount, error_threshold, reward):
        return
    distances = grid.distances(maze.next_cell)
    payoffs = [reward * discount ** (steps - 1) for steps in distances]
    too_far = sum(payoff < error_threshold for payoff in payoffs)
    if too_far:
        warn_user(
            f"Food is up to {max(distances)} steps away in {maze.name}. In {too_far} of {len(payoffs)} cells "
            f"the best payoff (down to {min(payoffs):.2g}) is below the error threshold ε0 = "
            f"{error_threshold:g}, so XCS may not tell good moves from bad there.",
            DistantFoodWarning,
            advice="Raise the discount, or lower the error threshold.",
        )


def _is_the_long_path_benchmark(
    maze: Maze, discount: float, error_threshold: float, reward: float
) -> bool:
    """Woods14 is there to pose this very difficulty, so at the usual settings it is no mistake."""
    usual_or_easier = discount >= 0.71 and error_threshold <= reward / 100
    return usual_or_easier and list(maze.rows) == GRIDS["Woods14"].split()
