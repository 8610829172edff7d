"""The `xcs-core` command."""

from .commands import main

__all__ = ["main"]
