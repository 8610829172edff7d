"""`xc.show`: the notebooks' figures, tables and verdicts. docs/notebooks.md describes them.

Each arranges what `plots` draws, describes it, and follows it with the rounded numbers behind it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
