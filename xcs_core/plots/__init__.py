"""Figures of results and mazes. They know nothing of the papers or of IPython."""
