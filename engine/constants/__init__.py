"""Fits the `?constants` inside terms, with no starting values."""
