"""Reads a file into a table, one way: formats, then layout, then columns."""
