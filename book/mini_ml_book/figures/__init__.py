"""Figures, still and movable."""
