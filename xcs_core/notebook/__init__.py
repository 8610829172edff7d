"""What the notebooks share: the study, the drawing code and the sliders."""

from . import charts, maps, summaries
from .output import show_table
from .panels import Panel
from .playground import Playground
from .study import Study

__all__ = ["Panel", "Playground", "Study", "charts", "maps", "show_table", "summaries"]
