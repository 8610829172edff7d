"""Mazes: the bundled ones, the reader of users' own, and their exact solutions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
