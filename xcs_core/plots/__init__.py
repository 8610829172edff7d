"""Figures of results and mazes, on Matplotlib axes. They know nothing of the papers or of IPython."""
