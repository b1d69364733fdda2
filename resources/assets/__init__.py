"""The icon and the lessons."""
