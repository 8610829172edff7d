"""The mazes on which anticipatory classifier systems are compared, and their records.

The figures are means of 30 runs by Romain Orhand, quoted from the raw data in the
history of his repository RomainOr/Reasoning-with-ALCS. They were not checked against
the printed papers.
"""

from typing import NamedTuple

from xcs_core import Schedule

SLIP = 0.25  # under the uniform model
SCHEDULE = Schedule(problems=10_000, alternate=True, max_steps=100, final_tests=500)
# No more problems before the scored ones than the published systems had in all.
EQUAL_SCHEDULE = SCHEDULE.replace(problems=6000)


class Published(NamedTuple):
    listed_optimum: float
    steps: float
    system: str
    steps_with_slip: float
    system_with_slip: str


PUBLISHED = {
    "Cassandra4x4": Published(2.27, 2.261, "PEPACS", 3.149, "PEPACS"),
    "Littman57": Published(3.71, 3.967, "ACS2", 5.053, "PEPACS"),
    "Littman89": Published(3.77, 3.899, "BEACS", 5.372, "PEPACS"),
    "Maze7": Published(4.33, 4.299, "BEACS", 5.847, "BEACS"),
    "Maze10": Published(5.17, 6.705, "BEACS", 17.888, "BEACS"),
    "MazeB": Published(3.5, 3.912, "PEPACS", 5.407, "PEPACS"),
    "MazeD": Published(2.75, 2.724, "PEPACS", 3.837, "PEPACS"),
    "MazeE1": Published(3.07, 3.138, "PEPACS", 4.998, "PEPACS"),
    "MazeE2": Published(2.33, 4.031, "BEACS", 6.207, "BEACS"),
    "MazeF4": Published(4.5, 4.485, "BACS", 6.185, "BEACS"),
    "MiyazakiA": Published(3.05, 3.195, "PEPACS", 4.535, "PEPACS"),
    "MiyazakiB": Published(3.33, 3.693, "ACS2", 5.156, "PEPACS"),
    "Woods100": Published(2.33, 2.315, "BEACS", 3.118, "BEACS"),
    "Woods101": Published(2.9, 3.02, "BACS", 5.448, "BEACS"),
    "Woods101.5": Published(3.1, 3.205, "BACS", 6.21, "BEACS"),
    "Woods102": Published(3.31, 3.728, "BACS", 7.12, "BEACS"),
}
WITHOUT_RESULTS = ("MazeE3", "MazeF9")
