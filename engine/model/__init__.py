"""A fitted model, which holds no rows, and the two halves of its cost."""
