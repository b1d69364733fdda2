"""Chooses features for a table."""
