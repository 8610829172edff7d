"""Running learners, and what comes of it: results, agents, files, sweeps and comparisons."""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(__name__, ["measures"])
