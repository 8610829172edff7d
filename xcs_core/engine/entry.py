"""The compiled functions that the rest of the package calls."""

from . import chance, qlearning, xcs
from .compiling import entry_point

run_xcs = entry_point(xcs.run_xcs)
run_q_learning = entry_point(qlearning.run_q_learning)
fill_below = entry_point(chance.fill_below)
