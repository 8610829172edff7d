"""What each paper fixes for all of its experiments."""

from dataclasses import dataclass
from typing import Any

from ..presets import PER_MAZE


@dataclass(frozen=True)
class Paper:
    title: str
    preset: str
    departure: str
    departure_text: str
    problems: dict[str, int]  # where a maze's runs are longer than the preset schedule's

    def maze_settings(self, maze_name: str) -> dict[str, Any]:
        return PER_MAZE[self.preset].get(maze_name, {})


PAPERS = {
    1999: Paper(
        "An Extension to the XCS Classifier System for Stochastic Environments",
        "lanzi1999",
        "lanzi1999_departure",
        "covers every action",
        {},
    ),
    1998: Paper("Adding Memory to XCS", "lanzi1998", "lanzi1998_departure", "TODO", {"Woods102": 15_000}),
}
