"""The shipped training recipes and their typed schema."""

from .loading import load_recipe
from .schema import Recipe

__all__ = ["Recipe", "load_recipe"]
