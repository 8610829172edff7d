"""`xc.show`: the notebooks' figures, tables and verdicts. See docs/notebooks.md.

Each describes what `plots` draws, and follows it with the rounded numbers behind it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
