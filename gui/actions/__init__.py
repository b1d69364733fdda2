"""Menus and what their commands do."""
