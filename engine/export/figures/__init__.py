"""Figures for paper: one way to draw, for the figure and the report alike."""
