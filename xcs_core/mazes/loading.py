"""Load a maze by its bundled name or from a file, and warn if its paths are long."""

import os
from collections.abc import Mapping
from functools import partial
from io import BufferedIOBase
from pathlib import Path

from .. import limits
from ..checks import number, suggestion
from . import grid
from .maze import REWARD, Maze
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
    """Load a bundled maze, or read one from a file.

    Args:
        name_or_path: a name such as "maze4", or the path of a text file.
        slip: the chance that a move slips, in every cell.
        wrap, legend: how to read a file, as in `Maze.from_text`.

    Returns:
        The maze.
    """
    if not isinstance(name_or_path, str | os.PathLike):
        raise ValueError(
            "load_maze takes a bundled maze's name or a file's path, "
            f"not {name_or_path!r:.40}."
        )
    slip = number("slip", slip, 0, 1)
    from_text = partial(Maze.from_text, slip=slip, wrap=wrap, legend=legend)
    if isinstance(name_or_path, str):
        for name, text in GRIDS.items():
            if name.lower() == name_or_path.strip().lower():
                return from_text(text, name=name)

    if "\n" in str(name_or_path):
        raise ValueError(
            "load_maze takes a name or a path. For a grid's text, use Maze.from_text."
        )
    path = Path(os.path.expanduser(name_or_path))  # noqa: PTH111 (it never raises)
    if not os.path.isfile(path):  # noqa: PTH113 (nor does this)
        nearest = suggestion(str(path).lower(), BUNDLED)
        raise ValueError(f"{path} is not a file, or a bundled maze. {nearest}")
    try:
        with path.open("rb") as file:
            text = read_text(file, limits.MAZE_FILE_BYTES)
        return from_text(text, name=path.stem)
    except (ValueError, OSError) as error:
        raise ValueError(f"{path}: {error}") from None


def read_text(file: BufferedIOBase, most_bytes: int) -> str:
    """The text of a user's file, of a maze or of rules."""
    from bs4 import UnicodeDammit  # slow to import, and only files need it

    data = file.read(most_bytes + 1)
    if not data:
        raise ValueError("The file is empty.")
    if len(data) > most_bytes:
        raise ValueError(f"The file is past the limit of {most_bytes:,} bytes.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError(
            "This is not a text file, or it is cut short, or it is UTF-16 without a "
            "byte-order mark. Save it as plain text or CSV, in UTF-8."
        )
    return text


def warn_if_food_is_far(maze: Maze, discount: float, error_threshold: float) -> None:
    """Warn if some cell pays less than ε0 even by the shortest path, without slip."""
    # Woods14 is there to pose this very difficulty, so it is no mistake to run it.
    usual_or_easier = discount >= 0.71 and error_threshold <= REWARD / 100
    if usual_or_easier and list(maze.rows) == GRIDS["Woods14"].split():
        return
    distances = grid.distances(maze.next_cell)
    payoffs = [REWARD * discount ** (steps - 1) for steps in distances]
    too_far = sum(payoff < error_threshold for payoff in payoffs)
    if too_far:
        warn_user(
            f"Food is up to {max(distances)} steps away in {maze.name}. In {too_far} "
            f"of {len(payoffs)} cells the best payoff (down to {min(payoffs):.2g}) is "
            f"below the error threshold ε0 = {error_threshold:g}, so XCS may not tell "
            "good moves from bad there.",
            DistantFoodWarning,
            advice="Raise the discount, or lower the error threshold.",
        )
