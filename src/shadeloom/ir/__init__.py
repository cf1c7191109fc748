"""The graph that effects are traced into: scalar, pure and hash-consed."""

from shadeloom.ir.node import Node, Op, Type, Varies, const, walk
from shadeloom.ir.simplify import make, pick, remake, rewrite

__all__ = ["Node", "Op", "Type", "Varies", "const", "make", "pick", "remake", "rewrite", "walk"]
