"""A finished run: results, agents, rules, measures, comparisons and files."""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(__name__, ["measures"])
