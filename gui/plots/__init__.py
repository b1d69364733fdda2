"""Plots. Only this package imports pyqtgraph."""
