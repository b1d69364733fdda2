"""Moved to named_shapes."""

from ridgelab.engine.features.named_shapes import SHAPES, Shape

__all__ = ["SHAPES", "Shape"]
