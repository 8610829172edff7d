"""The `xcs-core` command."""

from xcs_core.cli.commands import main

__all__ = ["main"]
