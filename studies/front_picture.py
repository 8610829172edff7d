"""The README's picture: python -m studies.front_picture

Maze4, beside the curves of claim S12 on the notebooks' runs.
"""

from matplotlib.figure import Figure

import xcs_core as xc
from xcs_core.files import DOCS

maze = xc.load_maze("maze4", slip=0.5)
results = xc.claim("S12").run()

figure = Figure(figsize=(10, 3.5), layout="constrained")
left, right = figure.subplots(1, 2, width_ratios=(1, 2.2))
xc.plot_maze(maze.with_slip(0), left).set_title("Maze4: find the food, F")
xc.plot(results, right).set_title("Half of all moves slip")
right.set(
    xlabel="tests (the mean of 30 runs, and its 95% interval)",
    ylabel="steps to food (lower is better)",
)
right.spines[["top", "right"]].set_visible(False)
figure.savefig(DOCS / "front.png", dpi=110, metadata={"Software": None})
