"""Tree: a club player made of named rules of thumb, and the yardstick for every brain."""

from .player import TREE_VERSION, TreePlayer, load_tree

__all__ = ["TREE_VERSION", "TreePlayer", "load_tree"]
