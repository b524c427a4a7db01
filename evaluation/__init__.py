"""Judging players: duplicate matches, gates for CI, and ladders."""

from .arena import evaluate
from .report import Report

__all__ = ["Report", "evaluate"]
