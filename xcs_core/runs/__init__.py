"""Running learners, and what comes of it: results, agents, files, sweeps and comparisons."""
