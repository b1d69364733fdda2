"""Finds the minimum of J, and descends to it."""
