"""Equations, tables and reports that take a model away."""
