"""The `belote-rl` command."""

from .app import main

__all__ = ["main"]
